//! What the typed functions do, summarised over the call graph: which can throw, and which paths are unlikely.

use crate::{Block, BlockId, Executable, Exit, FuncId, Function, Inst, Op, Type, Value};
use cranelift_entity::EntitySet;
use petgraph::Direction;

impl Executable {
    /// The functions that an exception or a jump can leave.
    pub fn throwing(&self) -> EntitySet<FuncId> {
        self.spread(|func, throwing| {
            func.blocks.values().filter(|block| block.handler.is_none()).any(|block| {
                let calls_one = |inst: &Inst| matches!(inst.op, Op::Invoke(callee) if throwing.contains(callee));
                matches!(block.exit, Exit::Throw(_)) || block.insts.iter().any(calls_one)
            })
        })
    }

    /// The functions under which a backtrace can be taken.
    pub fn tracing(&self) -> EntitySet<FuncId> {
        self.spread(|func, tracing| {
            func.insts().any(|inst| {
                if let Op::Invoke(callee) = inst.op { tracing.contains(callee) } else { inst.op.may_trace() }
            })
        })
    }

    /// The functions that can change something that their callers can read.
    pub fn writing(&self) -> EntitySet<FuncId> {
        self.spread(|func, writing| {
            func.insts().any(|inst| match inst.op {
                Op::Invoke(callee) => writing.contains(callee),
                ref op => op.may_write(),
            })
        })
    }

    /// The smallest set of functions that has each one for which the test holds. The test may ask about callees.
    fn spread(&self, holds: impl Fn(&Function, &EntitySet<FuncId>) -> bool) -> EntitySet<FuncId> {
        let graph = self.call_graph();
        let mut found = EntitySet::new();
        let mut pending: Vec<FuncId> = graph.nodes().collect();
        while let Some(id) = pending.pop() {
            if !found.contains(id) && holds(&self.functions[id], &found) {
                found.insert(id);
                pending.extend(graph.neighbors_directed(id, Direction::Incoming));
            }
        }
        found
    }

    pub fn holds_closure(&self, func: &Function, value: Value) -> bool {
        self.types.heap_ids(func.types[value]).any(|layout| self.layouts[layout].is_closure)
    }

    /// A call that never returns raises, unless it is given a block, which may loop and then jump out.
    fn is_unlikely_call(&self, func: &Function, inst: &Inst) -> bool {
        let never_returns = func.types[inst.result] == Type::EMPTY;
        match inst.op {
            Op::Invoke(callee) if self.functions[callee].cold || self.functions[callee].rare => true,
            Op::Invoke(_) => never_returns && !inst.args.iter().any(|&arg| self.holds_closure(func, arg)),
            Op::Runtime(_) => never_returns,
            Op::Unlikely => true,
            _ => false,
        }
    }

    /// The blocks that run only after a branch towards an unlikely call, or after one throws. They must be sorted.
    pub fn unlikely_blocks(&self, func: &Function) -> EntitySet<BlockId> {
        let mut doomed = EntitySet::new();
        let has_unlikely_call = |block: &Block| block.insts.iter().any(|inst| self.is_unlikely_call(func, inst));
        for (id, block) in func.blocks.iter().rev() {
            let edges = block.exit.edges();
            if has_unlikely_call(block) || !edges.is_empty() && edges.iter().all(|edge| doomed.contains(edge.target)) {
                doomed.insert(id);
            }
        }
        let mut likely = EntitySet::new();
        likely.insert(func.entry);
        for (id, block) in &func.blocks {
            if !likely.contains(id) {
                continue;
            }
            let edges = block.exit.edges();
            let has_better = edges.iter().any(|edge| !doomed.contains(edge.target));
            likely.extend(edges.iter().map(|edge| edge.target).filter(|&to| !has_better || !doomed.contains(to)));
            // What follows a `break` or a `rescue` runs as often as anything else, if there is no other way on.
            likely.extend(block.handler.iter().filter(|_| !has_unlikely_call(block)).map(|edge| edge.target));
        }
        crate::set_of(func.blocks.keys().filter(|&id| !likely.contains(id)))
    }
}
