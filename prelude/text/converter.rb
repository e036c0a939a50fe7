# `String#encode`. The three encodings have only ASCII in common, so every other character is replaced or is an error.

class Encoding
  class InvalidByteSequenceError < EncodingError
    attr_reader :source_encoding, :destination_encoding, :error_bytes, :readagain_bytes

    def source_encoding_name = @source_encoding&.name&.dup
    def destination_encoding_name = @destination_encoding&.name&.dup
    def incomplete_input? = @incomplete

    def __about(source, destination, bytes, following, incomplete)
      @source_encoding = source
      @destination_encoding = destination
      @error_bytes = bytes
      @readagain_bytes = following
      @incomplete = incomplete
      self
    end
  end

  class UndefinedConversionError < EncodingError
    attr_reader :source_encoding, :destination_encoding, :error_char

    def source_encoding_name = @source_encoding&.name&.dup
    def destination_encoding_name = @destination_encoding&.name&.dup

    def __about(source, destination, char)
      @source_encoding = source
      @destination_encoding = destination
      @error_char = char
      self
    end
  end
end

module Internal
  class Converter
    # What a program's options need is compiled only where it passes them.
    Primitive.container

    def initialize(options)
      @invalid = options && replaces?(options[:invalid], "invalid byte sequence")
      @undefined = options && replaces?(options[:undef], "undefined character")
      @replacement = options && replacement_in(options)
      @undefined = true if @replacement && !@invalid
      @xml = options && choice(options, :xml, %i[text attr])
      @newlines = options && newlines_in(options)
      @fallback = options && options[:fallback]
    end

    def replacing
      @invalid = @undefined = true
      self
    end

    def convert(string, target, source)
      target = target.__to_str unless Encoding === target
      source = source.__to_str unless Encoding === source
      to = Encoding === target ? target.__code : Encoding.__code_named(target)
      from = Encoding === source ? source.__code : Encoding.__code_named(source)
      text = string.__copy.__force(from || Primitive.string_encoding(string))
      return text if !(from && to) && source.to_s.casecmp?(target.to_s)

      not_found("#{source} to #{target}") unless from && to
      text = decorated(text) if @xml || @newlines
      return @invalid ? text.scrub(@replacement) : text if from == to

      text.__ascii? ? text.__force(to) : transcoded(text, Primitive.string_new(text.bytesize, to))
    end

    def replaces?(action, subject)
      raise ArgumentError, "unknown value for #{subject}" unless action.nil? || Primitive.same?(action, :replace)

      !action.nil?
    end

    def replacement_in(options)
      text = options[:replace]&.__to_str
      raise ArgumentError, "replacement string is broken: #{text.dump} as #{text.encoding}" if text&.__broken?

      text
    end

    def choice(options, name, allowed)
      value = options[name]
      return if value.nil?

      allowed.find { |symbol| Primitive.same?(symbol, value) } or
        raise ArgumentError, "unexpected value for #{name} option#{": #{value}" if Symbol === value}"
    end

    def newlines_in(options)
      styles = %i[universal crlf cr lf]
      chosen = choice(options, :newline, styles)
      return chosen if chosen

      flags = [options[:universal_newline], options[:crlf_newline], options[:cr_newline], options[:lf_newline]]
      chosen = styles.select.with_index { |_, index| flags[index] }
      not_found(chosen.map { |style| "#{style}_newline" }.join(",")) if chosen.size > 1
      chosen.first
    end

    def not_found(what) = raise(Encoding::ConverterNotFoundError, "code converter not found (#{what})")

    # Works on bytes, because the text may be invalid.
    def decorated(text)
      bytes = text.b
      bytes = bytes.gsub("&", "&amp;").gsub("<", "&lt;").gsub(">", "&gt;") if @xml
      bytes = "\"".b << bytes.gsub("\"", "&quot;").gsub("'", "&apos;") << "\"" if @xml == :attr
      case @newlines
      when :crlf then bytes = bytes.gsub("\n", "\r\n")
      when :cr then bytes = bytes.tr("\n", "\r")
      when :universal, :lf then bytes = bytes.gsub("\r\n", "\n").tr("\r", "\n")
      end
      bytes.__force(Primitive.string_encoding(text))
    end

    def transcoded(text, result)
      replacement = @replacement ? fitted(@replacement, result) : result.__replacement_char
      from = 0
      while from < text.bytesize
        code = Primitive.string_codepoint(text, from)
        to = code >= 0 ? Primitive.string_advance(text, from, 1) : Primitive.string_invalid_end(text, from)
        if code < 0 then result.__append(@invalid ? replacement : invalid(text, from, to, result.encoding))
        elsif code < 128 then result.__append_codepoint(code)
        elsif @xml && Primitive.string_encoding(text) == 0 then result.__append("&#x#{code.to_s(16).upcase};")
        else result.__append(@undefined && !@xml ? replacement : substitute(text.__bytes(from, to), result))
        end
        from = to
      end
      result
    end

    def fits?(text, result) = text.__ascii? || Primitive.string_encoding(text) == Primitive.string_encoding(result)

    def fitted(text, result)
      fits?(text, result) ? text : Primitive.refuse("a replacement for `encode` that is not in the target encoding")
    end

    def substitute(char, result)
      fallback = @fallback
      fallback = Hash.try_convert(fallback) || fallback unless fallback.nil?
      text = fallback.__send__(:[], char) if Primitive.responds?(fallback, :[])
      undefined(char, result.encoding) if text.nil?
      text = text.__to_str
      fits?(text, result) ? text : raise(ArgumentError, "too big fallback string")
    end

    # Conversions pass through UTF-8, and an error names the stage that failed.
    def stage_target(source, target) = source.__code == 0 ? target : Encoding::UTF_8

    def undefined(char, target)
      Primitive.cold
      source = char.encoding
      message = if source.__code == 0 then "U+#{char.ord.to_s(16).upcase.rjust(4, "0")} from UTF-8 to #{target}"
                elsif target.__code == 0 then "#{char.inspect} from ASCII-8BIT to UTF-8"
                else "#{char.inspect} to UTF-8 in conversion from ASCII-8BIT to UTF-8 to #{target}"
                end
      Encoding::UndefinedConversionError.new(message).__about(source, stage_target(source, target), char).__throw
    end

    def invalid(text, from, to, target)
      Primitive.cold
      source = text.encoding
      bytes = text.__bytes(from, to).b
      begun = source.__code == 0 && bytes.getbyte(0).between?(0xC2, 0xF4)
      following = text.__bytes(to, to + 1).b if begun && to < text.bytesize
      incomplete = begun && following.nil?
      message = "#{"incomplete " if incomplete}#{bytes.inspect}#{" followed by #{following.inspect}" if following}"
      error = Encoding::InvalidByteSequenceError.new("#{message} on #{source}")
      error.__about(source, stage_target(source, target), bytes, following, incomplete).__throw
    end
  end
end
