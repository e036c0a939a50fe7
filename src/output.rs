//! Delivers what the compiler made, to a file or to standard output.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::report::{Context, Failure, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Binary,
    Executable,
}

pub fn print(bytes: &[u8], kind: Kind) -> Result<()> {
    let mut stdout = io::stdout();
    if kind != Kind::Text && stdout.is_terminal() {
        return Err(Failure::with_help("will not write binary data to a terminal", "name a file with `-o`"));
    }
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes all of `bytes` to `path` or leaves it as it was, and never replaces Ruby source.
pub fn write<'a>(path: &Path, bytes: &[u8], kind: Kind, sources: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let result = match fs::metadata(path) {
        Ok(existing) if is_source(path, &existing, sources) => {
            let message = format!("will not overwrite the source file {}", path.display());
            return Err(Failure::with_help(message, "give `-o` another name"));
        }
        // Renaming over something like /dev/null would destroy it.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        _ => {
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            replace(&target, bytes, if kind == Kind::Executable { 0o777 } else { 0o666 })
        }
    };
    result.context(format_args!("cannot write {}", path.display()))
}

fn is_source<'a>(path: &Path, existing: &fs::Metadata, sources: impl Iterator<Item = &'a PathBuf>) -> bool {
    let identity = |file: &fs::Metadata| (file.dev(), file.ino());
    path.extension().is_some_and(|extension| extension == "rb")
        || sources.flat_map(fs::metadata).any(|source| identity(&source) == identity(existing))
}

/// Replaces `path` atomically. The umask applies to `mode`.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    // Closed before it is renamed: Linux will not run a file that is open for writing.
    file.into_temp_path().persist(path)?;
    Ok(())
}
