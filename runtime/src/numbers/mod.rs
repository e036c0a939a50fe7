//! Integers, Floats, random numbers, and the templates of `format` and `pack`.

mod arithmetic;
mod decimal;
mod float;
mod format;
mod integer;
mod limbs;
mod math;
mod pack;
mod parse;
mod quotient;
mod random;
mod rounding;

use abi::object::{content, encoding};

use crate::heap::Str;
pub use integer::Integer;

/// A new US-ASCII string.
#[inline]
fn ascii_string(text: &str) -> Str {
    let string = Str::new(text.as_bytes(), encoding::US_ASCII);
    string.set_content(content::ASCII);
    string
}

/// A hash that fits a fixnum.
fn mix(bits: u64) -> i64 {
    (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) as i64 >> 1
}
