//! Uses the `yarv2llvm` command as a person would, each test in a folder of its own.

mod cache;
mod diagnostics;
mod inspection;
mod libraries;
mod optimisation;
mod oracle;
mod output;
mod running;
mod source_files;
mod standalone;
mod text;

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;
use assert_cmd::assert::Assert;

const COMPILER: &str = env!("CARGO_BIN_EXE_yarv2llvm");
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A working directory, with a cache of its own inside it.
struct Sandbox {
    folder: tempfile::TempDir,
}

impl Sandbox {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    /// A sandbox that holds `main.rb`.
    fn with_main(source: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write("main.rb", source);
        sandbox
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    fn command(&self, executable: impl AsRef<Path>) -> Command {
        let mut command = Command::new(executable.as_ref());
        command.current_dir(self.folder.path()).timeout(TIME_LIMIT);
        command.env("LANG", "C.UTF-8").env("XDG_CACHE_HOME", self.path("cache")).env_remove("RUBYLIB");
        command
    }

    fn compiler(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(COMPILER);
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Assert {
        self.compiler(arguments).assert()
    }

    /// What a successful run prints.
    #[track_caller]
    fn output(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.run(arguments).success().get_output().stdout.clone()).unwrap()
    }
}

fn script_path(name: &str) -> String {
    format!("{}/scripts/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The path of CRuby 4.0, if it is installed.
fn cruby(sandbox: &Sandbox) -> Option<String> {
    let Ok(found) = sandbox.command(script_path("find-cruby")).ok() else {
        // Written directly, because the test harness hides `eprintln!`.
        io::stderr().write_all(b"skipped: CRuby 4.0 is not installed\n").unwrap();
        return None;
    };
    Some(String::from_utf8(found.stdout).unwrap().trim_end().into())
}

fn benchmark(name: &str) -> String {
    format!("{}/bench/{name}.rb", env!("CARGO_MANIFEST_DIR"))
}
