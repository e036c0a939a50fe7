//! Reads the digits of a number as it is checked, eight at a time.

use super::{ONES, below, first_word, unmarked};

/// Any number of this many digits fits in a word.
pub(super) const MOST: usize = 19;

const POWERS: [u64; MOST] = {
    let (mut powers, mut index) = ([1; MOST], 1);
    while index < MOST {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// Counts the leading digits, and appends them to a value, which may wrap.
#[inline(always)]
pub(super) fn read(bytes: &[u8], value: &mut u64) -> usize {
    let mut length = 0;
    loop {
        let word = first_word(&bytes[length..]);
        let count = unmarked(below(word, b'0') | word.wrapping_add(ONES * u64::from(0x7f - b'9')) | word);
        // Each step joins neighbours: digits into pairs, pairs into fours, and those into the whole.
        let digits = (word & (ONES * 15)).unbounded_shl(64 - 8 * count as u32);
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        let whole = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xffff_ffff;
        *value = value.wrapping_mul(POWERS[count]).wrapping_add(whole);
        length += count;
        if count < 8 {
            return length;
        }
    }
}

/// The nearest Float to the significand over ten to the power of `decimals`, which is less than [`MOST`].
#[inline]
pub(super) fn to_float(significand: u64, decimals: usize) -> f64 {
    if significand == 0 {
        return 0.0;
    }
    let (up, down) = (significand.leading_zeros(), POWERS[decimals].leading_zeros());
    let (dividend, divisor) = (u128::from(significand << up) << 62, u128::from(POWERS[decimals] << down));
    // The quotient has 62 or 63 bits, so with the remainder in its lowest it rounds as the exact one would.
    let quotient = dividend / divisor;
    let rounded = (quotient as i64 | i64::from(quotient * divisor != dividend)) as f64;
    rounded * f64::from_bits(u64::from(1023 + down - up - 62) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_floats_agree_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let text: String = (0..random.usize(1..=MOST)).map(|_| random.digit(10)).collect();
            let (decimals, mut significand) = (random.usize(..MOST), 0);
            assert_eq!((read(text.as_bytes(), &mut significand), Ok(significand)), (text.len(), text.parse()));
            assert_eq!(Ok(to_float(significand, decimals)), format!("{text}e-{decimals}").parse());
        }
    }
}
