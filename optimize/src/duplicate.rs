//! Copies blocks within a function: [`demote`] them, copy them with [`blocks`], change the edges, then [`promote`].

use crate::cleanup::used_elsewhere;
use cranelift_entity::{EntityRef, EntitySet};
use ir::{Block, BlockId, Function, Inst, Op, Site, Type, Value, Var, ssa};
use rustc_hash::FxHashMap;

/// Passes what these blocks define to other blocks through variables, so that copies can define it too.
/// Gives, for each block that had to be split, the block that now has its exit.
pub fn demote(func: &mut Function, blocks: &EntitySet<BlockId>) -> FxHashMap<BlockId, BlockId> {
    let shared = used_elsewhere(func);
    let homes: FxHashMap<Value, BlockId> = blocks
        .iter()
        .flat_map(|id| func.blocks[id].defined().filter(|&value| shared.contains(value)).map(move |value| (value, id)))
        .collect();
    let mut bodies = FxHashMap::default();
    for id in func.blocks.keys() {
        let mut block = std::mem::take(&mut func.blocks[id]);
        let own: Vec<Value> = block.defined().filter(|value| homes.contains_key(value)).collect();
        let mut reads: Vec<Inst> = Vec::new();
        block.rewrite_uses(|value| {
            if homes.get(&value).is_none_or(|&home| home == id) {
                return value;
            }
            let read = Op::VarGet(Var::new(value.index()));
            let earlier = reads.iter().find(|inst| inst.op == read).map(|inst| inst.result);
            earlier.unwrap_or_else(|| reads.push_mut(func.inst(read, &[], func.types[value], Site::HIDDEN)).result)
        });
        // A write comes straight after the definition, since a handler may need it.
        let mut write = |value: Value| {
            own.contains(&value)
                .then(|| func.inst(Op::VarSet(Var::new(value.index())), &[value], Type::NIL, Site::HIDDEN))
        };
        let mut insts = reads;
        let read_count = insts.len();
        insts.extend(block.params.iter().filter_map(|&param| write(param)));
        for inst in block.insts {
            let result = inst.result;
            insts.push(inst);
            insts.extend(write(result));
        }
        let is_read = |arg: &Value| insts[..read_count].iter().any(|inst| inst.result == *arg);
        let handler_reads = block.handler.iter().flat_map(|edge| &edge.args).any(is_read);
        func.blocks[id] = Block { insts, ..block };
        if handler_reads {
            bodies.insert(id, func.split_block(id, read_count));
            func.blocks[id].handler = None;
        }
    }
    bodies
}

/// Gives the copy of each block. Its edges lead where the original's do.
pub fn blocks(func: &mut Function, originals: &[BlockId]) -> FxHashMap<BlockId, BlockId> {
    let mut copies: Vec<Block> = originals.iter().map(|&id| func.blocks[id].clone()).collect();
    let mut renamed = FxHashMap::default();
    for copy in &mut copies {
        for value in copy.params.iter_mut().chain(copy.insts.iter_mut().map(|inst| &mut inst.result)) {
            let fresh = func.types.push(func.types[*value]);
            renamed.insert(std::mem::replace(value, fresh), fresh);
        }
    }
    copies.iter_mut().for_each(|copy| copy.rewrite_uses(|value| renamed.get(&value).copied().unwrap_or(value)));
    originals.iter().copied().zip(copies.into_iter().map(|copy| func.blocks.push(copy))).collect()
}

/// Turns the variables back into values. Each has the number of the value that it stands for.
pub fn promote(func: &mut Function) {
    let types = func.types.clone();
    ssa::promote(func, |var| types[Value::new(var.index())]);
}
