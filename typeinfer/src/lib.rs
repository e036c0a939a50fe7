//! Infers the types that each value can hold, across the whole program.
//!
//! Reads untyped SSA and knows nothing of representations or LLVM. An *instance* is a function for one
//! receiver, call shape and list of argument types. Three steps repeat until none changes anything:
//!
//! 1. **Propagate** ([`engine`], [`evaluate`]): types flow through an instance's reachable instructions, and
//!    through fields, globals and results to the instructions that read them.
//! 2. **Unify** ([`heap`]): heap nodes that share a type merge if their contents agree or there are too many.
//!    [`fields`] then finds the instance variables that can be read before they are assigned.
//! 3. **Link** ([`link`]): a call whose types changed is linked to its instances.
//!
//! [`schedule`] orders the work.
//!
//! # Why it ends
//!
//! Nothing is capped by a count of rounds. A type only gains members, a node only merges or loses its fixed
//! length, and an instruction is revisited only when something it read has changed. So it is enough that
//! members and instances are finite:
//!
//! - A node is named by an allocating instruction and a *context*, a path of calls in which no step repeats:
//!   a step that would recur gives the earlier context back. A call whose types grow keeps its context, so the
//!   new instance inherits the nodes of the one that it replaces.
//! - Scalars come from the source, or from arithmetic that is folded only within a small range.
//! - Shapes come from the source, from tuples of bounded length, or from forwarding of bounded length.
//! - An instance is named by a function, a shape, some types and at most one context.
//!
//! Finite can still be too many to wait for. Then [`budget`] refuses the program: half-inferred types are never used.
//!
//! A type that is too wide costs speed. One that is too narrow miscompiles, so when unsure, widen.

mod bind;
mod budget;
mod callee;
mod diagnose;
mod dump;
mod dynamic;
mod elaborate;
mod engine;
mod evaluate;
mod fields;
mod heap;
mod layouts;
mod link;
mod lookup;
mod query;
mod schedule;
mod signatures;
mod synthesise;

use engine::Engine;
use ir::source::Diagnostic;
use ir::{Executable, Program};

pub struct Inference(Engine);

/// Gives up after `limit` steps, and some more for each step of the user's code.
pub fn infer(program: Program, limit: u64) -> Result<Inference, Diagnostic> {
    let engine = Engine::solve(program, budget::Budget::new(limit));
    if engine.budget.is_spent() { Err(budget::refusal(&engine)) } else { Ok(Inference(engine)) }
}

impl Inference {
    /// What the program can reach that we cannot compile: an error if every run gets there, else a warning.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let errors = &self.0.program.errors;
        if errors.is_empty() { diagnose::refusals(&self.0) } else { errors.clone() }
    }

    /// The calls in the user's code that raise whenever they are reached.
    pub fn certain_errors(&self) -> Vec<Diagnostic> {
        diagnose::certain_errors(&self.0)
    }

    pub fn dump_types(&self) -> String {
        dump::types(&self.0)
    }

    /// Typed code for everything that can run.
    pub fn elaborate(self) -> Executable {
        elaborate::program(self.0)
    }
}
