# Reading and replacing the parts of a string that an index, a range or a pattern selects.
class String
  def [](index, count = (single = true; nil))
    if single && Integer === index
      return __ascii_at(index) if __known_ascii? && Primitive.index_within?(index, Primitive.string_bytesize(self))

      return __char_elsewhere(index)
    end
    __aref(index, count, single, Primitive.match_cell)
  end
  alias slice []

  def []=(index, second, third = (single = true; nil))
    __check_frozen
    value = single ? second : third
    index = index.__to_index unless Regexp === index || (single && (String === index || Range === index))
    second = second.__to_index unless single || (Regexp === index && (String === second || Symbol === second))
    found = __select(index, second, single, Primitive.match_cell) { |from, to| __splice(from, to, value.__to_str) }
    __unassignable(index, second, single) unless found
  end

  def slice!(index, count = (single = true; nil))
    __check_frozen
    one_char = single && !(Regexp === index || String === index || Range === index)
    __select(index, count, single, Primitive.match_cell) do |from, to|
      next if one_char && from == to

      removed = single && String === index ? index.__copy : __bytes(from, to)
      __splice(from, to, __blank)
      removed
    end
  end

  def insert(index, other)
    index = index.__to_index
    other = other.__to_str
    __check_frozen
    return __append(other) if index == -1

    index += 1 if index < 0
    offset = __offset(index)
    raise IndexError, "index #{index} out of string" if offset < 0

    __splice(offset, offset, other)
  end

  def chr = empty? ? __blank : __char_from(0)

  def getbyte(index)
    size = Primitive.string_bytesize(self)
    return Primitive.string_byte(self, index) if Integer === index && Primitive.index_within?(index, size)

    index = index.__to_index
    index = Primitive.fixnum_add(index, size) if Primitive.fixnum_lt(index, 0)
    Primitive.string_byte(self, index) if Primitive.index_within?(index, size)
  end

  def setbyte(index, value)
    index = index.__to_index
    byte = Primitive.int_and(value.__to_int, 255)
    size = Primitive.string_bytesize(self)
    offset = Primitive.fixnum_lt(index, 0) ? Primitive.fixnum_add(index, size) : index
    __out_of_string(index) unless Primitive.index_within?(offset, size)
    __check_frozen
    Primitive.string_set_byte(self, offset, byte)
    value
  end

  def byteslice(index, count = (single = true; nil))
    return __range_within(index, bytesize) { |from, to| __bytes(from, to) } if single && Range === index

    __byte_span(index.__to_index, single ? 1 : count.__to_index) do |from, to|
      __bytes(from, to) unless single && from == to
    end
  end

  def bytesplice(first, second, third = (two = true; nil), fourth = (three = true; nil), fifth = (four = true; nil))
    __arity_error(4, "2, 3, or 5") if four && !three
    by_range = two || (three && !(Integer === first))
    from, to = by_range ? __checked_byte_range(first) : __checked_byte_span(first, second)
    value = (by_range ? second : third).__to_str
    start, stop = if by_range ? two : three then [0, value.bytesize]
                  elsif by_range then value.__checked_byte_range(third)
                  else value.__checked_byte_span(fourth, fifth)
                  end
    __check_frozen
    __check_compatible(value)
    __force(Primitive.string_common_encoding(self, value)).__splice(from, to, value.__bytes(start, stop))
  end

  def __ascii_at(offset)
    Primitive.string_of_ascii(Primitive.string_byte(self, offset), Primitive.string_encoding(self))
  end

  def __char_from(offset)
    return __ascii_at(offset) if Primitive.fixnum_lt(Primitive.string_byte(self, offset), 128)

    __bytes(offset, Primitive.string_advance(self, offset, 1))
  end

  def __char_elsewhere(index)
    Primitive.rare
    __char_at(index.__to_index)
  end

  def __char_at(index)
    offset = __offset(index)
    __char_from(offset) if Primitive.index_within?(offset, Primitive.string_bytesize(self))
  end

  # The offset of the character with this index, which counts from the end if it is negative. -1 if it is outside.
  def __offset(index)
    return index if __known_ascii? && Primitive.fixnum_le(0, index) && Primitive.fixnum_le(index, bytesize)

    Primitive.string_offset(self, index)
  end

  # The index of the character at this offset, or nil for a search's -1.
  def __position(offset)
    return if Primitive.fixnum_lt(offset, 0)

    __known_ascii? ? offset : Primitive.string_position(self, offset)
  end

  def __aref(index, count, single, cell)
    if single && !(Regexp === index || Range === index)
      return include?(index) ? index.__copy : nil if String === index

      return __char_at(index.__to_index)
    end
    __select(index, count, single, cell) { |from, to| __bytes(from, to) }
  end

  # Yields the offsets that the arguments of `[]` select, or gives nil.
  def __select(index, count, single, cell)
    if Regexp === index
      from = index.__search_recording(self, 0, cell)
      return if from < 0

      to = index.__match_end(from)
      unless single
        offsets = index.__offsets(from)
        group = MatchData.__group_in(offsets, count)
        group = Primitive.match_size(offsets) if group == 0 && Integer === count && count < 0
        from = Primitive.match_start(offsets, group)
        return if from < 0

        to = Primitive.match_end(offsets, group)
      end
    elsif single && String === index
      from = index.__search(self, 0)
      return if from < 0

      to = from + index.bytesize
    elsif single && Range === index
      from = to = 0
      return unless __range_within(index, length) do |first, last|
        from = __offset(first)
        to = __advance(from, last - first)
      end
    else
      index = index.__to_index
      count = single ? 1 : count.__to_index
      from = __offset(index)
      return if from < 0 || count < 0

      to = __advance(from, count)
    end
    yield from, to
  end

  def __advance(offset, count)
    return Primitive.string_advance(self, offset, count) unless __known_ascii?

    count < bytesize - offset ? offset + count : bytesize
  end

  # Yields the part of `0..size` that the range covers, or gives nil.
  def __range_within(range, size)
    start = range.__start(size)
    count = range.__count(start, size)
    yield start, count < size - start ? start + count : size if start >= 0 && start <= size
  end

  def __byte_span(from, count)
    size = bytesize
    from += size if from < 0
    return if from < 0 || from > size || count < 0

    yield from, count < size - from ? from + count : size
  end

  def __checked_byte_range(range)
    raise TypeError, "wrong argument type #{range.__class_name} (expected Range)" unless Range === range

    __range_within(range, bytesize) { |from, to| [__boundary(from), __boundary(to)] } or
      raise RangeError, "#{range.__inspect} out of range"
  end

  def __checked_byte_span(index, count)
    index = index.__to_index
    count = count.__to_index
    raise IndexError, "negative length #{count}" if count < 0

    __byte_span(index, count) { |from, to| [__boundary(from), __boundary(to)] } or __out_of_string(index)
  end

  def __boundary(offset)
    return offset if Primitive.string_is_boundary(self, offset)

    raise IndexError, "offset #{offset} does not land on character boundary"
  end

  def __splice(from, to, other)
    __incompatible(other) unless Primitive.string_splice(self, from, to, other)
    self
  end

  def __out_of_string(index)
    Primitive.cold
    raise IndexError, "index #{index} out of string"
  end

  # Says why `[]=` selected nothing.
  def __unassignable(index, count, single)
    Primitive.cold
    if Regexp === index
      from = index.__search(self, 0)
      raise IndexError, "regexp not matched" if from < 0

      offsets = index.__offsets(from)
      group = MatchData.__group_in(offsets, count)
      raise IndexError, "regexp group #{group} not matched" if group > 0 && group < Primitive.match_size(offsets)

      raise IndexError, "index #{count.__to_index} out of regexp"
    end
    raise IndexError, "string not matched" if single && String === index
    raise RangeError, "#{index.__inspect} out of range" if single && Range === index
    raise IndexError, "negative length #{count.__to_index}" if !single && count.__to_index < 0

    __out_of_string(index.__to_index)
  end
end
