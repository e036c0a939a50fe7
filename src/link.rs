//! Links generated objects with the embedded runtime, using the system's C compiler.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::report::{Context, Failure, Result};

static RUNTIME: &[u8] = include_bytes!(env!("RUNTIME_LIBRARY"));

const EXECUTABLE: &str = "program";

/// An executable in a private temporary folder, which goes when this is dropped.
pub struct Linked {
    folder: TempDir,
}

pub fn link(objects: &[Vec<u8>], keep_symbols: bool) -> Result<Linked> {
    let folder = tempfile::Builder::new().prefix("yarv2llvm-").tempdir().context("cannot make a temporary folder")?;
    let mut cc = Command::new("cc");
    cc.arg("-o").arg(folder.path().join(EXECUTABLE)).stdin(Stdio::null());

    let objects = objects.iter().enumerate().map(|(index, object)| (format!("{index}.o"), object.as_slice()));
    for (name, bytes) in objects.chain([("libruntime.a".into(), RUNTIME)]) {
        let path = folder.path().join(name);
        fs::write(&path, bytes).context(format_args!("cannot write {}", path.display()))?;
        cc.arg(path);
    }
    // The result needs only the C library, and has no relocations to apply as it starts.
    cc.args(["-no-pie", "-static-libgcc", "-Wl,--gc-sections,--as-needed,-z,noexecstack", "-lm", "-lpthread", "-ldl"]);
    if !keep_symbols {
        cc.arg("-s");
    }

    let output = match cc.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(Failure::with_help(
                "cannot find `cc`, which links the compiled program",
                "install a C compiler; on Debian, `apt install gcc libc6-dev`",
            ));
        }
        result => result.context("cannot run `cc`")?,
    };
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Failure::new(format!("`cc` could not link the program ({})\n{}", output.status, complaint.trim())));
    }
    Ok(Linked { folder })
}

impl Linked {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        fs::read(self.folder.path().join(EXECUTABLE)).context("cannot read the linked program")
    }

    pub fn open(&self) -> Result<File> {
        File::open(self.folder.path().join(EXECUTABLE)).context("cannot open the linked program")
    }
}
