# Integer arithmetic. Each operator tests its operand's class first, so that it folds to one primitive.

class Integer
  def self.sqrt(value)
    number = value.__to_int
    Math.__out_of_domain('"isqrt"') if number < 0
    Primitive.big_sqrt(number)
  end

  def +(other)
    if Integer === other then Primitive.int_add(self, other)
    elsif Float === other then Primitive.float_add(Primitive.int_to_float(self), other)
    elsif Complex === other && Primitive.fixnum?(self) then other + self
    else __coerce_binary(:+, other)
    end
  end

  def -(other)
    if Integer === other then Primitive.int_sub(self, other)
    elsif Float === other then Primitive.float_sub(Primitive.int_to_float(self), other)
    else __coerce_binary(:-, other)
    end
  end

  def *(other)
    if Integer === other then Primitive.int_mul(self, other)
    elsif Float === other then Primitive.float_mul(Primitive.int_to_float(self), other)
    elsif Complex === other && Primitive.fixnum?(self) then other * self
    else __coerce_binary(:*, other)
    end
  end

  def /(other)
    if Integer === other then Primitive.int_eq(other, 0) ? __zero_division : Primitive.int_div(self, other)
    elsif Float === other then Primitive.float_div(Primitive.int_to_float(self), other)
    else __coerce_binary(:/, other)
    end
  end

  def %(other)
    if Integer === other then Primitive.int_eq(other, 0) ? __zero_division : Primitive.int_mod(self, other)
    elsif Float === other then Primitive.int_to_float(self) % other
    else __coerce_binary(:%, other)
    end
  end
  alias modulo %

  def div(other)
    if Integer === other then self / other
    elsif Float === other then other == 0.0 ? __zero_division : __whole_quotient(other)
    else __coerce_binary(:div, other)
    end
  end

  # CRuby truncates for a bignum.
  def __whole_quotient(float) = Primitive.fixnum?(self) ? (self / float).floor : (self / float).to_i

  def remainder(other) = Integer === other || Primitive.fixnum?(self) ? super : __coerce_binary(:remainder, other)

  def divmod(other)
    if Integer === other then [self / other, Primitive.int_mod(self, other)]
    elsif Float === other then to_f.divmod(other)
    else __coerce_binary(:divmod, other)
    end
  end

  def fdiv(other)
    if Integer === other then Primitive.big_float_quotient(self, other)
    elsif Float === other then Primitive.big_over_float(self, other)
    else __coerce_binary(:fdiv, other).__to_float
    end
  end

  def ceildiv(other) = -div(0 - other)

  def **(other)
    Primitive.static(:other)
    if Integer === other then Primitive.int_lt(other, 0) ? __negative_power(other) : __power(other)
    elsif Float === other then self == 0 && other.nan? ? 0.0 : to_f**other
    else __coerce_binary(:**, other)
    end
  end

  def pow(exponent, modulus = (plain = true; nil))
    Primitive.static(:exponent)
    return self**exponent if plain

    refusal = "Integer#pow() 2nd argument not allowed unless"
    raise TypeError, "#{refusal} a 1st argument is integer" unless Integer === exponent
    raise RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified" if exponent < 0
    raise TypeError, "#{refusal} all arguments are integers" unless Integer === modulus

    modulus == 0 ? __zero_division : Primitive.big_modular_power(self, exponent, modulus)
  end

  # The exponent is not negative.
  def __power(exponent)
    if Primitive.int_eq(exponent, 2) then Primitive.int_mul(self, self)
    elsif Primitive.int_eq(exponent, 3) then Primitive.int_mul(Primitive.int_mul(self, self), self)
    elsif !Primitive.index_within?(exponent, 4096) then __large_power(exponent)
    elsif Primitive.int_eq(self, 2) then Primitive.int_shl(1, exponent)
    else Primitive.big_power(self, exponent)
    end
  end

  def __large_power(exponent)
    Primitive.cold
    return exponent.even? ? abs : self if abs <= 1
    raise ArgumentError, "exponent is too large" if abs.bit_length * exponent > Internal::MAX_INTEGER_BITS

    Primitive.big_power(self, exponent)
  end

  def __negative_power(exponent)
    Primitive.cold
    __zero_division if self == 0
    power = __power(-exponent)
    abs == 1 ? power : Rational.__new(power < 0 ? -1 : 1, power.abs)
  end

  def -@ = Primitive.int_sub(0, self)
  def abs = Primitive.int_lt(self, 0) ? Primitive.int_sub(0, self) : self
  alias magnitude abs
  def succ = Primitive.int_add(self, 1)
  alias next succ
  def pred = Primitive.int_sub(self, 1)

  def ==(other)
    if Integer === other then Primitive.int_eq(self, other)
    elsif Float === other then Primitive.float_eq(__float_against(other), other)
    elsif other.nil? then false
    else other == self ? true : false
    end
  end
  alias === ==

  def <(other)
    if Integer === other then Primitive.int_lt(self, other)
    elsif Float === other then Primitive.float_lt(__float_against(other), other)
    else __coerce_relation(:<, other)
    end
  end

  def <=(other)
    if Integer === other then Primitive.int_le(self, other)
    elsif Float === other then Primitive.float_le(__float_against(other), other)
    else __coerce_relation(:<=, other)
    end
  end

  def >(other)
    if Integer === other then Primitive.int_lt(other, self)
    elsif Float === other then Primitive.float_lt(other, __float_against(other))
    else __coerce_relation(:>, other)
    end
  end

  def >=(other)
    if Integer === other then Primitive.int_le(other, self)
    elsif Float === other then Primitive.float_le(other, __float_against(other))
    else __coerce_relation(:>=, other)
    end
  end

  def <=>(other)
    if Integer === other
      return -1 if Primitive.int_lt(self, other)

      Primitive.int_lt(other, self) ? 1 : 0
    elsif Float === other then __float_against(other) <=> other
    else __coerce_order(other)
    end
  end

  # A Float that is ordered against `float` exactly as self is. Beyond 2**53, `to_f` might not be.
  def __float_against(float)
    rounded = Primitive.int_to_float(self)
    return rounded if Primitive.float_lt(Primitive.float_abs(rounded), 9_007_199_254_740_992.0)

    Primitive.big_float_against(self, float)
  end

  def eql?(other) = Integer === other && Primitive.int_eq(self, other)
  def hash = Primitive.fixnum?(self) ? self : Primitive.big_hash(self)
  def coerce(other) = Integer === other ? [other, self] : [other.__as_float, to_f]

  def integer? = true
  def zero? = Primitive.int_eq(self, 0)
  def nonzero? = Primitive.int_eq(self, 0) ? nil : self
  def positive? = Primitive.int_lt(0, self)
  def negative? = Primitive.int_lt(self, 0)
  def even? = Primitive.int_eq(Primitive.int_and(self, 1), 0)
  def odd? = Primitive.int_eq(Primitive.int_and(self, 1), 1)

  def to_i = self
  alias to_int to_i
  def ord = self
  def to_f = Primitive.int_to_float(self)
  def numerator = self
  def denominator = 1

  def gcd(other) = Integer === other ? Primitive.big_gcd(self, other) : __not_an_integer

  def lcm(other)
    divisor = gcd(other)
    divisor == 0 ? 0 : Primitive.int_mul(Primitive.int_div(self, divisor), other).abs
  end

  def gcdlcm(other) = [gcd(other), lcm(other)]

  def digits(base = 10)
    radix = base.__to_int
    raise ArgumentError, "negative radix" if radix < 0

    radix.__invalid_radix if radix < 2
    raise Math::DomainError, "out of domain" if self < 0

    digits = []
    __push_digits(digits, radix, 1)
    digits
  end

  # Pushes at least `count` digits, the lowest first. Halving a long number avoids quadratic time.
  def __push_digits(digits, radix, count)
    rest = self
    half = Primitive.fixnum?(self) ? 0 : bit_length / radix.bit_length / 2
    if half > 8
      scale = radix.__power(half)
      (self % scale).__push_digits(digits, radix, half)
      (self / scale).__push_digits(digits, radix, count - half)
    else
      while rest > 0 || count > 0
        digits.__push(Primitive.int_mod(rest, radix))
        rest = Primitive.int_div(rest, radix)
        count = Primitive.fixnum_sub(count, 1)
      end
    end
    nil
  end
end

class Numeric
  def __not_an_integer
    Primitive.cold
    raise TypeError, "not an integer"
  end
end
