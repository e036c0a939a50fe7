//! Runs the programs in `corpus/` and `bench/`, and compares what they print with what CRuby printed.
//!
//! A case is `NAME.rb` with its standard output in `NAME.out`. `NAME.stdin` and `NAME.status` (the exit
//! status, otherwise 0) are optional. It runs in its own folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Duration;

use assert_cmd::Command;
use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

const COMPILER: &str = env!("CARGO_BIN_EXE_yarv2llvm");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Allocations between collections under stress. A prime, so that it does not keep step with a loop.
const STRESS_PERIOD: &str = "7";

/// The cases in `corpus/installed/` compile libraries from it, and are skipped without it.
static CRUBY: LazyLock<Option<String>> = LazyLock::new(|| {
    let found = Command::new(Path::new(ROOT).join("scripts/find-cruby")).ok().ok()?;
    Some(String::from_utf8(found.stdout).ok()?.trim_end().into())
});

fn main() -> ExitCode {
    let trials = trials("corpus", check_corpus_case).chain(trials("bench", check_benchmark));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn trials(folder: &str, check: fn(&Case) -> Result<(), Failed>) -> impl Iterator<Item = Trial> {
    let entries = WalkDir::new(Path::new(ROOT).join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.expect("the folder should be readable").into_path());
    paths.filter(|path| path.extension() == Some("out".as_ref())).map(move |expected| {
        let program = expected.with_extension("rb");
        let name = program.strip_prefix(ROOT).unwrap().display().to_string();
        let lacks_ruby = name.starts_with("corpus/installed/") && CRUBY.is_none();
        Trial::test(name, move || check(&Case { program, scratch: tempfile::tempdir()? })).with_ignored_flag(lacks_ruby)
    })
}

fn check_corpus_case(case: &Case) -> Result<(), Failed> {
    case.expect("optimised", &mut case.compiler(&[]))?;
    // This run finds the first one's executable in the cache.
    case.expect("under collector stress", case.compiler(&[]).env("YARV2LLVM_GC_STRESS", STRESS_PERIOD))?;
    case.expect("at -O0, checking types", &mut case.compiler(&["-O0".as_ref(), "--check-types".as_ref()]))
}

fn check_benchmark(case: &Case) -> Result<(), Failed> {
    case.expect("run directly", &mut case.compiler(&[]))?;
    let executable = case.scratch.path().join("executable");
    case.compiler(&["-o".as_ref(), executable.as_ref()]).ok()?;
    case.expect("built with -o", &mut case.command(&executable))
}

struct Case {
    program: PathBuf,
    scratch: tempfile::TempDir,
}

impl Case {
    fn compiler(&self, options: &[&OsStr]) -> Command {
        let mut command = self.command(COMPILER.as_ref());
        command.arg("--verify").args(options).arg(self.program.file_name().unwrap());
        command
    }

    fn command(&self, executable: &Path) -> Command {
        let mut command = Command::new(executable);
        command.current_dir(self.program.parent().unwrap()).timeout(TIME_LIMIT);
        command.env("LANG", "C.UTF-8").env("XDG_CACHE_HOME", self.scratch.path()).env_remove("RUBYLIB");
        command.envs(CRUBY.iter().map(|ruby| ("YARV2LLVM_RUBY", ruby)));
        command.write_stdin(self.sidecar("stdin").unwrap_or_default());
        command
    }

    fn expect(&self, mode: &str, command: &mut Command) -> Result<(), Failed> {
        let expected = self.sidecar("out").ok_or("cannot read the expected output")?;
        let status = self.sidecar("status").map_or(Ok(0), |text| String::from_utf8_lossy(&text).trim().parse())?;
        let output = command.output()?;
        if output.status.code() == Some(status) && output.stdout == expected {
            return Ok(());
        }
        let difference = first_difference(&expected, &output.stdout).unwrap_or_default();
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(format!("{mode}: {} (expected {status})\n{difference}{stderr}", output.status).into())
    }

    fn sidecar(&self, extension: &str) -> Option<Vec<u8>> {
        fs::read(self.program.with_extension(extension)).ok()
    }
}

fn first_difference(expected: &[u8], actual: &[u8]) -> Option<String> {
    fn lines(text: &[u8]) -> impl Iterator<Item = String> {
        let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| line.escape_ascii().to_string());
        lines.chain(["(the end)".into()])
    }
    let (number, (expected, actual)) = (1..).zip(lines(expected).zip(lines(actual))).find(|(_, (a, b))| a != b)?;
    Some(format!("line {number} of the output\n  expected: {expected}\n    actual: {actual}\n"))
}
