//! Finds the range of every Integer in the program, to drop the checks for bignums, overflow and sign.
//!
//! Ranges flow through parameters, results, fields, elements and globals to a fixpoint. Wherever values merge, a
//! bound that keeps growing is widened, so it changes only a few times.

mod apply;
mod conditions;
mod interval;
mod words;

use crate::{edit, simplify};
use conditions::{Conditions, Relation};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use interval::Interval;
use ir::executable::Place;
use ir::{
    Block, BlockId, Edge, Executable, Exit, FuncId, Function, Inst, Literal, Member, Op, Primitive, Scalar, Types,
    Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

const LENGTH: Interval = Interval::constant(0, abi::object::LONGEST_SEQUENCE as i128);
const BYTE: Interval = Interval::constant(0, 255);

/// The Integers that arrive where values merge.
#[derive(Clone, Copy, Default)]
struct Merge {
    range: Option<Interval>,
    growths: u8,
}

impl Merge {
    fn add(&mut self, more: Option<Interval>, widens: bool) -> bool {
        let (Some(known), Some(more)) = (self.range, more) else {
            return self.range.is_none() && {
                self.range = more;
                more.is_some()
            };
        };
        let joined = known.join(more);
        if joined != known {
            self.range = Some(if widens { known.widened(joined, self.growths) } else { joined });
            self.growths = self.growths.saturating_add(1);
        }
        joined != known
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Place(Place),
    Param(FuncId, usize),
    Result(FuncId),
}

#[derive(Default)]
struct Analysis {
    shared: FxHashMap<Shared, (Merge, FxHashSet<FuncId>)>,
    /// Callers come last, and are taken first.
    stale: BTreeSet<FuncId>,
}

/// The range of each value in a function. One that is never an Integer has none.
type Ranges = SecondaryMap<Value, Option<Interval>>;

/// Chooses cheaper operations where the ranges allow them. The choices outlast later changes to the code.
pub fn specialise(program: &mut Executable) {
    let (ranges, places) = analyse(program);
    let raw_fields = words::choose_fields(program, &places);
    for id in program.functions.keys() {
        edit(program, id, |program, func| {
            apply::decide(func, &ranges[id]);
            apply::choose_operations(func, &ranges[id]);
            words::run(program, func, &ranges[id], &raw_fields);
            if func.hot {
                simplify(program, func);
            }
        });
    }
}

/// Records what code generation can use. The marks hold only until the code changes.
pub fn mark(program: &mut Executable) {
    let (ranges, places) = analyse(program);
    for (id, func) in &mut program.functions {
        let having = |holds: &dyn Fn(Interval) -> bool| {
            ir::set_of(func.types.keys().filter(|&value| ranges[id][value].is_none_or(holds)))
        };
        (func.fixnums, func.naturals) = (having(&Interval::is_fixnum), having(&|range| range.low() >= 0));
        apply::decide(func, &ranges[id]);
    }
    program.bignum_places =
        Some(places.into_iter().filter(|(_, range)| !range.is_fixnum()).map(|(place, _)| place).collect());
}

/// The functions must be numbered with callees first.
fn analyse(program: &mut Executable) -> (SecondaryMap<FuncId, Ranges>, FxHashMap<Place, Interval>) {
    let rename = |func: &mut Function| if func.hot { conditions::rename(func) } else { Conditions::new() };
    let conditions: PrimaryMap<FuncId, Conditions> = program.functions.values_mut().map(rename).collect();
    let mut analysis = Analysis { stale: program.functions.keys().collect(), ..Analysis::default() };
    for (id, global) in &program.globals {
        analysis.write(Shared::Place(Place::Global(id)), global.initial.and_then(range_of));
    }
    let mut ranges = SecondaryMap::<FuncId, Ranges>::new();
    while let Some(id) = analysis.stale.pop_last() {
        let func = &program.functions[id];
        let mut flow = Flow {
            analysis: &mut analysis,
            types: &program.types,
            id,
            func,
            conditions: &conditions[id],
            values: SecondaryMap::new(),
        };
        flow.solve();
        ranges[id] = flow.values.iter().map(|(value, merge)| (value, merge.range)).collect();
    }
    let place = |(shared, (merge, _)): (Shared, (Merge, _))| match shared {
        Shared::Place(place) => Some((place, merge.range?)),
        _ => None,
    };
    (ranges, analysis.shared.into_iter().filter_map(place).collect())
}

/// The value of a literal that is too large for a fixnum, which the program parses when it runs.
fn parsed_literal(func: &Function, parse: &Inst) -> Option<Interval> {
    let [digits, base] = [0, 1].map(|position| func.insts().find(|inst| inst.result == parse.args[position]));
    let (Op::Const(Literal::String(text) | Literal::FrozenString(text)), &Op::Const(Literal::Single(base))) =
        (&digits?.op, &base?.op)
    else {
        return None;
    };
    let base = u32::try_from(range_of(base)?.low()).ok().filter(|base| (2..=36).contains(base))?;
    let is_only_use = func.blocks.values().flat_map(Block::uses).filter(|&value| value == parse.args[0]).count() == 1;
    let value = i128::from_str_radix(str::from_utf8(&text.bytes).ok()?, base).ok().filter(|_| is_only_use)?;
    Some(Interval::between(value, value))
}

fn range_of(member: Member) -> Option<Interval> {
    if let Member::Scalar(Scalar::Integer(value)) = member {
        Some(Interval::constant(value.into(), value.into()))
    } else {
        None
    }
}

impl Analysis {
    fn read(&mut self, shared: Shared, reader: FuncId) -> Option<Interval> {
        let (merge, readers) = self.shared.entry(shared).or_default();
        readers.insert(reader);
        merge.range
    }

    fn write(&mut self, shared: Shared, range: Option<Interval>) {
        if range.is_some() {
            let (merge, readers) = self.shared.entry(shared).or_default();
            if merge.add(range, true) {
                self.stale.extend(readers.iter());
            }
        }
    }
}

/// The ranges within one function. A value that can be no Integer has none.
struct Flow<'a> {
    analysis: &'a mut Analysis,
    types: &'a Types,
    id: FuncId,
    func: &'a Function,
    conditions: &'a Conditions,
    values: SecondaryMap<Value, Merge>,
}

impl Flow<'_> {
    fn may_be_integer(&self, value: Value) -> bool {
        self.types[self.func.types[value]].first() == Some(&Member::Integer)
    }

    fn solve(&mut self) {
        let func = self.func;
        for (position, &param) in
            func.params().iter().enumerate().filter(|(_, param)| self.may_be_integer(**param)).collect::<Vec<_>>()
        {
            self.values[param].range = self.analysis.read(Shared::Param(self.id, position), self.id);
        }
        while func.blocks.keys().fold(false, |changed, id| self.block(id) | changed) {}
        for block in func.blocks.values() {
            block.insts.iter().for_each(|inst| self.publish(inst));
            if let Exit::Return(value) = block.exit {
                self.analysis.write(Shared::Result(self.id), self.values[value].range);
            }
        }
    }

    /// Says whether a loop must go round again.
    fn block(&mut self, id: BlockId) -> bool {
        let block = &self.func.blocks[id];
        for inst in &block.insts {
            if self.may_be_integer(inst.result) {
                self.values[inst.result].range = self.evaluate(inst);
            }
        }
        block.edges().fold(false, |changed, edge| self.follow(edge, edge.target <= id) | changed)
    }

    fn follow(&mut self, edge: &Edge, is_back_edge: bool) -> bool {
        let pairs = self.func.params_of(edge).iter().zip(&edge.args);
        is_back_edge
            & pairs.fold(false, |changed, (&param, &arg)| {
                let more = self.values[arg].range;
                self.values[param].add(more, is_back_edge) | changed
            })
    }

    fn evaluate(&mut self, inst: &Inst) -> Option<Interval> {
        let arg = |position: usize| self.values[inst.args[position]].range;
        let shared = match inst.op {
            Op::Const(Literal::Single(member)) => return range_of(member),
            Op::Cast => {
                return self.conditions[inst.result]
                    .map_or(arg(0), |(relation, other)| refined(arg(0)?, relation, self.values[other].range?));
            }
            Op::Primitive(primitive) => return calculate(primitive, arg),
            Op::Fitting(primitive) => {
                return calculate(primitive, |position| arg(position)?.meet(Interval::FIXNUM))?.meet(Interval::FIXNUM);
            }
            Op::MultiplyModulo => return Some(arg(0)?.mul(arg(1)?).add(arg(2)?).modulo(arg(3)?)),
            Op::FromRaw(bits) => return Some(Interval::constant(0, (1 << bits) - 1)),
            Op::Runtime(signature) if signature.name == "big_parse" => {
                return Some(parsed_literal(self.func, inst).unwrap_or(Interval::ALL));
            }
            Op::Runtime(signature) if signature.result == abi::primitives::Kind::Int => return Some(Interval::FIXNUM),
            Op::Invoke(callee) => Shared::Result(callee),
            Op::Load(layout, field) => Shared::Place(Place::Field(layout, field)),
            Op::Specialised(Primitive::ArrayLoad, layout) => Shared::Place(Place::Element(layout)),
            Op::GlobalGet(global) => Shared::Place(Place::Global(global)),
            _ => return Some(Interval::ALL),
        };
        self.analysis.read(shared, self.id)
    }

    /// Passes on the Integers that the instruction stores or hands to a callee.
    fn publish(&mut self, inst: &Inst) {
        let mut write = |shared, value: Value| self.analysis.write(shared, self.values[value].range);
        match inst.op {
            Op::Invoke(callee) => {
                inst.args.iter().enumerate().for_each(|(position, &arg)| write(Shared::Param(callee, position), arg))
            }
            Op::New(layout) => inst.args.iter().for_each(|&arg| write(Shared::Place(Place::Element(layout)), arg)),
            Op::Store(layout, field) => write(Shared::Place(Place::Field(layout, field)), inst.args[1]),
            Op::Specialised(Primitive::ArrayStore, layout) => {
                write(Shared::Place(Place::Element(layout)), inst.args[2])
            }
            Op::GlobalSet(global) => write(Shared::Place(Place::Global(global)), inst.args[0]),
            Op::Specialised(Primitive::ArrayCopy | Primitive::ArrayShare, layout) => {
                for source in self.types.heap_ids(self.func.types[inst.args[2]]) {
                    let copied = self.analysis.read(Shared::Place(Place::Element(source)), self.id);
                    self.analysis.write(Shared::Place(Place::Element(layout)), copied);
                }
            }
            _ => {}
        }
    }
}

fn refined(range: Interval, relation: Relation, other: Interval) -> Option<Interval> {
    match relation {
        Relation::Below(gap) => range.meet(other.below(gap)),
        Relation::Above(gap) => range.meet(other.above(gap)),
        Relation::Equal => range.meet(other),
        Relation::Unequal => range.except(other),
        Relation::Indexes => range.meet(other.below(1))?.meet(LENGTH.above(0))?.meet(Interval::FIXNUM),
        Relation::IsFixnum => range.meet(Interval::FIXNUM),
    }
}

fn calculate(primitive: Primitive, arg: impl Fn(usize) -> Option<Interval>) -> Option<Interval> {
    use Primitive::*;
    let exact = match primitive {
        IntAdd | FixnumAdd => arg(0)?.add(arg(1)?),
        IntSub | FixnumSub => arg(0)?.add(arg(1)?.negated()),
        IntMul | FixnumMul => arg(0)?.mul(arg(1)?),
        IntDiv => arg(0)?.div(arg(1)?),
        IntMod => arg(0)?.modulo(arg(1)?),
        IntAnd => arg(0)?.and(arg(1)?),
        IntOr | IntXor => arg(0)?.bitwise(arg(1)?),
        IntShl => arg(0)?.mul(arg(1)?.powers_of_two()),
        IntShr => arg(0)?.div(arg(1)?.powers_of_two()),
        ArrayLength | ArrayCapacity | StringBytesize => LENGTH,
        StringByte | StringEncoding | StringContent => BYTE,
        _ => Interval::ALL,
    };
    let wraps = primitive.signature().result == abi::primitives::Kind::Int;
    Some(if wraps && !exact.is_within(Interval::FIXNUM) { Interval::FIXNUM } else { exact })
}
