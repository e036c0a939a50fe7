//! Turns typed SSA into machine code. It knows no Ruby method's name.
//!
//! [`repr`] decides how each type is held and [`lower`] translates each instruction, through the emitter in
//! [`llvm`], the only module that sees LLVM.

mod image;
mod llvm;
mod lower;
mod repr;

use image::Image;
use ir::source::Sources;
use ir::{Executable, FuncId};
use llvm::{Machine, Unit};
use lower::Program;
use std::thread;

pub use llvm::host_cpu;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Llvm,
    Bitcode,
    Assembly,
    Object,
    /// Several objects, made in parallel.
    Objects,
}

pub struct Options {
    pub optimize: bool,
    /// `None` for this machine's.
    pub cpu: Option<String>,
    pub verify: bool,
    /// Make the program check its values against their types as it runs.
    pub check_types: bool,
    pub output: Output,
}

/// A unit of fewer instructions than this is not worth a thread.
const SMALLEST_UNIT: usize = 300;
/// LLVM's passes recurse over long chains of values.
const THREAD_STACK_BYTES: usize = 256 << 20;

pub fn compile(executable: &Executable, sources: &Sources, options: &Options) -> Result<Vec<Vec<u8>>, String> {
    let machine = Machine::new(options.cpu.as_deref())?;
    let program = Program::new(executable, options);
    let mut image = Image::new(executable, sources);
    let mut fill = |functions: &[FuncId], optimize: bool, is_last: bool| {
        let mut unit = Unit::new(&machine, optimize);
        lower::functions(&program, &mut image, &mut unit, functions);
        if is_last {
            image.define(&program, &mut unit);
        }
        unit
    };
    let functions: Vec<FuncId> = executable.call_graph().nodes().collect();
    if options.output != Output::Objects {
        return Ok(vec![fill(&functions, options.optimize, true).finish(options)?]);
    }

    let (hot, others): (Vec<FuncId>, Vec<FuncId>) = functions.into_iter().partition(|&id| program.is_optimised(id));
    let hot = share_out(executable, hot).into_iter().filter(|part| !part.is_empty()).map(|part| (part, true));
    let parts: Vec<_> = hot.chain(share_out(executable, others).into_iter().map(|part| (part, false))).collect();
    thread::scope(|scope| {
        let start = |(position, (part, optimize)): (usize, &(Vec<FuncId>, bool))| {
            let unit = fill(part, *optimize, position + 1 == parts.len());
            let thread = thread::Builder::new().stack_size(THREAD_STACK_BYTES);
            thread
                .spawn_scoped(scope, || unit.finish(options))
                .map_err(|error| format!("cannot start a thread: {error}"))
        };
        let threads: Vec<_> = parts.iter().enumerate().map(start).collect::<Result<_, _>>()?;
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// Splits the functions into parts of about equal size, at most one for each core and at least one.
fn share_out(executable: &Executable, mut functions: Vec<FuncId>) -> Vec<Vec<FuncId>> {
    let size = |id: FuncId| executable.functions[id].types.len();
    let total: usize = functions.iter().map(|&id| size(id)).sum();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut parts = vec![(0, Vec::new()); (total / SMALLEST_UNIT).clamp(1, cores)];
    functions.sort_by_key(|&id| std::cmp::Reverse(size(id)));
    for id in functions {
        let (load, part) = parts.iter_mut().min_by_key(|(load, _)| *load).expect("at least one part");
        *load += size(id);
        part.push(id);
    }
    parts.into_iter().map(|(_, part)| part).collect()
}
