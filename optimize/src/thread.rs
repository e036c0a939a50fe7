//! Gives an edge its own copy of a short block when that decides where the block goes next.
//!
//! This removes the test after `a && b` or an inlined method that may give `nil`, and carries the token of a
//! `break` through the handlers that would only throw it on.

use crate::duplicate;
use crate::propagate::evaluate;
use cranelift_entity::EntitySet;
use ir::{Block, BlockId, Edge, Executable, Exit, Function, Inst, Op, Primitive, Type, Types, Value};
use rustc_hash::FxHashMap;

const LONGEST_COPIED: usize = 5;

/// Turns each throw that has a handler into a jump. Says whether there was any.
pub fn catch_locally(func: &mut Function) -> bool {
    let mut bodies = FxHashMap::default();
    for id in func.blocks.keys() {
        let Block { exit: Exit::Throw(thrown), handler: Some(handler), .. } = &func.blocks[id] else { continue };
        let (landing, args) = (handler.target, [&[*thrown], &handler.args[..]].concat());
        // Only handler edges may lead to a landing, so the rest of it becomes a block of its own.
        let body = *bodies.entry(landing).or_insert_with(|| {
            let body = std::mem::take(&mut func.blocks[landing]);
            let params: Vec<Value> =
                body.params.iter().map(|&param| func.add_param(landing, func.types[param])).collect();
            let body = func.blocks.push(body);
            func.blocks[landing].exit = Exit::Jump(Edge::to(body, &params));
            body
        });
        let from = if id == landing { body } else { id };
        func.blocks[from].exit = Exit::Jump(Edge::to(body, &args));
    }
    func.sort_blocks();
    !bodies.is_empty()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Edge(usize),
    Throws(Value),
}

/// Says whether it copied any block.
pub fn run(program: &mut Executable, func: &mut Function) -> bool {
    let (predecessors, headers) = (func.predecessors(), func.loop_headers());
    let new = ir::set_of(func.insts().filter(|inst| matches!(inst.op, Op::New(_))).map(|inst| inst.result));
    let mut decided = Vec::new();
    for (id, block) in &func.blocks {
        let is_short = block.insts.len() <= LONGEST_COPIED && block.insts.iter().all(is_cheap);
        if block.params.is_empty() || headers[id] || !is_short || predecessors[id].len() < 2 {
            continue;
        }
        for &incoming in predecessors[id].iter().filter(|incoming| !incoming.is_handler) {
            let outcome = decide(&mut program.types, func, func.edge(incoming), &new);
            decided.extend(outcome.map(|outcome| (id, incoming, outcome)));
        }
    }
    if decided.is_empty() {
        return false;
    }

    let copied = ir::set_of(decided.iter().map(|&(id, ..)| id));
    let bodies = duplicate::demote(func, &copied);
    let mut copies = FxHashMap::default();
    for (id, incoming, outcome) in decided {
        let copy = *copies.entry((id, outcome)).or_insert_with(|| copy_block(func, id, outcome));
        let from = bodies.get(&incoming.from).copied().unwrap_or(incoming.from);
        func.blocks[from].exit.edges_mut()[incoming.position].target = copy;
    }
    duplicate::promote(func);
    true
}

fn is_cheap(inst: &Inst) -> bool {
    matches!(inst.op, Op::Test(_) | Op::Cast | Op::Primitive(Primitive::Same) | Op::Store(..) | Op::GlobalSet(_))
}

fn decide(types: &mut Types, func: &Function, edge: &Edge, new: &EntitySet<Value>) -> Option<Outcome> {
    let block = &func.blocks[edge.target];
    let mut local: FxHashMap<Value, (Value, Type)> =
        block.params.iter().zip(&edge.args).map(|(&param, &arg)| (param, (arg, func.types[arg]))).collect();
    let seen = |local: &FxHashMap<_, _>, value: Value| local.get(&value).copied().unwrap_or((value, func.types[value]));
    for inst in &block.insts {
        let (args, arg_types): (Vec<Value>, Vec<Type>) = inst.args.iter().map(|&arg| seen(&local, arg)).unzip();
        let ty = match inst.op {
            Op::Primitive(Primitive::Same) if args.iter().all(|&arg| new.contains(arg)) => {
                Type::from_bool(args[0] == args[1])
            }
            _ => evaluate(types, inst, func.types[inst.result], &arg_types),
        };
        local.insert(inst.result, (if inst.op == Op::Cast { args[0] } else { inst.result }, ty));
    }
    let operand = block.exit.operand()?;
    let (value, ty) = seen(&local, operand);
    match (&block.exit, types.truthiness(ty)) {
        (Exit::Branch(..), Type::TRUE) => Some(Outcome::Edge(0)),
        (Exit::Branch(..), Type::FALSE) => Some(Outcome::Edge(1)),
        (Exit::Throw(_), _) if value != operand && new.contains(value) => Some(Outcome::Throws(value)),
        _ => None,
    }
}

fn copy_block(func: &mut Function, id: BlockId, outcome: Outcome) -> BlockId {
    let copy = duplicate::blocks(func, &[id])[&id];
    if let Outcome::Edge(position) = outcome {
        func.blocks[copy].exit = Exit::Jump(func.blocks[copy].exit.edges()[position].clone());
    }
    copy
}
