//! Drops the bounds checks of indexes that follow a rising counter.
//!
//! A guard checks each such index for the first iteration, and the fast version stops counting where one would first
//! pass its end. The original runs whatever iterations remain.

use super::Hoister;
use ir::remarks::{Finding, Optimisation, Reason};
use ir::{Block, BlockId, Edge, Exit, Inst, Literal, Op, Primitive, Site, Type, Value};

const IS_FIXNUM: Op = Op::Primitive(Primitive::IsFixnum);

/// The first test of a loop, which ends it when a parameter reaches an invariant bound.
struct Counter {
    value: Value,
    initial: Value,
    steps: Vec<Value>,
    bound: Value,
    /// Whether the loop goes on at the bound itself.
    is_inclusive: bool,
    /// The block of the test.
    test: BlockId,
}

impl Hoister<'_> {
    pub(super) fn limit_counter(&mut self) {
        let counter = self.counter();
        let mut dropped = Vec::new();
        for (id, check) in self
            .bounds_checks()
            .into_iter()
            .filter(|(id, _)| counter.as_ref().is_none_or(|counter| counter.test != *id))
        {
            let finding = match counter.as_ref().and_then(|counter| self.offsets(check.args[0], counter.value)) {
                None => Finding::Missed(Optimisation::DropBoundsCheck, Reason::NotCounted),
                // The guards would fail in loops where the check never does.
                Some(_) if !self.runs_every_time(id) => {
                    Finding::Missed(Optimisation::DropBoundsCheck, Reason::Conditional)
                }
                Some(offsets) => {
                    dropped.push((check.clone(), offsets));
                    Finding::Done(Optimisation::DropBoundsCheck)
                }
            };
            self.program.remark_on(self.func, &check, finding);
        }
        let Some(counter) = counter.filter(|_| !dropped.is_empty()) else { return };

        let [zero, one, longest_step] =
            [0, 1, 1 << 32].map(|value| self.compute(Op::Const(Literal::integer(value)), &[], Type::INTEGER));
        counter
            .steps
            .iter()
            .for_each(|&step| self.require(Op::Primitive(Primitive::IndexWithin), &[step, longest_step]));
        let mut limit =
            self.arithmetic(Primitive::IntAdd, counter.bound, if counter.is_inclusive { one } else { zero });
        for (check, offsets) in dropped {
            let first =
                offsets.iter().fold(counter.initial, |index, &(step, offset)| self.arithmetic(step, index, offset));
            self.require(Op::Primitive(Primitive::IndexWithin), &[first, check.args[1]]);
            let room = self.arithmetic(Primitive::IntSub, check.args[1], first);
            let end = self.arithmetic(Primitive::IntAdd, counter.initial, room);
            limit = self.least(limit, end);
            self.pass(check.result);
            if let Some(fits) = self.overflow_check(check.args[0]) {
                self.pass(fits);
            }
        }
        self.count_up_to(&counter, limit);
    }

    /// The checks against an invariant length that leave the loop when they fail.
    fn bounds_checks(&self) -> Vec<(BlockId, Inst)> {
        let check = |&id: &BlockId| {
            let Exit::Branch(condition, [_, failed]) = &self.func.blocks[id].exit else { return None };
            let inst = self.func.blocks[id].insts.iter().find(|inst| inst.result == *condition)?;
            let is_check = inst.op == Op::Primitive(Primitive::IndexWithin) && !self.varying.contains(inst.args[1]);
            (is_check && !self.is_inside(failed)).then(|| (id, inst.clone()))
        };
        self.body.iter().filter_map(check).collect()
    }

    fn overflow_check(&self, result: Value) -> Option<Value> {
        let inst = self.definition(result)?;
        let is_its_check =
            |test: &&Inst| Some(&test.op) == inst.op.primitive().map(Op::Fits).as_ref() && test.args == inst.args;
        self.insts().find(is_its_check).map(|test| test.result)
    }

    /// The invariants that are added to or taken from the counter to make the value.
    fn offsets(&self, value: Value, counter: Value) -> Option<Vec<(Primitive, Value)>> {
        if value == counter {
            return Some(Vec::new());
        }
        let inst = self.definition(value)?;
        let (step, inner, offset) = match (&inst.op, &inst.args[..]) {
            (Op::Fitting(Primitive::IntAdd), &[offset, inner]) if !self.varying.contains(offset) => {
                (Primitive::IntAdd, inner, offset)
            }
            (&Op::Fitting(step @ (Primitive::IntAdd | Primitive::IntSub)), &[inner, offset]) => (step, inner, offset),
            // The guards keep this from wrapping.
            (Op::Primitive(Primitive::FixnumAdd), &[inner, offset]) => (Primitive::IntAdd, inner, offset),
            _ => return None,
        };
        let mut offsets = self.offsets(inner, counter).filter(|_| !self.varying.contains(offset))?;
        offsets.push((step, offset));
        Some(offsets)
    }

    fn counter(&self) -> Option<Counter> {
        use Primitive::*;
        let header = &self.func.blocks[self.body[0]];
        let ([Inst { op: Op::Speculate, .. }], Exit::Branch(_, [onward, _])) = (&header.insts[..], &header.exit) else {
            return None;
        };
        let next = |edge: &&Edge| match &self.func.blocks[edge.target] {
            Block { insts, exit: Exit::Jump(edge), .. } if insts.is_empty() && edge.target != self.body[0] => {
                Some(edge)
            }
            _ => None,
        };
        let path: Vec<&Edge> = std::iter::successors(Some(onward), next).collect();
        let test = path.last().filter(|_| path.iter().all(|edge| edge.args.is_empty() && self.is_inside(edge)))?.target;
        let ([compare], Exit::Branch(condition, edges)) =
            (&self.func.blocks[test].insts[..], &self.func.blocks[test].exit)
        else {
            return None;
        };
        let stays = edges.each_ref().map(|edge| self.is_inside(edge));
        let primitive = compare.op.primitive().filter(|_| compare.result == *condition)?;
        let (value, bound, is_inclusive) = match (primitive, stays, &compare.args[..]) {
            (IntLt | FixnumLt | IndexWithin, [true, false], &[value, bound])
            | (IntLe | FixnumLe, [false, true], &[bound, value]) => (value, bound, false),
            (IntLe | FixnumLe, [true, false], &[value, bound]) | (IntLt | FixnumLt, [false, true], &[bound, value]) => {
                (value, bound, true)
            }
            _ => return None,
        };
        let position =
            header.params.iter().position(|&param| param == value).filter(|_| !self.varying.contains(bound))?;
        let back_edges =
            self.body.iter().flat_map(|&id| self.func.blocks[id].edges()).filter(|edge| edge.target == self.body[0]);
        let steps: Vec<_> = back_edges.map(|edge| self.offsets(edge.args[position], value)).collect::<Option<_>>()?;
        let steps = steps
            .into_iter()
            .flatten()
            .map(|(step, offset)| (step == IntAdd).then_some(offset))
            .collect::<Option<_>>()?;
        Some(Counter { value, initial: self.fast.args[position], steps, bound, is_inclusive, test })
    }

    fn arithmetic(&mut self, primitive: Primitive, a: Value, b: Value) -> Value {
        self.require(IS_FIXNUM, &[a]);
        self.require(IS_FIXNUM, &[b]);
        self.require(Op::Fits(primitive), &[a, b]);
        self.compute(Op::Fitting(primitive), &[a, b], Type::INTEGER)
    }

    fn least(&mut self, a: Value, b: Value) -> Value {
        let (is_less, next) = (
            self.compute(Op::Primitive(Primitive::FixnumLt), &[a, b], Type::BOOL),
            self.func.blocks.push(Block::default()),
        );
        self.func.blocks[std::mem::replace(&mut self.tail, next)].exit =
            Exit::Branch(is_less, [a, b].map(|least| Edge::to(next, &[least])));
        self.func.add_param(next, Type::INTEGER)
    }

    /// Makes the header test the limit. The loop's own test then runs only to choose how to leave.
    fn count_up_to(&mut self, counter: &Counter, limit: Value) {
        let (header, test) = (self.body[0], std::mem::take(&mut self.func.blocks[counter.test]));
        let (Exit::Branch(condition, mut edges), Exit::Branch(_, [onward, slow])) =
            (test.exit, self.func.blocks[header].exit.clone())
        else {
            unreachable!("they make a counter")
        };
        if test.insts[0].op == Op::Primitive(Primitive::IndexWithin) {
            self.require(Op::Primitive(Primitive::IndexWithin), &[counter.initial, counter.bound]);
        }
        let staying = usize::from(!self.is_inside(&edges[0]));
        self.func.blocks[counter.test].exit = Exit::Jump(std::mem::replace(&mut edges[staying], slow));
        let leave = self.func.blocks.push(Block { exit: Exit::Branch(condition, edges), ..Block::default() });
        let is_below =
            self.func.inst(Op::Primitive(Primitive::FixnumLt), &[counter.value, limit], Type::BOOL, Site::HIDDEN);
        self.func.blocks[header].exit = Exit::Branch(is_below.result, [onward, Edge::to(leave, &[])]);
        self.func.blocks[header].insts = [test.insts, vec![is_below]].concat();
    }
}
