//! Runs the compiler's stages in order, as far as the command needs.

use std::thread;
use std::time::{Duration, Instant};

use ir::source::{Diagnostic, Severity, Sources};

use crate::cli::{Form, Settings};
use crate::inputs::Inputs;
use crate::link::{self, Linked};
use crate::report::{self, Context, Failure, Result};

/// The parser and the lowering recurse over the syntax tree. Untouched stack costs no memory.
const STACK_BYTES: usize = 1 << 30;

/// Good for one compile.
pub struct Pipeline<'a> {
    request: &'a passes::Request,
    settings: Settings,
    inputs: Inputs,
    sources: Sources,
    stages: Stages,
}

impl<'a> Pipeline<'a> {
    pub fn new(request: &'a passes::Request, settings: &Settings) -> Self {
        Self {
            request,
            settings: settings.clone(),
            inputs: Inputs::new(request, settings.prelude.clone()),
            sources: Sources::default(),
            stages: Stages { current: "start", times: Vec::new() },
        }
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn check(&mut self) -> Result<()> {
        self.supervise(|this| {
            let inference = this.infer()?;
            this.diagnose(&inference.certain_errors())
        })
    }

    pub fn dump_types(&mut self) -> Result<String> {
        self.supervise(|this| Ok(this.infer()?.dump_types()))
    }

    pub fn emit(&mut self, form: Form) -> Result<Vec<u8>> {
        self.supervise(|this| {
            let executable = this.optimize()?;
            let output = match form {
                Form::Ir => return Ok(executable.to_string().into_bytes()),
                Form::Llvm => codegen::Output::Llvm,
                Form::Bitcode => codegen::Output::Bitcode,
                Form::Asm => codegen::Output::Assembly,
                Form::Obj => codegen::Output::Object,
            };
            Ok(this.generate(&executable, output)?.concat())
        })
    }

    pub fn build(&mut self) -> Result<Linked> {
        self.supervise(|this| {
            let executable = this.optimize()?;
            let objects = this.generate(&executable, codegen::Output::Objects)?;
            this.stages.run("link", || link::link(&objects, this.settings.keep_symbols))
        })
    }

    /// Gives `work` a deep stack, and turns its panic into a failure that names the stage.
    fn supervise<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        let outcome = thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(self));
            thread.map(|thread| thread.join())
        });
        if self.settings.timings {
            self.stages.report();
        }
        let outcome = outcome.context("cannot reserve 1 GiB of address space for the compiler's stack")?;
        outcome.unwrap_or(Err(Failure::Internal { stage: self.stages.current }))
    }

    fn infer(&mut self) -> Result<typeinfer::Inference> {
        let loaded = self.stages.run("load", || passes::load(self.request, &mut self.inputs, &mut self.sources));
        let mut program = loaded.map_err(|errors| {
            report::diagnostics(&errors, &self.sources);
            Failure::Diagnosed
        })?;
        if self.settings.verify && self.settings.prelude.is_some() {
            // Finds the mistakes in methods that this program does not reach.
            program.code.keys().for_each(|id| program.complete(id));
        }
        let limit = self.settings.inference_limit;
        let inference = self.stages.run("infer", || typeinfer::infer(program, limit)).map_err(|refusal| {
            report::diagnostics(&[refusal], &self.sources);
            Failure::Diagnosed
        })?;
        let diagnostics = self.stages.run("diagnose", || inference.diagnostics());
        self.diagnose(&diagnostics)?;
        Ok(inference)
    }

    fn optimize(&mut self) -> Result<ir::Executable> {
        let inference = self.infer()?;
        let mut executable = self.stages.run("elaborate", || inference.elaborate());
        let options = optimize::Options { optimize: self.settings.optimize, verify: self.settings.verify };
        let passes = self.stages.run("optimize", || optimize::run(&mut executable, options));
        self.stages.times.extend(passes.into_iter().map(|(pass, time)| (format!("  {pass}"), time)));
        Ok(executable)
    }

    fn generate(&mut self, executable: &ir::Executable, output: codegen::Output) -> Result<Vec<Vec<u8>>> {
        let Settings { optimize, verify, check_types, .. } = self.settings;
        let options = codegen::Options { optimize, verify, check_types, output, cpu: self.settings.cpu.clone() };
        self.stages.run("codegen", || codegen::compile(executable, &self.sources, &options)).map_err(Failure::new)
    }

    fn diagnose(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        report::diagnostics(diagnostics, &self.sources);
        let has_errors = diagnostics.iter().any(|diagnostic| matches!(diagnostic.severity, Severity::Error));
        if has_errors { Err(Failure::Diagnosed) } else { Ok(()) }
    }
}

struct Stages {
    current: &'static str,
    times: Vec<(String, Duration)>,
}

impl Stages {
    fn run<T>(&mut self, name: &'static str, stage: impl FnOnce() -> T) -> T {
        self.current = name;
        let start = Instant::now();
        let result = stage();
        self.times.push((name.into(), start.elapsed()));
        result
    }

    fn report(&self) {
        for (name, time) in &self.times {
            report::print(format_args!("{name:<28}{:>9.1} ms\n", time.as_secs_f64() * 1000.0));
        }
    }
}
