//! Source files, places in them, and messages about those places.

use crate::Name;
use cranelift_entity::PrimaryMap;

crate::ids! {
    FileId "file";
    /// A place in the program, with the chain of calls it was inlined through.
    Site "site";
}

pub type Sources = PrimaryMap<FileId, SourceFile>;

pub struct SourceFile {
    pub name: String,
    pub text: Vec<u8>,
    pub is_prelude: bool,
    line_starts: Vec<u32>,
}

impl SourceFile {
    pub fn new(name: String, text: Vec<u8>, is_prelude: bool) -> Self {
        let after_newlines = text.iter().zip(1..).filter(|(byte, _)| **byte == b'\n').map(|(_, next)| next);
        let line_starts = std::iter::once(0).chain(after_newlines).collect();
        Self { name, text, is_prelude, line_starts }
    }

    /// The line of a byte offset, counting from one.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SiteData {
    /// `None` in the prelude and in generated code.
    pub span: Option<Span>,
    /// The enclosing code's name in a backtrace; empty to leave it out.
    pub label: Name,
    /// The enclosing method's name, even if backtraces leave it out.
    pub method: Name,
    /// A call in the prelude that CRuby makes as a real call too, so that its callee has a line in a backtrace.
    pub dispatches: bool,
    pub caller: Option<Site>,
}

pub type Sites = PrimaryMap<Site, SiteData>;

impl Site {
    /// The first site of every program: generated code that backtraces leave out.
    pub const HIDDEN: Site = Site(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Option<Span>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>, span: Option<Span>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span, help: None }
    }
}
