module Math
  class DomainError < ArgumentError; end

  PI = 3.141592653589793
  E = 2.718281828459045

  def self.__out_of_domain(function)
    Primitive.cold
    raise DomainError, "Numerical argument is out of domain - #{function}"
  end

  # The argument as a Float, if it is NaN or from `min` to `max`.
  def self.__within(value, min, max, function)
    number = value.__to_float
    number < min || number > max ? __out_of_domain(function) : number
  end

  # The logarithm that the block takes, extended to Integers too large for a Float.
  def self.__logarithm(value, function)
    excess = __excess_bits(value)
    yield(__log_argument(value, excess, function)) + (excess == 0 ? 0.0 : excess * yield(2.0))
  end

  def self.__excess_bits(value)
    return 0 unless Integer === value && !Primitive.fixnum?(value) && value > 0

    value.bit_length < Float::MAX_EXP ? 0 : value.bit_length - Float::MANT_DIG
  end

  def self.__log_argument(value, excess, function)
    __within(Integer === value ? value >> excess : value, 0.0, Float::INFINITY, function)
  end

  def self.__log_in_base(value, base)
    excess = __excess_bits(value)
    number = __log_argument(value, excess, "log")
    divisor = __logarithm(base, "log") { |argument| Primitive.math_log2(argument) }
    return number == 0.0 ? Float::NAN : -0.0 if divisor == -Float::INFINITY
    return -Float::INFINITY if number == 0.0
    return Float::NAN if divisor == 0.0

    logarithm = Primitive.math_log2(number) / divisor
    excess == 0 ? logarithm : logarithm + (excess / divisor)
  end

  def self.__complex_sqrt(value)
    real = value.real.__to_float
    length = value.abs.__to_float
    imaginary = Primitive.float_sqrt((length - real) / 2.0)
    imaginary = -imaginary if value.imaginary.__to_float.__negative_sign?
    Complex.__new(Primitive.float_sqrt((length + real) / 2.0), imaginary)
  end

  module_function

  def sqrt(value)
    return Math.__complex_sqrt(value) if Complex === value

    number = value.__to_float
    return Primitive.float_sqrt(number) if number > 0.0

    number < 0.0 ? Math.__out_of_domain("sqrt") : number.abs
  end

  def cbrt(value) = Primitive.math_cbrt(value.__to_float)
  def hypot(x, y) = Primitive.math_hypot(x.__to_float, y.__to_float)

  def sin(angle) = Primitive.math_sin(angle.__to_float)
  def cos(angle) = Primitive.math_cos(angle.__to_float)
  def tan(angle) = Primitive.math_tan(angle.__to_float)
  def asin(value) = Primitive.math_asin(Math.__within(value, -1.0, 1.0, "asin"))
  def acos(value) = Primitive.math_acos(Math.__within(value, -1.0, 1.0, "acos"))
  def atan(value) = Primitive.math_atan(value.__to_float)
  def atan2(y, x) = Primitive.math_atan2(y.__to_float, x.__to_float)

  def sinh(value) = Primitive.math_sinh(value.__to_float)
  def cosh(value) = Primitive.math_cosh(value.__to_float)
  def tanh(value) = Primitive.math_tanh(value.__to_float)
  def asinh(value) = Primitive.math_asinh(value.__to_float)
  def acosh(value) = Primitive.math_acosh(Math.__within(value, 1.0, Float::INFINITY, "acosh"))
  def atanh(value) = Primitive.math_atanh(Math.__within(value, -1.0, 1.0, "atanh"))

  def exp(value) = Primitive.math_exp(value.__to_float)
  def expm1(value) = Primitive.math_expm1(value.__to_float)
  def log1p(value) = Primitive.math_log1p(Math.__within(value, -1.0, Float::INFINITY, "log1p"))
  def log2(value) = Math.__logarithm(value, "log2") { |number| Primitive.math_log2(number) }
  def log10(value) = Math.__logarithm(value, "log10") { |number| Primitive.math_log10(number) }

  def log(value, base = (natural = true; nil))
    natural ? Math.__logarithm(value, "log") { |number| Primitive.math_log(number) } : Math.__log_in_base(value, base)
  end

  def frexp(value)
    number = value.__to_float
    exponent = Primitive.float_exponent(number)
    [Primitive.math_ldexp(number, -exponent), exponent]
  end

  def ldexp(fraction, exponent) = Primitive.math_ldexp(fraction.__to_float, exponent.__to_c_int)

  def erf(value) = Primitive.math_erf(value.__to_float)
  def erfc(value) = Primitive.math_erfc(value.__to_float)

  def gamma(value)
    number = value.__to_float
    number < 0.0 && number.__whole? ? Math.__out_of_domain("gamma") : Primitive.math_gamma(number)
  end

  def lgamma(value)
    number = Math.__within(value, -Float::MAX, Float::INFINITY, "lgamma")
    [Primitive.math_lgamma(number), Primitive.math_gamma_sign(number)]
  end
end
