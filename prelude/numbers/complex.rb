# Complex numbers. Each part keeps its own class.

class Complex < Numeric
  I = Complex.__literal(1)

  class << self
    undef new, allocate

    def rectangular(real, imaginary = 0) = __new(__part(real), __part(imaginary))
    alias rect rectangular

    def polar(length, angle = 0) = __polar(__part(length), __part(angle))

    def __literal(imaginary) = __new(0, imaginary)

    # The test keeps Complex out of the parts' types, where `**` would put it, and arithmetic would then nest for ever.
    def __new(real, imaginary)
      raise TypeError, "not a real" if Complex === real || Complex === imaginary

      Primitive.allocate(Complex).__setup(real, imaginary)
    end

    def __part(value)
      return value.real if Complex === value && value.imaginary == 0

      !(Complex === value) && __real?(value) ? value : raise(TypeError, "not a real")
    end

    def __real?(value) = Numeric === value && !(Complex === value) && value.__send__(:real?)

    def __polar(length, angle)
      return __new(length, 0.0) if length == 0 || angle == 0

      if Float === angle
        return __new(-length, 0.0) if angle == Math::PI
        return __new(0.0, length) if angle == Math::PI / 2
        return __new(0.0, -length) if angle == Math::PI * 1.5
      end
      __new(length * Math.cos(angle), length * Math.sin(angle))
    end

    # The point at an angle of `turns` times pi, exact on the imaginary axis.
    def __from_half_turns(length, turns)
      return __new(0.0, turns % 2.0 == 0.5 ? length : -length) if turns % 1.0 == 0.5

      __new(length * Math.cos(turns * Math::PI), length * Math.sin(turns * Math::PI))
    end

    # `Kernel#Complex` with one argument.
    def __from(value)
      value.__cannot_convert("Complex") if NilClass === value
      return Internal::NumberScanner.new(value).whole_complex if String === value
      return __real?(value) ? __new(value, 0) : value if Numeric === value

      result = value.__convert_explicitly(:to_c, "Complex")
      Complex === result ? result : value.__converted_wrongly("Complex", "to_c", result)
    end

    # `Kernel#Complex` with two arguments.
    def __combine(first, second)
      nil.__cannot_convert("Complex") if NilClass === first || NilClass === second
      real = __operand(first)
      imaginary = __operand(second)
      raise TypeError, "not a real" unless Numeric === real && Numeric === imaginary
      return real if Complex === real && __exact_zero?(imaginary)
      return __new(real.real, imaginary.real) if __on_real_axis?(real) && __on_real_axis?(imaginary)

      real + (imaginary * I)
    end

    def __operand(value)
      number = String === value ? __from(value) : value
      Complex === number && number.__exactly_real? ? number.real : number
    end

    def __on_real_axis?(value) = Complex === value ? value.imaginary == 0 : __real?(value)
    def __exact_zero?(value) = !(Float === value) && value == 0
  end

  attr_reader :real, :imaginary
  alias imag imaginary

  undef %, <, <=, >, >=, between?, clamp, div, divmod, floor, ceil, modulo, remainder, round, step, truncate, i
  undef positive?, negative?

  def __setup(real, imaginary)
    @real = real
    @imaginary = imaginary
    Primitive.freeze(self)
    self
  end

  def +(other)
    if Complex === other then Complex.__new(__sum(@real, other.real), __sum(@imaginary, other.imaginary))
    elsif Complex.__real?(other) then Complex.__new(__sum(@real, other), @imaginary)
    else __coerce_binary(:+, other)
    end
  end

  def -(other)
    if Complex === other then Complex.__new(@real - other.real, @imaginary - other.imaginary)
    elsif Complex.__real?(other) then Complex.__new(@real - other, @imaginary)
    else __coerce_binary(:-, other)
    end
  end

  def *(other)
    if Complex === other
      real = __product(@real, other.real) - __product(@imaginary, other.imaginary)
      Complex.__new(real, __sum(__product(@real, other.imaginary), __product(@imaginary, other.real)))
    elsif Complex.__real?(other) then Complex.__new(@real * other, @imaginary * other)
    else __coerce_binary(:*, other)
    end
  end

  def /(other) = __divide(other, :quo)
  alias quo /
  def fdiv(other) = __divide(other, :fdiv)

  # Adding an Integer zero keeps the sign of -0.0.
  def __sum(left, right)
    return left if Float === left && Integer === right && right == 0
    return right if Float === right && Integer === left && left == 0

    left + right
  end

  # Infinity times zero is zero here, not NaN.
  def __product(left, right)
    return (left < 0.0 ? -1.0 : 1.0) * right if Float === left && left.infinite? && right == 0
    return left * (right < 0.0 ? -1.0 : 1.0) if Float === right && right.infinite? && left == 0

    left * right
  end

  # Smith's method, which scales by the divisor's larger part to avoid overflow.
  def __divide(other, operator)
    Primitive.static(:operator)
    return __parts_over(@real, @imaginary, other, operator) if Complex.__real?(other)
    return __coerce_binary(operator, other) unless Complex === other

    if other.real.abs > other.imaginary.abs
      ratio = Primitive.send(other.imaginary, operator, other.real)
      scale = other.real * (1 + (ratio * ratio))
      __parts_over(__sum(@real, @imaginary * ratio), @imaginary - (@real * ratio), scale, operator)
    else
      ratio = Primitive.send(other.real, operator, other.imaginary)
      scale = other.imaginary * (1 + (ratio * ratio))
      __parts_over(__sum(@real * ratio, @imaginary), (@imaginary * ratio) - @real, scale, operator)
    end
  end

  def __parts_over(real, imaginary, divisor, operator)
    Primitive.static(:operator)
    Complex.__new(Rational.__simplify(Primitive.send(real, operator, divisor)),
                  Rational.__simplify(Primitive.send(imaginary, operator, divisor)))
  end

  def **(other)
    Primitive.static(:other)
    return __integer_power(other) if Integer === other
    return __coerce_binary(:**, other) unless Complex === other || Complex.__real?(other)
    return self**other.numerator if Rational === other && other.denominator == 1
    return __integer_power(0) if Complex === other && other == 0
    return self**other.real if Complex === other && other.__exactly_real?
    return __polar_power(other) unless Complex === other

    logarithm = Math.log(abs)
    Complex.__polar(Math.exp((other.real * logarithm) - (other.imaginary * arg)),
                    (arg * other.real) + (other.imaginary * logarithm))
  end

  def __polar_power(exponent) = Complex.__polar((abs**exponent).real, arg * exponent)

  def __integer_power(exponent)
    Primitive.static(:exponent)
    return Complex.__new(1, 0) if Primitive.int_eq(exponent, 0)
    return Complex.__new(@real, @imaginary) if Primitive.int_eq(exponent, 1)
    return __octant_power(exponent) if @real == 0 || @imaginary == 0 || @real.abs == @imaginary.abs
    return __polar_power(exponent) unless Primitive.fixnum?(exponent)

    (Primitive.int_lt(exponent, 0) ? 1.quo(self) : self).__power_by_squaring(exponent.abs)
  end

  def __power_by_squaring(exponent)
    result = square = self
    left = exponent - 1
    while left > 0
      if left.even?
        square = square.__square
        left /= 2
      else
        result *= square
        left -= 1
      end
    end
    result
  end

  def __square = Complex.__new((@real * @real) - (@imaginary * @imaginary), 2 * @real * @imaginary)

  # A number on an axis or a diagonal stays on one, so its power needs only a real one.
  def __octant_power(exponent)
    Primitive.static(:exponent)
    octant = if @imaginary == 0 then 0 elsif @real == 0 then 2 elsif @real == @imaginary then 1 else 3 end
    length = octant < 2 ? @real : @imaginary
    if length < 0
      length = -length
      octant += 4
    end
    part = octant.even? ? length**exponent : __diagonal_power(length, exponent)
    octant = octant * exponent % 8
    Complex.__new(__toward(part, octant), __toward(part, (octant + 6) % 8))
  end

  def __diagonal_power(side, exponent)
    Primitive.static(:exponent)
    square = 2 * side * side
    # Halving loses the literal, and with it the proof that an Integer's power is no Rational.
    part = Primitive.int_lt(0, exponent) && Integer === square ? square.__power(exponent / 2) : square**(exponent / 2)
    exponent.odd? ? part * side : part
  end

  # `part` with the sign of the cosine in that octant.
  def __toward(part, octant)
    return Float === part ? 0.0 : part * 0 if octant % 4 == 2

    octant > 2 && octant < 6 ? -part : part
  end

  def -@ = Complex.__new(@real.__send__(:-@), @imaginary.__send__(:-@))
  def conjugate = Complex.__new(@real, @imaginary.__send__(:-@))
  alias conj conjugate

  def abs
    return __length_along(@imaginary, @real) if @real == 0

    @imaginary == 0 ? __length_along(@real, @imaginary) : Math.hypot(@real, @imaginary)
  end
  alias magnitude abs
  def abs2 = (@real * @real) + (@imaginary * @imaginary)
  def arg = Math.atan2(@imaginary, @real)
  alias angle arg
  alias phase arg
  def polar = [abs, arg]
  def rectangular = [@real, @imaginary]
  alias rect rectangular

  def __length_along(part, zero) = Float === zero ? part.__send__(:abs).__to_float : part.__send__(:abs)

  def real? = false
  def finite? = @real.__send__(:finite?) && @imaginary.__send__(:finite?) ? true : false
  def infinite? = @real.__send__(:infinite?) || @imaginary.__send__(:infinite?) ? 1 : nil
  def __exact? = !(Float === @real || Float === @imaginary)
  def __exactly_real? = Complex.__exact_zero?(@imaginary)

  def ==(other)
    equal = if Complex === other then @real == other.real && @imaginary == other.imaginary
            elsif Complex.__real?(other) then @real == other && @imaginary == 0
            else other == self
            end
    equal ? true : false
  end

  def eql?(other)
    Complex === other && Primitive.same?(Primitive.class_of(@real), Primitive.class_of(other.real)) &&
      Primitive.same?(Primitive.class_of(@imaginary), Primitive.class_of(other.imaginary)) && self == other
  end

  def hash = Internal::Hashing.pair(@real.__hash, @imaginary.__hash)

  def <=>(other)
    return __coerce_order(other) unless Numeric === other
    return unless @imaginary == 0
    return other.imaginary == 0 ? @real <=> other.real : nil if Complex === other

    Complex.__real?(other) ? @real <=> other : nil
  end

  def coerce(other)
    return [other, self] if Complex === other
    return [Complex.__new(other, 0), self] if Complex.__real?(other)

    raise TypeError, "#{other.__class_name} can't be coerced into Complex"
  end

  def denominator = @real.denominator.lcm(@imaginary.denominator)

  def numerator
    common = denominator
    Complex.__new(@real.numerator * (common / @real.denominator),
                  @imaginary.numerator * (common / @imaginary.denominator))
  end

  def to_c = self
  def to_i = __real_only("Integer").__send__(:to_i)
  def to_f = __real_only("Float").__send__(:to_f)
  def to_r = (Float === @imaginary && @imaginary == 0 ? @real : __real_only("Rational")).__send__(:to_r)
  def rationalize(...) = __real_only("Rational").__send__(:rationalize, ...)
  def __real_only(target) = __exactly_real? ? @real : raise(RangeError, "can't convert #{self} into #{target}")

  def to_s = __text(&:__to_string)
  def inspect = "(#{__text(&:__inspect)})".__force(Internal::US_ASCII)

  def __text
    imaginary = @imaginary
    sign = (Float === imaginary ? imaginary.__negative_sign? : imaginary < 0) ? "-" : "+"
    text = "#{yield @real}#{sign}#{yield imaginary.__send__(:abs)}"
    last = Primitive.string_byte(text, Primitive.string_bytesize(text) - 1)
    text.__append(last >= 0x30 && last <= 0x39 ? "i" : "*i")
    text.__ascii? ? text.__force(Internal::US_ASCII) : text
  end

  private

  def marshal_dump = [@real, @imaginary]
end

# Every real number answers the questions that a Complex does.
class Numeric
  def real? = true
  def real = self
  def imaginary = 0
  alias imag imaginary
  def conjugate = self
  alias conj conjugate
  def abs2 = self * self
  def arg = (Float === self ? __negative_sign? : self < 0) ? Math::PI : 0
  alias angle arg
  alias phase arg
  def polar = [__send__(:abs), __send__(:arg)]
  def rectangular = [self, 0]
  alias rect rectangular
  def to_c = Complex.__new(self, 0)
  def i = Complex.__new(0, self)
end

class Float
  def arg = nan? ? self : super
  alias angle arg
  alias phase arg
end

module Kernel
  module_function

  def Complex(real, imaginary = (single = true; nil), exception: true)
    if exception.__to_exception_flag
      single ? Complex.__from(real) : Complex.__combine(real, imaginary)
    else
      raise TypeError, "not a real" if !single && Numeric === imaginary && !(Numeric === real || String === real || real.nil?)

      __or_nil { single ? Complex.__from(real) : Complex.__combine(real, imaginary) }
    end
  end
end

class NilClass
  def to_c = 0.to_c
end

class String
  def to_c = Internal::NumberScanner.new(self).leading_complex
end
