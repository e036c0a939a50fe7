//! Blocks, edges, returns and throws.

use super::{Lowerer, Operand, Target};
use crate::image::CALL_SITES;
use crate::llvm::{Compare, Label, Ty, Val};
use crate::repr::Repr;
use abi::image::Frame;
use ir::{Block, BlockId, Edge, Exit, FuncId, Inst, Op, Type};

impl Lowerer<'_, '_> {
    pub(super) fn function(mut self) {
        let (program, func) = (self.code.program, self.func);
        let params = self.code.unit.define(program.declare(self.code.unit, self.id), !self.code.is_compact);
        let held = func.params().iter().filter(|&&param| program.repr(func.types[param]) != Repr::Void);
        held.zip(params).for_each(|(&param, val)| self.values[param] = Some(val));

        let mut frames = func
            .insts()
            .filter(|inst| self.traces(inst))
            .map(|inst| inst.site)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|site| self.code.image.frame(site));
        let first = frames.next().unwrap_or(Frame::OUTERMOST);
        self.only_frame = frames.all(|frame| frame == first).then_some(first);
        self.code.unit.mark_function(&program.symbol(self.id), CALL_SITES, first);

        self.block(&func.blocks[func.entry]);
        while let Some(id) = self.pending.pop_first() {
            let target = self.target(id);
            self.code.unit.enter(target.label);
            self.block(&func.blocks[id]);
        }
        if let Some(exit) = self.exit {
            self.code.unit.enter(exit.label);
            self.code.unit.ret(&exit.phis.iter().flatten().map(|phi| phi.value()).collect::<Vec<_>>());
        }
    }

    fn traces(&self, inst: &Inst) -> bool {
        if let Op::Invoke(callee) = inst.op { self.code.program.tracing.contains(callee) } else { inst.op.may_trace() }
    }

    fn block(&mut self, block: &Block) {
        self.code.youngest = None;
        block.params.iter().for_each(|&param| self.check(param, self.func.types[param]));
        for inst in &block.insts {
            self.unpark(inst);
            if inst.op == Op::Cast {
                self.check(inst.args[0], self.func.types[inst.result]);
            }
            let args: smallvec::SmallVec<Operand, 4> = inst.args.iter().map(|&arg| self.operand(arg)).collect();
            let result = self.operand(inst.result);
            self.values[inst.result] = match inst.op {
                Op::Invoke(callee) => self.invoke(block, inst, callee, &args),
                Op::Runtime(signature) => {
                    let args = self.code.runtime_arguments(signature, &args);
                    self.mark(inst);
                    self.code.call_runtime(signature, &args)
                }
                ref op => self.code.operation(op, &args, result),
            };
            if matches!(inst.op, Op::Invoke(_) | Op::Runtime(_) | Op::Load(..) | Op::GlobalGet(_) | Op::Specialised(..))
            {
                self.check(inst.result, result.ty);
            }
        }
        match &block.exit {
            Exit::Jump(edge) => self.take(edge, None),
            Exit::Branch(condition, edges) => {
                let condition = self.code.is_truthy(self.operand(*condition));
                if let Some(known) = condition.constant() {
                    return self.take(&edges[usize::from(known == 0)], None);
                }
                let [yes, no] = edges.each_ref().map(|edge| self.unlikely.contains(edge.target));
                self.branch(condition, edges, (yes != no).then_some(no));
            }
            Exit::Return(value) => {
                let result = self.code.convert(self.operand(*value), self.func.result);
                self.leave(result, self.code.unit.word(0));
            }
            Exit::Throw(value) => {
                let thrown = self.code.word(self.operand(*value));
                self.throw(block, thrown);
            }
            Exit::Unreachable => {
                self.check_unreachable();
                self.code.unit.unreachable();
            }
        }
    }

    fn mark(&mut self, inst: &Inst) {
        if self.only_frame.is_none() && self.traces(inst) {
            self.code.unit.mark_here(CALL_SITES, self.code.image.frame(inst.site));
        }
    }

    fn invoke(&mut self, block: &Block, inst: &Inst, id: FuncId, args: &[Operand]) -> Option<Val> {
        let (program, callee) = (self.code.program, &self.code.program.executable.functions[id]);
        let args: Vec<Val> = args
            .iter()
            .zip(callee.params())
            .filter_map(|(&arg, &param)| self.code.convert(arg, callee.types[param]))
            .collect();
        if callee.has_own_stack {
            program.declare(self.code.unit, id);
            return Some(self.code.new_stack(self.code.unit.symbol(&program.symbol(id)), args[0]));
        }
        self.mark(inst);
        let mut results = self.code.call(program.declare(self.code.unit, id), &args);
        results.first().into_iter().for_each(|&result| self.park(inst.result, result));
        if program.throwing.contains(id) {
            let (thrown, returned) = (results.pop().expect("declared"), self.code.unit.label());
            if callee.result != Type::EMPTY {
                let threw = self.code.unit.label();
                self.code.unit.branch(
                    self.code.unit.compare_with(Compare::Eq, thrown, 0),
                    [returned, threw],
                    Some(true),
                );
                self.code.unit.enter(threw);
            }
            self.throw(block, thrown);
            self.code.unit.enter(returned);
        }
        self.code.convert(Operand::new(results.pop(), callee.result), self.func.types[inst.result])
    }

    fn throw(&mut self, block: &Block, thrown: Val) {
        match &block.handler {
            Some(edge) => self.take(edge, Some(thrown)),
            None => {
                self.leave(self.code.program.repr(self.func.result).ty().map(|ty| self.code.unit.unused(ty)), thrown)
            }
        }
    }

    fn leave(&mut self, result: Option<Val>, thrown: Val) {
        let (program, unit) = (self.code.program, &*self.code.unit);
        let exit = self.exit.get_or_insert_with(|| {
            let types = [program.repr(self.func.result).ty(), program.throwing.contains(self.id).then_some(Ty::I64)];
            let label = unit.label();
            Target { label, phis: types.into_iter().map(|ty| Some(unit.phi(label, ty?))).collect() }
        });
        exit.phis
            .iter()
            .zip([result, Some(thrown)])
            .filter_map(|(phi, val)| phi.zip(val))
            .for_each(|(phi, val)| phi.add(val, unit.here()));
        unit.jump(exit.label);
    }

    fn target(&mut self, id: BlockId) -> Target {
        let target = self.targets[id].get_or_insert_with(|| {
            let (label, params) = (self.code.unit.label(), &self.func.blocks[id].params);
            let phi = |&param: &ir::Value| {
                let phi = self.code.unit.phi(label, self.code.program.repr(self.func.types[param]).ty()?);
                self.values[param] = Some(phi.value());
                Some(phi)
            };
            let phis = params.iter().map(phi).collect();
            self.pending.insert(id);
            Target { label, phis }
        });
        target.clone()
    }

    /// Fills the target's phis, for an edge that leaves the current block.
    fn pass(&mut self, edge: &Edge, thrown: Option<Val>) -> Label {
        let (target, params) = (self.target(edge.target), &self.func.blocks[edge.target].params);
        let thrown = thrown.map(|thrown| self.code.unbox(thrown, self.func.types[params[0]]));
        let args = edge.args.iter().zip(self.func.params_of(edge));
        let args = args.map(|(&arg, &param)| self.code.convert(self.operand(arg), self.func.types[param]));
        let vals: Vec<Option<Val>> = thrown.into_iter().chain(args).collect();
        target
            .phis
            .iter()
            .zip(vals)
            .filter_map(|(phi, val)| phi.zip(val))
            .for_each(|(phi, val)| phi.add(val, self.code.unit.here()));
        target.label
    }

    fn take(&mut self, edge: &Edge, thrown: Option<Val>) {
        let label = self.pass(edge, thrown);
        self.code.unit.jump(label);
    }

    fn branch(&mut self, condition: Val, edges: &[Edge; 2], expected: Option<bool>) {
        let mut detours = Vec::new();
        let labels = edges.each_ref().map(|edge| {
            let repr = |&value: &ir::Value| self.code.program.repr(self.func.types[value]);
            let is_free = |(arg, param)| repr(arg) == Repr::Void || repr(arg) == repr(param);
            if edges[0].target != edges[1].target && edge.args.iter().zip(self.func.params_of(edge)).all(is_free) {
                self.pass(edge, None)
            } else {
                detours.push_mut((self.code.unit.label(), edge)).0
            }
        });
        self.code.unit.branch(condition, labels, expected);
        for (label, edge) in detours {
            self.code.unit.enter(label);
            self.take(edge, None);
        }
    }
}
