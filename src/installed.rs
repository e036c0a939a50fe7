//! Asks the user's Ruby where its standard library and its gems are.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use passes::{Installation, LibraryFolder};

const RUBY_VARIABLE: &str = "YARV2LLVM_RUBY";

/// The settings that decide the answer.
pub fn environment() -> [Option<OsString>; 4] {
    [RUBY_VARIABLE, "PATH", "GEM_HOME", "GEM_PATH"].map(env::var_os)
}

/// Also gives the files and folders whose change could change the answer. `None` if there is no Ruby 4.0.
pub fn ask(lockfile: Option<&Path>) -> Option<(Installation, Vec<PathBuf>)> {
    let mut ruby = Command::new(env::var_os(RUBY_VARIABLE).unwrap_or("ruby".into()));
    ruby.args(["-e", include_str!("installed.rb"), "--"]).args(lockfile).env_remove("RUBYLIB").env_remove("RUBYOPT");
    let output =
        ruby.stdin(Stdio::null()).stderr(Stdio::null()).output().ok().filter(|output| output.status.success())?;

    let (mut installation, mut watched) = (Installation::default(), Vec::new());
    let fields: Vec<&[u8]> = output.stdout.split(|&byte| byte == 0).collect();
    for &[kind, name, path] in fields.as_chunks().0 {
        let (gem, path) = (String::from_utf8_lossy(name).into_owned(), PathBuf::from(OsStr::from_bytes(path)));
        match kind {
            b"watched" => watched.push(path),
            b"missing" => installation.missing.push((gem, path.display().to_string())),
            _ => installation.folders.push(LibraryFolder { path, native_gem: (kind == b"native").then_some(gem) }),
        }
    }
    Some((installation, watched))
}
