//! Gives innermost loops and small recursive functions a fast version, which no slow path rejoins.
//!
//! The fast version is a copy of the likely blocks. Where it meets a bignum, an overflow or a rare call, it leaves for
//! the same point in the original, so each check that it passes holds for the rest of it. A loop's copy also leaves at
//! any call that writes, which lets [`hoist`] move what is invariant out of it. The original finishes that iteration
//! and then tries the copy again:
//!
//! ```text
//! entry ─▶ speculate ─▶ fast loop ⟲
//!            ▲   │         │
//!            │   ▼         ▼
//!            └── original body
//! ```

use crate::{duplicate, edit, heat, hoist, inline, loops, simplify, tidy};
use cranelift_entity::EntitySet;
use ir::remarks::{Finding, Optimisation, Reason};
use ir::{Block, BlockId, Edge, Executable, Exit, FuncId, Function, Inst, Op, Primitive, Site, Type, Value};
use rustc_hash::FxHashMap;

/// In instructions. The copy costs as much to compile as the original, and a long body gains little.
const LARGEST_VERSIONED: usize = 240;

struct Region {
    /// The first dominates the rest.
    blocks: Vec<BlockId>,
    is_loop: bool,
}

pub fn run(program: &mut Executable) {
    let writing = program.writing();
    for id in program.functions.keys() {
        if !program.functions[id].hot {
            continue;
        }
        edit(program, id, |program, func| {
            let mut regions = loop_regions(program, func, &writing);
            regions.extend(recursive_region(program, func, id));
            if !regions.is_empty() {
                version(func, regions);
                simplify(program, func);
                hoist::run(program, func);
                tidy(program, func);
            }
        });
    }
}

fn loop_regions(program: &mut Executable, func: &Function, writing: &EntitySet<FuncId>) -> Vec<Region> {
    let (predecessors, unlikely) = (func.predecessors(), program.unlikely_blocks(func));
    let clobbers = |inst: &Inst| match inst.op {
        Op::Invoke(callee) => writing.contains(callee),
        Op::Runtime(signature) => signature.effect != abi::primitives::Effect::Reads,
        _ => false,
    };
    let is_fast = |id: BlockId| !unlikely.contains(id) && !func.blocks[id].insts.iter().any(clobbers);
    let mut regions = Vec::new();
    for whole in loops::innermost(func, &predecessors).into_iter().filter(|blocks| !unlikely.contains(blocks[0])) {
        let finding = match loops::body(&predecessors, whole[0], is_fast) {
            None => Finding::Missed(Optimisation::VersionLoop, Reason::CallsOnEveryIteration),
            Some(blocks) if size(func, &blocks) > LARGEST_VERSIONED => {
                Finding::Missed(Optimisation::VersionLoop, Reason::TooLarge)
            }
            Some(blocks) => {
                regions.push(Region { blocks, is_loop: true });
                Finding::Done(Optimisation::VersionLoop)
            }
        };
        let sites = whole.iter().flat_map(|&id| &func.blocks[id].insts).map(|inst| inst.site);
        program.remark(sites.chain([func.site]), finding);
    }
    regions
}

fn recursive_region(program: &mut Executable, func: &mut Function, id: FuncId) -> Option<Region> {
    if !func.callees().any(|callee| callee == id) || !func.insts().any(needs_guards) {
        return None;
    }
    let optimisation = Optimisation::VersionRecursion;
    let obstacle = heat::has_loop(func).then_some(Reason::HasLoop);
    let obstacle = obstacle.or((inline::size(func) > LARGEST_VERSIONED).then_some(Reason::TooLarge));
    program.remark(
        [func.site],
        obstacle.map_or(Finding::Done(optimisation), |reason| Finding::Missed(optimisation, reason)),
    );
    obstacle.is_none().then(|| {
        func.split_entry();
        func.sort_blocks();
        let unlikely = program.unlikely_blocks(func);
        Region { blocks: func.blocks.keys().skip(1).filter(|&id| !unlikely.contains(id)).collect(), is_loop: false }
    })
}

fn size(func: &Function, blocks: &[BlockId]) -> usize {
    blocks.iter().map(|&id| inline::block_size(&func.blocks[id])).sum()
}

fn needs_guards(inst: &Inst) -> bool {
    matches!(inst.op, Op::Primitive(primitive) if primitive.has_slow_path())
}

fn version(func: &mut Function, mut regions: Vec<Region>) {
    regions.iter_mut().for_each(|region| split_before_guards(func, &mut region.blocks));
    let bodies = duplicate::demote(func, &ir::set_of(regions.iter().flat_map(|region| region.blocks.iter().copied())));
    for Region { blocks, is_loop } in regions {
        let originals: Vec<BlockId> =
            blocks.iter().flat_map(|id| [Some(id), bodies.get(id)]).flatten().copied().collect();
        let (first, first_copy) = (blocks[0], func.blocks.next_key());
        let copies = duplicate::blocks(func, &originals);
        for &copy in copies.values() {
            for edge in func.blocks[copy].exit.edges_mut() {
                edge.target = copies.get(&edge.target).copied().unwrap_or(edge.target);
            }
        }
        let start = if is_loop { add_speculation(func, first, first_copy, &copies) } else { first_copy };
        for (_, block) in func.blocks.iter_mut().take_while(|&(id, _)| id < first_copy) {
            redirect(block, first, start);
        }
        for id in blocks {
            add_guards(func, copies[bodies.get(&id).unwrap_or(&id)], id);
        }
    }
    duplicate::promote(func);
}

/// Makes each instruction that needs guards the first of a block with no parameters, which a failed guard can enter.
fn split_before_guards(func: &mut Function, blocks: &mut Vec<BlockId>) {
    for id in blocks.clone() {
        while let Some(position) = func.blocks[id].insts.iter().rposition(needs_guards) {
            blocks.push(func.split_block(id, position));
        }
    }
}

fn side_exit(func: &mut Function, edge: Edge) -> Edge {
    let mark = func.inst(Op::Unlikely, &[], Type::NIL, Site::HIDDEN);
    Edge::to(func.blocks.push(Block { insts: vec![mark], exit: Exit::Jump(edge), ..Block::default() }), &[])
}

/// Chooses between the versions of a loop before it, and again before each fast iteration. Gives the first choice.
fn add_speculation(func: &mut Function, slow: BlockId, fast: BlockId, copies: &FxHashMap<BlockId, BlockId>) -> BlockId {
    let each_time = choose(func, fast, slow);
    for &copy in copies.values() {
        redirect(&mut func.blocks[copy], fast, each_time);
    }
    choose(func, each_time, slow)
}

fn choose(func: &mut Function, fast: BlockId, slow: BlockId) -> BlockId {
    let block = func.blocks.push(Block::default());
    let params = func.blocks[slow].params.clone();
    let args: Vec<Value> = params.iter().map(|&param| func.add_param(block, func.types[param])).collect();
    let choice = func.inst(Op::Speculate, &[], Type::BOOL, Site::HIDDEN);
    func.blocks[block].exit =
        Exit::Branch(choice.result, [Edge::to(fast, &args), side_exit(func, Edge::to(slow, &args))]);
    func.blocks[block].insts.push(choice);
    block
}

fn redirect(block: &mut Block, from: BlockId, to: BlockId) {
    block.exit.edges_mut().iter_mut().filter(|edge| edge.target == from).for_each(|edge| edge.target = to);
}

fn add_guards(func: &mut Function, mut copy: BlockId, original: BlockId) {
    let Some(mut position) = func.blocks[copy].insts.iter().position(needs_guards) else { return };
    let inst = &mut func.blocks[copy].insts[position];
    let (primitive, args) = (inst.op.primitive().expect("it needs guards"), inst.args.clone());
    inst.op = Op::Fitting(primitive);
    let mut tests: Vec<Inst> = args
        .iter()
        .map(|&arg| func.inst(Op::Primitive(Primitive::IsFixnum), &[arg], Type::BOOL, Site::HIDDEN))
        .collect();
    tests.extend(primitive.may_overflow().then(|| func.inst(Op::Fits(primitive), &args, Type::BOOL, Site::HIDDEN)));
    for test in tests {
        let rest = func.split_block(copy, std::mem::take(&mut position));
        func.blocks[copy].exit =
            Exit::Branch(test.result, [Edge::to(rest, &[]), side_exit(func, Edge::to(original, &[]))]);
        func.blocks[copy].insts.push(test);
        copy = rest;
    }
}
