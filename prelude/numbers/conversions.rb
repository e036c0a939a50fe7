# Conversions of other values to Integer and Float, both the implicit ones and those a program asks for.

module Internal
  # Codes of encodings.
  UTF_8 = 0
  US_ASCII = 1
  BINARY = 2
end

class BasicObject
  # A Float from any Numeric, and from nothing else.
  def __to_float
    if ::Float === self then self
    elsif ::Integer === self then Primitive.int_to_float(self)
    elsif ::Numeric === self then __convert_to_float
    else __cannot_convert("Float")
    end
  end

  # An Integer that fits C's `long`. One too wide for a fixnum is clamped, as it is out of every useful range.
  def __to_c_long
    return self if ::Integer === self && Primitive.fixnum?(self)

    __to_c_long_slowly
  end

  def __to_c_int
    value = __to_c_long
    value.__outside_c_int unless Primitive.index_within?(Primitive.fixnum_add(value, 0x8000_0000), 0x1_0000_0000)
    value
  end

  def __to_c_long_slowly
    Primitive.cold
    ::Kernel.raise ::TypeError, "no implicit conversion from nil to integer" if ::NilClass === self
    if ::Float === self && !(abs < 9.223372036854775807e18)
      ::Kernel.raise ::RangeError, "float #{"%.10g".__format([self])} out of range of integer"
    end

    value = __to_int
    return value if Primitive.fixnum?(value)

    ::Kernel.raise ::RangeError, "bignum too big to convert into 'long'" if value.bit_length > 63
    value < 0 ? -::Internal::FIXNUM_MAX : ::Internal::FIXNUM_MAX
  end

  # What `to_int` gives if that is an Integer, otherwise nil.
  def __try_int
    return self if ::Integer === self

    value = __convert(:to_int, nil)
    ::Integer === value ? value : nil
  end

  # Calls a conversion such as `to_f`, whose absence has another message than that of an implicit one.
  def __convert_explicitly(name, target)
    Primitive.static(:name)
    value = __convert(name, nil)
    value.nil? && !Primitive.responds_privately?(self, name) ? __cannot_convert(target) : value
  end

  def __convert_to_float
    value = __convert_explicitly(:to_f, "Float")
    ::Float === value ? value : __converted_wrongly("Float", "to_f", value)
  end

  def __convert_to_integer
    value = __convert_explicitly(:to_i, "Integer")
    ::Integer === value ? value : __converted_wrongly("Integer", "to_i", value)
  end

  # `Kernel#Integer`, without a base.
  def __as_integer
    if ::Integer === self then self
    elsif ::Float === self then to_i
    elsif ::String === self then __parse_integer(0)
    elsif ::NilClass === self then __cannot_convert("Integer")
    else __object_as_integer
    end
  end

  def __object_as_integer
    value = __or_nil { __try_int }
    return value if value

    ::String.try_convert(self)&.__parse_integer(0) || __convert_to_integer
  end

  # `Kernel#Float`.
  def __as_float
    if ::Float === self || ::Integer === self then __to_float
    elsif ::String === self then __parse_float
    elsif ::NilClass === self then __cannot_convert("Float")
    else ::String.try_convert(self)&.__parse_float || __convert_to_float
    end
  end

  # The block's value, or nil if it raises.
  def __or_nil
    yield
  rescue ::Exception # rubocop:disable Lint/RescueException
    nil
  end

  def __to_exception_flag = __to_flag("exception")

  # The value of a keyword that must be true or false.
  def __to_flag(keyword)
    return self if ::TrueClass === self || ::FalseClass === self

    ::Kernel.raise ::ArgumentError, "expected true or false as #{keyword}: #{__inspect}"
  end

  def __cannot_convert(target)
    Primitive.cold
    ::Kernel.raise ::TypeError, "can't convert #{__describe} into #{target}"
  end

  def __converted_wrongly(target, method, value)
    Primitive.cold
    name = __class_name
    ::Kernel.raise ::TypeError, "can't convert #{name} to #{target} (#{name}##{method} gives #{value.__class_name})"
  end
end

module Kernel
  module_function

  def Integer(value, base = nil, exception: true)
    raising = exception.__to_exception_flag
    return raising ? value.__as_integer : __quiet_integer(value, 0) if base.nil?

    radix = base.__to_c_int
    text = String.try_convert(value)
    return text && __quiet_integer(text, radix) unless raising
    raise ArgumentError, "base specified for non string value" unless text

    text.__parse_integer(radix)
  end

  def Float(value, exception: true)
    return value.__as_float if exception.__to_exception_flag
    return __or_nil { value.__as_float } unless String === value

    number = Primitive.float_parse(value, true)
    number.nan? ? nil : number
  end

  def __quiet_integer(value, base)
    return __or_nil { value.__as_integer } unless String === value

    value.__integer?(base) ? Primitive.big_parse(value, base) : nil
  end
end

class Integer
  def self.try_convert(value)
    return value if Integer === value

    result = value.__convert(:to_int, nil)
    Integer === result || result.nil? ? result : value.__converted_wrongly("Integer", "to_int", result)
  end

  def to_s(base = (decimal = true; 10)) = Primitive.big_text(self, decimal ? 10 : base.__to_c_int.__check_radix)
  alias inspect to_s

  def chr(encoding = (omitted = true; nil))
    return __encode(Encoding.__code(encoding)) unless omitted
    return Primitive.string_of_ascii(self, Internal::US_ASCII) if Primitive.index_within?(self, 128)

    internal = $default_internal
    __encode(internal && self > 255 ? Encoding.__code(internal) : Internal::BINARY)
  end

  def __encode(encoding)
    __not_a_character unless Primitive.index_within?(self, encoding == Internal::UTF_8 ? 0x110000 : 0x100)
    __invalid_codepoint("US-ASCII") if encoding == Internal::US_ASCII && self > 127
    __invalid_codepoint("UTF-8") if self >= 0xd800 && self <= 0xdfff
    Primitive.format_character(self, encoding)
  end

  def __check_radix = Primitive.fixnum_le(2, self) && Primitive.fixnum_le(self, 36) ? self : __invalid_radix

  def __invalid_radix
    Primitive.cold
    raise ArgumentError, "invalid radix #{self}"
  end

  def __not_a_character
    Primitive.cold
    raise RangeError, Primitive.fixnum?(self) ? "#{self} out of char range" : "bignum out of char range"
  end

  def __invalid_codepoint(encoding)
    Primitive.cold
    raise RangeError, "invalid codepoint #{"0x%X".__format([self])} in #{encoding}"
  end

  def __outside_c_int
    Primitive.cold
    raise RangeError, "integer #{self} too #{self < 0 ? "small" : "big"} to convert to 'int'"
  end
end

class String
  def to_i(base = (decimal = true; 10))
    return Primitive.big_parse(self, 10) if decimal

    radix = base.__to_c_int
    Primitive.big_parse(self, radix == 0 ? 0 : radix.__check_radix)
  end

  def hex = Primitive.big_parse(self, 16)
  def oct = Primitive.big_parse(self, -8)
  def to_f = Primitive.float_parse(self, false)

  def __integer?(base)
    base.abs.__check_radix if base > 0 || base < -1
    Primitive.big_well_formed(self, base)
  end

  def __parse_integer(base) = __integer?(base) ? Primitive.big_parse(self, base) : __invalid_number("Integer")

  def __parse_float
    number = Primitive.float_parse(self, true)
    return number unless number.nan?
    raise ArgumentError, "string for Float contains null byte" if __find("\0", 0) >= 0

    __invalid_number("Float")
  end

  def __invalid_number(function)
    Primitive.cold
    raise ArgumentError, "invalid value for #{function}(): #{inspect}"
  end
end
