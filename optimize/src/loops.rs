//! Finds natural loops. The blocks must be sorted.

use cranelift_entity::EntitySet;
use ir::cfg::Predecessors;
use ir::{BlockId, Function};

/// The loops that hold no other, each as its blocks in order. The first is the header.
pub fn innermost(func: &Function, predecessors: &Predecessors) -> Vec<Vec<BlockId>> {
    let headers = func.loop_headers();
    let loops = func.blocks.keys().filter(|&id| headers[id]).filter_map(|header| body(predecessors, header, |_| true));
    loops.filter(|blocks| blocks[1..].iter().all(|&id| !headers[id])).collect()
}

/// The blocks on the cycles through a header that keep to the allowed ones, in order. `None` if there is no such cycle,
/// or it can be entered elsewhere, or only a throw closes it.
pub fn body(predecessors: &Predecessors, header: BlockId, allows: impl Fn(BlockId) -> bool) -> Option<Vec<BlockId>> {
    if !allows(header) || predecessors[header].iter().any(|incoming| incoming.is_handler) {
        return None;
    }
    let mut pending: Vec<BlockId> =
        predecessors[header].iter().map(|edge| edge.from).filter(|&from| from >= header).collect();
    let mut leading_back = EntitySet::new();
    while let Some(id) = pending.pop() {
        if id < header {
            return None;
        }
        if allows(id) && leading_back.insert(id) && id != header {
            pending.extend(predecessors[id].iter().map(|incoming| incoming.from));
        }
    }
    let mut reached = ir::set_of([header]);
    for id in leading_back.iter() {
        if predecessors[id].iter().any(|incoming| reached.contains(incoming.from)) {
            reached.insert(id);
        }
    }
    leading_back.contains(header).then(|| reached.iter().collect())
}
