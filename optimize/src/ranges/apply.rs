//! Rewrites instructions by what their ranges prove.

use super::interval::Interval;
use super::{Ranges, calculate, conditions, refined};
use ir::primitive::type_of;
use ir::{Function, Inst, Literal, Op, Primitive, Type};

/// Replaces the tests and the Integers that have only one possible value by constants.
pub fn decide(func: &mut Function, ranges: &Ranges) {
    for inst in func.blocks.values_mut().flat_map(|block| &mut block.insts) {
        // A cast's range depends on where it is, and its other name serves as well.
        let is_replaceable = func.types[inst.result] == Type::INTEGER && inst.op.is_removable() && inst.op != Op::Cast;
        let sole = ranges[inst.result].filter(|range| is_replaceable && range.is_fixnum()).and_then(Interval::sole);
        if let Some(literal) =
            outcome(inst, ranges).map(Literal::bool).or(sole.map(|value| Literal::integer(value as i64)))
        {
            (inst.op, inst.args) = (Op::Const(literal), Default::default());
        }
    }
}

fn outcome(inst: &Inst, ranges: &Ranges) -> Option<bool> {
    if let Op::Fits(primitive) = inst.op {
        let result = calculate(primitive, |position| ranges[inst.args[position]]?.meet(Interval::FIXNUM))?;
        return result.is_fixnum().then_some(true);
    }
    let test = inst.op.primitive().filter(|primitive| type_of(primitive.signature().result) == Some(Type::BOOL))?;
    let (a, b) = (ranges[*inst.args.first()?]?, ranges[*inst.args.last()?]?);
    let is_possible = |passed| match conditions::relations(test, passed)[0] {
        Some(relation) => refined(a, relation, b).is_some(),
        None if test == Primitive::IndexWithin => a.low() < 0 || a.high() >= b.low(),
        None if test == Primitive::IsFixnum => !a.is_fixnum(),
        None => true,
    };
    (is_possible(true) != is_possible(false)).then(|| is_possible(true))
}

/// Drops the slow path of each operation that never meets a bignum.
pub fn choose_operations(func: &mut Function, ranges: &Ranges) {
    for inst in func.insts_mut() {
        if let Op::Primitive(primitive) = inst.op
            && primitive.has_slow_path()
            && inst.args.iter().chain([&inst.result]).all(|&value| ranges[value].is_none_or(Interval::is_fixnum))
        {
            inst.op = Op::Fitting(primitive);
        }
    }
}
