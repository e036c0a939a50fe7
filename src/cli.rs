//! The command line. `docs/command-line.md` is its manual.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use crate::output;

/// What `-o` targets unless told otherwise: nearly every x86-64 processor made since 2009.
const PORTABLE_CPU: &str = "x86-64-v2";

/// Compiles a Ruby program to native code, and runs it
#[derive(Parser)]
#[command(version, override_usage = "yarv2llvm [OPTIONS] [FILE] [ARGS]...", args_override_self = true)]
pub struct Cli {
    /// Write a standalone executable (or what --emit asks for) to OUT, and do not run it
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// One line of the program, in place of FILE; may be repeated
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub lines: Vec<OsString>,

    /// Look in DIR for required files
    #[arg(short = 'I', value_name = "DIR")]
    pub load_path: Vec<OsString>,

    /// Require LIB before the program
    #[arg(short = 'r', value_name = "LIB")]
    pub requires: Vec<String>,

    /// Check the whole program and stop
    #[arg(short, group = "stop", conflicts_with = "output")]
    check: bool,

    /// Print the inferred types and stop
    #[arg(long, group = "stop")]
    dump_types: bool,

    /// Print an intermediate form and stop
    #[arg(long, group = "stop", value_name = "KIND")]
    emit: Option<Form>,

    /// The processor to compile for, as LLVM names it [default: native, or x86-64-v2 with -o]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,

    /// -O0 turns optimisation off
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = ["0", "2"])]
    level: String,

    /// Compile afresh, and leave the cache alone
    #[arg(long)]
    pub no_cache: bool,

    /// Report how long each stage of compiling took, on standard error
    #[arg(long)]
    timings: bool,

    /// Read the prelude from DIR, in place of the embedded copy
    #[arg(long, hide = true, value_name = "DIR")]
    prelude: Option<PathBuf>,

    /// Refuse a program whose types have not settled after this many steps
    #[arg(long, value_name = "STEPS", default_value_t = 15_000_000)]
    inference_limit: u64,

    /// Run the verifiers after every pass
    #[arg(long, hide = true)]
    verify: bool,

    /// Make the program check every value against its inferred type
    #[arg(long, hide = true)]
    check_types: bool,

    /// Leave the symbol table in the executable, for profilers and debuggers
    #[arg(long, hide = true)]
    keep_symbols: bool,

    /// The program (standard input if absent or `-`), then its arguments
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true)]
    operands: Vec<OsString>,
}

pub enum Action {
    Run,
    Build,
    Check,
    DumpTypes,
    Emit(Form),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Ir,
    Llvm,
    Bitcode,
    Asm,
    Obj,
}

impl Form {
    pub fn kind(self) -> output::Kind {
        match self {
            Form::Ir | Form::Llvm | Form::Asm => output::Kind::Text,
            Form::Bitcode | Form::Obj => output::Kind::Binary,
        }
    }
}

/// How to compile, as opposed to what.
#[derive(Clone)]
pub struct Settings {
    pub optimize: bool,
    /// `None` is this machine's.
    pub cpu: Option<String>,
    pub prelude: Option<PathBuf>,
    pub inference_limit: u64,
    pub verify: bool,
    pub check_types: bool,
    pub keep_symbols: bool,
    pub timings: bool,
}

impl Cli {
    pub fn action(&self) -> Action {
        match self.emit {
            Some(form) => Action::Emit(form),
            None if self.check => Action::Check,
            None if self.dump_types => Action::DumpTypes,
            None if self.output.is_some() => Action::Build,
            None => Action::Run,
        }
    }

    pub fn settings(&self) -> Settings {
        let cpu = self.cpu.as_deref().or(self.output.as_ref().map(|_| PORTABLE_CPU));
        Settings {
            optimize: self.level != "0",
            cpu: cpu.filter(|&name| name != "native").map(String::from),
            prelude: self.prelude.clone(),
            inference_limit: self.inference_limit,
            verify: self.verify,
            check_types: self.check_types,
            keep_symbols: self.keep_symbols,
            timings: self.timings,
        }
    }

    /// The program's file, unless it comes from `-e` or standard input.
    pub fn file(&self) -> Option<&Path> {
        self.operands.first().filter(|&name| self.lines.is_empty() && name != "-").map(Path::new)
    }

    pub fn program_arguments(&self) -> &[OsString] {
        let program_names = usize::from(self.lines.is_empty());
        self.operands.get(program_names..).unwrap_or_default()
    }
}
