class Range
  def bsearch(&block)
    first = @begin
    last = @end
    unless Float === first || Float === last || (Integer === (first || last) && Integer === (last || first))
      raise TypeError, "can't do binary search for #{first.__class_name}"
    end
    return to_enum(:bsearch) unless block_given?

    if Float === first || Float === last
      __bsearch_floats(first.nil? ? -Float::INFINITY : Float(first), last.nil? ? Float::INFINITY : Float(last), &block)
    elsif Integer === first && Integer === last
      Internal::Bisection.search(first, @exclusive ? last : last + 1, 1, &block)
    else
      __bsearch_unbounded(first || last, first ? 1 : -1, &block)
    end
  end

  # Searches the Floats by rank, since they are ordered as their bit patterns are.
  def __bsearch_floats(first, last)
    stop = @exclusive ? last.__rank : last.__rank + 1
    rank = Internal::Bisection.search(first.__rank, stop, 1) { |middle| yield Float.__from_rank(middle) }
    Float.__from_rank(rank) if rank
  end

  # Moves `origin` in ever longer strides until the block points back.
  def __bsearch_unbounded(origin, distance, &block)
    while true
      probe = origin + distance
      way = Internal::Bisection.direction(yield(probe))
      return probe if way == 0
      return Internal::Bisection.search(origin, probe + 1, 1, &block) if way < 0 && distance > 0
      return Internal::Bisection.search(probe, origin + 1, 1, &block) if way > 0 && distance < 0

      origin = probe
      distance *= 2
    end
  end
end

class Float
  def self.__from_rank(rank)
    exponent, fraction = rank.abs.divmod(1 << 52)
    magnitude = exponent == 0 ? Math.ldexp(fraction, -1074) : Math.ldexp(fraction + (1 << 52), exponent - 1075)
    rank < 0 ? -magnitude : magnitude
  end

  # How many Floats this one is away from zero.
  def __rank
    return -(-self).__rank if self < 0.0
    return 0x7ff << 52 unless finite?
    return Math.ldexp(self, 1074).to_i if self < Float::MIN

    fraction, exponent = Math.frexp(self)
    ((exponent + 1021) << 52) + Math.ldexp(fraction, 53).to_i
  end
end
