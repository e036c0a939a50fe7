//! Tests an array for `nil` once, before a loop, in place of each of its elements.

use super::{Hoister, Written};
use ir::remarks::{Finding, Optimisation, Reason};
use ir::{BlockId, Inst, Member, Op, Primitive, Type};

impl Hoister<'_> {
    /// Testing each element for `nil` keeps a loop from being vectorised. Elsewhere it costs little, and an array that
    /// has ever held `nil` would lose the fast version.
    pub(super) fn guard_density(&mut self) {
        let is_number_or_nil =
            |ty: Type| matches!(self.program.types[ty], [Member::Integer | Member::Float, Member::Nil]);
        let is_candidate = |inst: &&Inst| {
            inst.op.primitive() == Some(Primitive::ArrayLoad)
                && !self.varying.contains(inst.args[0])
                && is_number_or_nil(self.func.types[inst.result])
        };
        let loads: Vec<Inst> = self.insts().filter(is_candidate).cloned().collect();
        let Some(first) = loads.first() else { return };
        let obstacle = if loads.iter().any(|load| self.changes(load.args[0], Written::Density)) {
            Some(Reason::MayStoreNil)
        } else {
            (!self.is_vectorisable()).then_some(Reason::BodyBranches)
        };
        let finding = obstacle.map_or(Finding::Done(Optimisation::DropNilTests), |reason| {
            Finding::Missed(Optimisation::DropNilTests, reason)
        });
        self.program.remark_on(self.func, first, finding);
        for load in loads.iter().filter(|_| obstacle.is_none()) {
            self.require(Op::IsDense, &load.args[..1]);
            self.func.types[load.result] = self.program.types.without(self.func.types[load.result], Member::Nil);
        }
    }

    /// Whether it is one straight run of Float arithmetic and array accesses that stores to an array.
    fn is_vectorisable(&self) -> bool {
        use Primitive::*;
        let is_straight =
            |&id: &BlockId| self.func.blocks[id].exit.edges().iter().filter(|edge| self.is_inside(edge)).count() == 1;
        let is_simple = |inst: &Inst| match inst.op {
            Op::Test(_) | Op::Cast | Op::Fitting(_) | Op::Fits(IntAdd | IntSub) => true,
            Op::Specialised(ArrayLoad | ArrayStore, _) => !self.varying.contains(inst.args[0]),
            Op::Primitive(primitive) => {
                primitive.signature().effect == abi::primitives::Effect::Reads && primitive != StringOfAscii
            }
            _ => false,
        };
        let stores_float =
            |inst: &Inst| inst.op.primitive() == Some(ArrayStore) && self.func.types[inst.args[2]] == Type::FLOAT;
        self.body.iter().all(is_straight) && self.insts().all(is_simple) && self.insts().any(stores_float)
    }
}
