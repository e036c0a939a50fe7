//! Records why each allocation and overflow check that may repeat is still there.

use crate::heat::{self, Blocks, Heat};
use crate::{scalars, strings};
use ir::remarks::{Finding, Optimisation, Reason};
use ir::{Executable, Exit, Function, Inst, Op, Primitive, Value};
use rustc_hash::FxHashMap;

pub fn run(program: &mut Executable) {
    let heat = heat::of_calls(program);
    let mut findings = Vec::new();
    for (id, func) in program.functions.iter().filter(|(_, func)| func.hot) {
        let (blocks, escapes) = (Blocks::of(program, func, heat[id]), escapes(func));
        let repeated = func.blocks.iter().filter(|&(block, _)| blocks.heat(block) == Heat::Repeated);
        for inst in repeated.flat_map(|(_, block)| &block.insts) {
            let finding = match inst.op {
                _ if matches!(inst.op, Op::New(_)) || strings::is_new(inst) => Finding::Missed(
                    Optimisation::RemoveAllocation,
                    escapes.get(&inst.result).copied().unwrap_or(Reason::TooLarge),
                ),
                _ if checks_overflow(func, inst) => Finding::Missed(Optimisation::DropOverflowCheck, Reason::Unbounded),
                _ => continue,
            };
            findings.push(([inst.site, func.site], finding));
        }
    }
    findings.into_iter().for_each(|(sites, finding)| program.remark(sites, finding));
}

fn checks_overflow(func: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Fits(_))
        || matches!(inst.op, Op::Primitive(primitive) if primitive.may_overflow() && !func.fixnums.contains(inst.result))
}

/// The first use of each value that would keep an object from being taken apart.
fn escapes(func: &Function) -> FxHashMap<Value, Reason> {
    let indexes = scalars::indexes(func);
    let mut escapes = FxHashMap::default();
    let mut note = |value: Value, reason| _ = escapes.entry(value).or_insert(reason);
    for block in func.blocks.values() {
        for inst in &block.insts {
            let is_access = scalars::is_access(inst, &indexes, usize::MAX) || strings::is_query(inst);
            let reason = match inst.op {
                Op::Invoke(_) | Op::Runtime(_) => Reason::PassedToCall,
                Op::Store(..) | Op::GlobalSet(_) | Op::New(_) | Op::Specialised(Primitive::ArrayStore, _) => {
                    Reason::Stored
                }
                _ => Reason::UsedWhole,
            };
            inst.args.iter().skip(usize::from(is_access)).for_each(|&arg| note(arg, reason));
        }
        let leaves = |block: &ir::Block| matches!(block.exit, Exit::Return(_) | Exit::Throw(_));
        let goes_to_leave =
            |edge: &ir::Edge| func.blocks[edge.target].insts.is_empty() && leaves(&func.blocks[edge.target]);
        let reason =
            if leaves(block) || block.edges().all(goes_to_leave) { Reason::Returned } else { Reason::MergedWithOthers };
        block.exit_uses().for_each(|value| note(value, reason));
    }
    escapes
}
