//! Saves most of the calls of a recursive function, by copying it or its base case into itself.

use crate::inline::{self, size, splice};
use crate::{edit, heat, simplify, tidy};
use cranelift_entity::EntitySet;
use ir::remarks::{Finding, Optimisation, Reason};
use ir::{Block, BlockId, Edge, Executable, Exit, FuncId, Function, Inst, Op, Primitive, Site};

/// How far a function grows by copies of itself, in instructions.
const LARGEST_UNROLLED: usize = 60;
const LARGEST_BASE_CASE: usize = 8;

pub fn run(program: &mut Executable) {
    for id in program.functions.keys() {
        let original = &program.functions[id];
        if !original.hot || original.has_own_stack || !original.callees().any(|callee| callee == id) {
            continue;
        }
        let original = original.clone();
        let base_case = base_case(program, &original, id);
        edit(program, id, |program, func| {
            let mut finding = Finding::Missed(Optimisation::UnrollRecursion, Reason::TooLarge);
            if heat::has_loop(func) {
                finding = Finding::Missed(Optimisation::UnrollRecursion, Reason::HasLoop);
            }
            while !heat::has_loop(func)
                && (size(func) + 1..=LARGEST_UNROLLED).contains(&(size(func) + calls(func, id).len() * size(&original)))
            {
                inline_calls(program, func, id, &original);
                finding = Finding::Done(Optimisation::UnrollRecursion);
            }
            program.remark([func.site], finding);
            let Some(base_case) = base_case else {
                return program
                    .remark([func.site], Finding::Missed(Optimisation::InlineBaseCase, Reason::NoCheapBaseCase));
            };
            inline_calls(program, func, id, &base_case);
            program.remark([func.site], Finding::Done(Optimisation::InlineBaseCase));
        });
    }
}

fn calls(func: &Function, callee: FuncId) -> Vec<(BlockId, usize)> {
    let insts = func
        .blocks
        .iter()
        .flat_map(|(block, data)| data.insts.iter().enumerate().map(move |(at, inst)| (block, at, inst)));
    insts.filter(|(.., inst)| inst.op == Op::Invoke(callee)).map(|(block, at, _)| (block, at)).collect()
}

fn inline_calls(program: &mut Executable, func: &mut Function, callee: FuncId, body: &Function) {
    calls(func, callee).into_iter().rev().for_each(|(block, at)| splice(&mut program.sites, func, block, at, body));
    func.sort_blocks();
    simplify(program, func);
}

/// A function that returns where this one would return at once and with no effect, and otherwise calls it.
fn base_case(program: &mut Executable, original: &Function, id: FuncId) -> Option<Function> {
    let mut func = original.clone();
    let is_free = |inst: &Inst| {
        inst.op.is_removable()
            && !matches!(
                inst.op,
                Op::New(_) | Op::Runtime(_) | Op::Specialised(Primitive::Copy | Primitive::ArrayNew, _)
            )
    };
    let headers = func.loop_headers();
    let mut returning = EntitySet::new();
    for (id, block) in func.blocks.iter().rev() {
        let leads_on = matches!(block.exit, Exit::Return(_))
            || block.exit.edges().iter().any(|edge| returning.contains(edge.target));
        if leads_on && !headers[id] && block.insts.iter().all(is_free) {
            returning.insert(id);
        }
    }
    if !returning.contains(func.entry) {
        return None;
    }
    let params = func.params().to_vec();
    let call = func.inst(Op::Invoke(id), &params, func.result, Site::HIDDEN);
    let otherwise = func.blocks.push(Block { exit: Exit::Return(call.result), insts: vec![call], ..Block::default() });
    for edge in func.blocks.values_mut().flat_map(|block| block.exit.edges_mut()) {
        if !returning.contains(edge.target) {
            *edge = Edge::to(otherwise, &[]);
        }
    }
    func.sort_blocks();
    tidy(program, &mut func);
    (inline::size(&func) <= LARGEST_BASE_CASE).then_some(func)
}
