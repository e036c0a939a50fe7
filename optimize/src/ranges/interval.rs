//! Intervals of Integers, and arithmetic on them.
//!
//! A bound may *drift*: it then moves outwards by at most [`SMALL_STEP`] for each instruction that the program
//! has run. So adding a small number leaves such a bound as it is, and a counter stays a fixnum. That holds for
//! the first 2^54 additions, which would take CRuby years.

use abi::word::{FIXNUM_MAX, FIXNUM_MIN};

const SMALL_STEP: i128 = 16;
const MOST_DRIFT: i128 = SMALL_STEP << 54;
/// Stands for no bound. Sums of two finite bounds stay below it in magnitude only if they are truly finite.
const INFINITE: i128 = 1 << 100;
/// Where a bound that keeps growing stops to see whether it has settled.
const THRESHOLDS: [i128; 7] = [0, 1 << 16, (1 << 32) - 1, 1 << 48, 1 << 58, FIXNUM_MAX as i128, u64::MAX as i128];

/// An upper bound. A lower bound is kept as the upper bound of the negation.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Bound {
    value: i128,
    drifts: bool,
}

impl Bound {
    fn fixed(value: i128) -> Bound {
        // Raising an upper bound is always safe.
        Bound { value: if value >= INFINITE / 2 { INFINITE } else { value.max(-INFINITE / 4) }, drifts: false }
    }

    fn limit(self) -> i128 {
        if self.drifts && self.value < INFINITE { self.value + MOST_DRIFT } else { self.value }
    }

    fn max(self, other: Bound) -> Bound {
        let covers = |a: Bound, b: Bound| !a.drifts && a.value >= b.limit();
        let drifts = !covers(self, other) && !covers(other, self);
        Bound { value: self.value.max(other.value), drifts }
    }

    fn min(self, other: Bound) -> Bound {
        if other.limit() < self.limit() { other } else { self }
    }

    fn plus(self, other: Bound) -> Bound {
        let absorbs = |a: Bound, b: Bound| a.drifts && b.limit() <= SMALL_STEP;
        match (self, other) {
            (a, b) | (b, a) if absorbs(a, b) => a,
            _ => Bound::fixed(self.limit() + other.limit()),
        }
    }

    /// What to take for a bound that has grown so many times already, and now grows to `wanted`.
    fn widened(self, wanted: Bound, times: u8) -> Bound {
        match times {
            _ if wanted == self => self,
            1..=3 if !self.drifts && wanted.value - self.value <= SMALL_STEP => Bound { drifts: true, ..wanted },
            ..=4 => wanted,
            _ => Bound::fixed(THRESHOLDS.into_iter().find(|&stop| stop >= wanted.limit()).unwrap_or(INFINITE)),
        }
    }
}

/// Never empty.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Interval {
    negated_low: Bound,
    high: Bound,
}

impl Interval {
    pub const ALL: Interval = Interval::constant(-INFINITE, INFINITE);
    pub const FIXNUM: Interval = Interval::constant(FIXNUM_MIN as i128, FIXNUM_MAX as i128);

    pub const fn constant(low: i128, high: i128) -> Interval {
        Interval { negated_low: Bound { value: -low, drifts: false }, high: Bound { value: high, drifts: false } }
    }

    pub fn between(low: i128, high: i128) -> Interval {
        Interval { negated_low: Bound::fixed(-low), high: Bound::fixed(high) }
    }

    pub fn low(self) -> i128 {
        -self.negated_low.limit()
    }

    pub fn high(self) -> i128 {
        self.high.limit()
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low() <= self.low() && self.high() <= other.high()
    }

    pub fn is_fixnum(self) -> bool {
        self.is_within(Interval::FIXNUM)
    }

    /// Its only member.
    pub fn sole(self) -> Option<i128> {
        Some(self.low()).filter(|&low| low == self.high())
    }

    pub fn join(self, other: Interval) -> Interval {
        Interval { negated_low: self.negated_low.max(other.negated_low), high: self.high.max(other.high) }
    }

    pub fn widened(self, wanted: Interval, times: u8) -> Interval {
        Interval {
            negated_low: self.negated_low.widened(wanted.negated_low, times),
            high: self.high.widened(wanted.high, times),
        }
    }

    pub fn meet(self, other: Interval) -> Option<Interval> {
        let met = Interval { negated_low: self.negated_low.min(other.negated_low), high: self.high.min(other.high) };
        (met.low() <= met.high()).then_some(met)
    }

    /// The Integers that are at least `gap` below some member.
    pub fn below(self, gap: i128) -> Interval {
        Interval { high: self.high.plus(Bound::fixed(-gap)), ..Interval::ALL }
    }

    pub fn above(self, gap: i128) -> Interval {
        self.negated().below(gap).negated()
    }

    /// Leaves out a value, where that can be said.
    pub fn except(self, other: Interval) -> Option<Interval> {
        match other.low() {
            value if value != other.high() => Some(self),
            value if value == self.low() => self.meet(other.above(1)),
            value if value == self.high() => self.meet(other.below(1)),
            _ => Some(self),
        }
    }

    pub fn negated(self) -> Interval {
        Interval { negated_low: self.high, high: self.negated_low }
    }

    pub fn add(self, other: Interval) -> Interval {
        Interval { negated_low: self.negated_low.plus(other.negated_low), high: self.high.plus(other.high) }
    }

    pub fn mul(self, other: Interval) -> Interval {
        let ends = [self.low(), self.high()]
            .map(|a| [other.low(), other.high()].map(|b| a.saturating_mul(b).clamp(-INFINITE, INFINITE)));
        let ends = ends.as_flattened().iter().copied();
        Interval::between(ends.clone().min().expect("four ends"), ends.max().expect("four ends"))
    }

    /// Rounding down.
    pub fn div(self, divisor: Interval) -> Interval {
        if divisor.low() < 0 {
            return self.join(self.negated()).add(Interval::constant(-1, 1)).join(Interval::constant(-1, 0));
        }
        let least = divisor.low().max(1);
        let shrunk = |end: i128| if end.abs() >= INFINITE { end } else { end.div_euclid(least) };
        Interval::between(shrunk(self.low()).min(0), shrunk(self.high()).max(0))
    }

    /// With the sign of the divisor.
    pub fn modulo(self, divisor: Interval) -> Interval {
        let by_divisor = Interval::between((divisor.low() + 1).min(0), (divisor.high() - 1).max(0));
        if self.low() >= 0 && divisor.low() >= 0 {
            Interval::between(0, by_divisor.high().min(self.high()))
        } else {
            by_divisor
        }
    }

    pub fn and(self, other: Interval) -> Interval {
        let masks = [self, other].into_iter().filter(|mask| mask.low() >= 0).map(Interval::high);
        masks.min().map_or_else(|| self.bitwise(other), |high| Interval::between(0, high))
    }

    /// Any result that has no more bits than its operands.
    pub fn bitwise(self, other: Interval) -> Interval {
        let both = self.join(other);
        let size = (both.high().max(-both.low() - 1) as u128 + 1).next_power_of_two() as i128;
        Interval::between(if both.low() < 0 { -size } else { 0 }, size - 1)
    }

    /// Two to the power of each member, where none is negative.
    pub fn powers_of_two(self) -> Interval {
        let power = |exponent: i128| if exponent < 100 { 1 << exponent.max(0) } else { INFINITE };
        Interval::between(power(self.low()), power(self.high()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENDS: [i128; 12] = [-(1 << 62), -(1 << 31), -257, -8, -1, 0, 1, 3, 64, 255, 1 << 32, 1 << 62];

    /// Every interval between two of the ends, with a member that is one of them too.
    fn samples() -> impl Iterator<Item = (Interval, i128)> {
        let within = |low, high| ENDS.into_iter().filter(move |end| (low..=high).contains(end));
        let intervals = ENDS.into_iter().flat_map(|low| ENDS.map(|high| (low, high)));
        let bounded = intervals
            .flat_map(move |(low, high)| within(low, high).map(move |member| (Interval::between(low, high), member)));
        bounded.chain(
            ENDS.into_iter()
                .flat_map(|end| [Interval::ALL, Interval::between(end, end).below(0)].map(|open| (open, end))),
        )
    }

    #[test]
    fn each_operation_covers_every_result() {
        for ((a, x), (b, y)) in samples().flat_map(|first| samples().map(move |second| (first, second))) {
            let mut cases = vec![
                (a.add(b), x + y),
                (a.and(b), x & y),
                (a.bitwise(b), x | y),
                (a.bitwise(b), x ^ y),
                (a.join(b), y),
            ];
            cases.push((a.mul(b), (x * y).clamp(-INFINITE, INFINITE)));
            if y != 0 {
                let quotient = x / y - i128::from(x % y != 0 && (x < 0) != (y < 0));
                cases.extend([(a.div(b), quotient), (a.modulo(b), x - quotient * y)]);
            }
            cases.extend((x != y).then(|| (a.except(b).expect("it has a member"), x)));
            for (position, (result, exact)) in cases.into_iter().enumerate() {
                assert!((result.low()..=result.high()).contains(&exact), "case {position}: {x} in {a:?}, {y} in {b:?}");
            }
        }
    }

    fn settle(step: impl Fn(Interval) -> Interval) -> Interval {
        (0..20).fold(Interval::constant(1, 1), |known, times| known.widened(known.join(step(known)), times))
    }

    #[test]
    fn a_counter_stays_a_fixnum_and_a_doubling_does_not() {
        assert!(settle(|count| count.add(Interval::constant(0, 2))).is_within(Interval::FIXNUM));
        assert!(!settle(|power| power.add(power)).is_within(Interval::FIXNUM));
        assert!(!settle(|total| total.add(Interval::constant(0, 1000))).is_within(Interval::FIXNUM));
    }
}
