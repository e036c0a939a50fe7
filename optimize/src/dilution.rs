//! In a large program, gives up on optimising the prelude code that only wide dispatch leads to.
//!
//! A call on a value of twenty classes reaches twenty methods, each of which may dispatch again, and few of them ever
//! run. A function's *dilution* is the least product of such fan-outs on a way to it from the user's code. It is
//! at least that of the code that makes its arguments, so the methods of a class that only rare cases make are diluted.

use crate::inline::size;
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::{Executable, FuncId, Function, HeapId, Inst, Member, Op, Primitive, Value};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In instructions, before inlining: about a second of LLVM's time.
const BUDGET: usize = 8_000;
/// Code that is diluted no more than this is optimised whatever the budget.
const LEAST_DILUTION: u32 = 12;

/// Clears `hot` for the most diluted functions that are past the budget, and marks them as `diluted`.
pub fn run(program: &mut Executable) {
    let dilutions = measure(program);
    let mut hot: Vec<FuncId> = program.functions.keys().filter(|&id| program.functions[id].hot).collect();
    hot.sort_by_key(|&id| dilutions[id]);
    let mut spent = 0;
    for id in hot {
        let func = &mut program.functions[id];
        spent += size(func);
        if spent > BUDGET && dilutions[id] > LEAST_DILUTION {
            (func.hot, func.diluted) = (false, true);
        }
    }
}

fn measure(program: &Executable) -> SecondaryMap<FuncId, u32> {
    let is_root = |&id: &FuncId| id == program.entry || program.is_users(&program.functions[id]);
    let mut pending: BinaryHeap<(Reverse<u32>, FuncId)> =
        program.functions.keys().filter(is_root).map(|id| (Reverse(1), id)).collect();
    let mut dilutions = SecondaryMap::with_default(u32::MAX);
    let (mut made, mut waiting) = (EntitySet::new(), SecondaryMap::<HeapId, Vec<(u32, FuncId)>>::new());
    while let Some((Reverse(dilution), id)) = pending.pop() {
        let func = &program.functions[id];
        if dilutions[id] <= dilution || func.cold {
            continue;
        }
        dilutions[id] = dilution;
        let definitions = func.definitions();
        for inst in func.insts() {
            match inst.op {
                Op::New(layout) | Op::Specialised(Primitive::ArrayNew, layout) if made.insert(layout) => {
                    pending.extend(
                        waiting[layout].drain(..).map(|(least, callee)| (Reverse(least.max(dilution)), callee)),
                    );
                }
                Op::Invoke(callee) => {
                    let least = dilution.saturating_mul(fan_out(program, func, &definitions, inst));
                    let mut sole = inst.args.iter().filter_map(|&arg| program.types.sole(func.types[arg]));
                    match sole.find(|member| matches!(*member, Member::Object(layout) if !made.contains(layout))) {
                        Some(Member::Object(layout)) => waiting[layout].push((least, callee)),
                        _ => pending.push((Reverse(least), callee)),
                    }
                }
                _ => {}
            }
        }
    }
    dilutions
}

/// How many classes the call's receiver was chosen from. Numbers are taken to be the usual choice.
pub fn fan_out(
    program: &Executable,
    func: &Function,
    definitions: &SecondaryMap<Value, Option<&Inst>>,
    call: &Inst,
) -> u32 {
    let Some(&receiver) = call.args.first() else { return 1 };
    let names = std::iter::successors(Some(receiver), |&value| {
        Some(definitions[value].filter(|inst| inst.op == Op::Cast)?.args[0])
    });
    let classes =
        program.types[func.types[names.last().unwrap_or(receiver)]].iter().filter(|member| !member.is_single_valued());
    match program.types[func.types[receiver]] {
        [Member::Integer | Member::Float] => 1,
        _ => classes.count().max(1) as u32,
    }
}
