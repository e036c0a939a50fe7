//! Replaces calls by copies of their callees.

use crate::dilution::fan_out;
use crate::heat::{self, Blocks, Heat};
use crate::{calls, edit, simplify};
use cranelift_entity::{EntityRef, SecondaryMap};
use ir::remarks::{Finding, Optimisation, Reason};
use ir::source::{SiteData, Sites};
use ir::{Block, BlockId, Edge, Executable, Exit, FuncId, Function, Inst, Op, Site, Value};
use rustc_hash::FxHashMap;

// The largest callees that are copied, in instructions.
/// Anywhere, since the call would be no smaller.
const TINY: usize = 2;
/// Into code that repeats, as one arm of a dispatch among more than a few classes.
const ONE_OF_MANY: usize = 12;
const FEW_CLASSES: u32 = 4;
/// Into code that repeats.
const SMALL: usize = 24;
/// Into a loop, or where that may save an allocation.
const MEDIUM: usize = 120;
/// With a block, or where there is no other call.
const LARGE: usize = 1500;
/// What all the copies of a method of the user's may add up to, outside loops.
const ALL_COPIES: usize = 300;
/// Past this a function takes only small callees, because LLVM's time grows faster than its size.
const FULL_CALLER: usize = 4000;

#[derive(Clone, Copy, Default)]
struct Summary {
    size: usize,
    has_loop: bool,
    returns_new: bool,
}

impl Summary {
    fn of(func: &Function) -> Summary {
        let definitions = func.definitions();
        let returns_new = |block: &Block| matches!(block.exit, Exit::Return(value) if is_new(definitions[value]));
        Summary { size: size(func), has_loop: heat::has_loop(func), returns_new: func.blocks.values().any(returns_new) }
    }
}

fn is_new(definition: Option<&Inst>) -> bool {
    definition.is_some_and(|inst| matches!(inst.op, Op::New(_)))
}

pub fn size(func: &Function) -> usize {
    func.blocks.values().map(block_size).sum()
}

pub fn block_size(block: &Block) -> usize {
    let insts = block.insts.iter().filter(|inst| !matches!(inst.op, Op::Const(_) | Op::Cast));
    insts.count() + usize::from(matches!(block.exit, Exit::Branch(..)))
}

struct Policy {
    heat: SecondaryMap<FuncId, Heat>,
    call_counts: SecondaryMap<FuncId, u32>,
    /// For the functions that are finished.
    summaries: SecondaryMap<FuncId, Option<Summary>>,
}

/// Finishes each function before its callers, so that what is measured and copied is already simplified.
pub fn bottom_up(program: &mut Executable) {
    let order = calls::callees_first(program);
    let mut policy =
        Policy { heat: heat::of_calls(program), call_counts: SecondaryMap::new(), summaries: SecondaryMap::new() };
    order.iter().flat_map(|&id| program.functions[id].callees()).for_each(|callee| policy.call_counts[callee] += 1);
    for id in order {
        edit(program, id, |program, func| {
            for (block, position, callee) in policy.choose(program, func, id).into_iter().rev() {
                splice(&mut program.sites, func, block, position, &program.functions[callee]);
            }
            func.sort_blocks();
            simplify(program, func);
            let is_recursive = func.callees().any(|callee| policy.summaries[callee].is_none() && callee == id);
            policy.summaries[id] = (!is_recursive && !func.has_own_stack).then(|| Summary::of(func));
        });
    }
}

impl Policy {
    /// The calls to inline, in order.
    fn choose(&self, program: &mut Executable, func: &Function, id: FuncId) -> Vec<(BlockId, usize, FuncId)> {
        let (blocks, definitions) = (Blocks::of(program, func, self.heat[id]), func.definitions());
        let mut total = size(func);
        let (mut chosen, mut merged, mut misses) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_optimised = func.hot;
        for (block, data) in &func.blocks {
            for (position, inst) in data.insts.iter().enumerate() {
                let Op::Invoke(callee) = inst.op else { continue };
                let target = &program.functions[callee];
                let is_of_note = blocks.heat(block) == Heat::Repeated && program.is_users(target);
                let Some(summary) = self.summaries[callee] else {
                    misses.extend(is_of_note.then_some((inst.site, Reason::Recursive)));
                    continue;
                };
                let is_one_of_many = fan_out(program, func, &definitions, inst) > FEW_CLASSES;
                let mut closures = inst.args.iter().filter(|&&arg| program.holds_closure(func, arg)).peekable();
                let is_only_call = self.call_counts[callee] == 1;
                let limit = match blocks.heat(block) {
                    _ if target.cold || target.rare => 0,
                    _ if target.diluted => TINY,
                    Heat::Repeated if is_one_of_many => ONE_OF_MANY,
                    Heat::Repeated if total > FULL_CALLER => SMALL,
                    Heat::Repeated if closures.peek().is_some() => LARGE,
                    // A loop pays for its call, and LLVM takes longer over one large function than over two.
                    Heat::Repeated if is_only_call && (!summary.has_loop || !program.is_users(target)) => LARGE,
                    Heat::Repeated if is_only_call => MEDIUM,
                    Heat::Repeated if summary.returns_new || inst.args.iter().any(|&arg| is_new(definitions[arg])) => {
                        MEDIUM
                    }
                    Heat::Repeated if blocks.in_loop[block] && !summary.has_loop => MEDIUM,
                    Heat::Repeated if program.is_users(target) && !summary.has_loop => {
                        (ALL_COPIES / self.call_counts[callee] as usize).clamp(SMALL, MEDIUM)
                    }
                    Heat::Repeated => SMALL,
                    Heat::Once if total <= FULL_CALLER && closures.any(|&arg| shares_variables(program, func, arg)) => {
                        LARGE
                    }
                    _ => TINY,
                };
                let is_alike = self.heat[callee] == self.heat[id] && (self.heat[id] == Heat::Cold || !summary.has_loop);
                if summary.size <= limit && limit > 0 {
                    total += summary.size;
                    is_optimised |= summary.has_loop && self.heat[id] != Heat::Cold;
                    chosen.push((block, position, callee));
                } else if is_only_call && is_alike && summary.size <= MEDIUM && (func.cold || !target.cold) {
                    merged.push((block, position, callee));
                } else if is_of_note {
                    let reason = if total > FULL_CALLER { Reason::CallerIsFull } else { Reason::TooLarge };
                    misses.push((inst.site, if is_one_of_many { Reason::WideDispatch } else { reason }));
                }
            }
        }
        misses
            .into_iter()
            .for_each(|(site, reason)| program.remark([site], Finding::Missed(Optimisation::Inline, reason)));
        // One function is cheaper to compile than two, unless that gets more of it optimised.
        if !is_optimised {
            chosen.append(&mut merged);
            chosen.sort_unstable();
        }
        chosen
    }
}

/// Whether a block assigns variables outside itself. They stay in the heap unless it is inlined.
fn shares_variables(program: &Executable, func: &Function, closure: Value) -> bool {
    let held = |ty| program.types.heap_ids(ty).flat_map(|layout| program.layouts[layout].fields());
    let mut pending: Vec<_> = held(func.types[closure]).collect();
    let mut seen = Vec::new();
    while let Some(&(_, ty)) = pending.pop() {
        for layout in program.types.heap_ids(ty) {
            if program.layouts[layout].is_cell(&program.names) {
                return true;
            }
            if program.layouts[layout].is_closure && !seen.contains(&layout) {
                seen.push(layout);
                pending.extend(program.layouts[layout].fields());
            }
        }
    }
    false
}

/// Puts a copy of the callee in the place of a call. Earlier instructions keep their positions.
pub fn splice(sites: &mut Sites, func: &mut Function, block: BlockId, position: usize, callee: &Function) {
    let after = func.split_block(block, position + 1);
    let call = func.blocks[block].insts.pop().expect("the call");
    func.blocks[after].params.push(call.result);
    let handler = func.blocks[block].handler.clone();

    let (first_value, first_block) = (func.types.len(), func.blocks.len());
    let value = |old: Value| Value::new(first_value + old.index());
    let renamed = |old: BlockId| BlockId::new(first_block + old.index());
    callee.types.values().for_each(|&ty| _ = func.types.push(ty));
    let mut chains = FxHashMap::default();
    for mut copy in callee.blocks.values().cloned() {
        copy.rewrite_uses(value);
        copy.params.iter_mut().for_each(|param| *param = value(*param));
        copy.edges_mut().for_each(|edge| edge.target = renamed(edge.target));
        for inst in &mut copy.insts {
            inst.result = value(inst.result);
            if inst.op.may_trace() {
                inst.site = *chains.entry(inst.site).or_insert_with(|| called_from(sites, inst.site, call.site));
            }
        }
        if let Exit::Return(result) = copy.exit {
            copy.exit = Exit::Jump(Edge::to(after, &[result]));
        }
        copy.handler = copy.handler.or_else(|| handler.clone());
        func.blocks.push(copy);
    }
    func.blocks[block].exit = Exit::Jump(Edge::to(renamed(callee.entry), &call.args));
}

/// The site with the call as its outermost caller. Of nested prelude frames only the outermost is ever shown,
/// unless one of them dispatches.
fn called_from(sites: &mut Sites, site: Site, call: Site) -> Site {
    let is_plain = |data: SiteData| data.span.is_none() && !data.dispatches;
    let data = sites[site];
    let caller = data.caller.map_or(call, |caller| called_from(sites, caller, call));
    if caller == Site::HIDDEN {
        site
    } else if site == Site::HIDDEN || is_plain(data) && is_plain(sites[caller]) {
        caller
    } else {
        sites.push(SiteData { caller: Some(caller), ..data })
    }
}
