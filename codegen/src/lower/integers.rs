//! Exact Integer arithmetic: inline on fixnums, and in the runtime for the rest.

use super::{Code, Helper, Operand};
use crate::llvm::{Binary, Cast, Compare, Label, Ty, Val};
use abi::word::FIXNUM_MAX;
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

    /// Calls the runtime from a slow path. Its arguments and result are as the runtime has them.
    fn call_slowly(&mut self, name: &str, args: &[Val]) -> Val {
        let signature = ir::primitive::runtime(name).expect("declared");
        let result = if self.is_compact {
            self.call_native(signature, args)
        } else {
            self.help(Helper::Preserving(signature), args).pop()
        };
        result.expect("it has a result")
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
        let args: Vec<Val> = operands.iter().map(|operand| operand.get()).collect();
        let slow = |code: &mut Self| {
            let result = code.call_slowly(name, &args);
            adapt(code, result)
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
        let name = primitive.signature().name.replace("int_", "big_");
        let fits = fits || !primitive.may_overflow();
        let fast = |code: &mut Self, slow: Label| {
            if fits { code.unchecked(primitive, operands) } else { code.checked(primitive, operands, slow) }
        };
        self.exact(&name, &operands, Ty::I64, fits, fast, |_, result| result)
    }

    /// Arithmetic on fixnums, which goes to the label unless it gives one.
    fn checked(&mut self, primitive: Primitive, operands: [Operand; 2], on_overflow: Label) -> Val {
        let (fits, result) = self.fits(primitive, operands[0].get(), operands[1].get());
        self.guard(fits, on_overflow);
        result.unwrap_or_else(|| self.unchecked(primitive, operands))
    }

    /// Whether arithmetic on fixnums gives one, and the result if finding that out makes it.
    pub(super) fn fits(&mut self, primitive: Primitive, a: Val, b: Val) -> (Val, Option<Val>) {
        let (name, [a, b]) = match primitive {
            Primitive::IntAdd => ("sadd", [a, b]),
            Primitive::IntSub => ("ssub", [a, b]),
            Primitive::IntMul => ("smul", self.factors(a, b)),
            // Only the smallest fixnum over -1 overflows.
            Primitive::IntDiv => return (self.unit.compare_with(Compare::Ne, b, -1 << 1), None),
            Primitive::IntShl => {
                let count = self.shift_count(b);
                let shifted = self.unit.binary(Binary::Shl, a, count);
                return (
                    self.unit.compare(Compare::Eq, self.unit.binary(Binary::Shr, shifted, count), a),
                    Some(shifted),
                );
            }
            _ => unreachable!("{primitive:?} cannot overflow"),
        };
        let name = format!("{name}.with.overflow.i64");
        let results = self.unit.intrinsic(&name, &[(Ty::I64, a), (Ty::I64, b)], &[Ty::I64, Ty::I1]);
        (self.unit.not(results[1]), Some(results[0]))
    }

    /// Arithmetic on fixnums that is known to give one.
    fn unchecked(&mut self, primitive: Primitive, operands: [Operand; 2]) -> Val {
        use Primitive::*;
        let [a, b] = operands.map(Operand::get);
        let are_natural = operands.iter().all(|operand| operand.is_natural);
        match primitive {
            IntAdd => self.unit.binary(Binary::ExactAdd, a, b),
            IntSub => self.unit.binary(Binary::ExactSub, a, b),
            IntMul => {
                let [a, b] = self.factors(a, b);
                self.unit.binary(Binary::ExactMul, a, b)
            }
            IntDiv if are_natural && Self::power_of_two(b).is_none() => {
                self.tag(self.unit.binary(Binary::UnsignedDiv, a, b))
            }
            IntMod if are_natural => self.unit.binary(Binary::UnsignedRem, a, b),
            IntDiv => self.floored_quotient(a, b),
            IntMod => self.floored_remainder(a, b),
            IntAnd => self.unit.binary(Binary::And, a, b),
            IntOr => self.unit.binary(Binary::Or, a, b),
            IntXor => self.unit.binary(Binary::Xor, a, b),
            IntShl => self.unit.binary(Binary::Shl, a, self.shift_count(b)),
            IntShr => self.unit.binary_with(Binary::And, self.unit.binary(Binary::Shr, a, self.shift_count(b)), !1),
            _ => unreachable!("{primitive:?} is not arithmetic"),
        }
    }

    /// Two fixnums with one untagged, so that their product is tagged.
    fn factors(&self, a: Val, b: Val) -> [Val; 2] {
        if a.constant().is_some() { [b, self.untag(a)] } else { [a, self.untag(b)] }
    }

    /// Shifting a tagged word by 63 already loses all of it.
    fn shift_count(&self, count: Val) -> Val {
        self.unit.intrinsic("umin.i64", &[self.untag(count), self.unit.word(63)].map(|arg| (Ty::I64, arg)), &[Ty::I64])
            [0]
    }

    pub(super) fn multiply_modulo(&mut self, operands: &[Operand]) -> Val {
        let &[a, b, addend, modulus] = operands else { unreachable!("verified") };
        let fast = |code: &mut Self, slow| {
            let product = Operand { val: Some(code.checked(Primitive::IntMul, [a, b], slow)), ..a };
            let sum = code.checked(Primitive::IntAdd, [product, addend], slow);
            let is_natural = [a, b, addend].iter().all(|operand| operand.is_natural);
            code.unchecked(Primitive::IntMod, [Operand { val: Some(sum), is_natural, ..a }, modulus])
        };
        self.exact("big_multiply_modulo", operands, Ty::I64, false, fast, |_, result| result)
    }

    pub(super) fn low_bits(&mut self, operand: Operand) -> Val {
        let fast = |code: &mut Self, _| code.untag(operand.get());
        self.exact("big_low_bits", &[operand], Ty::I64, true, fast, |_, bits| bits)
    }

    /// The Integer for an unsigned word of at most so many bits.
    pub(super) fn integer_of_bits(&mut self, word: Val, bits: u8) -> Val {
        let fast = |code: &mut Self, slow| {
            if u32::from(bits) > FIXNUM_MAX.count_ones() {
                code.guard(code.unit.compare_with(Compare::Below, word, FIXNUM_MAX + 1), slow);
            }
            code.tag(word)
        };
        self.with_slow_path(Ty::I64, fast, |code| code.call_slowly("big_from_unsigned", &[word]))
    }

    pub(super) fn raw(&self, primitive: Primitive, a: Val, b: Val) -> Val {
        use Primitive::*;
        let op = match primitive {
            IntLt => return self.unit.compare(Compare::Below, a, b),
            IntLe => return self.unit.not(self.unit.compare(Compare::Below, b, a)),
            IntEq => return self.unit.compare(Compare::Eq, a, b),
            IntAdd => Binary::Add,
            IntSub => Binary::Sub,
            IntMul => Binary::Mul,
            IntDiv => Binary::UnsignedDiv,
            IntMod => Binary::UnsignedRem,
            IntAnd => Binary::And,
            IntOr => Binary::Or,
            IntXor => Binary::Xor,
            IntShl => Binary::Shl,
            IntShr => Binary::UnsignedShr,
            _ => unreachable!("{primitive:?} does not work on words"),
        };
        self.unit.binary(op, a, b)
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

    fn floored_quotient(&mut self, a: Val, b: Val) -> Val {
        if let Some(exponent) = Self::power_of_two(b) {
            return self.unit.binary_with(Binary::And, self.unit.binary_with(Binary::Shr, a, exponent), !1);
        }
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
