//! Calls into the runtime.

use super::{Code, Operand};
use crate::llvm::{Callee, Memory, Prototype, Ty, Val};
use abi::primitives::{Effect, Kind, Signature};
use smallvec::SmallVec;

fn native(kind: Kind) -> Option<Ty> {
    match kind {
        Kind::Float => Some(Ty::F64),
        Kind::Bool => Some(Ty::I1),
        Kind::Nil | Kind::Never => None,
        _ => Some(Ty::I64),
    }
}

pub(super) fn prototype(signature: &Signature) -> Prototype {
    let is_plain = |kind: &Kind| matches!(kind, Kind::Float | Kind::Int | Kind::Bool);
    let memory = match signature.effect {
        Effect::Reads if signature.params.iter().all(is_plain) && is_plain(&signature.result) => Memory::None,
        Effect::Reads | Effect::Traces => Memory::Reads,
        // Some of these keep their state in a string.
        Effect::External if !signature.params.contains(&Kind::Str) => Memory::Reads,
        Effect::External | Effect::Writes => Memory::Writes,
    };
    let params = signature.params.iter().filter_map(|&kind| native(kind)).collect();
    Prototype { params, results: native(signature.result).into_iter().collect(), memory, ..Prototype::default() }
}

impl Code<'_, '_> {
    pub(super) fn call(&mut self, callee: Callee, args: &[Val]) -> SmallVec<Val, 2> {
        self.youngest = None;
        self.unit.call(callee, args)
    }

    pub(super) fn runtime_arguments(&mut self, signature: &Signature, args: &[Operand]) -> Vec<Val> {
        let pass = |(&kind, &arg): (&Kind, &Operand)| match kind {
            Kind::Int => self.untag(arg.get()),
            Kind::Any => self.word(arg),
            Kind::Bool => self.is_truthy(arg),
            _ => arg.get(),
        };
        signature.params.iter().zip(args).map(pass).collect()
    }

    pub(super) fn call_runtime(&mut self, signature: &Signature, args: &[Val]) -> Option<Val> {
        let result = self.call_native(signature, args)?;
        Some(if signature.result == Kind::Int { self.tag(result) } else { result })
    }

    pub(super) fn call_native(&mut self, signature: &Signature, args: &[Val]) -> Option<Val> {
        self.call(self.unit.declare(&format!("y2l_{}", signature.name), || prototype(signature)), args).pop()
    }

    fn call_collector(&mut self, name: &str, args: &[Val], results: &[Ty], memory: Memory) -> Option<Val> {
        let prototype =
            || Prototype { params: vec![Ty::I64; args.len()], results: results.into(), memory, ..Prototype::default() };
        self.call(self.unit.declare(name, prototype), args).pop()
    }

    pub(super) fn allocate_in_runtime(&mut self, words: Val) -> Val {
        self.call_collector("y2l_allocate", &[words], &[Ty::I64], Memory::Reads).expect("declared")
    }

    /// Gives the stack's number, as an Integer.
    pub(super) fn new_stack(&mut self, entry: Val, owner: Val) -> Val {
        let number = self.call_collector("y2l_stack_new", &[self.address_of(entry), owner], &[Ty::I64], Memory::Writes);
        self.tag(number.expect("declared"))
    }

    pub(super) fn remember(&mut self, object: Val) {
        self.call_collector("y2l_remember", &[object], &[], Memory::Reads);
    }

    pub(super) fn extend_front(&mut self, array: Val, count: Val) {
        self.call_collector("y2l_array_extend_front", &[array, count], &[], Memory::Writes);
    }

    pub(super) fn share(&mut self, slice: Val, source: Val, start: Val, count: Val) {
        self.call_collector("y2l_array_share", &[slice, source, start, count], &[], Memory::Writes);
    }

    pub(super) fn reserve(&mut self, array: Val, capacity: Val) {
        self.call_collector("y2l_array_reserve", &[array, capacity], &[], Memory::Writes);
    }
}
