//! The `yarv2llvm` command: reads a program, compiles it or finds it in the cache, and runs or writes it.
//!
//! All of the compiler's I/O happens in this package.

mod cache;
mod cli;
mod inputs;
mod installed;
mod link;
mod output;
mod pipeline;
mod report;

use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use clap::Parser;

use crate::cache::Cache;
use crate::cli::{Action, Cli};
use crate::pipeline::Pipeline;
use crate::report::{Context, Result};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match report::catch_panics(|| perform(&Cli::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn perform(cli: &Cli) -> Result<()> {
    let request = inputs::request(cli)?;
    let mut pipeline = Pipeline::new(&request, &cli.settings());
    let (product, kind) = match cli.action() {
        Action::Check => return pipeline.check(),
        Action::Run => {
            let executable = cached_or_compiled(cli, &request, pipeline)?;
            match exec(&executable, &request.name, cli.program_arguments())? {}
        }
        Action::DumpTypes => (pipeline.dump_types()?.into_bytes(), output::Kind::Text),
        Action::Emit(form) => (pipeline.emit(form)?, form.kind()),
        Action::Build => (pipeline.build()?.bytes()?, output::Kind::Executable),
    };
    match &cli.output {
        Some(path) => output::write(path, &product, kind, request.path.iter().chain(pipeline.inputs().files())),
        None => output::print(&product, kind),
    }
}

fn cached_or_compiled(cli: &Cli, request: &passes::Request, mut pipeline: Pipeline) -> Result<File> {
    let cache = if cli.no_cache { None } else { Cache::open(request, &cli.settings()) };
    if let Some(executable) = cache.as_ref().and_then(Cache::find) {
        return Ok(executable);
    }
    let linked = pipeline.build()?;
    // A cache that cannot be written costs only time. Its copy is preferred because the temporary
    // folder may forbid execution.
    let stored = cache.and_then(|cache| cache.store(pipeline.inputs(), &linked.bytes().ok()?).ok());
    stored.map_or_else(|| linked.open(), Ok)
}

/// Becomes the program, so that its signals and exit status are the process's own.
///
/// Going through the descriptor runs the very file that was checked, even if it has since been deleted.
fn exec(executable: &File, name: &str, arguments: &[OsString]) -> Result<Infallible> {
    let error = Command::new(format!("/proc/self/fd/{}", executable.as_raw_fd())).arg0(name).args(arguments).exec();
    Err(error).context("cannot start the compiled program")
}
