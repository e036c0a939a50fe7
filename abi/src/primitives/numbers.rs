//! Integers, Floats and random numbers.

primitives! {
    // The slow paths of the inline `int_` primitives. They take any Integers, and a result that fits
    // a fixnum is one.
    big_add(Integer, Integer) -> Integer, Reads;
    big_sub(Integer, Integer) -> Integer, Reads;
    big_mul(Integer, Integer) -> Integer, Reads;
    /// Rounds down. The divisor is not zero.
    big_div(Integer, Integer) -> Integer, Reads;
    /// Takes the sign of the divisor, which is not zero.
    big_mod(Integer, Integer) -> Integer, Reads;
    big_and(Integer, Integer) -> Integer, Reads;
    big_or(Integer, Integer) -> Integer, Reads;
    big_xor(Integer, Integer) -> Integer, Reads;
    /// The count is a fixnum and not negative.
    big_shl(Integer, Integer) -> Integer, Reads;
    /// The count is a fixnum and not negative.
    big_shr(Integer, Integer) -> Integer, Reads;
    /// -1, 0 or 1.
    big_compare(Integer, Integer) -> Int, Reads;
    big_to_float(Integer) -> Float, Reads;
    /// Reads a literal: an optional `-`, then digits in the given base.
    big_parse(Str, Int) -> Integer, Reads;
}
