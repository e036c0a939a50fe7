# Changing arrays in place, by position.
class Array
  def []=(index, first, second = (single = true; nil))
    Primitive.static(:index)
    __check_frozen
    if !single
      __write_slice(index.__to_index, first.__to_index, second)
    elsif Integer === index && Primitive.index_within?(index, Primitive.array_length(self))
      Primitive.array_store(self, index, first)
      first
    else
      __write_elsewhere(index, first)
    end
  end

  def <<(element)
    __check_frozen
    __push(element)
  end

  def push(*elements)
    __check_frozen
    elements.__fold(self, 0) { |array, element| array.__push(element) }
  end
  alias append push

  def pop(count = (single = true; nil))
    __check_frozen
    removed = single ? last : last(count)
    dropped = single ? __available(0, 1) : Primitive.array_length(removed)
    Primitive.array_set_length(self, Primitive.fixnum_sub(Primitive.array_length(self), dropped))
    removed
  end

  def shift(count = (single = true; nil))
    __check_frozen
    removed = single ? first : first(count)
    Primitive.array_drop_front(self, single ? __available(0, 1) : Primitive.array_length(removed))
    removed
  end

  def unshift(*elements)
    __check_frozen
    __prepend(elements)
  end
  alias prepend unshift

  def insert(index, *elements)
    __check_frozen
    index = index.__to_index
    return self if elements.empty?

    position = index < 0 ? index + length + 1 : index
    __too_small(index, length + 1) if position < 0
    __pad(position)
    position == 0 ? __prepend(elements) : __splice(position, 0, elements)
  end

  def concat(*others)
    __check_frozen
    return __concat(others.__at(0).__to_ary) if Primitive.int_eq(Primitive.array_length(others), 1)

    # Gathered first, because the receiver may be among them.
    __concat(others.__fold([], 0) { |gathered, other| gathered.__concat(other.__to_ary) })
  end

  def replace(other)
    __check_frozen
    __replace(other.__to_ary)
  end

  def clear
    __check_frozen
    Primitive.array_set_length(self, 0)
    self
  end

  def delete_at(index)
    position = __position(index.__to_index)
    return unless Primitive.index_within?(position, Primitive.array_length(self))

    __check_frozen
    element = Primitive.array_load(self, position)
    __remove(position, 1)
    element
  end

  def slice!(index, count = (single = true; nil))
    __check_frozen
    if !single
      start = __position(index.__to_index)
      count = count.__to_index
    elsif Range === index
      start = index.__start(length)
      count = index.__count(start, length)
    else
      return delete_at(index)
    end
    return unless __boundary?(start) && count >= 0

    removed = __clipped(start, count)
    __remove(start, removed.length)
    removed
  end

  def fill(*arguments, &block)
    given = Primitive.array_length(arguments)
    if block_given?
      __arity_error(given, "0..2") if Primitive.fixnum_lt(2, given)
      __fill(arguments.__at(0), arguments.__at(1), Primitive.int_eq(given, 1), &block)
    else
      __arity_error(given, "1..3") if Primitive.int_eq(given, 0) || Primitive.fixnum_lt(3, given)
      element = Primitive.array_load(arguments, 0)
      __fill(arguments.__at(1), arguments.__at(2), Primitive.int_eq(given, 2)) { element }
    end
  end

  def reverse!
    __check_frozen
    __reverse_from(0)
  end

  def rotate!(count = 1)
    rotated = rotate(count)
    __check_frozen
    __replace(rotated)
  end

  # Writes at anything but an Integer from zero up to the length.
  def __write_elsewhere(index, element)
    Primitive.rare
    Primitive.static(:index)
    if Range === index
      start = index.__start!(length)
      return __write_slice(start, index.__count(start, length), element)
    elsif Integer === index
      position = Primitive.int_add(index, Primitive.array_length(self))
      if Primitive.index_within?(position, Primitive.array_length(self))
        Primitive.array_store(self, position, element)
        return element
      end
    end
    __store(__write_position(index.__to_index), element)
  end

  # Stores at a position that is not negative, leaving nils in any gap.
  def __store(position, element)
    if Primitive.fixnum_lt(position, Primitive.array_length(self))
      Primitive.array_store(self, position, element)
    else
      __pad(position)
      __push(element)
    end
    element
  end

  def __write_slice(index, count, value)
    items = value.__try_ary || [value]
    raise IndexError, "negative length (#{count})" if count < 0

    start = __write_position(index)
    items = items.__copy if Primitive.same?(items, self)
    __pad(start)
    __splice(start, __available(start, count), items)
    value
  end

  def __write_position(index)
    position = __position(index)
    __too_small(index, Primitive.array_length(self)) if Primitive.fixnum_lt(position, 0)
    position
  end

  def __pad(total)
    return unless Primitive.fixnum_lt(Primitive.array_length(self), total)

    __too_big(total) if Array.__too_long?(Primitive.fixnum_add(total, 1))
    __extend(total, nil)
  end

  def __fill(from, count, may_be_range)
    if may_be_range && Range === from
      start = from.__start!(length)
      count = from.__count(start, length)
    else
      start = from.nil? ? 0 : [__position(from.__to_index), 0].max
      count = count.__to_index unless count.nil?
    end
    __check_frozen
    stop = count.nil? ? length : start + count
    # Without a count nothing is added, which keeps nil out of the element type.
    if count && count >= 0
      raise ArgumentError, "argument too big" if Array.__too_long?(stop)

      __pad(stop)
    end
    while Primitive.int_lt(start, stop)
      element = yield(start)
      break unless Primitive.index_within?(start, Primitive.array_length(self))

      Primitive.array_store(self, start, element)
      start = Primitive.fixnum_add(start, 1)
    end
    self
  end

  def __too_small(index, reach)
    Primitive.cold
    raise IndexError, "index #{index} too small for array; minimum: #{-reach}"
  end

  def __too_big(index)
    Primitive.cold
    raise IndexError, "index #{index} too big"
  end
end
