module Comparable
  def ==(other)
    return true if Primitive.same?(self, other)

    # The default `<=>` asks `==` in turn.
    __guard_recursion(:comparable_equal, other) do |recursive|
      order = recursive ? nil : self <=> other
      order.nil? ? false : !(order > 0 || order < 0)
    end
  end

  def <(other) = Primitive.fixnum_lt(__compare(other), 0)
  def <=(other) = Primitive.fixnum_le(__compare(other), 0)
  def >(other) = Primitive.fixnum_lt(0, __compare(other))
  def >=(other) = Primitive.fixnum_le(0, __compare(other))
  def between?(min, max) = Primitive.fixnum_le(0, __compare(min)) && Primitive.fixnum_le(__compare(max), 0)

  def clamp(min, max = (one_argument = true; nil))
    return __clamp(min, max) unless one_argument
    raise TypeError, "wrong argument type #{min.__describe} (expected Range)" unless Range === min

    last = min.end
    raise ArgumentError, "cannot clamp with an exclusive range" if !last.nil? && min.exclude_end?

    __clamp(min.begin, last)
  end

  def __clamp(min, max)
    __bounds_reversed if !min.nil? && !max.nil? && Primitive.fixnum_lt(0, min.__compare(max))
    unless min.nil?
      order = __compare(min)
      return self if Primitive.int_eq(order, 0)
      return min if Primitive.fixnum_lt(order, 0)
    end
    return self if max.nil?

    Primitive.fixnum_le(__compare(max), 0) ? self : max
  end

  def __bounds_reversed
    Primitive.cold
    raise ArgumentError, "min argument must be less than or equal to max argument"
  end
end
