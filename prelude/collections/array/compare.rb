# Comparing, hashing and ordering arrays.
class Array
  def ==(other)
    return Primitive.responds?(other, :to_ary) && other.__same_or_equal?(self) unless Array === other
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

    __fold(Primitive.array_load(self, 0), 1) do |best, element|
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

    __fold(Primitive.array_load(self, 0), 1) do |best, element|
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
    start = Primitive.literal?(Primitive.array_length(self)) ? 0 : __same_integers(other)
    __search_beside(other, start) { |mine, theirs| !mine.__same_or_equal?(theirs) } ? false : true
  end

  # How many leading elements are the very same Integers in an array of the same length. This loop calls nothing.
  def __same_integers(other)
    count = 0
    while Primitive.index_within?(count, Primitive.array_length(self))
      element = Primitive.array_load(self, count)
      break unless Integer === element && Primitive.same?(element, Primitive.array_load(other, count))

      count = Primitive.fixnum_add(count, 1)
    end
    count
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
