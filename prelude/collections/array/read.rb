# Making arrays, and reading them by position.
class Array
  def self.[](*elements) = Primitive.allocate(self).__concat(elements)
  def self.try_convert(object) = object.__try_ary

  def initialize(size = (no_size = true; nil), element = (no_element = true; nil), &block)
    __check_frozen
    source = size.__try_ary if no_element && !(Integer === size)
    if source
      __become_copy(source)
    elsif no_size
      __block_unused if block_given? && $verbose
      __discard
    else
      __default_unused if block_given? && !no_element
      __populate(size.__to_index, element, &block)
    end
    self
  end

  def initialize_copy(original)
    __check_frozen
    __become_copy(original.__to_ary)
  end

  def length = Primitive.array_length(self)
  alias size length
  alias __size_hint length

  def empty? = Primitive.int_eq(Primitive.array_length(self), 0)

  def [](index, count = (single = true; nil))
    Primitive.static(:index)
    return __slice(index.__to_index, count.__to_index) unless single

    if Integer === index && Primitive.index_within?(index, Primitive.array_length(self))
      Primitive.array_load(self, index)
    else
      __read_elsewhere(index)
    end
  end
  alias slice []

  def at(index)
    Primitive.static(:index)
    Integer === index ? self[index] : self[index.__to_index]
  end

  def first(count = (single = true; nil))
    single ? __at(0) : __view(0, __end_count(count))
  end

  def last(count = (single = true; nil))
    return __at(Primitive.fixnum_add(Primitive.array_length(self), -1)) if single

    count = __end_count(count)
    __view(Primitive.fixnum_sub(Primitive.array_length(self), count), count)
  end

  def take(count) = __clipped(0, Internal::Count.check(count, "attempt to take negative size"))

  def drop(count)
    start = __available(0, Internal::Count.check(count, "attempt to drop negative size"))
    __clipped(start, Primitive.array_length(self))
  end

  def fetch(index, default = (no_default = true; nil))
    __default_unused if block_given? && !no_default
    given = index.__to_index
    position = __position(given)
    return Primitive.array_load(self, position) if Primitive.index_within?(position, Primitive.array_length(self))
    return yield(index) if block_given?

    no_default ? __outside_bounds(given) : default
  end

  def fetch_values(*indexes, &block) = indexes.__map { |index| fetch(index, &block) }

  def values_at(*selectors)
    result = []
    selectors.__each do |selector|
      next result.__push(at(selector)) unless Range === selector

      start = selector.__start!(length)
      selector.__count(start, length).times { |offset| result.__push(__at(start + offset)) }
    end
    result
  end

  def dig(index, *path)
    Primitive.static(:index)
    at(index).__dig(*path)
  end

  def __become_copy(source)
    Primitive.same?(self, source) ? self : __discard.__take_slice(source, 0, Primitive.array_length(source))
  end

  def __populate(size, element)
    __invalid_size(size) if Primitive.fixnum_lt(size, 0) || Array.__too_long?(size)
    __discard
    return __extend(size, element) unless block_given?

    __grow(size) if Primitive.fixnum_lt(Primitive.array_capacity(self), size)
    index = 0
    while Primitive.fixnum_lt(index, size)
      __push(yield(index))
      index = Primitive.fixnum_add(index, 1)
    end
    self
  end

  # Reads at anything but an Integer from zero up to the length.
  def __read_elsewhere(index)
    Primitive.rare
    Primitive.static(:index)
    case index
    when Integer
      position = Primitive.int_add(index, Primitive.array_length(self))
      return Primitive.array_load(self, position) if Primitive.index_within?(position, Primitive.array_length(self))

      index.__to_c_long unless Primitive.fixnum?(index) # Raises beyond 64 bits.
      nil
    when Range then __slice_range(index)
    when Enumerator::ArithmeticSequence then __slice_sequence(index)
    else __at(__position(index.__to_index))
    end
  end

  # Counts a negative fixnum from the end. The result is negative if it falls before the start.
  def __position(index)
    Primitive.fixnum_lt(index, 0) ? Primitive.fixnum_add(index, Primitive.array_length(self)) : index
  end

  def __boundary?(position) = Primitive.index_within?(position, Primitive.fixnum_add(Primitive.array_length(self), 1))

  def __slice(index, count)
    start = __position(index)
    __clipped(start, count) if __boundary?(start) && Primitive.fixnum_le(0, count)
  end

  def __slice_range(range)
    start = range.__start(length)
    count = range.__count(start, length)
    __clipped(start, count) if __boundary?(start)
  end

  def __slice_sequence(sequence)
    step = sequence.step.__to_index
    raise ArgumentError, "slice step cannot be zero" if step == 0

    range = sequence.__ascending_range
    start = range.__start(length)
    count = range.__count(start, length)
    raise RangeError, "#{sequence.inspect} out of range" if step.abs > 1 && (!__boundary?(start) || count > length)
    return unless __boundary?(start)

    count = __available(start, count)
    start += count - 1 if step < 0
    Array.new((count + step.abs - 1) / step.abs) { |index| Primitive.array_load(self, start + index * step) }
  end

  # How many elements `first(count)` and its like cover.
  def __end_count(count) = __available(0, Internal::Count.check(count, "negative array size"))

  def __invalid_size(size)
    Primitive.cold
    raise ArgumentError, size < 0 ? "negative array size" : "array size too big"
  end

  def __outside_bounds(index)
    Primitive.cold
    raise IndexError, "index #{index} outside of array bounds: #{-length}...#{length}"
  end
end
