//! Integers, Floats, random numbers, and the templates of `format` and `pack`.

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
    /// Reads the longest prefix that is a number in the given base, or gives 0. With a base of 0 a prefix
    /// such as `0x` picks it; so it does with a negative base, whose magnitude is then the default.
    big_multiply_modulo(Integer, Integer, Integer, Integer) -> Integer, Reads;
    // These two convert to and from a word whose 64 bits all count.
    big_low_bits(Integer) -> Int, Reads;
    big_from_unsigned(Int) -> Integer, Reads;
    big_parse(Str, Int) -> Integer, Reads;
    /// Whether `big_parse` would leave nothing but white space.
    big_well_formed(Str, Int) -> Bool, Reads;
    /// The digits in a base from 2 to 36.
    big_text(Integer, Int) -> Str, Reads;
    big_hash(Integer) -> Int, Reads;
    big_bit_length(Integer) -> Int, Reads;
    /// Truncates a finite Float.
    big_from_float(Float) -> Integer, Reads;
    /// A Float that is ordered against the given one exactly as the Integer is.
    big_float_against(Integer, Float) -> Float, Reads;
    /// Divides even when the operands are too large for Floats.
    big_float_quotient(Integer, Integer) -> Float, Reads;
    big_over_float(Integer, Float) -> Float, Reads;
    /// The divisor is positive, and the last argument is a rounding mode.
    big_rounded_quotient(Integer, Integer, Int) -> Integer, Reads;
    /// The exponent is not negative.
    big_power(Integer, Int) -> Integer, Reads;
    /// The exponent is not negative, and the modulus is not zero.
    big_modular_power(Integer, Integer, Integer) -> Integer, Reads;
    big_gcd(Integer, Integer) -> Integer, Reads;
    /// Rounds down. The argument is not negative.
    big_sqrt(Integer) -> Integer, Reads;

    float_text(Float) -> Str, Reads;
    /// If strict, NaN unless the whole string is a number; otherwise the longest prefix that is one, or 0.
    float_parse(Str, Bool) -> Float, Reads;
    float_hash(Float) -> Int, Reads;
    /// The exponent that `frexp` gives.
    float_exponent(Float) -> Int, Reads;
    /// Takes the sign of the divisor, which is not zero.
    float_modulo(Float, Float) -> Float, Reads;
    float_floored_quotient(Float, Float) -> Float, Reads;
    /// Rounds to a number of decimals, not negative, in a rounding mode.
    float_round(Float, Int, Int) -> Float, Reads;
    /// The rounding mode that a `half:` keyword names, or -1.
    rounding_mode(Str) -> Int, Reads;
    /// How many values there are from a start to a limit by a step, and whether the limit is excluded.
    float_step_count(Float, Float, Float, Bool) -> Float, Reads;

    // The system's libm, which CRuby uses too.
    math_sin(Float) -> Float, Reads;
    math_cos(Float) -> Float, Reads;
    math_tan(Float) -> Float, Reads;
    math_asin(Float) -> Float, Reads;
    math_acos(Float) -> Float, Reads;
    math_atan(Float) -> Float, Reads;
    math_sinh(Float) -> Float, Reads;
    math_cosh(Float) -> Float, Reads;
    math_tanh(Float) -> Float, Reads;
    math_asinh(Float) -> Float, Reads;
    math_acosh(Float) -> Float, Reads;
    math_atanh(Float) -> Float, Reads;
    math_exp(Float) -> Float, Reads;
    math_expm1(Float) -> Float, Reads;
    math_log(Float) -> Float, Reads;
    math_log2(Float) -> Float, Reads;
    math_log10(Float) -> Float, Reads;
    math_log1p(Float) -> Float, Reads;
    math_cbrt(Float) -> Float, Reads;
    math_erf(Float) -> Float, Reads;
    math_erfc(Float) -> Float, Reads;
    math_gamma(Float) -> Float, Reads;
    math_lgamma(Float) -> Float, Reads;
    math_atan2(Float, Float) -> Float, Reads;
    math_hypot(Float, Float) -> Float, Reads;
    math_pow(Float, Float) -> Float, Reads;
    math_nextafter(Float, Float) -> Float, Reads;
    math_ldexp(Float, Int) -> Float, Reads;
    math_gamma_sign(Float) -> Int, Reads;

    // An `Any` is a generator's state, or `nil` for the default generator.
    random_new(Integer) -> Str, Reads;
    random_copy(Str) -> Str, External;
    random_same(Str, Str) -> Bool, External;
    random_float(Any) -> Float, External;
    random_float_inclusive(Any) -> Float, External;
    /// From zero to the limit, which is included and not negative.
    random_up_to(Any, Integer) -> Integer, External;
    random_bytes(Any, Int) -> Str, External;
    random_default_seed() -> Integer, External;
    random_reseed(Integer) -> Nil, External;
    random_new_seed() -> Integer, External;
    random_system_bytes(Int) -> Str, External;

    /// The state that the other `format_` primitives take first.
    format_start() -> Str, External;
    /// Given the template, the output and the number of arguments, copies text up to the next directive
    /// that needs an argument, and gives a request for it.
    format_next(Str, Str, Str, Int) -> Int, Writes;
    /// Whether a finished template has left some of so many arguments unused.
    format_has_spare(Str, Int) -> Bool, External;
    /// The directive's reference to a name in the template, with its brackets.
    format_name(Str, Str) -> Str, External;
    format_star(Str, Int) -> Nil, External;
    /// The string, cut and padded as the directive says. It may be the one passed.
    format_text(Str, Str) -> Str, External;
    format_integer(Str, Str, Integer) -> Nil, Writes;
    format_fraction(Str, Str, Integer, Integer) -> Nil, Writes;
    format_float(Str, Str, Float) -> Nil, Writes;
    /// A string of one code in an encoding. Surrogates are not refused.
    format_character(Int, Int) -> Str, Reads;

    /// The state that the other `pack_` and `unpack_` primitives take first, at an offset in the data.
    pack_start(Int) -> Str, External;
    /// Given the template, the output and the number of values left, gives a request for the next one.
    pack_next(Str, Str, Str, Int) -> Int, Writes;
    pack_integer(Str, Str, Integer) -> Nil, Writes;
    pack_float(Str, Str, Float) -> Nil, Writes;
    pack_string(Str, Str, Str) -> Nil, Writes;
    /// Appends the address of a string's bytes, and gives it.
    pack_pointer(Str, Str, Str) -> Int, Writes;
    /// The message for a request that reported an error, given the template.
    pack_complaint(Str, Str) -> Str, External;
    /// Given the template and the data, finds the next value and says what kind it is.
    unpack_next(Str, Str, Str) -> Int, External;
    unpack_integer(Str, Str) -> Integer, External;
    unpack_float(Str, Str) -> Float, External;
    unpack_string(Str, Str) -> Str, External;
    /// Given the data and the string that its pointer was made from, that string or as much of it as was asked for.
    unpack_pointee(Str, Str, Str) -> Str, External;
}
