//! The storage of Integers.
//!
//! A bignum is one cell: the header, a count of limbs that carries the sign, and the limbs from the lowest
//! up, the last of which is not zero. No bignum holds a value that fits a fixnum.

use std::mem::ManuallyDrop;
use std::slice;

use abi::object::layout;
use abi::word::{FIXNUM_MAX, FIXNUM_MIN, Word};
use dashu_int::{IBig, Sign, UBig};

use crate::export::Native;
use crate::heap;

/// The words of a bignum's cell before its limbs.
const PREFIX_WORDS: usize = 2;

/// A Ruby Integer.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Integer(Word);

impl Integer {
    #[inline]
    pub fn as_fixnum(self) -> Option<i64> {
        (self.0 & 1 == 0).then_some(self.0 as i64 >> 1)
    }

    /// The value, if its magnitude is below 2^127.
    #[inline]
    pub fn as_i128(self) -> Option<i128> {
        if let Some(small) = self.as_fixnum() {
            return Some(small.into());
        }
        let magnitude = match *self.limbs() {
            [low] => i128::from(low),
            [low, high] if high >> 63 == 0 => i128::from(high) << 64 | i128::from(low),
            _ => return None,
        };
        Some(if self.is_negative() { -magnitude } else { magnitude })
    }

    /// The lowest 64 bits in two's complement.
    #[inline]
    pub fn low_bits(self) -> u64 {
        match self.as_fixnum() {
            Some(small) => small as u64,
            None if self.is_negative() => self.limbs()[0].wrapping_neg(),
            None => self.limbs()[0],
        }
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.as_fixnum().unwrap_or_else(|| self.signed_length()) < 0
    }

    /// Calls `read` with the limbs of the magnitude. Zero has none.
    #[inline]
    pub(super) fn with_limbs<T>(self, read: impl FnOnce(&[u64]) -> T) -> T {
        let single;
        read(match self.as_fixnum() {
            Some(small) => {
                single = [small.unsigned_abs()];
                &single[..usize::from(small != 0)]
            }
            None => self.limbs(),
        })
    }

    /// The value for dashu to read, without a copy.
    #[inline]
    pub(crate) fn view(self) -> View {
        View(ManuallyDrop::new(match self.as_fixnum() {
            Some(small) => IBig::from(small),
            // SAFETY: the limbs are normalised and never change. The view never drops them, and its
            // pointer to them keeps their cell alive.
            None => unsafe { IBig::from_static_words(Sign::from(self.is_negative()), self.limbs()) },
        }))
    }

    /// A value whose magnitude `fill` writes, in exactly `length` limbs. The highest may be zeros.
    #[inline]
    pub(super) fn build(negative: bool, length: usize, fill: impl FnOnce(&mut [u64])) -> Integer {
        let cell = heap::allocate(PREFIX_WORDS + length, layout::BIGNUM);
        // SAFETY: the cell is new and has room for the limbs. Heap memory is mapped, so it holds some value.
        let limbs = unsafe { slice::from_raw_parts_mut(cell.cast::<u64>().add(PREFIX_WORDS), length) };
        fill(limbs);
        let used = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1);
        if used <= 1 {
            let magnitude = i128::from(limbs.first().copied().unwrap_or(0));
            if let Some(small) = Integer::fixnum(if negative { -magnitude } else { magnitude }) {
                return small;
            }
        }
        // SAFETY: the count's word follows the header.
        unsafe { cell.cast::<i64>().add(1).write(if negative { -(used as i64) } else { used as i64 }) };
        Integer(heap::tag(cell))
    }

    #[inline]
    fn fixnum(value: i128) -> Option<Integer> {
        (i128::from(FIXNUM_MIN)..=i128::from(FIXNUM_MAX)).contains(&value).then_some(Integer((value as Word) << 1))
    }

    /// Only for a bignum.
    #[inline]
    fn signed_length(self) -> i64 {
        // SAFETY: the count's word follows a bignum's header.
        unsafe { heap::untag(self.0).cast::<i64>().add(1).read() }
    }

    /// Only for a bignum.
    #[inline]
    fn limbs(self) -> &'static [u64] {
        let length = self.signed_length().unsigned_abs() as usize;
        // SAFETY: a bignum has that many limbs, and a pointer to them keeps its cell alive.
        unsafe { slice::from_raw_parts(heap::untag(self.0).cast::<u64>().add(PREFIX_WORDS), length) }
    }
}

/// An [`Integer`] lent to dashu. Keep it on the stack, where the collector sees it.
pub(crate) struct View(ManuallyDrop<IBig>);

impl std::ops::Deref for View {
    type Target = IBig;

    fn deref(&self) -> &IBig {
        &self.0
    }
}

impl From<i128> for Integer {
    #[inline]
    fn from(value: i128) -> Integer {
        Integer::fixnum(value).unwrap_or_else(|| {
            let magnitude = value.unsigned_abs();
            Integer::build(value < 0, 2, |limbs| limbs.copy_from_slice(&[magnitude as u64, (magnitude >> 64) as u64]))
        })
    }
}

impl From<IBig> for Integer {
    fn from(value: IBig) -> Integer {
        if let Ok(narrow) = i128::try_from(&value) {
            return narrow.into();
        }
        let (sign, words) = value.as_sign_words();
        Integer::build(sign == Sign::Negative, words.len(), |limbs| limbs.copy_from_slice(words))
    }
}

impl From<UBig> for Integer {
    fn from(value: UBig) -> Integer {
        IBig::from(value).into()
    }
}

impl Native for Integer {
    type Raw = Word;

    unsafe fn from_raw(raw: Word) -> Integer {
        Integer(raw)
    }

    fn into_raw(self) -> Word {
        self.0
    }
}
