//! Keeps hashes, generators and modular arithmetic out of bignums.
//!
//! The low 64 bits of a sum, product, left shift or bitwise operation depend only on those of its operands. So an
//! Integer that fits an unsigned word is computed from raw *twins* of the values before it, however large those are,
//! and they go if nothing else wants them. Phis and fields that hold such words hold them raw.

use super::Ranges;
use super::interval::Interval;
use cranelift_entity::SecondaryMap;
use ir::executable::{Content, Place};
use ir::remarks::{Finding, Optimisation, Reason};
use ir::{BlockId, Executable, Function, HeapId, Inst, Literal, Op, Primitive, Site, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const WORD: Interval = Interval::constant(0, u64::MAX as i128);
const SHIFT: Interval = Interval::constant(0, 63);

pub type Fields = FxHashSet<(HeapId, u32)>;

/// Whether it fits a word and needs all of it, so that many of its values would be bignums.
fn fills_word(range: Interval) -> bool {
    range.is_within(WORD) && range.high() > i64::MAX.into()
}

/// Gives the fields that fill a word the raw type. Each function must then go through [`run`].
pub fn choose_fields(program: &mut Executable, places: &FxHashMap<Place, Interval>) -> Fields {
    let mut chosen = Fields::default();
    for (&place, &range) in places {
        if let Place::Field(layout, field) = place
            && let Content::Fields(fields) = &mut program.layouts[layout].content
            && fields[field as usize].1 == Type::INTEGER
            && fills_word(range)
        {
            fields[field as usize].1 = Type::RAW;
            chosen.insert((layout, field));
        }
    }
    chosen
}

pub fn run(program: &mut Executable, func: &mut Function, ranges: &Ranges, fields: &Fields) {
    if func.hot {
        fuse_modulo(program, func, ranges);
    }
    let plan = Plan::of(func, ranges, fields);
    if plan.twinned.is_empty() && plan.roots.is_empty() {
        return;
    }
    // A handler can use its block's parameters, so their twins must be made before it.
    for id in func.blocks.keys() {
        if func.blocks[id].handler.is_some()
            && func.blocks[id].params.iter().any(|param| plan.twinned.contains_key(param))
        {
            func.split_block(id, 0);
            func.blocks[id].handler = None;
        }
    }
    if !plan.roots.is_empty() {
        program.remark([func.site], Finding::Done(Optimisation::UnboxWord));
    }
    plan.carry_out(func, ranges, fields);
    box_late(func);
}

/// The instruction that computes a value, looking through its other names.
fn source<'f>(definitions: &SecondaryMap<Value, Option<&'f Inst>>, value: Value) -> Option<&'f Inst> {
    std::iter::successors(definitions[value], |inst| definitions[*inst.args.first()?]).find(|inst| inst.op != Op::Cast)
}

/// Turns `a * b % m` and `(a * b + c) % m` into one operation, where the product may be a bignum.
fn fuse_modulo(program: &mut Executable, func: &mut Function, ranges: &Ranges) {
    let definitions = func.definitions();
    let mut uses = SecondaryMap::<Value, u32>::new();
    func.blocks.values().flat_map(ir::Block::uses).for_each(|value| uses[value] += 1);
    let large = |value: Value, primitive| {
        definitions[value]
            .filter(|inst| inst.op == Op::Primitive(primitive) && !ranges[value].is_none_or(Interval::is_fixnum))
    };
    let mut fused = FxHashMap::default();
    for inst in func.insts().filter(|inst| inst.op == Op::Primitive(Primitive::IntMod)) {
        let terms = match large(inst.args[0], Primitive::IntAdd) {
            Some(sum) => vec![(sum.args[0], Some(sum.args[1])), (sum.args[1], Some(sum.args[0]))],
            None => vec![(inst.args[0], None)],
        };
        let Some((product, addend)) =
            terms.into_iter().find_map(|(term, other)| Some((large(term, Primitive::IntMul)?, other)))
        else {
            continue;
        };
        if uses[product.result] == 1 && uses[inst.args[0]] == 1 {
            fused.insert(inst.result, (product.args.clone(), addend));
            program.remark_on(func, inst, Finding::Done(Optimisation::FuseModulo));
        } else {
            program.remark_on(func, inst, Finding::Missed(Optimisation::FuseModulo, Reason::ProductIsKept));
        }
    }
    if fused.is_empty() {
        return;
    }
    let zero = func.inst(Op::Const(Literal::integer(0)), &[], Type::INTEGER, Site::HIDDEN);
    for inst in func.insts_mut() {
        if let Some((factors, addend)) = fused.get(&inst.result) {
            (inst.op, inst.args) =
                (Op::MultiplyModulo, [factors[0], factors[1], addend.unwrap_or(zero.result), inst.args[1]].into());
        }
    }
    func.blocks[func.entry].insts.insert(0, zero);
}

/// How a value's twin is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Twin {
    Constant(u64),
    /// By the same instruction or phi, from the twins of its inputs.
    Alike,
    /// From the value itself.
    Converted,
}

struct Plan {
    twinned: FxHashMap<Value, Twin>,
    /// The values to compute from twins.
    roots: FxHashSet<Value>,
}

impl Plan {
    fn of(func: &Function, ranges: &Ranges, fields: &Fields) -> Plan {
        let (definitions, predecessors) = (func.definitions(), func.predecessors());
        let within = |value: Value, bounds| ranges[value].is_some_and(|range| range.is_within(bounds));
        let fills = |value: Value| func.types[value] == Type::INTEGER && ranges[value].is_some_and(fills_word);
        let works_raw = |inst: &Inst| {
            use Primitive::*;
            match inst.op {
                Op::Primitive(IntAdd | IntSub | IntMul | IntAnd | IntOr | IntXor) => true,
                Op::Primitive(IntShl) => within(inst.args[1], SHIFT),
                Op::Primitive(IntShr) => within(inst.args[0], WORD) && within(inst.args[1], SHIFT),
                Op::Primitive(IntDiv | IntMod | IntLt | IntLe | IntEq) => {
                    inst.args.iter().all(|&arg| within(arg, WORD))
                }
                Op::Load(layout, field) => fields.contains(&(layout, field)),
                Op::Cast => func.types[inst.args[0]] == Type::INTEGER,
                _ => false,
            }
        };
        let is_large_result = |value: Value| {
            !within(value, Interval::FIXNUM)
                && source(&definitions, value)
                    .is_some_and(|inst| inst.op.primitive().is_some_and(Primitive::may_overflow) && works_raw(inst))
        };
        let gains = |inst: &Inst| {
            let is_mask =
                inst.op == Op::Primitive(Primitive::IntAnd) && inst.args.iter().any(|&arg| is_large_result(arg));
            let is_word = func.types[inst.result] == Type::BOOL || within(inst.result, WORD);
            func.hot && is_word && (is_mask || fills(inst.result) || inst.args.iter().any(|&arg| fills(arg)))
        };
        let mut roots = FxHashSet::default();
        let mut pending = Vec::new();
        let mut phis = FxHashMap::<Value, (BlockId, usize)>::default();
        for (id, block) in &func.blocks {
            if func.hot && id != func.entry && predecessors[id].iter().all(|incoming| !incoming.is_handler) {
                phis.extend(
                    block
                        .params
                        .iter()
                        .enumerate()
                        .filter(|(_, param)| fills(**param))
                        .map(|(at, &param)| (param, (id, at))),
                );
            }
            for inst in &block.insts {
                match inst.op {
                    Op::Store(layout, field) if fields.contains(&(layout, field)) => pending.push(inst.args[1]),
                    _ if works_raw(inst) && (matches!(inst.op, Op::Load(..)) || gains(inst)) => {
                        _ = roots.insert(inst.result)
                    }
                    _ => {}
                }
            }
        }
        roots.extend(phis.keys());
        pending.extend(&roots);
        let mut twinned = FxHashMap::default();
        while let Some(value) = pending.pop() {
            let (sole, inst) = (ranges[value].and_then(Interval::sole), definitions[value]);
            let inst =
                inst.filter(|inst| works_raw(inst) && (roots.contains(&value) || !within(value, Interval::FIXNUM)));
            let twin = match sole {
                _ if inst.is_some() && roots.contains(&value) || phis.contains_key(&value) => Twin::Alike,
                Some(constant) => Twin::Constant(constant as u64),
                None if inst.is_some() => Twin::Alike,
                None => Twin::Converted,
            };
            if twinned.insert(value, twin).is_none() && twin == Twin::Alike {
                pending.extend(inst.iter().filter(|inst| !matches!(inst.op, Op::Load(..))).flat_map(|inst| &inst.args));
                if let Some(&(block, at)) = phis.get(&value) {
                    pending.extend(predecessors[block].iter().map(|&incoming| func.edge(incoming).args[at]));
                }
            }
        }
        Plan { twinned, roots }
    }

    fn carry_out(&self, func: &mut Function, ranges: &Ranges, fields: &Fields) {
        let mut values: Vec<Value> = self.twinned.keys().copied().collect();
        values.sort_unstable();
        let twins: FxHashMap<Value, Value> =
            values.into_iter().map(|value| (value, func.types.push(Type::RAW))).collect();
        let from_twin = |value: Value, site| {
            let bits = ranges[value].map_or(0, |range| (range.high() as u64).bit_width()) as u8;
            Inst { result: value, op: Op::FromRaw(bits), args: [twins[&value]].into(), site }
        };
        let plain_twin = |func: &Function, value: Value| {
            let (op, args) = match *self.twinned.get(&value)? {
                Twin::Constant(bits) => (Op::Const(Literal::Raw(bits)), &[][..]),
                // What is never read has no value to convert.
                Twin::Converted if func.types[value] == Type::EMPTY => (Op::Const(Literal::Raw(0)), &[][..]),
                Twin::Converted => (Op::ToRaw, &[value][..]),
                Twin::Alike => return None,
            };
            Some(Inst { result: twins[&value], op, args: args.into(), site: Site::HIDDEN })
        };
        for id in func.blocks.keys() {
            for position in 0..func.blocks[id].exit.edges().len() {
                let mut edge = func.blocks[id].exit.edges()[position].clone();
                let params = func.params_of(&edge).iter();
                edge.args
                    .iter_mut()
                    .zip(params)
                    .filter(|(_, param)| self.roots.contains(param))
                    .for_each(|(arg, _)| *arg = twins[arg]);
                func.blocks[id].exit.edges_mut()[position] = edge;
            }
        }
        for id in func.blocks.keys() {
            let mut block = std::mem::take(&mut func.blocks[id]);
            let mut insts = Vec::new();
            for param in &mut block.params {
                insts.extend(plain_twin(func, *param));
                if self.roots.contains(param) {
                    insts.push(from_twin(*param, Site::HIDDEN));
                    *param = twins[param];
                }
            }
            for mut inst in block.insts {
                let value = inst.result;
                if matches!(inst.op, Op::Store(layout, field) if fields.contains(&(layout, field))) {
                    inst.args[1] = twins[&inst.args[1]];
                }
                if self.twinned.get(&value) != Some(&Twin::Alike) {
                    insts.push(inst);
                    insts.extend(plain_twin(func, value));
                    continue;
                }
                let mut twin = Inst { op: inst.op.primitive().map_or(inst.op.clone(), Op::Raw), ..inst.clone() };
                twin.args.iter_mut().filter(|_| !matches!(inst.op, Op::Load(..))).for_each(|arg| *arg = twins[arg]);
                if func.types[value] == Type::BOOL {
                    insts.push(twin);
                } else {
                    twin.result = twins[&value];
                    insts.extend([twin, if self.roots.contains(&value) { from_twin(value, inst.site) } else { inst }]);
                }
            }
            func.blocks[id] = ir::Block { insts, ..block };
        }
    }
}

/// Boxes each word again in each other block or edge that uses it, so that a loop need not box what only its end wants.
fn box_late(func: &mut Function) {
    let boxes = func
        .blocks
        .iter()
        .flat_map(|(id, block)| block.insts.iter().map(move |inst| (inst.result, (id, inst.clone()))));
    let boxes: FxHashMap<Value, (BlockId, Inst)> = boxes.filter(|(_, (_, inst))| inst.op == Op::FromRaw(64)).collect();
    for id in func.blocks.keys() {
        for position in 0..func.blocks[id].exit.edges().len() {
            if func.blocks[id].exit.edges()[position].args.iter().any(|arg| boxes.contains_key(arg)) {
                func.split_edge(id, position, Vec::new());
            }
        }
    }
    for id in func.blocks.keys() {
        let mut block = std::mem::take(&mut func.blocks[id]);
        let (handler, mut local, mut insts) = (block.handler.take(), FxHashMap::default(), Vec::new());
        block.rewrite_uses(|value| match boxes.get(&value) {
            Some((home, original)) if *home != id => *local.entry(value).or_insert_with(|| {
                insts.push_mut(func.inst(original.op.clone(), &original.args, Type::INTEGER, original.site)).result
            }),
            _ => value,
        });
        block.insts.splice(..0, insts);
        func.blocks[id] = ir::Block { handler, ..block };
    }
    func.sort_blocks();
}
