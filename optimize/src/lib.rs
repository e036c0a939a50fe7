//! Rewrites typed SSA into faster typed SSA, by one table of passes. It knows nothing of LLVM.

mod calls;
mod cleanup;
mod dilution;
mod duplicate;
mod explain;
mod heat;
mod hoist;
mod inline;
mod loops;
mod propagate;
mod ranges;
mod recursion;
mod scalars;
mod sink;
mod strings;
mod thread;
mod version;

use ir::{Executable, FuncId, Function};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Options {
    pub optimize: bool,
    /// Check the program before the first pass and after each one.
    pub verify: bool,
}

struct Pass {
    name: &'static str,
    run: fn(&mut Executable),
    /// The program is wrong without it, so it runs at `-O0` too.
    is_required: bool,
}

const fn optional(name: &'static str, run: fn(&mut Executable)) -> Pass {
    Pass { name, run, is_required: false }
}

const fn required(name: &'static str, run: fn(&mut Executable)) -> Pass {
    Pass { name, run, is_required: true }
}

const PASSES: &[Pass] = &[
    optional("drop unread globals", calls::drop_unread_globals),
    optional("find hot code", heat::mark),
    optional("find diluted code", dilution::run),
    optional("inline", inline::bottom_up),
    optional("drop unused functions", calls::drop_unused),
    optional("inline recursion", recursion::run),
    optional("find hot code again", heat::mark),
    optional("find ranges", ranges::specialise),
    optional("version loops", version::run),
    optional("share literals", strings::share_literals),
    optional("drop unused functions again", calls::drop_unused),
    required("check the stack", calls::check_stack),
    optional("find ranges again", ranges::mark),
    optional("explain", explain::run),
];

/// Runs the passes, and gives the time that each took.
///
/// # Panics
/// If verification is asked for and fails.
pub fn run(program: &mut Executable, options: Options) -> Vec<(&'static str, Duration)> {
    let verify = |program: &Executable, stage: &str| {
        if options.verify
            && let Err(problem) = ir::verify::executable(program)
        {
            panic!("after \"{stage}\": {problem}");
        }
    };
    verify(program, "elaborate");
    let timed = |pass: &Pass| {
        let start = Instant::now();
        (pass.run)(program);
        let time = start.elapsed();
        verify(program, pass.name);
        (pass.name, time)
    };
    PASSES.iter().filter(|pass| options.optimize || pass.is_required).map(timed).collect()
}

/// Lends out a function together with the rest of the program, where an empty one stands in for it.
fn edit(program: &mut Executable, id: FuncId, change: impl FnOnce(&mut Executable, &mut Function)) {
    let Function { site, result, cold, rare, .. } = program.functions[id];
    let mut func =
        std::mem::replace(&mut program.functions[id], Function { result, cold, rare, ..Function::new(site) });
    change(program, &mut func);
    program.functions[id] = func;
}

/// Each round removes one level of nesting among blocks, their variables and their jumps.
const MOST_ROUNDS: usize = 16;

fn tidy(program: &mut Executable, func: &mut Function) {
    propagate::run(program, func);
    cleanup::run(func);
}

/// Runs the passes that work within a function until they find nothing more.
fn simplify(program: &mut Executable, func: &mut Function) {
    tidy(program, func);
    for _ in 0..MOST_ROUNDS {
        let changed = scalars::run(program, func)
            || thread::catch_locally(func) | thread::run(program, func)
            || func.hot && (strings::fold_reads(program, func) || sink::run(program, func));
        if !changed {
            break;
        }
        tidy(program, func);
    }
}
