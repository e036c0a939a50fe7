# Walking a range in strides.
class Range
  def step(stride = (implicit = true; 1), &block)
    return __step(stride, implicit, &block) if block_given?

    __check_stride(stride, implicit)
    return implicit ? to_enum(:step) : to_enum(:step, stride) unless __arithmetic?(stride)

    Enumerator::ArithmeticSequence.__new(self, :step, @begin, @end, stride, @exclusive) do
      implicit ? "" : stride.__inspect
    end
  end

  def %(stride, &block)
    return __step(stride, nil, &block) if block_given?

    __check_stride(stride, nil)
    return to_enum(:%, stride) unless __arithmetic?(stride)

    Enumerator::ArithmeticSequence.__new(self, :%, @begin, @end, stride, @exclusive) { stride.__inspect }
  end

  def __arithmetic?(stride)
    return Numeric === stride && Numeric === @begin && (Numeric === @end || @end.nil?) unless @begin.nil?
    return true if Numeric === stride && Numeric === @end

    raise ArgumentError, "#step for non-numeric beginless ranges is meaningless"
  end

  def __check_stride(stride, implicit)
    first = @begin
    countable = Numeric === first || String === first || Symbol === first || (first.nil? && Numeric === @end)
    raise ArgumentError, "step is required for non-numeric ranges" if implicit && !countable
    raise ArgumentError, "step can't be 0" if Numeric === first && Numeric === stride && stride == 0
  end

  def __step(stride, implicit, &block)
    __check_stride(stride, implicit)
    first = @begin
    last = @end
    raise ArgumentError, "#step iteration for beginless ranges is meaningless" if first.nil?

    if Numeric === first && Numeric === stride && (Numeric === last || last.nil?)
      Internal::Progression.each(first, last, stride, @exclusive, &block)
    elsif Integer === stride && (String === first || Symbol === first)
      __each_nth(stride, &block)
    else
      __step_by_adding(first, last, stride, &block)
    end
    self
  end

  def __each_nth(stride)
    wait = 1
    __each do |element|
      next unless (wait -= 1) == 0

      wait = stride
      yield element
    end
  end

  def __step_by_adding(value, last, stride)
    way = last.nil? ? -1 : Internal::Order.loosely(value, last)
    return unless last.nil? || way == 0 || Internal::Order.loosely(value, value + stride) == way

    while (order = last.nil? ? -1 : Internal::Order.loosely(value, last)) == 0 ? !@exclusive : order == way
      yield value
      break if order == 0

      value += stride
    end
  end
end
