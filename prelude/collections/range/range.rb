# Making, comparing and printing ranges, and asking what they contain.
class Range
  Primitive.container

  def self.__new(first, last, exclusive) = Primitive.allocate(Range).__setup(first, last, exclusive).freeze

  def initialize(first, last, exclusive = false)
    __check_frozen
    __setup(first, last, exclusive ? true : false)
    Primitive.freeze(self) if Primitive.same?(Primitive.class_of(self), Range)
    nil
  end

  def initialize_copy(other)
    __check_frozen
    __setup(other.begin, other.end, other.exclude_end?)
  end

  attr_reader :begin, :end

  def exclude_end? = @exclusive

  def ==(other)
    return false unless Range === other && Primitive.same?(@exclusive, other.exclude_end?)

    @begin.__same_or_equal?(other.begin) && @end.__same_or_equal?(other.end)
  end

  def eql?(other)
    return false unless Range === other && Primitive.same?(@exclusive, other.exclude_end?)

    @begin.__eql?(other.begin) && @end.__eql?(other.end)
  end

  def hash = [@begin, @end].__elements_hash(@exclusive ? -1 : -2)

  def to_s = "#{@begin}#{__dots}#{@end}"

  def inspect
    Internal::Recursion.guard(self, [@begin, @end], :inspect, nil) do |recursive|
      next "(... #{__dots} ...)" if recursive

      first = @begin.__inspect unless @begin.nil? && !@end.nil?
      last = @end.__inspect unless @end.nil? && !@begin.nil?
      "#{first}#{__dots}#{last}"
    end
  end

  def ===(value)
    first = @begin
    last = @end
    (first.nil? || Internal::Order.up_to?(first, value, false)) &&
      (last.nil? || Internal::Order.up_to?(value, last, @exclusive))
  end
  alias __covers? ===

  def cover?(value) = Range === value ? __covers_range?(value) : __covers?(value)

  def include?(value)
    first = @begin
    last = @end
    return __covers?(value) if __linear?(first) || __linear?(last)
    return true if first.nil? && last.nil? && (Numeric === value || Time === value)
    raise TypeError, "cannot determine inclusion in beginless/endless ranges" if first.nil? || last.nil?
    return any? { |element| element.__same_or_equal?(value) } unless String === first && String === last
    return false unless Primitive.responds?(value, :to_str)

    value = value.__to_str
    return value.bytesize == 1 && __covers?(value) if __letter?(first) && __letter?(last)

    first.upto(last, @exclusive) { |element| return true if element.__equal?(value) }
    false
  end
  alias member? include?

  def overlap?(other)
    raise TypeError, "wrong argument type #{other.__class_name} (expected Range)" unless Range === other
    return false unless __ends_after?(other.begin) && other.__ends_after?(@begin)

    if !@begin.nil? && !other.begin.nil?
      return false if (@begin <=> other.begin).nil?
    elsif @begin.nil? && other.begin.nil? && !@end.nil? && !other.end.nil?
      return false if (@end <=> other.end).nil?
    end
    __ends_after?(@begin) && other.__ends_after?(other.begin)
  end

  # Where this range starts in a sequence of the given length; negative if that is before the sequence.
  def __start(length)
    first = @begin
    return 0 if first.nil?

    start = first.__to_index
    Primitive.fixnum_lt(start, 0) ? Primitive.fixnum_add(start, length) : start
  end

  def __start!(length)
    start = __start(length)
    raise RangeError, "#{inspect} out of range" if Primitive.fixnum_lt(start, 0)

    start
  end

  # How many positions it spans from `start`, which may reach past the end of the sequence.
  def __count(start, length)
    last = @end
    stop = last.nil? ? -1 : last.__to_index
    stop += length if stop < 0
    stop += 1 if last.nil? || !@exclusive
    stop > start ? (stop - start).__saturated : 0
  end

  def __setup(first, last, exclusive)
    @begin = first
    @end = last
    @exclusive = exclusive
    __check_ends(first, last) unless (Integer === first && Integer === last) || first.nil? || last.nil?
    self
  end

  def __check_ends(first, last)
    raise ArgumentError, "bad value for range" if (first <=> last).nil?
  end

  def __dots = @exclusive ? "..." : ".."
  def __linear?(value) = Numeric === value || Time === value || Primitive.responds?(value, :to_int)
  def __letter?(text) = text.bytesize == 1 && text.__ascii?
  def __ends_after?(value) = value.nil? || @end.nil? || Internal::Order.up_to?(value, @end, @exclusive)

  def __covers_range?(other)
    first = other.begin
    last = other.end
    return false if (last.nil? && !@end.nil?) || (first.nil? && !@begin.nil?)
    return false unless other.__ends_after?(first) && (first.nil? || __covers?(first))
    return !(@exclusive && last.nil?) || other.exclude_end? if @end.nil?
    return true if Internal::Order.up_to?(last, @end, @exclusive && !other.exclude_end?)
    return false if @exclusive || !other.exclude_end? || (@end <=> last).nil?

    greatest = other.__max_if_any
    !greatest.nil? && Internal::Order.up_to?(greatest, @end, false)
  end

  def __max_if_any
    max
  rescue TypeError
    nil
  end
end
