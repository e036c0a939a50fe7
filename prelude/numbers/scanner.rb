module Internal
  # Reads a Rational or a Complex from the start of a string.
  class NumberScanner
    def initialize(text)
      @text = text
      @position = 0
      @well_formed = true
      skip_space
    end

    def leading_rational
      negative = sign == "-"
      value = decimal
      return malformed(0.to_r) unless value

      if accept("/")
        divisor = decimal
        value = divisor ? value / divisor : malformed(value)
      end
      negative ? -value : value
    end

    def leading_complex
      prefix = sign
      return Complex.__new(0, prefix == "-" ? -1 : 1) if accept("ijIJ")

      first = real(prefix)
      return malformed(Complex.__new(0, 0)) unless first
      return Complex.__new(0, first) if accept("ijIJ")

      accept("@") ? polar(first) : rectangular(first)
    end

    def whole_rational = finish(leading_rational)

    def whole_complex
      raise ArgumentError, "string contains null byte" if @text.__find("\0", 0) >= 0

      finish(leading_complex)
    end

    private

    def polar(length)
      angle = real(sign)
      angle ? Complex.__polar(length, angle) : malformed(Complex.__new(length, 0))
    end

    def rectangular(first)
      prefix = sign
      return Complex.__new(first, 0) unless prefix
      return Complex.__new(first, prefix == "-" ? -1 : 1) if accept("ijIJ")

      second = real(prefix)
      second && accept("ijIJ") ? Complex.__new(first, second) : malformed(Complex.__new(first, 0))
    end

    # An Integer, a Float or a Rational, according to how it is written.
    def real(prefix)
      start = @position
      whole = digits
      fraction = digits_after(".")
      return unless whole || fraction

      inexact = exponent || fraction
      digits_after("/")
      text = @text.__bytes(start, @position)
      value = if text.__find("/", 0) >= 0 then text.to_r elsif inexact then text.to_f else text.to_i end
      prefix == "-" ? -value : value
    end

    def decimal
      whole = digits
      return unless whole || peek?(".")

      fraction = ""
      if accept(".")
        fraction = digits
        return whole && whole.to_i.to_r unless fraction
      end
      "#{whole}#{fraction}".to_i * (10.to_r**((exponent || 0) - Primitive.string_bytesize(fraction)))
    end

    def exponent
      start = @position
      return unless accept("eE")

      negative = sign == "-"
      text = digits
      return negative ? -text.to_i : text.to_i if text

      @position = start
      nil
    end

    def digits_after(mark)
      return unless accept(mark)

      text = digits
      @position -= 1 unless text
      text
    end

    # A run of digits, without the single underscores that may separate them.
    def digits
      return unless digit?(0)

      text = String.__buffer(0, US_ASCII)
      while digit?(0) || (peek?("_") && digit?(1))
        text.__append(current) if digit?(0)
        @position += 1
      end
      text
    end

    def sign = if accept("-") then "-" elsif accept("+") then "+" end

    def skip_space
      @position += 1 while peek?(" \t\n\v\f\r")
    end

    def accept(characters)
      found = peek?(characters)
      @position += 1 if found
      found
    end

    def peek?(characters) = byte(0) > 0 && byte(0) < 0x80 && characters.__find(current, 0) >= 0
    def current = Primitive.string_of_ascii(byte(0), US_ASCII)
    def digit?(offset) = byte(offset) >= 0x30 && byte(offset) <= 0x39

    def byte(offset)
      index = @position + offset
      index < Primitive.string_bytesize(@text) ? Primitive.string_byte(@text, index) : -1
    end

    def malformed(value)
      @well_formed = false
      value
    end

    def finish(value)
      skip_space
      @well_formed && byte(0) < 0 ? value : @text.__invalid_number("convert")
    end
  end
end
