//! Keeps compiled programs, so that a second run does no compiler work.
//!
//! Which files a program requires is known only after compiling it, so a look-up has two steps.
//!
//! 1. The *key* hashes what is known beforehand: the compiler, the settings, the processor and the main
//!    program. The file `KEY.probes` lists the paths that the last such compile tried to read.
//! 2. The *name* hashes the key with what is at each of those paths now. The file `NAME` is the executable.
//!
//! The compiler is a function of what it reads, so an executable of that name is the right one. A stale or
//! damaged list can only give a name that does not exist. Each executable ends in a checksum keyed by its
//! name, which catches damage and misplacement. Files appear by renaming, so nothing needs a lock.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{cmp, env};

use blake3::Hash;
use passes::Files;

use crate::cli::Settings;
use crate::inputs::Inputs;
use crate::{installed, output, report};

/// Past this size, the files that were used longest ago go.
const CAPACITY_BYTES: u64 = 256 << 20;

/// The cache, as it concerns one program.
pub struct Cache {
    folder: PathBuf,
    key: Hash,
}

impl Cache {
    /// Gives `None` if there is no folder that can be trusted.
    pub fn open(request: &passes::Request, settings: &Settings) -> Option<Self> {
        let configured = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = configured.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("yarv2llvm");
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
        if !is_private(&fs::metadata(&folder).ok()?) {
            report::warning(format!("not using the cache, because other users can write to {}", folder.display()));
            return None;
        }
        Some(Self { folder, key: key(request, settings).ok()? })
    }

    pub fn find(&self) -> Option<File> {
        let (_, list) = read_entry(&self.list_path()).ok()?;
        let mut inputs = Inputs::default();
        for path in list.split(|&byte| byte == 0).filter(|path| !path.is_empty()) {
            inputs.read(Path::new(OsStr::from_bytes(path)));
        }
        let name = self.name(&inputs);
        let (file, bytes) = read_entry(&self.executable_path(name)).ok()?;
        let (executable, stored_checksum) = bytes.split_last_chunk()?;
        (checksum(name, executable) == *stored_checksum).then_some(file)
    }

    /// Adds the executable that was compiled from `inputs`, and opens the cache's copy.
    pub fn store(&self, inputs: &Inputs, executable: &[u8]) -> io::Result<File> {
        self.evict()?;
        let name = self.name(inputs);
        let path = self.executable_path(name);
        output::replace(&path, &[executable, checksum(name, executable).as_bytes()].concat(), 0o700)?;
        let paths: Vec<_> = inputs.probes().iter().map(|probe| probe.path.as_os_str().as_bytes()).collect();
        output::replace(&self.list_path(), &paths.join(&0), 0o600)?;
        open_entry(&path)
    }

    fn name(&self, inputs: &Inputs) -> Hash {
        let mut digest = Digest::default();
        digest.add(self.key.as_bytes());
        for probe in inputs.probes() {
            digest.add_path(&probe.path);
            match &probe.found {
                Some((real_path, content)) => digest.add_path(real_path).add(content.as_bytes()),
                None => digest.add(""),
            };
        }
        digest.finish()
    }

    fn list_path(&self) -> PathBuf {
        self.folder.join(format!("{}.probes", self.key))
    }

    fn executable_path(&self, name: Hash) -> PathBuf {
        self.folder.join(name.to_string())
    }

    /// This also clears away, in time, the temporary files of compiles that were killed.
    fn evict(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.folder)?.flatten();
        let mut files: Vec<_> = entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))).collect();
        files.sort_by_key(|(_, metadata)| cmp::Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (path, metadata) in files {
            total += metadata.len();
            if total > CAPACITY_BYTES {
                // Another compile may have got there first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn key(request: &passes::Request, settings: &Settings) -> io::Result<Hash> {
    // No `..` in these patterns: a new field must be considered here.
    let passes::Request { name, path, text, load_path, requires } = request;
    let Settings { optimize, cpu, prelude, verify, check_types, keep_symbols, inference_limit: _, timings: _ } =
        settings;
    let mut digest = Digest::default();

    // Hashing the compiler's content would take longer than many programs run.
    let compiler = fs::metadata("/proc/self/exe")?;
    digest.add(format!("{:?}", (compiler.ino(), compiler.len(), compiler.modified()?, compiler.ctime())));
    digest.add(cpu.clone().unwrap_or_else(codegen::host_cpu));
    digest.add(format!("{:?}", (optimize, prelude, verify, check_types, keep_symbols)));
    digest.add(format!("{:?}", (env::current_dir()?, name, path, load_path, requires, installed::environment())));
    Ok(digest.add(text).finish())
}

fn checksum(name: Hash, executable: &[u8]) -> Hash {
    blake3::keyed_hash(name.as_bytes(), executable)
}

/// Reads a file of the cache, and marks it as recently used.
fn read_entry(path: &Path) -> io::Result<(File, Vec<u8>)> {
    let mut file = open_entry(path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    // A read-only cache still serves what it has.
    let _ = file.set_modified(SystemTime::now());
    Ok((file, bytes))
}

/// The file's owner is checked as well as the folder's, in case the folder has been swapped since.
fn open_entry(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if is_private(&file.metadata()?) { Ok(file) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

fn is_private(metadata: &Metadata) -> bool {
    metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0
}

/// Hashes a sequence of byte strings, keeping their boundaries.
#[derive(Default)]
struct Digest(blake3::Hasher);

impl Digest {
    fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.0.update(&bytes.len().to_le_bytes()).update(bytes);
        self
    }

    fn add_path(&mut self, path: &Path) -> &mut Self {
        self.add(path.as_os_str().as_bytes())
    }

    fn finish(&self) -> Hash {
        self.0.finalize()
    }
}
