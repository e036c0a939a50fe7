# Fractions, kept in lowest terms with a positive denominator.

class Rational < Numeric
  class << self
    undef new, allocate
  end

  def self.__literal(numerator, denominator) = __reduce(numerator, denominator)
  def self.__new(numerator, denominator) = Primitive.allocate(Rational).__setup(numerator, denominator)

  def self.__simplify(number) = Rational === number && number.denominator == 1 ? number.numerator : number

  def self.__reduce(numerator, denominator)
    denominator.__zero_division if denominator == 0
    divisor = denominator < 0 ? -numerator.gcd(denominator) : numerator.gcd(denominator)
    __new(Primitive.int_div(numerator, divisor), Primitive.int_div(denominator, divisor))
  end

  # `Kernel#Rational` with two arguments.
  def self.__quotient(top, bottom)
    return __reduce(top, bottom) if Integer === top && Integer === bottom

    nil.__cannot_convert("Rational") if NilClass === top || NilClass === bottom
    dividend = __operand(top)
    divisor = __operand(bottom)
    dividend = dividend.__convert_to_rational unless Numeric === dividend
    0.__not_an_integer unless Numeric === divisor
    (__or_nil { dividend.__convert_to_rational } || dividend) / divisor
  end

  def self.__operand(value)
    if Complex === value then value.__exactly_real? ? __operand(value.real) : value
    elsif Float === value then value.to_r
    elsif Numeric === value then value
    elsif (text = String.try_convert(value)) then Internal::NumberScanner.new(text).whole_rational
    else __or_nil { value.__try_int } || value
    end
  end

  # `Kernel#Rational` with one argument.
  def self.__from(value)
    value.__cannot_convert("Rational") if NilClass === value
    return value.__convert_to_rational if !(String === value) && value.__responds?(:to_r, true)

    __operand(value).__convert_to_rational
  end

  # The fraction with the least denominator from `low` up to but not including `high`, by continued fractions.
  # Bounds that are Floats are worked on as Floats, as in CRuby.
  def self.__simplest(low, high)
    numerator = lesser_denominator = 1
    denominator = lesser_numerator = 0
    until (whole = low.ceil) < high
      whole -= 1
      numerator, lesser_numerator = (whole * numerator) + lesser_numerator, numerator
      denominator, lesser_denominator = (whole * denominator) + lesser_denominator, denominator
      low, high = 1.quo(high - whole), 1.quo(low - whole)
    end
    __reduce((whole * numerator) + lesser_numerator, (whole * denominator) + lesser_denominator)
  end

  def self.__within(number, tolerance)
    margin = tolerance.__send__(:abs)
    centre = number.abs
    low = centre - margin
    high = centre + margin
    return number.to_r if low == high

    number < 0 ? -__simplest(low, high) : __simplest(low, high)
  end

  attr_reader :numerator, :denominator

  def __setup(numerator, denominator)
    @numerator = numerator
    @denominator = denominator
    Primitive.freeze(self)
    self
  end

  def +(other)
    if Integer === other then Rational.__new(@numerator + (other * @denominator), @denominator)
    elsif Rational === other then __add(other.numerator, other.denominator)
    elsif Float === other then to_f + other
    else __coerce_binary(:+, other)
    end
  end

  def -(other)
    if Integer === other then Rational.__new(@numerator - (other * @denominator), @denominator)
    elsif Rational === other then __add(-other.numerator, other.denominator)
    elsif Float === other then to_f - other
    else __coerce_binary(:-, other)
    end
  end

  def *(other)
    if Integer === other || Rational === other then __multiply(other.numerator, other.denominator)
    elsif Float === other then to_f * other
    else __coerce_binary(:*, other)
    end
  end

  def /(other)
    if Integer === other || Rational === other then self * other.to_r.__reciprocal
    elsif Float === other then to_f / other
    else __coerce_binary(:/, other)
    end
  end
  alias quo /

  def fdiv(other) = other == 0 ? self / 0.0 : (self / other).__send__(:to_f)

  def **(other)
    if Integer === other then __power(other)
    elsif Float === other then to_f**other
    elsif Rational === other then other.denominator == 1 ? __power(other.numerator) : __fractional_power(other)
    elsif Complex === other && (self == 1 || (other == 0 && other.__exact?)) then 1.to_r
    elsif Complex === other && zero? then other.__comparison_failed(0)
    else __coerce_binary(:**, other)
    end
  end

  # Reducing by the denominators' common factor first keeps the operands of `gcd` small (Knuth, 4.5.1).
  def __add(numerator, denominator)
    common = @denominator.gcd(denominator)
    own = @denominator / common
    sum = (@numerator * (denominator / common)) + (numerator * own)
    divisor = sum.gcd(common)
    Rational.__new(sum / divisor, own * (denominator / divisor))
  end

  def __multiply(numerator, denominator)
    left = @numerator.gcd(denominator)
    right = numerator.gcd(@denominator)
    Rational.__new((@numerator / left) * (numerator / right), (@denominator / right) * (denominator / left))
  end

  def __reciprocal
    __zero_division if @numerator == 0
    Rational.__new(@numerator < 0 ? -@denominator : @denominator, @numerator.abs)
  end

  def __power(exponent)
    base = exponent < 0 ? __reciprocal : self
    Rational.__new(base.numerator.__power(exponent.abs), base.denominator.__power(exponent.abs))
  end

  def __fractional_power(exponent)
    __zero_division if zero? && exponent.negative?
    zero? || self == 1 ? self : to_f**exponent.to_f
  end

  def -@ = Rational.__new(-@numerator, @denominator)
  def abs = negative? ? -self : self
  alias magnitude abs
  def zero? = @numerator == 0
  def positive? = @numerator > 0
  def negative? = @numerator < 0

  def <=>(other)
    if Integer === other || Rational === other then @numerator * other.denominator <=> other.numerator * @denominator
    elsif Float === other then to_f <=> other
    else __coerce_order(other)
    end
  end

  def ==(other)
    if Integer === other || Rational === other then @numerator == other.numerator && @denominator == other.denominator
    elsif Float === other then to_f == other
    else other == self ? true : false
    end
  end

  def hash = Internal::Hashing.pair(@numerator.hash, @denominator.hash)

  def coerce(other)
    if Integer === other || Rational === other then [other.to_r, self]
    elsif Float === other then [other, to_f]
    elsif Complex === other then other.__exactly_real? ? [Rational.__from(other.real), self] : [other, to_c]
    else raise TypeError, "#{other.__class_name} can't be coerced into Rational"
    end
  end

  def rationalize(tolerance = (exact = true; nil)) = exact ? self : Rational.__within(self, tolerance)
  def to_i = truncate
  def to_f = @numerator.fdiv(@denominator)
  def to_r = self
  def to_s = "#{@numerator}/#{@denominator}".__force(Internal::US_ASCII)
  def inspect = "(#{@numerator}/#{@denominator})".__force(Internal::US_ASCII)

  private

  def marshal_dump = [@numerator, @denominator]
end

class BasicObject
  def __convert_to_rational
    return self if ::Rational === self

    value = __convert_explicitly(:to_r, "Rational")
    ::Rational === value ? value : __converted_wrongly("Rational", "to_r", value)
  end
end

module Kernel
  module_function

  def Rational(numerator, denominator = (single = true; nil), exception: true)
    if exception.__to_exception_flag || (Numeric === numerator && (single || Numeric === denominator))
      single ? Rational.__from(numerator) : Rational.__quotient(numerator, denominator)
    else
      __or_nil { single ? Rational.__from(numerator) : Rational.__quotient(numerator, denominator) }
    end
  end
end

class Integer
  def to_r = Rational.__new(self, 1)
  def rationalize(_tolerance = nil) = to_r
end

class Float
  def to_r = __scaled(__significand, __last_place)
  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1

  def rationalize(tolerance = (exact = true; nil))
    return Rational.__within(self, tolerance) unless exact
    return -(-self).rationalize if negative?
    return to_r if zero? || __last_place >= 0

    # Every number within half a unit of the last place reads as this Float.
    halves = 2 * __significand
    Rational.__simplest(__scaled(halves - 1, __last_place - 1), __scaled(halves + 1, __last_place - 1))
  end

  def __last_place = Primitive.float_exponent(self) - MANT_DIG
  def __significand = Primitive.math_ldexp(self, -__last_place).to_i
  def __scaled(integer, shift) = shift < 0 ? Rational.__reduce(integer, 1 << -shift) : (integer << shift).to_r
end

class NilClass
  def to_r = 0.to_r
  def rationalize(_tolerance = nil) = to_r
end

class String
  def to_r = Internal::NumberScanner.new(self).leading_rational
end
