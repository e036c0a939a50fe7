# Random numbers, in CRuby's sequences. A `state` is the runtime's generator, or nil for the default one.

class Random
  module Formatter
    def random_number(limit = 0)
      return Random.__float(self) if limit.nil? || (Complex.__real?(limit) && limit <= 0)

      Random.__invalid(limit) unless Numeric === limit || Range === limit
      Random.__draw(Random.__state_of(self), limit) || Random.__float(self)
    end

    def rand(limit = (omitted = true; nil))
      omitted ? Random.__float(self) : Random.__draw(Random.__state_of(self), limit) || Random.__invalid(limit)
    end
  end

  include Formatter
  extend Formatter

  class << self
    def new_seed = Primitive.random_new_seed
    def seed = Primitive.random_default_seed
    def bytes(count) = Primitive.random_bytes(nil, __byte_count(count))
    def urandom(count) = Primitive.random_system_bytes(__byte_count(count))

    def srand(seed = Primitive.random_new_seed)
      number = seed.__to_int
      previous = Primitive.random_default_seed
      Primitive.random_reseed(number)
      previous
    end

    # An Integer in `0...count`, from the value of a `random:` keyword. The count is a positive fixnum.
    def __below(generator, count)
      return Primitive.random_up_to(__state_of(generator), count - 1) if __builtin?(generator)

      value = generator.__send__(:rand, count).__to_c_long
      raise RangeError, "random number too #{value < 0 ? "small" : "big"} #{value}" if value < 0 || value >= count

      value
    end

    def __float(generator) = Primitive.random_float(__state_of(generator))

    def __builtin?(generator) = generator.nil? || Random === generator || Primitive.same?(generator, Random)

    def __state_of(generator)
      return generator.__state if Random === generator

      Primitive.unsupported("Random::Formatter outside Random") unless generator.nil? || Class === generator
      nil
    end

    # A number below a limit or within a Range, or nil if there is none.
    def __draw(state, limit)
      if Float === limit
        return if __finite(limit) < 0.0

        limit == 0.0 ? Primitive.random_float(state) : Primitive.random_float(state) * limit
      elsif __numeric_range?(limit) then __within(state, limit)
      elsif !limit.nil?
        count = limit.__to_int
        count > 0 ? Primitive.random_up_to(state, count - 1) : nil
      end
    end

    def __numeric_range?(limit) = Range === limit && (limit.end.nil? || Primitive.responds?(limit.end, :-))

    def __within(state, range)
      first = range.begin
      last = range.end
      raise Errno::EDOM if first.nil? || last.nil?

      width = last - first
      return __float_within(state, first, last, width, range.exclude_end?) if Float === width

      max = range.exclude_end? ? width.__to_int - 1 : width.__to_int
      max < 0 ? nil : first + Primitive.random_up_to(state, max)
    end

    def __float_within(state, first, last, width, exclusive)
      return if !width.finite? && __finite(first.__to_float) > __finite(last.__to_float)
      return if width < 0.0
      return exclusive ? nil : first + 0.0 if width == 0.0

      fraction = exclusive ? Primitive.random_float(state) : Primitive.random_float_inclusive(state)
      return first + (fraction * width) if width.finite?

      # The width has overflowed, but half of it cannot.
      low = first.__to_float / 2
      high = last.__to_float / 2
      ((fraction - 0.5) * (high - low) * 2) + (high + low)
    end

    def __finite(number) = number.finite? ? number : raise(Errno::EDOM)

    def __byte_count(count)
      length = count.__to_c_long
      length < 0 ? raise(ArgumentError, "negative string size (or size too big)") : length
    end

    def __invalid(limit)
      Primitive.cold
      raise ArgumentError, "invalid argument - #{limit}"
    end
  end

  attr_reader :seed

  def initialize(seed = Primitive.random_new_seed)
    @seed = seed.__to_int
    @state = Primitive.random_new(@seed)
  end

  def bytes(count) = Primitive.random_bytes(@state, Random.__byte_count(count))

  def ==(other)
    Random === other && Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) &&
      @seed == other.seed && Primitive.random_same(@state, other.__state)
  end

  def __state = @state

  private

  def initialize_copy(original)
    @seed = original.seed
    @state = Primitive.random_copy(original.__state)
    self
  end
end

module Kernel
  module_function

  def srand(...) = Random.srand(...)

  def rand(limit = nil)
    Primitive.static(:limit)
    return Primitive.random_float(nil) if limit.nil?
    return Random.__within(nil, limit) if Random.__numeric_range?(limit)
    return rand(limit.__to_int) unless Integer === limit

    Primitive.int_eq(limit, 0) ? Primitive.random_float(nil) : Primitive.random_up_to(nil, limit.abs - 1)
  end
end
