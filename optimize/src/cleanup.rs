//! Removes unused values and needless blocks.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use ir::function::Substitution;
use ir::{BlockId, Edge, Exit, Function, Type, Value, ssa};

pub fn run(func: &mut Function) {
    ssa::remove_trivial_phis(func, &mut Substitution::default());
    remove_unused(func);
    bypass_empty_blocks(func);
    merge_blocks(func);
    renumber_values(func);
}

fn remove_unused(func: &mut Function) {
    let (definitions, predecessors) = (func.definitions(), func.predecessors());
    let mut phis = SecondaryMap::<Value, Option<(BlockId, usize)>>::with_capacity(func.types.len());
    let mut pending = func.params().to_vec();
    for (id, block) in &func.blocks {
        block.params.iter().rev().zip(1..).for_each(|(&param, from_end)| phis[param] = Some((id, from_end)));
        pending.extend(block.insts.iter().filter(|inst| !inst.op.is_removable()).map(|inst| inst.result));
        pending.extend(block.exit.operand());
        pending.extend(block.handler.iter().map(|edge| func.blocks[edge.target].params[0]));
    }
    let mut used = EntitySet::with_capacity(func.types.len());
    while let Some(value) = pending.pop() {
        if !used.insert(value) {
            continue;
        }
        pending.extend(definitions[value].iter().flat_map(|inst| inst.args.iter().copied()));
        if let Some((block, from_end)) = phis[value] {
            let inputs = predecessors[block].iter().map(|&incoming| &func.edge(incoming).args);
            pending.extend(inputs.filter_map(|args| Some(args[args.len().checked_sub(from_end)?])));
        }
    }
    func.blocks.values_mut().for_each(|block| block.insts.retain(|inst| used.contains(inst.result)));
    ssa::remove_params(func, |param| !used.contains(param));
}

/// The values that are used outside the block that defines them.
pub fn used_elsewhere(func: &Function) -> EntitySet<Value> {
    let mut homes = SecondaryMap::<Value, BlockId>::with_capacity(func.types.len());
    for (id, block) in &func.blocks {
        block.defined().for_each(|value| homes[value] = id);
    }
    let homes = &homes;
    ir::set_of(func.blocks.iter().flat_map(|(id, block)| block.uses().filter(move |&value| homes[value] != id)))
}

/// Sends the edges to a block that only jumps on to where it jumps.
fn bypass_empty_blocks(func: &mut Function) {
    let (shared, headers) = (used_elsewhere(func), func.loop_headers());
    for id in func.blocks.keys().rev() {
        for position in 0..func.blocks[id].exit.edges().len() {
            let edge = &func.blocks[id].exit.edges()[position];
            let middle = &func.blocks[edge.target];
            let Exit::Jump(onward) = &middle.exit else { continue };
            if !middle.insts.is_empty()
                || headers[edge.target]
                || middle.params.iter().any(|&param| shared.contains(param))
            {
                continue;
            }
            let passed = |value: &Value| {
                middle.params.iter().position(|param| param == value).map_or(*value, |at| edge.args[at])
            };
            let direct = Edge { target: onward.target, args: onward.args.iter().map(passed).collect() };
            func.blocks[id].exit.edges_mut()[position] = direct;
        }
        if let Exit::Branch(_, [yes, no]) = &func.blocks[id].exit
            && yes == no
        {
            func.blocks[id].exit = Exit::Jump(yes.clone());
        }
    }
    func.sort_blocks();
}

/// Joins each block to its only predecessor, where one handler will do for both.
fn merge_blocks(func: &mut Function) {
    let predecessors = func.predecessors();
    let mut substitution = Substitution::default();
    for id in func.blocks.keys() {
        while let Exit::Jump(edge) = &func.blocks[id].exit {
            let (head, tail) = (&func.blocks[id], &func.blocks[edge.target]);
            // What follows the handler may use whatever the head defines, so that must be nothing.
            let can_adopt = |handler: &Edge| handler.args.is_empty() && id != func.entry && head.insts.is_empty();
            let agree = head.handler == tail.handler || tail.handler.as_ref().map_or(!tail.may_throw(), can_adopt);
            if predecessors[edge.target].len() > 1 || !agree {
                break;
            }
            tail.params.iter().zip(&edge.args).for_each(|(&param, &arg)| substitution.replace(param, arg));
            let target = edge.target;
            let tail = std::mem::take(&mut func.blocks[target]);
            let head = &mut func.blocks[id];
            head.insts.extend(tail.insts);
            (head.exit, head.handler) = (tail.exit, tail.handler.or(head.handler.take()));
        }
    }
    func.sort_blocks();
    substitution.apply(func);
}

/// Keeps the table of values as small as the code, which matters when the function is copied.
fn renumber_values(func: &mut Function) {
    let mut types = PrimaryMap::<Value, Type>::new();
    let mut renamed = SecondaryMap::<Value, Value>::with_capacity(func.types.len());
    for block in func.blocks.values_mut() {
        for value in block.params.iter_mut().chain(block.insts.iter_mut().map(|inst| &mut inst.result)) {
            renamed[*value] = types.push(func.types[*value]);
            *value = renamed[*value];
        }
    }
    func.blocks.values_mut().for_each(|block| block.rewrite_uses(|value| renamed[value]));
    func.types = types;
}
