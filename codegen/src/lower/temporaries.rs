//! Lets go of the objects that the user's unoptimised code passes straight from one call to another.
//!
//! Left to LLVM, each would keep a stack slot until the function returns, and the collector takes every slot for a
//! root. So a script would hold on to each large structure that it has finished with.

use super::Lowerer;
use crate::llvm::{Ty, Val};
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{Executable, Function, Inst, Op, Value};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Temporaries {
    values: EntitySet<Value>,
    slots: FxHashMap<Value, Val>,
    free: Vec<Val>,
}

impl Temporaries {
    pub(super) fn of(program: &Executable, func: &Function) -> Temporaries {
        let mut uses = SecondaryMap::<Value, u32>::new();
        func.blocks.values().flat_map(ir::Block::uses).for_each(|value| uses[value] += 1);
        let is_temporary = |inst: &&Inst| {
            let is_object = program.types.heap_ids(func.types[inst.result]).next().is_some();
            is_object
                && uses[inst.result] == 1
                && matches!(inst.op, Op::Invoke(callee) if program.functions[callee].hot)
        };
        let values = func.blocks.values().flat_map(|block| {
            let is_used_here = |value: &Value| block.insts.iter().any(|inst| inst.args.contains(value));
            block.insts.iter().filter(is_temporary).map(|inst| inst.result).filter(is_used_here)
        });
        Temporaries { values: ir::set_of(values), ..Temporaries::default() }
    }
}

impl Lowerer<'_, '_> {
    /// Puts a call's result in a slot of our own, if it is a temporary.
    pub(super) fn park(&mut self, value: Value, result: Val) {
        if self.temporaries.values.contains(value) {
            let slot = self.temporaries.free.pop().unwrap_or_else(|| self.code.unit.stack_slot());
            self.code.unit.store(result, slot, None);
            self.temporaries.slots.insert(value, slot);
        }
    }

    /// Takes the instruction's temporaries out of their slots.
    pub(super) fn unpark(&mut self, inst: &Inst) {
        for &arg in &inst.args {
            if let Some(slot) = self.temporaries.slots.remove(&arg) {
                self.values[arg] = Some(self.code.unit.load(Ty::I64, slot, None));
                self.code.unit.store(self.code.unit.word(0), slot, None);
                self.temporaries.free.push(slot);
            }
        }
    }
}
