//! What a call runs for one receiver. Everything that lookup can find, failures included, is a function.

use crate::dynamic::{FieldAccess, Sort};
use indexmap::IndexSet;
use ir::call::CalleeId;
use ir::index::DefId;
use ir::{FuncId, GlobalId, Literal, ModuleId, Name};
use rustc_hash::FxBuildHasher;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A method or body, with the module and name from which its `super` continues.
    Code(FuncId, Option<(ModuleId, Name)>),
    /// The receiver is a closure over this function.
    Closure(FuncId),
    /// The same, run as a method: its arguments must fit.
    Body(FuncId),
    /// Decided when the call runs.
    If(Guard, CalleeId, CalleeId),
    /// Decided by the Symbol in the first argument. A name with no case is looked for in `builtins`.
    Switch {
        cases: Vec<(Name, CalleeId)>,
        builtins: String,
        builtin: CalleeId,
        otherwise: CalleeId,
    },
    /// Tells a method the name that it is called by.
    Named(Name, CalleeId),
    /// Passes on all but the first argument.
    WithoutName(CalleeId),
    /// There is no such method. Without a name, it is in the first argument.
    Missing {
        name: Option<Name>,
        reason: Missing,
        has_handler: bool,
    },
    /// Ignores the arguments, and calls a method of the prelude on the receiver with these.
    Helper(Name, Vec<Literal>),
    /// Something that CRuby has and we lack.
    Lacking(String),
    Value(Literal),
    /// A new array of the literals whose guards are all truthy.
    List(Vec<(Literal, Vec<GlobalId>)>),
    /// A new array of the names, or else the values, of those fields that are set.
    Fields {
        fields: Vec<(Name, bool)>,
        names: bool,
    },
    Global(GlobalId),
    /// Computes a constant of the prelude, and sets its guard.
    Initialise {
        initialiser: FuncId,
        global: GlobalId,
        guard: GlobalId,
    },
    SetGlobal(GlobalId, Literal),
    /// Calls a method of the prelude with the same arguments.
    Forward(Name),
    /// Gives the receiver, which is known to be of one of these sorts.
    Only(Vec<Sort>),
    Field(FieldAccess, Name),
    /// The same, for a receiver that may have no room for fields.
    Annexed(FieldAccess, Name),
    /// Assigns a field, and records when that first happens.
    Ranked(Name),

    /// Looks in the run-time tables, and passes the entry to `found`.
    Lookup {
        /// If there is none, it is the first argument, or for `super` the running method's.
        name: Option<Name>,
        is_super: bool,
        found: CalleeId,
        absent: CalleeId,
        /// For a private and a protected method, unless the call may see them.
        hidden: Option<[CalleeId; 2]>,
    },
    /// Runs the hidden entry.
    Entry(Bodies),
    /// Passes on its first argument as the entry, and drops the next two.
    Invoke(CalleeId),
    /// Looks in the run-time tables, and calls `value` on the entry. Without that, gives whether there is one.
    Constant {
        name: Name,
        /// Each is a module, or the global that holds one.
        nesting: Option<Vec<Result<ModuleId, GlobalId>>>,
        value: Option<CalleeId>,
    },
    /// Gives the value of an entry, by its row in the catalogue or else from the entry itself.
    ConstantValue {
        declared: Vec<(u32, CalleeId)>,
        assigned: Option<CalleeId>,
    },
    /// Gives the module of a behaviour, by its number or else from the behaviour itself.
    Module {
        declared: Vec<ModuleId>,
        made: Option<CalleeId>,
    },
}

/// What an entry of a method table may stand for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bodies {
    /// By row in the catalogue.
    pub declared: Vec<(u32, CalleeId)>,
    /// Narrows the entry's body.
    pub closures: Option<CalleeId>,
    /// The name that it was found under, if that is known.
    pub name: Option<Name>,
    /// It may have been defined under another.
    pub has_aliases: bool,
}

impl Callee {
    /// Whether it only chooses another callee, which may want the literals and hidden arguments.
    pub fn passes_on(&self) -> bool {
        use Callee::*;
        matches!(self, If(..) | Switch { .. } | Named(..) | WithoutName(_) | Lookup { .. } | Entry(_) | Invoke(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guard {
    IsTruthy(GlobalId),
    /// The global holds this definition's number.
    InForce(GlobalId, DefId),
    CallerIs(ModuleId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Missing {
    Method,
    Variable,
    Private,
    Protected,
    Super,
}

#[derive(Default)]
pub struct Callees(IndexSet<Callee, FxBuildHasher>);

impl Callees {
    pub fn intern(&mut self, callee: Callee) -> CalleeId {
        CalleeId::from_u32(self.0.insert_full(callee).0 as u32)
    }

    pub fn value(&mut self, literal: Literal) -> CalleeId {
        self.intern(Callee::Value(literal))
    }

    pub fn guarded(&mut self, guard: Guard, then: CalleeId, otherwise: CalleeId) -> CalleeId {
        if then == otherwise { then } else { self.intern(Callee::If(guard, then, otherwise)) }
    }

    pub fn when_all(&mut self, flags: &[GlobalId], then: CalleeId, otherwise: CalleeId) -> CalleeId {
        flags.iter().fold(then, |then, &flag| self.guarded(Guard::IsTruthy(flag), then, otherwise))
    }
}

impl std::ops::Index<CalleeId> for Callees {
    type Output = Callee;

    fn index(&self, id: CalleeId) -> &Callee {
        &self.0[id.as_u32() as usize]
    }
}

pub fn definition_number(def: DefId) -> Literal {
    Literal::integer(def.as_u32().into())
}
