//! Exact Integer arithmetic: inline on fixnums, and in the runtime for the rest.

use super::{Code, Helper, Operand};
use crate::llvm::{Binary, Cast, Compare, Label, Ty, Val};
use ir::Primitive;

impl Code<'_, '_> {
    fn is_known_fixnum(operand: Operand) -> bool {
        operand.is_fixnum || operand.get().constant().is_some()
    }

    /// Whether all the operands are fixnums.
    pub(super) fn are_fixnums(&self, operands: &[Operand]) -> Val {
        let unknown = operands.iter().filter(|&&operand| !Self::is_known_fixnum(operand)).map(|operand| operand.get());
        unknown
            .reduce(|a, b| self.unit.binary(Binary::Or, a, b))
            .map_or(self.unit.flag(true), |bits| self.has_tag(bits, 1, 0))
    }

    /// The fast path's value if the operands are fixnums and it does not give up, or else the runtime's.
    fn exact(
        &mut self,
        name: &str,
        operands: &[Operand],
        ty: Ty,
        never_gives_up: bool,
        fast: impl FnOnce(&mut Self, Label) -> Val,
        adapt: impl FnOnce(&mut Self, Val) -> Val,
    ) -> Val {
        let signature = ir::primitive::runtime(name).expect("declared");
        let args: Vec<Val> = operands.iter().map(|operand| operand.get()).collect();
        let slow = |code: &mut Self| {
            let result = if code.is_compact {
                code.call_runtime(signature, &args)
            } else {
                code.help(Helper::Preserving(signature), &args).pop()
            };
            adapt(code, result.expect("it has a result"))
        };
        if self.is_compact && !(never_gives_up && operands.iter().copied().all(Self::is_known_fixnum)) {
            return slow(self);
        }
        let guarded = |code: &mut Self, slow| {
            code.guard(code.are_fixnums(operands), slow);
            fast(code, slow)
        };
        self.with_slow_path(ty, guarded, slow)
    }

    /// `fits` says that the result is known to be a fixnum.
    pub(super) fn arithmetic(&mut self, primitive: Primitive, operands: [Operand; 2], fits: bool) -> Val {
        use Primitive::*;
        let [a, b] = operands.map(Operand::get);
        let are_natural = operands.iter().all(|operand| operand.is_natural);
        let name = primitive.signature().name.replace("int_", "big_");
        let fast = |code: &mut Self, slow: Label| match primitive {
            IntAdd => code.checked("sadd", Binary::ExactAdd, a, b, (!fits).then_some(slow)),
            IntSub => code.checked("ssub", Binary::ExactSub, a, b, (!fits).then_some(slow)),
            IntMul if a.constant().is_some() => {
                code.checked("smul", Binary::ExactMul, b, code.untag(a), (!fits).then_some(slow))
            }
            IntMul => code.checked("smul", Binary::ExactMul, a, code.untag(b), (!fits).then_some(slow)),
            IntDiv if are_natural => code.tag(code.unit.binary(Binary::UnsignedDiv, a, b)),
            IntMod if are_natural => code.unit.binary(Binary::UnsignedRem, a, b),
            IntDiv => code.floored_quotient(a, b, slow),
            IntMod => code.floored_remainder(a, b),
            IntAnd => code.unit.binary(Binary::And, a, b),
            IntOr => code.unit.binary(Binary::Or, a, b),
            IntXor => code.unit.binary(Binary::Xor, a, b),
            IntShl => code.shift_left(a, code.untag(b), fits, slow),
            IntShr => {
                let count = code.unit.intrinsic(
                    "umin.i64",
                    &[(Ty::I64, code.untag(b)), (Ty::I64, code.unit.word(63))],
                    &[Ty::I64],
                )[0];
                code.unit.binary_with(Binary::And, code.unit.binary(Binary::Shr, a, count), !1)
            }
            _ => unreachable!("{primitive:?} is not arithmetic"),
        };
        self.exact(&name, &operands, Ty::I64, fits, fast, |_, result| result)
    }

    fn checked(&mut self, name: &str, unchecked: Binary, a: Val, b: Val, on_overflow: Option<Label>) -> Val {
        let Some(on_overflow) = on_overflow else { return self.unit.binary(unchecked, a, b) };
        let results = self.unit.intrinsic(
            &format!("{name}.with.overflow.i64"),
            &[(Ty::I64, a), (Ty::I64, b)],
            &[Ty::I64, Ty::I1],
        );
        self.guard(self.unit.not(results[1]), on_overflow);
        results[0]
    }

    fn shift_left(&mut self, a: Val, count: Val, fits: bool, slow: Label) -> Val {
        self.guard(self.unit.compare_with(Compare::Below, count, 63), slow);
        let shifted = self.unit.binary(Binary::Shl, a, count);
        if !fits {
            self.guard(self.unit.compare(Compare::Eq, self.unit.binary(Binary::Shr, shifted, count), a), slow);
        }
        shifted
    }

    /// The exponent, if a tagged divisor is a constant power of two.
    fn power_of_two(divisor: Val) -> Option<i64> {
        divisor
            .constant()
            .filter(|&tagged| tagged > 0 && tagged.count_ones() == 1)
            .map(|tagged| i64::from(tagged.ilog2()) - 1)
    }

    /// The remainder of division towards zero, and whether rounding down goes one step further.
    fn truncated_remainder(&mut self, a: Val, b: Val) -> (Val, Val) {
        let remainder = self.unit.binary(Binary::Rem, a, b);
        if b.constant().is_some_and(|divisor| divisor > 0) {
            return (remainder, self.unit.compare_with(Compare::Lt, remainder, 0));
        }
        let signs_differ = self.unit.compare_with(Compare::Lt, self.unit.binary(Binary::Xor, remainder, b), 0);
        (remainder, self.unit.binary(Binary::And, signs_differ, self.unit.compare_with(Compare::Ne, remainder, 0)))
    }

    fn floored_quotient(&mut self, a: Val, b: Val, slow: Label) -> Val {
        if let Some(exponent) = Self::power_of_two(b) {
            return self.unit.binary_with(Binary::And, self.unit.binary_with(Binary::Shr, a, exponent), !1);
        }
        // Only the smallest fixnum over -1 overflows.
        self.guard(self.unit.compare_with(Compare::Ne, b, -1 << 1), slow);
        let (quotient, (_, steps)) = (self.unit.binary(Binary::Div, a, b), self.truncated_remainder(a, b));
        self.tag(self.unit.binary(Binary::Sub, quotient, self.unit.cast(Cast::ZeroExtend, steps, Ty::I64)))
    }

    fn floored_remainder(&mut self, a: Val, b: Val) -> Val {
        if Self::power_of_two(b).is_some() {
            return self.unit.binary(Binary::And, a, self.unit.binary_with(Binary::Sub, b, 2));
        }
        let (remainder, steps) = self.truncated_remainder(a, b);
        self.unit.select(steps, self.unit.binary(Binary::Add, remainder, b), remainder)
    }

    pub(super) fn compare_integers(&mut self, op: Compare, operands: [Operand; 2]) -> Val {
        let [a, b] = operands.map(Operand::get);
        // A bignum never equals a fixnum.
        if op == Compare::Eq && operands.into_iter().any(Self::is_known_fixnum)
            || operands.into_iter().all(Self::is_known_fixnum)
        {
            return self.unit.compare(op, a, b);
        }
        let fast = |code: &mut Self, _| code.unit.compare(op, a, b);
        self.exact("big_compare", &operands, Ty::I1, true, fast, |code, order| code.unit.compare_with(op, order, 0))
    }

    pub(super) fn integer_to_float(&mut self, operand: Operand) -> Val {
        let fast = |code: &mut Self, _| code.unit.cast(Cast::IntToFloat, code.untag(operand.get()), Ty::F64);
        self.exact("big_to_float", &[operand], Ty::F64, true, fast, |_, float| float)
    }

    pub(super) fn index_within(&mut self, index: Operand, length: Val) -> Val {
        if Self::is_known_fixnum(index) {
            return self.unit.compare(Compare::Below, index.get(), length);
        }
        // Rotating untags a fixnum, and leaves a negative one or a bignum above any length.
        self.unit.compare(Compare::Below, self.rotate_left(index.get(), 63), self.untag(length))
    }
}
