# Float arithmetic. Each operator tests its operand's class first, so that it folds to one primitive.

class Float
  INFINITY = Primitive.float_div(1.0, 0.0)
  NAN = Primitive.float_abs(Primitive.float_div(0.0, 0.0))
  EPSILON = 2.220446049250313e-16
  MAX = 1.7976931348623157e308
  MIN = 2.2250738585072014e-308
  RADIX = 2
  MANT_DIG = 53
  DIG = 15
  MIN_EXP = -1021
  MAX_EXP = 1024
  MIN_10_EXP = -307
  MAX_10_EXP = 308

  def +(other)
    if Float === other then Primitive.float_add(self, other)
    elsif Integer === other then Primitive.float_add(self, Primitive.int_to_float(other))
    else __coerce_binary(:+, other)
    end
  end

  def -(other)
    if Float === other then Primitive.float_sub(self, other)
    elsif Integer === other then Primitive.float_sub(self, Primitive.int_to_float(other))
    else __coerce_binary(:-, other)
    end
  end

  def *(other)
    if Float === other then Primitive.float_mul(self, other)
    elsif Integer === other then Primitive.float_mul(self, Primitive.int_to_float(other))
    else __coerce_binary(:*, other)
    end
  end

  def /(other)
    if Float === other then Primitive.float_div(self, other)
    elsif Integer === other then Primitive.float_div(self, Primitive.int_to_float(other))
    else __coerce_binary(:/, other)
    end
  end

  def quo(other) = self / other
  alias fdiv quo

  def %(other)
    return __coerce_binary(:%, other) unless Float === other || Integer === other

    other == 0 ? __zero_division : Primitive.float_modulo(self, other.to_f)
  end
  alias modulo %

  def divmod(other)
    return __coerce_binary(:divmod, other) unless Float === other || Integer === other

    modulus = self % other
    [Primitive.float_floored_quotient(self, other.to_f).to_i, modulus]
  end

  def **(other)
    if Integer === other
      Primitive.int_eq(other, 2) ? Primitive.float_mul(self, self) : Primitive.math_pow(self, other.to_f)
    elsif Float === other
      self < 0.0 && !other.__whole? ? __complex_power(other) : Primitive.math_pow(self, other)
    else
      __coerce_binary(:**, other)
    end
  end

  def __complex_power(exponent)
    Primitive.cold
    Complex.__from_half_turns(Primitive.math_pow(-self, exponent), exponent)
  end

  def __whole? = Primitive.float_eq(Primitive.float_round(self, 0, Internal::TOWARD_ZERO), self)

  def -@ = Primitive.float_neg(self)
  def abs = Primitive.float_abs(self)
  alias magnitude abs

  def ==(other)
    if Float === other then Primitive.float_eq(self, other)
    elsif Integer === other then Primitive.float_eq(self, other.__float_against(self))
    elsif other.nil? then false
    else other == self ? true : false
    end
  end
  alias === ==

  def <(other)
    if Float === other then Primitive.float_lt(self, other)
    elsif Integer === other then Primitive.float_lt(self, other.__float_against(self))
    else __coerce_relation(:<, other)
    end
  end

  def <=(other)
    if Float === other then Primitive.float_le(self, other)
    elsif Integer === other then Primitive.float_le(self, other.__float_against(self))
    else __coerce_relation(:<=, other)
    end
  end

  def >(other)
    if Float === other then Primitive.float_lt(other, self)
    elsif Integer === other then Primitive.float_lt(other.__float_against(self), self)
    else __coerce_relation(:>, other)
    end
  end

  def >=(other)
    if Float === other then Primitive.float_le(other, self)
    elsif Integer === other then Primitive.float_le(other.__float_against(self), self)
    else __coerce_relation(:>=, other)
    end
  end

  def <=>(other)
    if Float === other
      return -1 if Primitive.float_lt(self, other)
      return 1 if Primitive.float_lt(other, self)

      Primitive.float_eq(self, other) ? 0 : nil
    elsif Integer === other then self <=> other.__float_against(self)
    elsif Primitive.responds?(other, :infinite?) && infinite? then __order_against_sign(other.__send__(:infinite?))
    else __coerce_order(other)
    end
  end

  # Orders this infinity against a number whose `infinite?` gave `sign`.
  def __order_against_sign(sign)
    own = self > 0.0 ? 1 : -1
    sign && (sign < 0) == (own < 0) ? 0 : own
  end

  def eql?(other) = Float === other && Primitive.float_eq(self, other)
  def hash = Primitive.float_hash(self)
  def coerce(other) = [other.__as_float, self]

  def zero? = Primitive.float_eq(self, 0.0)
  def positive? = Primitive.float_lt(0.0, self)
  def negative? = Primitive.float_lt(self, 0.0)
  def nan? = !Primitive.float_eq(self, self)
  def finite? = Primitive.float_le(Primitive.float_abs(self), MAX)

  def infinite?
    return unless Primitive.float_lt(MAX, Primitive.float_abs(self))

    negative? ? -1 : 1
  end

  # Unlike `negative?`, true of -0.0.
  def __negative_sign? = negative? || (zero? && Primitive.float_div(1.0, self).negative?)

  def next_float = Primitive.math_nextafter(self, INFINITY)
  def prev_float = Primitive.math_nextafter(self, -INFINITY)

  def to_f = self
  def to_i = __fits_fixnum? ? Primitive.float_to_fixnum(self) : __to_bignum
  alias to_int to_i
  def to_s = Primitive.float_text(self)
  alias inspect to_s

  def __fits_fixnum? = Primitive.float_lt(Primitive.float_abs(self), 4_611_686_018_427_387_904.0)

  def __to_bignum
    Primitive.cold
    raise FloatDomainError, Primitive.float_text(self) unless Primitive.float_le(Primitive.float_abs(self), MAX)

    Primitive.big_from_float(self)
  end
end
