//! Estimates how often code runs, so that time is spent optimising only what may repeat.

use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{BlockId, Executable, FuncId, Function, Op};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Heat {
    /// Only on the way to an error.
    #[default]
    Cold,
    /// As often as a line at the top level.
    Once,
    Repeated,
}

/// How often each function is called.
pub fn of_calls(program: &Executable) -> SecondaryMap<FuncId, Heat> {
    let graph = program.call_graph();
    let cycles = petgraph::algo::kosaraju_scc(&graph).into_iter();
    let recursive =
        ir::set_of(cycles.filter(|cycle| cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0])).flatten());
    let mut heat = SecondaryMap::new();
    // The user's code is never taken for cold: a guess that a path fails must not make it slow.
    let is_start = |&id: &FuncId| id == program.entry || program.is_users(&program.functions[id]);
    let mut pending: Vec<(FuncId, Heat)> = graph.nodes().filter(is_start).map(|id| (id, Heat::Once)).collect();
    while let Some((id, called)) = pending.pop() {
        let func = &program.functions[id];
        let called = if recursive.contains(id) { Heat::Repeated } else { called };
        if func.cold || called <= heat[id] {
            continue;
        }
        heat[id] = called;
        let blocks = Blocks::of(program, func, called);
        for (block, data) in &func.blocks {
            for inst in &data.insts {
                let Op::Invoke(callee) = inst.op else { continue };
                let returns = func.blocks[block].exit != ir::Exit::Unreachable;
                let takes_block = inst.args.iter().any(|&arg| program.holds_closure(func, arg));
                if returns || takes_block || !blocks.unlikely.contains(block) {
                    pending.push((callee, blocks.if_taken(block)));
                }
            }
        }
    }
    program.functions.iter().filter(|(_, func)| func.diluted).for_each(|(id, _)| heat[id] = Heat::Cold);
    heat
}

/// How often the blocks of one function run.
pub struct Blocks {
    called: Heat,
    pub in_loop: SecondaryMap<BlockId, bool>,
    pub unlikely: EntitySet<BlockId>,
}

impl Blocks {
    pub fn of(program: &Executable, func: &Function, called: Heat) -> Blocks {
        Blocks { called, in_loop: func.in_loop(), unlikely: program.unlikely_blocks(func) }
    }

    fn if_taken(&self, block: BlockId) -> Heat {
        if self.in_loop[block] && self.called != Heat::Cold { Heat::Repeated } else { self.called }
    }

    pub fn heat(&self, block: BlockId) -> Heat {
        if self.unlikely.contains(block) { Heat::Cold } else { self.if_taken(block) }
    }
}

pub fn has_loop(func: &Function) -> bool {
    func.blocks.iter().any(|(from, block)| block.edges().any(|edge| edge.target <= from))
}

pub fn mark(program: &mut Executable) {
    let heat = of_calls(program);
    for (id, func) in &mut program.functions {
        func.hot = heat[id] == Heat::Repeated || heat[id] == Heat::Once && has_loop(func);
    }
}
