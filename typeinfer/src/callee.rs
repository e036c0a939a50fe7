//! What a call runs for one receiver. Everything that lookup can find, failures included, is a function.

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
    /// Decided when the call runs.
    If(Guard, CalleeId, CalleeId),
    /// Decided by the Symbol in the first argument. A name with no case is looked for in `builtins`.
    Switch {
        cases: Vec<(Name, CalleeId)>,
        builtins: String,
        builtin: CalleeId,
        otherwise: CalleeId,
    },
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
