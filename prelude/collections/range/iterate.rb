# Walking a range, and the answers that can be had without walking it.
class Range
  def each(&block)
    return __enumerator(:each) unless block_given?

    first = @begin
    last = @end
    if Integer === first && (Integer === last || last.nil?)
      stop = last.nil? || @exclusive ? last : Primitive.int_add(last, 1)
      while stop.nil? || Primitive.int_lt(first, stop)
        yield first
        first = Primitive.int_add(first, 1)
      end
    else
      __each_successor(first, last, &block)
    end
    self
  end
  alias __each each

  def reverse_each(&block)
    return to_enum(:reverse_each) { __reverse_size } unless block_given?

    first = @begin
    last = @end
    __cannot_iterate(last) if last.nil?
    if Integer === last && (Integer === first || first.nil?)
      last = Primitive.int_sub(last, 1) if @exclusive
      while first.nil? || Primitive.int_le(first, last)
        yield last
        last = Primitive.int_sub(last, 1)
      end
    else
      __entries.reverse_each(&block)
    end
    self
  end

  def to_a
    raise RangeError, "cannot convert endless range to an array" if @end.nil?

    __entries
  end
  alias entries to_a

  def to_set(*arguments, &block)
    raise RangeError, "cannot convert endless range to a set" if @end.nil?

    super
  end

  def size
    first = @begin
    last = @end
    unless Integer === first
      __cannot_iterate(first) unless Primitive.responds?(first, :succ)
      return
    end
    return Float::INFINITY if last.nil?

    Internal::Progression.size(first, last, 1, @exclusive) if Numeric === last
  end

  def count(item = (no_item = true; nil), &block)
    return __count_matches(item, no_item, &block) if !no_item || block_given?
    return Float::INFINITY if @begin.nil? || @end.nil?

    __integers? ? size : __count_matches(nil, true)
  end

  def first(count = (single = true; nil))
    first = @begin
    raise RangeError, "cannot get the first element of beginless range" if first.nil?

    single ? first : __take(__take_count(count))
  end

  def last(count = (single = true; nil))
    last = @end
    raise RangeError, "cannot get the last element of endless range" if last.nil?
    return last if single

    __integers? ? __take_backwards(Internal::Count.check(count, "negative array size")).reverse! : to_a.last(count)
  end

  def min(count = (single = true; nil), &block)
    first = @begin
    last = @end
    raise RangeError, "cannot get the minimum of beginless range" if first.nil?

    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if last.nil?

      return super(count, &block)
    end
    return self.first(count) unless single

    first if last.nil? || first.__compare(last) < (@exclusive ? 0 : 1)
  end

  def max(count = (single = true; nil), &block)
    first = @begin
    last = @end
    raise RangeError, "cannot get the maximum of endless range" if last.nil?

    if block_given?
      raise RangeError, "cannot get the maximum of beginless range with custom comparison method" if first.nil?

      return super(count, &block)
    end
    return __take_backwards(__take_count(count)) unless single
    return __greatest(first, last) if Numeric === last || !@exclusive
    raise RangeError, "cannot get the maximum of beginless range with custom comparison method" if first.nil?

    super(nil)
  end

  def minmax(&block) = block_given? ? super(&block) : [min, max]

  def sum(initial = 0, &block)
    first = @begin
    last = @end
    return __sum(initial, &block) if block_given? || !(Integer === first && Integer === last && Integer === initial)

    last -= 1 if @exclusive
    last < first ? initial : initial + (last - first + 1) * (first + last) / 2
  end

  # The element at an index, for a range that starts at an Integer.
  def __at(index)
    element = @begin + index
    element if __covers?(element)
  end

  def __take_count(count) = Internal::Count.check(count, "negative array size (or size too big)")
  def __integers? = Integer === @begin && Integer === @end

  def __each_successor(first, last, &block)
    if String === first && !last.nil?
      first.upto(last, @exclusive, &block)
    elsif Symbol === first && Symbol === last
      first.to_s.upto(last.to_s, @exclusive) { |name| yield name.to_sym }
    else
      __cannot_iterate(first) unless Primitive.responds?(first, :succ)
      first = first.dup if String === first
      while (order = last.nil? ? -1 : Internal::Order.loosely(first, last)) < (@exclusive ? 0 : 1)
        # The block may change a String, so its successor is taken first.
        following = first.succ if String === first
        yield first
        break if order == 0

        first = following || first.__send__(:succ)
      end
    end
  end

  def __greatest(first, last)
    order = first.nil? ? -1 : first.__compare(last)
    return if order > 0
    return last unless @exclusive
    raise TypeError, "cannot exclude non Integer end value" unless Integer === last
    return if order == 0
    raise TypeError, "cannot exclude end value with non Integer begin value" unless Integer === first || first.nil?

    last - 1
  end

  def __take_backwards(count)
    taken = []
    reverse_each { |element| taken.length < count ? taken.__push(element) : break }
    taken
  end

  def __reverse_size
    first = @begin
    last = @end
    __cannot_iterate(last) if last.nil?
    return Integer === last ? Float::INFINITY : __cannot_iterate(last) if first.nil?
    return Numeric === last ? size : __cannot_iterate(last) if Integer === first

    __cannot_iterate(last) unless Primitive.responds?(first, :succ)
  end

  def __cannot_iterate(value)
    Primitive.cold
    raise TypeError, "can't iterate from #{value.__class_name}"
  end
end
