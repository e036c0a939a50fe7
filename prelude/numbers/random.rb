# Random numbers, in CRuby's sequences. A `state` is the runtime's generator, nil for the default one, or a
# ByteRandom.

class Random
  module Formatter
    def random_number(limit = 0)
      return Random.__float(self) if limit.nil? || (Complex.__real?(limit) && limit <= 0)

      Random.__invalid(limit) unless Numeric === limit || Range === limit
      Random.__draw(Random.__state_of(self), limit) || Random.__float(self)
    end

    def rand(limit = (omitted = true; nil))
      return random_number(limit) if Internal::ByteRandom === Random.__state_of(self)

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

    def __float(generator) = __fraction(__state_of(generator))
    def __fraction(state) = Internal::ByteRandom === state ? state.fraction : Primitive.random_float(state)
    def __fraction_to_one(state) = Internal::ByteRandom === state ? state.fraction_to_one : Primitive.random_float_inclusive(state)
    def __up_to(state, max) = Internal::ByteRandom === state ? state.up_to(max) : Primitive.random_up_to(state, max)

    def __builtin?(generator) = generator.nil? || Random === generator || Primitive.same?(generator, Random)

    def __state_of(generator)
      return generator.__state if Random === generator

      Internal::ByteRandom.new(generator) unless generator.nil? || (Class === generator && Primitive.responds?(generator, :new_seed))
    end

    # A number below a limit or within a Range, or nil if there is none.
    def __draw(state, limit)
      if Float === limit
        return if __finite(limit) < 0.0

        limit == 0.0 ? __fraction(state) : __fraction(state) * limit
      elsif __numeric_range?(limit) then __within(state, limit)
      elsif !limit.nil?
        count = limit.__to_int
        count > 0 ? __up_to(state, count - 1) : nil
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
      max < 0 ? nil : first + __up_to(state, max)
    end

    def __float_within(state, first, last, width, exclusive)
      return if !width.finite? && __finite(first.__to_float) > __finite(last.__to_float)
      return if width < 0.0
      return exclusive ? nil : first + 0.0 if width == 0.0

      fraction = exclusive ? __fraction(state) : __fraction_to_one(state)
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

module Internal
  # Draws numbers from the `bytes` of an object that mixes in Random::Formatter, such as SecureRandom.
  class ByteRandom
    def initialize(source)
      @source = source
    end

    def fraction = words(2).then { |pair| (((pair >> 37) << 26) | ((pair & 0xffff_ffff) >> 6)) / 9_007_199_254_740_992.0 }
    def fraction_to_one = ((words(2) * 0x20_0000_0000_0001) >> 64) / 9_007_199_254_740_992.0

    # A small number is cut from as many pieces of each draw as fit.
    def up_to(max)
      width = max.bit_length
      count = (width + 31) / 32
      value = max + 1
      bits = left = 0
      while value > max && max > 0
        if left < width
          bits = count == 2 && Primitive.fixnum?(max) ? take(8).unpack1("Q").to_i : words(count)
          left = count * 32
        end
        value = bits & ((1 << width) - 1)
        bits >>= width
        left -= width
      end
      max == 0 ? 0 : value
    end

    # The first is the most significant.
    def words(count) = take(count * 4).unpack("L*").inject(0) { |number, word| (number << 32) | word.to_i }

    def take(count)
      bytes = @source.__send__(:bytes, count)
      raise TypeError, "wrong argument type #{bytes.__describe} (expected String)" unless String === bytes
      raise RangeError, "random data too #{bytes.bytesize < count ? "short" : "long"}" unless bytes.bytesize == count

      bytes
    end
  end
end
