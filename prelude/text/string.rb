# Making, measuring, comparing and growing strings.
#
# Encodings and what is known of a string's content are the codes of abi/src/object.rs. They are spelt as literals, so
# that tests on them cost one comparison. Helpers take byte offsets unless a name says otherwise.
class String
  include Comparable

  def self.allocate
    Primitive.same?(self, String) ? Primitive.string_new(0, 2) : Primitive.allocate(self).__wrap_blank
  end

  def self.try_convert(object)
    return object if String === object

    string = object.__convert(:to_str, nil)
    String === string || NilClass === string ? string : object.__converted_wrongly("String", "to_str", string)
  end

  def self.__buffer(capacity, encoding) = Primitive.string_new(capacity, encoding)

  def initialize(source = (blank = true; nil), encoding: nil, capacity: nil)
    replace(source) unless blank
    force_encoding(encoding) unless encoding.nil?
    capacity&.__to_index
    self
  end

  def replace(other)
    __check_frozen
    Primitive.string_replace(self, other.__to_str)
    self
  end

  def initialize_copy(other) = replace(other)
  private :initialize_copy

  def dup = __plain? && !$annexes && !Primitive.overrides?(self, :initialize_copy) ? __copy : super

  # A literal that has not been changed counts as frozen here.
  def +@ = Primitive.frozen?(self) || Primitive.string_is_literal(self) ? dup : self

  def -@
    return Primitive.frozen?(self) ? self : dup.freeze unless __plain? && !__field_holder

    Internal::DEDUPLICATED_STRINGS[Primitive.string_encoding(self)].fetch(self) do
      string = Primitive.string_frozen_literal(self).__snapshot.freeze
      Internal::DEDUPLICATED_STRINGS[Primitive.string_encoding(self)][string] = string
    end
  end
  alias dedup -@

  def to_s = __plain? ? self : __copy
  alias to_str to_s

  def to_sym
    __invalid_symbol if __broken?
    Primitive.symbol_intern(self)
  end
  alias intern to_sym

  def inspect = Primitive.string_inspect(self)
  def dump = Primitive.string_dump(self)

  def undump
    result = Primitive.string_new(0, 0)
    problem = Primitive.string_undump(self, result)
    raise RuntimeError, problem unless problem.empty?

    result
  end

  def bytesize = Primitive.string_bytesize(self)
  def empty? = Primitive.int_eq(Primitive.string_bytesize(self), 0)
  def length = __known_ascii? ? Primitive.string_bytesize(self) : Primitive.string_length(self)
  alias size length

  def ord
    return __codepoint(0) if empty?

    byte = Primitive.string_byte(self, 0)
    Primitive.fixnum_lt(byte, 128) ? byte : __codepoint(0)
  end

  def sum(bits = 16)
    bits = bits.__to_index
    total = Primitive.string_byte_sum(self)
    bits <= 0 || bits > 61 ? total : total & (Primitive.int_shl(1, bits) - 1)
  end

  def hash = Primitive.string_hash(self)

  def ==(other)
    return __equal?(other) if String === other

    Primitive.responds?(other, :to_str) && other == self ? true : false
  end
  alias === ==

  def eql?(other) = String === other && __equal?(other)

  def <=>(other)
    return Primitive.string_compare(self, other) if String === other

    __compare_reversed(other)
  end

  def +(other)
    other = other.__to_str
    __check_compatible(other)
    Primitive.string_concat(self, other)
  end

  def *(other)
    count = other.__to_int
    __check_size(count, "negative argument", bytesize)
    Primitive.string_repeat(self, empty? ? 0 : count)
  end

  def <<(other)
    __check_frozen
    Integer === other ? __append_codepoint(other) : __append(other.__to_str)
  end

  def concat(first = (none = true; nil), *rest)
    __check_frozen
    return self if none
    return self << first if rest.empty?

    # Gathered first, because an argument may be this very string.
    tail = __blank << first
    rest.each { |other| tail << other }
    __append(tail)
  end

  def prepend(*others)
    __check_frozen
    head = __blank
    others.each { |other| head.__append(other.__to_str) }
    __splice(0, 0, head)
  end

  def append_as_bytes(*objects)
    __check_frozen
    tail = Primitive.string_new(0, 2)
    objects.each do |object|
      case object
      when Integer then tail << (object & 255)
      when String then tail << object.b
      else raise TypeError, "wrong argument type #{object.__class_name} (expected String or Integer)"
      end
    end
    Primitive.string_append(self, tail.__force(Primitive.string_encoding(self)))
    self
  end

  def clear
    __check_frozen
    Primitive.string_keep(self, 0, 0)
    self
  end

  # An instance of a subclass is an ordinary object. The compiler gives primitives the String that it wraps.
  def __plain? = Primitive.same?(Primitive.class_of(self), String)

  def __wrap_blank
    @wrapped_string = Primitive.string_new(0, 2)
    self
  end

  def __blank_copy = __plain? ? __blank.__copy_annex(self) : Primitive.copy(self).__detach.__wrap_blank

  def __append(other)
    __incompatible(other) unless Primitive.string_append(self, other)
    self
  end

  def __interpolate(other)
    __incompatible(other) unless Primitive.string_interpolate(self, other)
  end

  def __append_codepoint(code)
    __invalid_codepoint(code) unless Primitive.fixnum?(code) && Primitive.string_append_codepoint(self, code)
    self
  end

  def __equal?(other)
    size = Primitive.string_bytesize(self)
    return false unless Primitive.int_eq(size, Primitive.string_bytesize(other))
    return true if Primitive.int_eq(size, 0)

    byte = Primitive.string_byte(self, 0)
    return Primitive.int_eq(byte, Primitive.string_byte(other, 0)) if __one_ascii_byte?(size, byte)

    Primitive.int_eq(byte, Primitive.string_byte(other, 0)) && Primitive.string_equal(self, other)
  end

  def __one_ascii_byte?(size, byte) = Primitive.int_eq(size, 1) && (__known_ascii? || Primitive.fixnum_lt(byte, 128))

  def __compare_reversed(other)
    string = String.try_convert(other)
    return Primitive.string_compare(self, string) if string

    __guard_recursion(:string_compare, nil) do |recursive|
      order = recursive || !Primitive.responds?(other, :<=>) ? nil : other <=> self
      next if order.nil?
      next -1 if order > 0

      order < 0 ? 1 : 0
    end
  end

  def __bytes(from, to) = Primitive.string_slice(self, from, to)
  def __copy = Primitive.string_slice(self, 0, Primitive.string_bytesize(self))
  def __blank = Primitive.string_new(0, Primitive.string_encoding(self))

  # The present contents, safe from later changes to this string.
  def __snapshot = __plain? && Primitive.frozen?(self) ? self : __copy

  def __force(encoding)
    Primitive.string_force_encoding(self, encoding)
    self
  end

  def __known_ascii? = Primitive.int_eq(Primitive.string_content(self), 1)
  def __ascii? = __known_ascii? || Primitive.int_eq(Primitive.string_scan(self), 1)
  def __broken? = !__known_ascii? && Primitive.int_eq(Primitive.string_scan(self), 3)
  def __encoding_label = Encoding.__label(Primitive.string_encoding(self))

  def __codepoint(offset)
    code = Primitive.string_codepoint(self, offset)
    __no_codepoint if Primitive.fixnum_lt(code, 0)
    code
  end

  def __check_valid
    __invalid_bytes if __broken?
    self
  end

  def __check_compatible(other)
    return if Primitive.int_eq(Primitive.string_encoding(self), Primitive.string_encoding(other))

    __incompatible(other) if Primitive.fixnum_lt(Primitive.string_common_encoding(self, other), 0)
  end

  # Converts an argument that is to be looked for in, or mixed with, this string.
  def __operand(other)
    other = other.__to_str
    __check_compatible(other)
    other
  end

  # Checks that `count` pieces of `size` bytes could be allocated.
  def __check_size(count, negative_message, size)
    return if count >= 0 && count < 0x1_0000_0000 && size < 0x4000

    raise RangeError, "bignum too big to convert into 'long'" if count.bit_length > 63
    raise ArgumentError, negative_message if count < 0
    raise ArgumentError, "argument too big" if (count * size).bit_length > 63
    raise NoMemoryError, "failed to allocate memory" if (count * size).bit_length > 46
  end

  def __incompatible(other)
    Primitive.cold
    raise Encoding::CompatibilityError, Primitive.string_encoding_conflict(self, other)
  end

  def __invalid_bytes
    Primitive.cold
    raise ArgumentError, "invalid byte sequence in #{__encoding_label}"
  end

  def __no_codepoint
    Primitive.cold
    raise ArgumentError, "empty string" if empty?

    __invalid_bytes
  end

  def __invalid_symbol
    Primitive.cold
    Primitive.refuse("a US-ASCII Symbol with other bytes") if Primitive.string_encoding(self) == 1
    raise EncodingError, "invalid symbol in encoding #{__encoding_label} :#{Primitive.string_inspect(self)}"
  end

  def __invalid_codepoint(code)
    Primitive.cold
    raise RangeError, "bignum out of char range" unless Primitive.fixnum?(code)

    raise RangeError, Primitive.string_codepoint_problem(self, code)
  end
end

module Internal
  # What `-string` has returned, for each encoding.
  DEDUPLICATED_STRINGS = [{}, {}, {}]
end

module Kernel
  def String(object)
    string = String.try_convert(object)
    return string if string

    string = object.__convert(:to_s, nil)
    if NilClass === string && !Primitive.responds_privately?(object, :to_s)
      raise TypeError, "can't convert #{object.__class_name} into String"
    end

    String === string ? string : object.__converted_wrongly("String", "to_s", string)
  end
  module_function :String
end
