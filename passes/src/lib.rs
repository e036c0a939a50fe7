//! Source text to untyped SSA.
//!
//! One walk over the syntax, in the order that Ruby would run it, expands requires and static `if`s, fills
//! the index, and lowers code to blocks over mutable variables. [`captures`] then decides how closures share
//! those variables and places the phis. Nothing here knows about types, and only [`lower`] sees the parser.

mod captures;
mod lower;
mod timeline;

use ir::Program;
use ir::source::{Diagnostic, Sources};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Request {
    /// `$0` and `__FILE__`.
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: Vec<u8>,
    pub load_path: Vec<PathBuf>,
    pub requires: Vec<String>,
}

/// Everything that the compiler reads, or looks for, goes through this.
pub trait Files {
    fn prelude(&mut self, relative_path: &str) -> Option<Vec<u8>>;
    /// The canonical path and the content.
    fn read(&mut self, path: &Path) -> Option<(PathBuf, Vec<u8>)>;
    /// The sorted names in a folder, each with whether it is a folder itself and not a link to one.
    fn list(&mut self, folder: &Path) -> Vec<(String, bool)>;
    /// `None` if the user has no Ruby.
    fn installation(&mut self) -> Option<Arc<Installation>>;
}

/// The libraries of the user's Ruby.
#[derive(Default)]
pub struct Installation {
    /// In the order to search them.
    pub folders: Vec<LibraryFolder>,
    /// The name and version of each gem that `Gemfile.lock` asks for in vain.
    pub missing: Vec<(String, String)>,
}

pub struct LibraryFolder {
    pub path: PathBuf,
    /// Its gem's name, if that has a C extension.
    pub native_gem: Option<String>,
}

pub fn load(request: &Request, files: &mut dyn Files, sources: &mut Sources) -> Result<Program, Vec<Diagnostic>> {
    lower::program(request, files, sources)
}
