# Comparing, hashing and ordering arrays.
class Array
  def ==(other)
    return other.__claims?(:to_ary) && other.__same_or_equal?(self) unless Array === other
    return false unless Primitive.int_eq(Primitive.array_length(self), Primitive.array_length(other))
    return true if !Primitive.literal?(Primitive.array_length(self)) && Primitive.same?(self, other)

    Internal::Recursion.guard(self, self, :==, other) { |recursive| recursive || __elements_equal?(other) }
  end

  def eql?(other)
    return false unless Array === other && Primitive.int_eq(Primitive.array_length(self), Primitive.array_length(other))

    Internal::Recursion.guard(self, self, :eql?, other) { |recursive| recursive || __elements_eql?(other) }
  end

  def hash = Internal::Hashing.guard(self, self) { __elements_hash(Primitive.array_length(self)) }

  def <=>(other)
    other = other.__try_ary
    return unless other
    return 0 if Primitive.same?(self, other)

    Internal::Recursion.guard(self, self, :<=>, other) do |recursive|
      difference = __search_beside(other, 0) { |mine, theirs| __difference(mine <=> theirs) } unless recursive
      next Primitive.array_length(self) <=> Primitive.array_length(other) unless difference

      Array === difference ? Primitive.array_load(difference, 0) : difference
    end
  end

  def min(count = nil, &block)
    return __extremes(count, false, &block) unless count.nil?
    return if empty?

    least = __best_fixnum { |number, best| Primitive.fixnum_lt(number, best) } unless block_given?
    least || __fold(Primitive.array_load(self, 0), 1) do |best, element|
      if block_given? || Primitive.literal?(Primitive.array_length(self))
        Internal::Order.less?(element, best, &block) ? element : best
      else
        Internal::Order.greater?(best, element) ? element : best
      end
    end
  end

  def max(count = nil, &block)
    return __extremes(count, true, &block) unless count.nil?
    return if empty?

    greatest = __best_fixnum { |number, best| Primitive.fixnum_lt(best, number) } unless block_given?
    greatest || __fold(Primitive.array_load(self, 0), 1) do |best, element|
      if block_given? || Primitive.literal?(Primitive.array_length(self))
        Internal::Order.greater?(element, best, &block) ? element : best
      else
        Internal::Order.less?(best, element) ? element : best
      end
    end
  end

  def minmax(&block)
    block_given? ? __minmax { |left, right| Internal::Order.compare(left, right, &block) } : [min, max]
  end

  def sort(&block)
    Internal::MergeSort.sorted(self, !block_given?) { |left, right| Internal::Order.greater?(left, right, &block) }
  end

  def sort!(&block)
    __check_frozen
    replace(sort(&block))
  end

  def sort_by!(&block)
    return __enumerator(:sort_by!) unless block_given?

    __check_frozen
    length > 1 ? replace(sort_by(&block)) : self
  end

  # The element that beats all others by the block, if all are fixnums. The loop has no exit, so that it vectorises.
  def __best_fixnum
    return if Primitive.literal?(Primitive.array_length(self))

    first = Primitive.array_load(self, 0)
    return unless Integer === first && Primitive.fixnum?(first)

    best = first
    index = others = 0
    while Primitive.index_within?(index, Primitive.array_length(self))
      element = Primitive.array_load(self, index)
      number = Integer === element && Primitive.fixnum?(element) ? element : first
      others = Primitive.fixnum_add(others, Primitive.same?(number, element) ? 0 : 1)
      best = number if yield(number, best)
      index = Primitive.fixnum_add(index, 1)
    end
    best if Primitive.int_eq(others, 0)
  end

  # Takes elements in pairs, so that each pair costs three calls of the block.
  def __minmax
    least = greatest = __at(0)
    index = 0
    while index < length
      low = high = Primitive.array_load(self, index)
      if index + 1 < length
        other = Primitive.array_load(self, index + 1)
        order = yield(low, other)
        high = other if order < 0
        low = other if order > 0
      end
      least = low if index == 0 || yield(low, least) < 0
      greatest = high if index == 0 || yield(high, greatest) > 0
      index += 2
    end
    [least, greatest]
  end

  def __elements_equal?(other)
    start = Primitive.literal?(Primitive.array_length(self)) ? 0 : __equal_numbers(other)
    __search_beside(other, start) { |mine, theirs| !mine.__same_or_equal?(theirs) } ? false : true
  end

  # The length of a prefix of numbers that are plainly equal in an array of the same length. Each run of 64 is
  # compared with no exit, so that it vectorises.
  def __equal_numbers(other)
    start = 0
    while Primitive.fixnum_le(stop = Primitive.fixnum_add(start, 64), Primitive.array_length(self))
      index = start
      unequal = 0
      while Primitive.fixnum_lt(index, stop)
        equal = __plainly_equal?(Primitive.array_load(self, index), Primitive.array_load(other, index))
        unequal = Primitive.fixnum_add(unequal, equal ? 0 : 1)
        index = Primitive.fixnum_add(index, 1)
      end
      break unless Primitive.int_eq(unequal, 0)

      start = stop
    end
    start
  end

  def __plainly_equal?(mine, theirs)
    return Float === theirs && Primitive.float_eq(mine, theirs) if Float === mine

    Integer === mine && Primitive.same?(mine, theirs)
  end

  def __elements_eql?(other) = __search_beside(other, 0) { |mine, theirs| !mine.__eql?(theirs) } ? false : true

  def __elements_hash(seed)
    __fold(seed, 0) { |hash, element| Internal::Hashing.combine(hash, Internal::Hashing.of(element)) }
  end

  # Nil for a tie, and otherwise something true: the order itself if it is an Integer, or else wrapped.
  def __difference(order)
    return [order] unless Integer === order

    order unless Primitive.int_eq(order, 0)
  end
end
