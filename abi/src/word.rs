//! The tagged word, which can hold any Ruby value.
//!
//! | Low bits | Meaning |
//! |---|---|
//! | `xx0` | The Integer `word >> 1` (a fixnum) |
//! | `001` | A heap object at `word - 1`, bignums included |
//! | `x11` | A Float with a common exponent; the others are heap objects |
//! | `101` | An immediate: the low byte says which kind, and the upper 32 bits hold its id |

pub type Word = u64;

pub const FIXNUM_MIN: i64 = i64::MIN >> 1;
pub const FIXNUM_MAX: i64 = i64::MAX >> 1;

pub const TAG_MASK: Word = 0b111;
pub const POINTER_TAG: Word = 0b001;
pub const FLOAT_TAG: Word = 0b11;

/// `nil` and `false` differ in one bit, so truthiness is one test. These four fit in a byte.
pub const NIL: Word = 0x05;
pub const FALSE: Word = 0x0d;
pub const TRUE: Word = 0x15;
/// A field, global or constant that has not been assigned.
pub const UNSET: Word = 0x1d;
pub const SYMBOL_TAG: Word = 0x25;
pub const MODULE_TAG: Word = 0x2d;
pub const ID_SHIFT: u32 = 32;

/// Signalling NaNs that stand for `nil` and unset among unboxed Floats. Arithmetic never yields
/// them, and primitives that make Floats from bytes must not either.
pub const FLOAT_NIL: u64 = 0x7ff4_0000_0000_0005;
pub const FLOAT_UNSET: u64 = 0x7ff4_0000_0000_001d;

pub const fn symbol(id: u32) -> Word {
    (id as Word) << ID_SHIFT | SYMBOL_TAG
}

pub const fn module(id: u32) -> Word {
    (id as Word) << ID_SHIFT | MODULE_TAG
}
