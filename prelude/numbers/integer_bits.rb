# Integers as endless strings of two's-complement bits.

module Internal
  # CRuby refuses a power with more bits than this.
  MAX_INTEGER_BITS = 0x4_0000_0000
end

class Integer
  def &(other) = Integer === other ? Primitive.int_and(self, other) : __coerce_bits(:&, other)
  def |(other) = Integer === other ? Primitive.int_or(self, other) : __coerce_bits(:|, other)
  def ^(other) = Integer === other ? Primitive.int_xor(self, other) : __coerce_bits(:^, other)
  def ~ = Primitive.int_xor(self, -1)

  def <<(count)
    return Primitive.int_shl(self, count) if Integer === count && Primitive.index_within?(count, 0x4000_0000)

    __shift(count, false)
  end

  def >>(count)
    return Primitive.int_shr(self, count) if Integer === count && Primitive.index_within?(count, 0x4000_0000)

    __shift(count, true)
  end

  def [](index, length = (single = true; nil))
    return __bit_field(index, length) unless single
    return __bit_range(index.begin, index.end, index.exclude_end?) if Range === index

    position = index.__to_int
    position < 0 ? 0 : Primitive.int_and(self >> position, 1)
  end

  def allbits?(mask)
    bits = mask.__to_int
    self & bits == bits
  end

  def anybits?(mask) = !nobits?(mask)
  def nobits?(mask) = self & mask.__to_int == 0
  def bit_length = Primitive.big_bit_length(self)
  def size = Primitive.fixnum?(self) ? 8 : (abs.bit_length + 7) / 8

  def __bit_field(start, length) = length < 0 ? self >> start : (self >> start) & ((1 << length) - 1)

  def __bit_range(first, last, exclusive)
    if first.nil?
      return 0 if last.nil? || last < 0 || __bit_field(0, exclusive ? last : last + 1) == 0

      raise ArgumentError, "The beginless range for Integer#[] results in infinity"
    end
    return self >> first if last.nil? || last < first

    __bit_field(first, exclusive ? last - first : last - first + 1)
  end

  # Shifts by a count that is negative, huge or not yet an Integer.
  def __shift(count, rightward)
    Primitive.cold
    distance = count.__to_int
    distance = -distance if rightward
    return Primitive.int_shr(self, (-distance).__saturated) if distance < 0
    return 0 if self == 0
    raise RangeError, "shift width too big" if distance.bit_length > 67
    raise NoMemoryError, "failed to allocate memory" if distance > Internal::MAX_INTEGER_BITS

    Primitive.int_shl(self, distance)
  end

  def __coerce_bits(operator, other)
    Primitive.static(:operator)
    __not_coercible(other) if Float === other || Rational === other
    __coerce_binary(operator, other)
  end
end
