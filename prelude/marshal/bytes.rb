# The lowest layer of Marshal's format: counts, runs of bytes, and the digits of numbers.
module Internal
  class MarshalOutput
    attr_reader :bytes

    def initialize
      @bytes = String.__buffer(64, BINARY)
    end

    def byte(value) = @bytes.__append_codepoint(value & 255)
    def tag(letter) = @bytes.__append(letter)

    # A small number is one byte. Any other is its size, negated if it is negative, and then its bytes.
    def count(value)
      return byte(value == 0 ? 0 : value + (value > 0 ? 5 : -5)) if value > -124 && value < 123

      size = (value.bit_length + 7) / 8
      byte(value < 0 ? -size : size)
      size.times { |index| byte(value >> (8 * index)) }
    end

    def run(string)
      count(string.bytesize)
      @bytes.__append(string.__ascii? ? string : string.b)
    end

    def bignum(value)
      tag(value < 0 ? "-" : "+")
      digits = value.abs.to_s(16)
      words = (digits.bytesize + 3) / 4
      count(words)
      @bytes.__append([digits.rjust(words * 4, "0")].pack("H*").reverse)
    end

    def float(value)
      return run(value.nan? ? "nan" : value < 0 ? "-inf" : "inf") unless value.finite?

      text = value.to_s
      run("#{"-" if text.start_with?("-")}#{value == 0 ? "0" : magnitude(text.delete_prefix("-"))}")
    end

    # Respells what `Float#to_s` gives, with an exponent wherever that saves a trailing zero.
    def magnitude(text)
      mantissa, _, exponent = text.partition("e")
      digits = mantissa.delete(".").lstrip("0")
      point = digits.bytesize - mantissa.partition(".")[2].bytesize + exponent.to_i
      digits = digits.rstrip("0")
      return "0.#{"0" * -point}#{digits}" if point <= 0 && point > -4

      scientific = point <= 0 || point > digits.bytesize
      whole = scientific ? 1 : point
      digits.insert(whole, ".") if whole < digits.bytesize
      scientific ? "#{digits}e#{point - 1}" : digits
    end
  end

  # Takes no more from an IO than the object needs, so that several can follow one another.
  class MarshalInput
    def initialize(source)
      @text = String.try_convert(source)
      @offset = 0
      return if @text
      raise TypeError, "instance of IO needed" unless Primitive.responds?(source, :getbyte)
      raise TypeError, "instance of IO needed" unless Primitive.responds?(source, :read)

      source.__send__(:binmode) if Primitive.responds?(source, :binmode)
      @io = source
    end

    def byte
      io = @io
      return (io.__send__(:getbyte) or raise EOFError, "end of file reached").__to_c_int if io

      @offset += 1
      @text&.getbyte(@offset - 1) or too_short
    end

    def count
      first = (byte ^ 128) - 128
      return first - (first > 0 ? 5 : -5) if first.abs > 4

      value = 0
      first.abs.times { |index| value |= byte << (8 * index) }
      first < 0 ? value - (1 << (-8 * first)) : value
    end

    def run = take(count)

    def take(size)
      raise ArgumentError, "negative string size (or size too big)" if size < 0

      io = @io
      bytes = io ? io.__send__(:read, size)&.__to_str : @text&.byteslice(@offset, size)
      @offset += size
      bytes && bytes.bytesize == size ? bytes.b : too_short
    end

    def bignum
      negative = byte == 45
      value = take(count * 2).reverse.unpack1("H*").to_i(16)
      negative ? -value : value
    end

    def float
      case text = run
      when "nan" then Float::NAN
      when "inf" then Float::INFINITY
      when "-inf" then -Float::INFINITY
      else text.include?("\0") ? Primitive.refuse("loading a Float that Ruby 1.8 dumped") : text.to_f
      end
    end

    def too_short = raise(ArgumentError, "marshal data too short")
  end
end
