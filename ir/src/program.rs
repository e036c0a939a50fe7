//! A whole program in untyped SSA, prelude included.

use crate::call::Signature;
use crate::index::Index;
use crate::names::Names;
use crate::source::{Diagnostic, Sites};
use crate::{FuncId, Function, GlobalId, Member, Name, Value};
use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

pub struct Program {
    pub names: Names,
    pub sites: Sites,
    pub index: Index,
    pub code: PrimaryMap<FuncId, Code>,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// Takes the main object and gives the exit status.
    pub entry: FuncId,
    /// The names on which the prelude dispatches to the user's methods.
    pub dispatched: FxHashSet<Name>,
    /// The symbols and short strings that the user's code spells: what a computed name might be.
    pub spelled: IndexSet<Name>,
    /// Whether the user's code mentions `ruby2_keywords`, so that a splat can pass keywords.
    pub marks_keywords: bool,
    pub completer: Option<Box<dyn Completer>>,
    /// The mistakes found in the prelude's methods as they are completed.
    pub errors: Vec<Diagnostic>,
}

/// Lowers the prelude's methods on demand.
pub trait Completer {
    fn complete(&mut self, program: &mut Program, id: FuncId);
}

impl Program {
    /// Makes sure that the function has its code and signature. This may add functions and globals.
    pub fn complete(&mut self, id: FuncId) {
        if let Some(mut completer) = self.completer.take() {
            completer.complete(self, id);
            self.completer = Some(completer);
        }
    }

    /// Adds a global of the compiler's own.
    pub fn hidden_global(&mut self, initial: Option<Member>) -> GlobalId {
        self.globals.push(Global { name: String::new(), initial })
    }
}

/// A function with what binding and reporting need to know of it.
pub struct Code {
    pub func: Function,
    pub kind: CodeKind,
    pub signature: Signature,
    /// For a block, the fields of its closure, in the order of the `Closure` instruction's arguments.
    pub captures: Vec<Name>,
    /// Each value assigned to one of the user's local variables, here or in an enclosing function.
    pub assignments: Vec<Assignment>,
    /// For a block, the function that it is written in.
    pub parent: Option<FuncId>,
    pub from_prelude: bool,
    pub origin: Origin,
    /// It has a `return` or `break` that leaves it, which would mean something else were it run as a method.
    pub jumps_out: bool,
}

/// Where a function comes from, as `source_location` and `inspect` tell it.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Prelude,
    /// A file's name, and a line.
    Line(Name, u32),
    /// `&:name`.
    Symbol(Name),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CodeKind {
    /// A file, a class body or a constant's initialiser.
    Body,
    Method,
    Block,
    Lambda,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    pub name: Name,
    pub value: Value,
}

#[derive(Clone)]
pub struct Global {
    /// Empty for the compiler's own.
    pub name: String,
    /// A single-valued member, or `None` if it is never read before it is assigned.
    pub initial: Option<Member>,
}

/// The name of a cell's only field.
pub const CELL_CONTENT: &str = "%content";

impl crate::call::Hidden {
    /// The variable that holds it, and so the field under which a block captures it.
    pub fn variable(self) -> &'static str {
        match self {
            Self::SelfValue => "%self",
            Self::Definee => "%definee",
            Self::Home => "%home",
            Self::MethodName => "%method",
            Self::CalledName => "%called",
            Self::MatchCell => "%match",
            Self::Caller => "%caller",
            Self::TemplateKinds => "%template_kinds",
            Self::Entry => "%entry",
        }
    }
}
