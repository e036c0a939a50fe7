# What every number can do in terms of `coerce`, `<=>` and its own arithmetic.

module Internal
  FIXNUM_MAX = 0x3fff_ffff_ffff_ffff
end

class Numeric
  include Comparable

  def coerce(other)
    return [other, self] if Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))

    [other.__as_float, __as_float]
  end

  def <=>(other) = __same_or_equal?(other) ? 0 : nil
  def eql?(other) = Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && __same_or_equal?(other)
  def +@ = self

  def -@
    pair = __coerced(0, self)
    pair.__at(0) - pair.__at(1)
  end

  def abs = self < 0 ? __send__(:-@) : self
  alias magnitude abs

  def div(other)
    __zero_division if 0 == other
    (self / other).__send__(:floor)
  end

  def %(other) = self - (other * __send__(:div, other))
  alias modulo %

  def divmod(other) = [__send__(:div, other), self % other]
  def fdiv(other) = __as_float / other

  def quo(other)
    return __send__(:fdiv, other) if Float === other

    __convert_to_rational / other
  end

  def remainder(other)
    return __remainder(other) if Numeric === other

    pair = __coerced(self, other)
    pair.__at(0).__remainder(pair.__at(1))
  end

  def __remainder(other)
    modulus = __send__(:%, other)
    return modulus if modulus == 0
    return modulus unless (self < 0 && other > 0) || (self > 0 && other < 0)

    Float === other && other.infinite? ? self : modulus - other
  end

  def floor(...) = __as_float.floor(...)
  def ceil(...) = __as_float.ceil(...)
  def round(...) = __as_float.round(...)
  def truncate(...) = __as_float.truncate(...)
  def to_int = __send__(:to_i)
  def numerator = __send__(:to_r).__send__(:numerator)
  def denominator = __send__(:to_r).__send__(:denominator)

  def integer? = false
  def finite? = true
  def infinite? = nil
  def zero? = self == 0 ? true : false
  def nonzero? = __send__(:zero?) ? nil : self
  def positive? = self > 0 ? true : false
  def negative? = self < 0 ? true : false

  def singleton_method_added(name)
    singleton_class.__send__(:remove_method, name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{__class_name}"
  end

  def dup = self

  def clone(freeze: true)
    return self if freeze.nil? || TrueClass === freeze
    raise ArgumentError, "can't unfreeze #{__class_name}" if FalseClass === freeze

    raise ArgumentError, "unexpected value for freeze: #{freeze.__class_name}"
  end

  # Applies an arithmetic operator to the operands that `other.coerce` gives.
  def __coerce_binary(operator, other)
    Primitive.static(:operator)
    pair = __coerced(self, other)
    Primitive.send(pair.__at(0), operator, pair.__at(1))
  end

  # The same for `<`, `<=`, `>` and `>=`.
  def __coerce_relation(operator, other)
    Primitive.static(:operator)
    pair = __try_coerced(other)
    result = pair && Primitive.send(pair.__at(0), operator, pair.__at(1))
    result.nil? ? __comparison_failed(other) : result
  end

  def __coerce_order(other)
    pair = __try_coerced(other)
    pair && pair.__at(0) <=> pair.__at(1)
  end

  def __coerced(left, right)
    return __check_coerced(right.__send__(:coerce, left)) if Primitive.responds_privately?(right, :coerce)

    pair = right.__convert(:coerce, nil, left) if Primitive.overrides?(right, :method_missing)
    pair.nil? ? left.__not_coercible(right) : __check_coerced(pair)
  end

  def __try_coerced(other)
    return unless Primitive.responds_privately?(other, :coerce) || Primitive.overrides?(other, :method_missing) ||
                  Primitive.overrides?(other, :respond_to?)

    pair = other.__convert(:coerce, nil, self)
    pair.nil? ? nil : __check_coerced(pair)
  end

  def __check_coerced(pair)
    Array === pair && Primitive.int_eq(Primitive.array_length(pair), 2) ? pair : __bad_coercion
  end

  def __not_coercible(other)
    Primitive.cold
    name = Symbol === other || Float === other ? other.inspect : other.__describe
    raise TypeError, "#{name} can't be coerced into #{__class_name}"
  end

  def __bad_coercion
    Primitive.cold
    raise TypeError, "coerce must return [x, y]"
  end

  def __zero_division
    Primitive.cold
    raise ZeroDivisionError, "divided by 0"
  end
end
