# Counting loops.

class Integer
  def times
    return to_enum(:times) { self < 0 ? 0 : self } unless block_given?

    count = __saturated
    index = 0
    while Primitive.fixnum_lt(index, count)
      yield index
      index = Primitive.fixnum_add(index, 1)
    end
    self
  end

  def upto(limit)
    return to_enum(:upto, limit) { __count_to(limit, 1) } unless block_given?

    value = self
    until value > limit
      yield value
      value = Primitive.int_add(value, 1)
    end
    self
  end

  def downto(limit)
    return to_enum(:downto, limit) { __count_to(limit, -1) } unless block_given?

    value = self
    until value < limit
      yield value
      value = Primitive.int_sub(value, 1)
    end
    self
  end

  def __count_to(limit, stride) = limit.nil? ? __comparison_failed(nil) : __step_size(limit, stride)

  # A fixnum to count up to instead: no loop lives long enough to tell the difference.
  def __saturated
    return self if Primitive.fixnum?(self)

    Primitive.int_lt(self, 0) ? 0 : Internal::FIXNUM_MAX
  end
end

class Numeric
  def step(limit = (no_limit = true; nil), stride = (no_stride = true; nil),
           to: (no_to = true; nil), by: (no_by = true; nil), &block)
    raise ArgumentError, "to is given twice" unless no_limit || no_to
    raise ArgumentError, "step is given twice" unless no_stride || no_by

    __step_missing if !no_stride && stride.nil? && block_given?
    last = no_to ? limit : to
    increment = no_by ? stride : by
    increment = 1 if increment.nil?
    __step_is_zero if increment == 0
    unless block_given?
      return __step_enumerator(last, increment) do
        [(limit.__inspect unless no_limit), (stride.__inspect unless no_stride),
         ("by: #{by.__inspect}" unless no_by), ("to: #{to.__inspect}" unless no_to)].compact.join(", ")
      end
    end

    __step(last, increment, &block)
    self
  end

  # The block gives the arguments as `inspect` shows them.
  def __step_enumerator(limit, stride, &arguments)
    if Numeric === stride && (limit.nil? || Numeric === limit)
      Enumerator::ArithmeticSequence.__new(self, :step, self, limit, stride, false, &arguments)
    else
      to_enum(:step, limit, stride) { __step_size(limit, stride) }
    end
  end

  def __step(limit, stride, &block)
    descending = __descending?(stride)
    if !(Float === self || Float === limit || Float === stride)
      __step_by_adding(limit, stride, descending, &block)
    elsif Integer === self && Integer === stride && limit.infinite? == (descending ? -1 : 1)
      __step_by_adding(nil, stride, descending, &block)
    else
      __to_float.__each_step(__float_limit(limit, descending), stride.__to_float, false, &block)
    end
  end

  def __step_by_adding(limit, stride, descending)
    value = self
    until !limit.nil? && (descending ? value < limit : value > limit)
      yield value
      value += stride
    end
  end

  # How many values `step` yields.
  def __step_size(limit, stride)
    descending = __descending?(stride)
    return Float::INFINITY if limit.nil?

    if Float === self || Float === limit || Float === stride
      count = __to_float.__step_count(__float_limit(limit, descending), stride.__to_float, false)
      count.infinite? ? count : count.to_i
    elsif descending ? self < limit : self > limit
      0
    else
      (limit - self).__send__(:div, stride) + 1
    end
  end

  def __descending?(stride)
    stride.__comparison_failed(0) unless Primitive.responds?(stride, :>)
    !(stride > 0)
  end

  def __float_limit(limit, descending)
    return descending ? -Float::INFINITY : Float::INFINITY if limit.nil?
    raise TypeError, "no implicit conversion to float from string" if String === limit

    limit.__to_float
  end

  def __step_missing
    Primitive.cold
    raise TypeError, "step must be numeric"
  end

  def __step_is_zero
    Primitive.cold
    raise ArgumentError, "step can't be 0"
  end
end

class Float
  # How many values there are from self to `limit`, allowing for rounding error. It may be infinite.
  def __step_count(limit, stride, exclusive) = Primitive.float_step_count(self, limit, stride, exclusive)

  # Multiplies rather than adds, so that errors do not build up.
  def __each_step(limit, stride, exclusive)
    count = __step_count(limit, stride, exclusive)
    index = 0.0
    while index < count
      value = stride.infinite? ? self : (index * stride) + self
      value = limit if !exclusive && (stride >= 0.0 ? limit < value : value < limit)
      yield value
      index += 1.0
    end
  end
end
