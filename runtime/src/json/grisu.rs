//! The digits of a Float by Grisu2 (Loitsch, "Printing Floating-Point Numbers Quickly and Accurately with Integers").
//!
//! They read back exactly but are not always the shortest, so `to_json` and `to_s` can differ. The choice of each
//! power of ten and the rounding are those of CRuby's generator, because they decide the last digit.

use std::cell::Cell;
use std::f64::consts::LOG10_2;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

const LEAST_POWER: i32 = -348;
const POWER_STEP: i32 = 8;
const POWER_COUNT: usize = 87;

thread_local! {
    /// Each is worked out when first needed.
    static POWERS: [Cell<Option<(u64, i32)>>; POWER_COUNT] = const { [const { Cell::new(None) }; POWER_COUNT] };
}

/// A positive, finite value as digits and the power of ten that multiplies them.
pub(super) fn digits(value: f64) -> (u64, i32) {
    const HIDDEN_BIT: u64 = 1 << 52;
    let (fraction, biased) = (value.to_bits() % HIDDEN_BIT, (value.to_bits() >> 52) as i32);
    let significand = if biased == 0 { fraction } else { fraction + HIDDEN_BIT };
    let shift = significand.leading_zeros();
    let (middle, half_gap) = (significand << shift, 1 << (shift - 1));
    let lower_gap = if significand == HIDDEN_BIT { half_gap / 2 } else { half_gap };

    let (power, decimal, point) = scale_for(biased.max(1) - 1075 - shift as i32);
    let scaled = |factor: u64| ((u128::from(factor) * u128::from(power) + (1 << 63)) >> 64) as u64;
    let (lower, upper) = (scaled(middle - lower_gap) + 1, scaled(middle + half_gap) - 1);
    let (digits, exponent) = shortest(upper, upper - lower, upper - scaled(middle), point);
    (digits, exponent - decimal)
}

/// A power of ten that leaves from 32 to 60 bits after the point: its significand, its exponent, and those bits.
fn scale_for(exponent: i32) -> (u64, i32, u32) {
    let mut index = ((f64::from(-exponent - POWER_COUNT as i32) * LOG10_2) as i32 - LEAST_POWER) / POWER_STEP;
    loop {
        let decimal = LEAST_POWER + index * POWER_STEP;
        let (significand, binary) = POWERS.with(|powers| {
            let power = powers[index as usize].get().unwrap_or_else(|| power_of_ten(decimal));
            powers[index as usize].set(Some(power));
            power
        });
        match -(exponent + binary + 64) {
            61.. => index += 1,
            ..32 => index -= 1,
            point => return (significand, decimal, point as u32),
        }
    }
}

/// Rounded to a significand of 64 bits, with its binary exponent.
#[cold]
fn power_of_ten(decimal: i32) -> (u64, i32) {
    const SPARE_BITS: usize = 1280;
    let (one, power) = (UBig::ONE << SPARE_BITS, UBig::from(10_u8).pow(decimal.unsigned_abs() as usize));
    let scaled = if decimal < 0 { one / power } else { one * power };
    let dropped = scaled.bit_len() - 64;
    let rounded = ((scaled >> (dropped - 1)) + 1_u8) >> 1;
    (u64::try_from(rounded).expect("no power in the table rounds up to 65 bits"), dropped as i32 - SPARE_BITS as i32)
}

/// The fewest leading digits of `upper` that stay within `width` of it, moved towards the value `excess` below it.
fn shortest(upper: u64, mut width: u64, mut excess: u64, point: u32) -> (u64, i32) {
    let one = 1 << point;
    let (mut digits, mut rest, mut unit, mut exponent) = (upper >> point, upper % one, one, 0);
    if rest <= width {
        while digits >= 10 && digits % 10 * unit + rest <= width {
            (digits, rest, unit, exponent) = (digits / 10, digits % 10 * unit + rest, unit * 10, exponent + 1);
        }
    } else {
        while rest >= width {
            (digits, rest) = (digits * 10 + ((rest * 10) >> point), (rest * 10) & (one - 1));
            (width, excess, exponent) = (width * 10, excess * 10, exponent - 1);
        }
    }
    while rest < excess && width - rest >= unit && (rest + unit < excess || excess - rest > rest + unit - excess) {
        (digits, rest) = (digits - 1, rest + unit);
    }
    (digits, exponent)
}

#[cfg(test)]
mod tests {
    use super::digits;

    #[test]
    fn digits_read_back_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = (0..100_000).map(|_| f64::from_bits(random.u64(1..f64::INFINITY.to_bits())));
        for value in values.chain([f64::MAX, f64::MIN_POSITIVE, 5e-324, 1.0]) {
            let (digits, exponent) = digits(value);
            assert_eq!(format!("{digits}e{exponent}").parse(), Ok(value));
        }
    }
}
