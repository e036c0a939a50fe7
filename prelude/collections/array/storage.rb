# The unchecked operations that the rest of Array is built on. Positions and counts are fixnums in range.
class Array
  def __at(index)
    Primitive.static(:index)
    Primitive.array_load(self, index) if Primitive.index_within?(index, Primitive.array_length(self))
  end

  def __push(element)
    Primitive.appends
    length = Primitive.array_length(self)
    __grow(Primitive.fixnum_add(length, 1)) unless Primitive.fixnum_lt(length, Primitive.array_capacity(self))
    Primitive.array_store(self, length, element)
    Primitive.array_set_length(self, Primitive.fixnum_add(length, 1))
    self
  end

  def __concat(other) = __append_slice(other, 0, Primitive.array_length(other))
  def __subseq(start, count) = Primitive.array_new(count).__append_slice(self, start, count)
  def __copy = __subseq(0, Primitive.array_length(self))

  # Like `__view`, but `count` may reach past the end, and `start` may be the length.
  def __clipped(start, count) = __view(start, __available(start, count))

  def __available(start, count)
    rest = Primitive.fixnum_sub(Primitive.array_length(self), start)
    Primitive.fixnum_lt(rest, count) ? rest : count
  end

  # Like `__subseq`, for a slice that goes to the user. A long one shares this array's storage if inference finds that
  # neither is ever overwritten.
  def __view(start, count)
    Primitive.array_new(Primitive.fixnum_lt(count, 64) ? count : 0).__take_slice(self, start, count)
  end

  # For an empty array.
  def __take_slice(source, start, count)
    Primitive.fixnum_le(64, count) && Primitive.array_share(self, count, source, start) ? self : __append_slice(source, start, count)
  end

  def __append_slice(source, start, count)
    Primitive.appends
    length = Primitive.array_length(self)
    total = Primitive.fixnum_add(length, count)
    __grow(total) if Primitive.fixnum_lt(Primitive.array_capacity(self), total)
    if Primitive.array_copy(self, length, source, start, count)
      Primitive.array_set_length(self, total)
    else
      stop = Primitive.fixnum_add(start, count)
      while Primitive.fixnum_lt(start, stop)
        __push(Primitive.array_load(source, start))
        start = Primitive.fixnum_add(start, 1)
      end
    end
    self
  end

  def __grow(needed)
    Primitive.rare
    capacity = Primitive.fixnum_mul(Primitive.array_length(self), 2)
    capacity = needed if Primitive.fixnum_lt(capacity, needed)
    Primitive.array_reserve(self, Primitive.fixnum_lt(capacity, 4) ? 4 : capacity)
  end

  # Empties the array, and leaves its elements where a slice may be reading them.
  def __discard
    Primitive.array_drop_front(self, Primitive.array_length(self))
    self
  end

  def __prepend(items)
    Primitive.array_extend_front(self, Primitive.array_length(items))
    items.__each_index { |index| Primitive.array_store(self, index, Primitive.array_load(items, index)) }
    self
  end

  def __replace(other)
    return self if Primitive.same?(self, other)

    Primitive.array_set_length(self, 0)
    __concat(other)
  end

  # Appends `element` until the length is `total`.
  def __extend(total, element)
    start = Primitive.array_length(self)
    __grow(total) if Primitive.fixnum_lt(Primitive.array_capacity(self), total)
    # A short run is cheaper to store than to copy.
    stop = Primitive.fixnum_add(start, 32)
    stop = total if Primitive.fixnum_lt(total, stop)
    __push(element) while Primitive.fixnum_lt(Primitive.array_length(self), stop)
    __repeat(start, total)
  end

  # Repeats the elements from `start` on until the length is `total`, which is within the capacity.
  def __repeat(start, total)
    Primitive.appends
    while Primitive.fixnum_lt(length = Primitive.array_length(self), total)
      count = __available(start, Primitive.fixnum_sub(total, length))
      Primitive.array_copy(self, length, self, start, count)
      Primitive.array_set_length(self, Primitive.fixnum_add(length, count))
    end
    self
  end

  def __remove(start, count)
    return Primitive.array_drop_front(self, count) if Primitive.int_eq(start, 0)

    length = Primitive.array_length(self)
    tail = Primitive.fixnum_add(start, count)
    Primitive.array_copy(self, start, self, tail, Primitive.fixnum_sub(length, tail))
    Primitive.array_set_length(self, Primitive.fixnum_sub(length, count))
  end

  # Puts `items` in the place of `count` elements.
  def __splice(start, count, items)
    items = items.__copy if Primitive.same?(items, self)
    length = Primitive.array_length(self)
    added = Primitive.array_length(items)
    growth = Primitive.fixnum_sub(added, count)
    # Growing by real elements keeps the array valid for the collector throughout.
    __append_slice(items, 0, growth) if Primitive.fixnum_lt(0, growth)
    tail = Primitive.fixnum_add(start, count)
    Primitive.array_copy(self, Primitive.fixnum_add(start, added), self, tail, Primitive.fixnum_sub(length, tail))
    Primitive.array_set_length(self, Primitive.fixnum_add(length, growth))
    items.__each_index do |index|
      Primitive.array_store(self, Primitive.fixnum_add(start, index), Primitive.array_load(items, index))
    end
    self
  end

  def __swap(left, right)
    element = Primitive.array_load(self, left)
    Primitive.array_store(self, left, Primitive.array_load(self, right))
    Primitive.array_store(self, right, element)
  end

  def __reverse_from(left)
    right = Primitive.fixnum_sub(Primitive.array_length(self), 1)
    while Primitive.fixnum_lt(left, right)
      __swap(left, right)
      left = Primitive.fixnum_add(left, 1)
      right = Primitive.fixnum_sub(right, 1)
    end
    self
  end

  # Folds the block over the elements from `index` on. Unrolls on a tuple.
  def __fold(result, index, &block)
    Primitive.static(:index)
    if Primitive.literal?(Primitive.array_length(self))
      return result unless Primitive.index_within?(index, Primitive.array_length(self))

      return __fold(yield(result, Primitive.array_load(self, index)), Primitive.fixnum_add(index, 1), &block)
    end
    while Primitive.index_within?(index, Primitive.array_length(self))
      result = yield(result, Primitive.array_load(self, index))
      index = Primitive.fixnum_add(index, 1)
    end
    result
  end

  # The block's first true result for this array's and the other's elements at one position, or nil.
  # Unrolls on a tuple.
  def __search_beside(other, index, &block)
    Primitive.static(:index)
    if Primitive.literal?(Primitive.array_length(self))
      return unless __both_reach?(other, index)

      return yield(Primitive.array_load(self, index), Primitive.array_load(other, index)) ||
             __search_beside(other, Primitive.fixnum_add(index, 1), &block)
    end
    while __both_reach?(other, index)
      result = yield(Primitive.array_load(self, index), Primitive.array_load(other, index))
      return result if result

      index = Primitive.fixnum_add(index, 1)
    end
  end

  def __both_reach?(other, index)
    Primitive.static(:index)
    Primitive.index_within?(index, Primitive.array_length(self)) &&
      Primitive.index_within?(index, Primitive.array_length(other))
  end

  # The values of one `yield` as a single element.
  def __packed = Primitive.index_within?(1, Primitive.array_length(self)) ? self : __at(0)

  def self.__too_long?(length) = Primitive.int_le(0x1000_0000_0000_0000, length)
end
