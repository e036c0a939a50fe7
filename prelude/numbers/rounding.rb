# `floor`, `ceil`, `truncate` and `round`. A literal number of digits decides the class of the result.

module Internal
  # The runtime's rounding modes.
  HALF_UP = 0
  HALF_EVEN = 1
  HALF_DOWN = 2
  DOWNWARD = 3
  UPWARD = 4
  TOWARD_ZERO = 5
end

class Numeric
  def __rounding_mode(half)
    if half.nil? || Primitive.same?(half, :up) then Internal::HALF_UP
    elsif Primitive.same?(half, :even) then Internal::HALF_EVEN
    elsif Primitive.same?(half, :down) then Internal::HALF_DOWN
    else __named_rounding_mode(half)
    end
  end

  def __named_rounding_mode(half)
    Primitive.cold
    name = Symbol === half || Primitive.responds?(half, :to_str) ? half.__to_string : half.__inspect
    mode = Primitive.rounding_mode(name)
    mode < 0 ? raise(ArgumentError, "invalid rounding mode: #{name}") : mode
  end
end

class Integer
  def floor(digits = (whole = true; 0)) = whole ? self : __round(digits.__to_c_int, Internal::DOWNWARD)
  def ceil(digits = (whole = true; 0)) = whole ? self : __round(digits.__to_c_int, Internal::UPWARD)
  def truncate(digits = (whole = true; 0)) = whole ? self : __round(digits.__to_c_int, Internal::TOWARD_ZERO)
  def round(digits = (whole = true; 0), half: nil) = whole ? self : __round(digits.__to_c_int, __rounding_mode(half))

  def __round(digits, mode)
    return self if digits >= 0
    return 0 if -digits > bit_length && mode != (self < 0 ? Internal::DOWNWARD : Internal::UPWARD)

    unit = 10.__power(-digits)
    Primitive.big_rounded_quotient(self, unit, mode) * unit
  end
end

class Float
  def floor(digits = (whole = true; 0))
    Primitive.static(:digits)
    return __round(digits, Internal::DOWNWARD) unless whole
    return __to_bignum unless __fits_fixnum?

    truncated = Primitive.float_to_fixnum(self)
    self < truncated.to_f ? Primitive.fixnum_sub(truncated, 1) : truncated
  end

  def ceil(digits = (whole = true; 0))
    Primitive.static(:digits)
    return __round(digits, Internal::UPWARD) unless whole
    return __to_bignum unless __fits_fixnum?

    truncated = Primitive.float_to_fixnum(self)
    self > truncated.to_f ? Primitive.fixnum_add(truncated, 1) : truncated
  end

  def truncate(digits = (whole = true; 0))
    Primitive.static(:digits)
    whole ? to_i : __round(digits, Internal::TOWARD_ZERO)
  end

  def round(digits = (whole = true; 0), half: nil)
    Primitive.static(:digits)
    return __round(digits, __rounding_mode(half)) unless whole
    return __round(0, __rounding_mode(half)) unless half.nil?

    # Adding 0.5 itself would carry the Float just below it up to 1.
    (self + (negative? ? -0.49999999999999994 : 0.49999999999999994)).to_i
  end

  def __round(digits, mode)
    Primitive.static(:digits)
    return __round(digits.__to_c_int, mode) unless Integer === digits

    count = digits.__to_c_int
    return Primitive.float_round(self, count, mode) if Primitive.int_lt(0, digits)
    return to_i.__round(count, mode) if Primitive.int_lt(digits, 0) && mode <= Internal::HALF_DOWN

    Primitive.float_round(self, 0, mode).to_i.__round(count, mode)
  end
end

class Rational
  def floor(digits = (whole = true; 0))
    Primitive.static(:digits)
    __round(whole ? 0 : digits, Internal::DOWNWARD)
  end

  def ceil(digits = (whole = true; 0))
    Primitive.static(:digits)
    __round(whole ? 0 : digits, Internal::UPWARD)
  end

  def truncate(digits = (whole = true; 0))
    Primitive.static(:digits)
    __round(whole ? 0 : digits, Internal::TOWARD_ZERO)
  end

  def round(digits = (whole = true; 0), half: nil)
    Primitive.static(:digits)
    __round(whole ? 0 : digits, __rounding_mode(half))
  end

  def __round(digits, mode)
    Primitive.static(:digits)
    __not_an_integer unless Integer === digits
    return Primitive.big_rounded_quotient(@numerator, @denominator, mode) if Primitive.int_eq(digits, 0)

    scale = 10.__power(digits.abs)
    return Primitive.big_rounded_quotient(@numerator, @denominator * scale, mode) * scale if Primitive.int_lt(digits, 0)

    Rational.__reduce(Primitive.big_rounded_quotient(@numerator * scale, @denominator, mode), scale)
  end
end
