# `format`. The runtime walks the template and renders; it stops at each directive to ask for an argument.

module Internal
  # What the runtime asks for, in the low bits of a request. The rest is the argument's index. Zero is the end.
  module FormatRequest
    MALFORMED = 1
    TEXT = 2
    INSPECTION = 3
    INTEGER = 4
    FIXED = 5
    FLOAT = 6
    CHARACTER = 7
    STAR = 8

    KIND = 15
    BY_NAME = 16
    INDEX_SHIFT = 5
  end
end

class String
  def %(other)
    arguments = other.__try_ary
    arguments ? __format(arguments) : __format([other])
  end

  def __format(arguments)
    output = String.__buffer(Primitive.fixnum_add(Primitive.string_bytesize(self), 24), Primitive.string_encoding(self))
    state = Primitive.format_start
    while (request = __format_request(state, output, Primitive.array_length(arguments))) > 0
      argument = Primitive.array_load(arguments, Primitive.int_shr(request, Internal::FormatRequest::INDEX_SHIFT))
      argument.__format_argument(state, self, output, request)
    end
    __check_spare(state, arguments) if $verbose
    output
  end

  def __check_spare(state, arguments)
    return unless Primitive.format_has_spare(state, arguments.size)

    __warning("too many arguments for format string") unless arguments.size == 1 && Hash === arguments.__at(0)
  end

  def __format_request(state, output, count)
    request = Primitive.format_next(state, self, output, count)
    request == Internal::FormatRequest::MALFORMED ? output.__format_failed : request
  end

  # The runtime leaves its complaint in place of the output.
  def __format_failed
    Primitive.cold
    raise ArgumentError, self
  end
end

class BasicObject
  def __format_argument(state, template, output, request)
    kind = Primitive.int_and(request, ::Internal::FormatRequest::KIND)
    return __format_value(state, output, kind) if request & ::Internal::FormatRequest::BY_NAME == 0

    __format_lookup(Primitive.format_name(state, template)).__format_value(state, output, kind)
  end

  # The value for a reference such as `<name>`, brackets included.
  def __format_lookup(reference)
    "one hash required".__format_failed unless Primitive.responds?(self, :to_hash)
    hash = __to_hash
    key = Primitive.symbol_intern(reference.__bytes(1, Primitive.string_bytesize(reference) - 1))
    hash.__lookup(key) do
      value = hash.__send__(:default, key)
      value.nil? ? ::Kernel.raise(::KeyError.new("key#{reference} not found", receiver: hash, key: key)) : value
    end
  end

  def __format_value(state, output, kind)
    if kind == ::Internal::FormatRequest::TEXT then output.__append(Primitive.format_text(state, __to_string))
    elsif kind == ::Internal::FormatRequest::INSPECTION then output.__append(Primitive.format_text(state, __inspect))
    elsif kind == ::Internal::FormatRequest::INTEGER then Primitive.format_integer(state, output, __as_integer)
    elsif kind == ::Internal::FormatRequest::FIXED && (::Integer === self || ::Rational === self)
      Primitive.format_fraction(state, output, numerator, denominator)
    elsif kind <= ::Internal::FormatRequest::FLOAT then Primitive.format_float(state, output, __as_float)
    else __format_rarity(state, output, kind)
    end
    nil
  end

  def __format_rarity(state, output, kind)
    Primitive.cold
    if kind == ::Internal::FormatRequest::STAR
      Primitive.format_star(state, __to_c_int)
    else
      character = Primitive.responds?(self, :to_str) ? __to_str : __to_c_int.__format_character(output)
      output.__append(Primitive.format_text(state, character))
    end
  end
end

class Integer
  def __format_character(output)
    encoding = Primitive.string_encoding(output)
    "invalid character".__format_failed if self < 0 || (self > 0x10ffff && encoding == Internal::UTF_8)
    return Primitive.format_character(self, encoding) if self < 0x80 || encoding == Internal::UTF_8

    self < 0x100 ? Primitive.format_character(self, Internal::BINARY) : __not_a_character
  end
end

module Kernel
  module_function

  def format(template = raise(ArgumentError, "too few arguments"), *arguments) = template.__to_str.__format(arguments)
  def sprintf(...) = format(...)
end
