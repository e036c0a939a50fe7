//! Everything that a compile reads: the main program, the prelude and required files.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io, path};

use include_dir::{Dir, include_dir};
use passes::{Files, Installation};

use crate::cli::Cli;
use crate::installed;
use crate::report::{Context, Result};

static PRELUDE: Dir = include_dir!("$CARGO_MANIFEST_DIR/prelude");

/// Reads the main program from wherever the command line says it is.
pub fn request(cli: &Cli) -> Result<passes::Request> {
    let (name, path, text) = if let Some(file) = cli.file() {
        let text = fs::read(file).context(format_args!("cannot read {}", file.display()))?;
        // A pipe, such as the shell's `<(...)`, has no real path.
        (file.to_string_lossy().into_owned(), fs::canonicalize(file).ok(), text)
    } else if cli.lines.is_empty() {
        let mut text = Vec::new();
        io::copy(&mut io::stdin(), &mut text).context("cannot read the program from standard input")?;
        ("-".into(), None, text)
    } else {
        ("-e".into(), None, cli.lines.iter().flat_map(|line| [line.as_bytes(), b"\n"].concat()).collect())
    };

    let rubylib = env::var_os("RUBYLIB");
    let folders = cli.load_path.iter().chain(&rubylib).flat_map(env::split_paths);
    let load_path = folders.filter_map(|folder| path::absolute(folder).ok()).collect();
    Ok(passes::Request { name, path, text, load_path, requires: cli.requires.clone() })
}

/// Serves the compiler's reads, and remembers each one for the cache.
#[derive(Default)]
pub struct Inputs {
    prelude_folder: Option<PathBuf>,
    /// Where to start looking for `Gemfile.lock`.
    program_folder: PathBuf,
    installation: Option<Option<Arc<Installation>>>,
    probes: Vec<Probe>,
}

/// One attempt to read a file. A miss matters as much as a hit: a new file can shadow an old one.
pub struct Probe {
    pub path: PathBuf,
    /// The real path, and the hash of a file's content or of the names in a folder.
    pub found: Option<(PathBuf, blake3::Hash)>,
}

impl Inputs {
    pub fn new(request: &passes::Request, prelude_folder: Option<PathBuf>) -> Self {
        let folder = request.path.as_deref().and_then(Path::parent).map(PathBuf::from);
        Self {
            prelude_folder,
            program_folder: folder.or(env::current_dir().ok()).unwrap_or_default(),
            ..Self::default()
        }
    }

    fn find_installation(&mut self) -> Option<Arc<Installation>> {
        let places: Vec<PathBuf> = self.program_folder.ancestors().map(|folder| folder.join("Gemfile.lock")).collect();
        let lockfile = places.iter().find(|place| self.read(place).is_some());
        let (installation, watched) = installed::ask(lockfile.map(PathBuf::as_path))?;
        watched.iter().for_each(|path| _ = self.read(path));
        Some(installation.into())
    }

    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// The real paths of the files that were read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.probes.iter().filter_map(|probe| probe.found.as_ref().map(|(real_path, _)| real_path))
    }
}

impl Files for Inputs {
    fn prelude(&mut self, relative_path: &str) -> Option<Vec<u8>> {
        match &self.prelude_folder {
            Some(folder) => self.read(&folder.join(relative_path)).map(|(_, text)| text),
            None => PRELUDE.get_file(relative_path).map(|file| file.contents().to_vec()),
        }
    }

    fn read(&mut self, path: &Path) -> Option<(PathBuf, Vec<u8>)> {
        let content = |real_path: PathBuf| {
            Some((
                if real_path.is_file() {
                    fs::read(&real_path)
                } else {
                    listing(&real_path).map(|entries| format!("{entries:?}").into())
                }
                .ok()?,
                real_path,
            ))
        };
        let entry = fs::canonicalize(path).ok().and_then(content);
        let found = entry.as_ref().map(|(text, real_path)| (real_path.clone(), blake3::hash(text)));
        self.probes.push(Probe { path: path.to_owned(), found });
        entry.map(|(text, real_path)| (real_path, text)).filter(|(real_path, _)| real_path.is_file())
    }

    fn list(&mut self, folder: &Path) -> Vec<(String, bool)> {
        self.read(folder);
        listing(folder).unwrap_or_default()
    }

    fn installation(&mut self) -> Option<Arc<Installation>> {
        if self.installation.is_none() {
            self.installation = Some(self.find_installation());
        }
        self.installation.clone().flatten()
    }
}

fn listing(folder: &Path) -> io::Result<Vec<(String, bool)>> {
    let describe = |entry: fs::DirEntry| {
        (entry.file_name().to_string_lossy().into(), entry.file_type().is_ok_and(|it| it.is_dir()))
    };
    let mut entries: Vec<_> = fs::read_dir(folder)?.flatten().map(describe).collect();
    entries.sort_unstable();
    Ok(entries)
}
