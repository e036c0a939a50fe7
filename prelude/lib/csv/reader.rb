module Internal
  # Cuts a stream into rows of Strings, with nil for a field that is empty and has no quotes.
  #
  # The buffer always ends with a row separator or at the end of the stream, so only a quoted field can outrun it.
  class CSVReader
    Primitive.container

    SAMPLE_SIZE = 32 * 1024

    attr_reader :col_sep, :quote, :lineno, :skip_blanks, :skip_lines, :is_liberal, :max_field_size

    def initialize(io, col_sep, row_sep, quote)
      raise ArgumentError, ":col_sep must be 1 or more characters: \"\"" if col_sep.empty?
      raise ArgumentError, ":quote_char has to be nil or a single character String" if quote && quote.length != 1

      @io = io
      @col_sep = col_sep
      @given_row_sep = row_sep
      @quote = quote
      @skip_blanks = @is_liberal = false
      @skip_lines = @padding = @max_field_size = nil
      restart
    end

    def configure(skip_blanks, skip_lines, strip, liberal_parsing, max_field_size)
      @skip_blanks = skip_blanks
      @skip_lines = skip_lines
      @padding = String === strip ? strip : " \t\f\v" if strip
      @is_liberal = liberal_parsing ? true : false
      @max_field_size = max_field_size
      Primitive.refuse("the finer options of CSV's `liberal_parsing`") if Hash === liberal_parsing && liberal_parsing.values.any?
      Primitive.refuse("this `strip` for CSV") if strip && !strips_plainly?(strip)
    end

    def restart
      @buffer = String.__buffer(0, 0)
      @row_sep = ""
      @at = @row_start = @lineno = 0
      @quoted = []
      @has_met_intricate = false
    end

    def row_sep
      prepare if @row_sep.empty?
      @row_sep
    end

    def line = (@buffer.__bytes(@row_start, @at) if @at > @row_start)
    def quoted?(index) = @quoted[index] || false

    def ended?
      row_sep
      until exhausted?
        return false unless skip_line? || (@skip_blanks && skip_blank?)
      end
      true
    end

    def shift
      return if ended?

      @row_start = @at
      @quoted.clear
      row = []
      row.__push(field) while row.empty? || accept(@col_sep)
      complain_of_stray unless accept(@row_sep) || @at == @buffer.bytesize
      @lineno += 1
      return row unless row.length == 1 && row[0].nil?

      @skip_blanks ? shift : row.clear
    end

    private

    def strips_plainly?(strip)
      is_one_byte = !(String === strip) || strip.bytesize == 1
      is_one_byte && @quote && !@col_sep.each_char.any? { |character| @padding&.include?(character) }
    end

    def prepare
      io = @io
      @buffer = StringIO === io ? io.read || "" : (sample unless @given_row_sep) || @buffer
      @row_sep = @given_row_sep || @buffer.b[/\r\n?|\n/n]&.__force(0) || $record_separator || "\n"
      Primitive.refuse("an empty `row_sep` for CSV") if @row_sep.empty?
      fill unless @buffer.__ends_with_bytes?(@row_sep)
      check_encoding(@buffer)
    end

    # Enough of the stream to show how its rows end.
    def sample
      text = @io.__send__(:gets, nil, File === @io ? SAMPLE_SIZE : 1024) or return
      while (text.end_with?("\r") || !text.b.match?(/[\r\n]/n)) && (more = @io.__send__(:gets, nil, 1))
        text << more
      end
      text
    rescue IOError
      nil
    end

    def fill
      more = @io.__send__(:gets, @row_sep) or return false
      @buffer.empty? ? @buffer = more : @buffer << more
      true
    end

    def check_encoding(text)
      return unless text.__broken?

      index = text.b.lines(@row_sep.b).index { |line| line.__force(Primitive.string_encoding(text)).__broken? } || 0
      CSV::InvalidEncodingError.new(text.encoding, @lineno + index + 1).__throw
    end

    def exhausted?
      return false if @at < @buffer.bytesize

      more = @io.__send__(:gets, @row_sep) or return true
      @buffer = more
      @at = @row_start = 0
      check_encoding(more)
      false
    end

    def skip_blank? = accept(@row_sep)

    def skip_line?
      pattern = @skip_lines or return false
      stop = Primitive.string_find_bytes(@buffer, @row_sep, @at)
      line = @buffer.__bytes(@at, stop < 0 ? @buffer.bytesize : stop)
      return false unless String === pattern ? line.include?(pattern) : pattern.__send__(:match, line)

      @at += line.bytesize
      accept(@row_sep)
      # CRuby counts skipped lines only once it has had to leave its quick parser.
      @lineno += 1 if @has_met_intricate || @is_liberal || @padding
      true
    end

    def holds?(text, at)
      at < @buffer.bytesize && Primitive.string_byte(@buffer, at) == Primitive.string_byte(text, 0) &&
        (text.bytesize == 1 || Primitive.string_holds_at(@buffer, text, at))
    end

    def accept(text) = holds?(text, @at) && (@at += text.bytesize)

    def field
      skip_padding
      quote = @quote
      is_quoted = quote && accept(quote) ? true : false
      @quoted.__push(is_quoted)
      value = quote && is_quoted ? quoted_field(quote) : plain_field
      limit = @max_field_size
      complain("Field size exceeded: #{value.length} > #{limit}") if limit && value && value.length > limit
      value
    end

    def plain_field
      start = at = @at
      at += 1 while at < @buffer.bytesize && !ends_plain_field?(at)
      @at = at
      at -= 1 while at > start && padding?(at - 1)
      @buffer.__bytes(start, at) if @at > start
    end

    def ends_plain_field?(at)
      return true if holds?(@col_sep, at) || holds?(@row_sep, at)

      quote = @quote or return false
      byte = Primitive.string_byte(@buffer, at)
      byte == 10 || byte == 13 || (!@is_liberal && holds?(quote, at))
    end

    def quoted_field(quote)
      value = through_quote(quote)
      value << quote << through_quote(quote) while accept(quote)
      @has_met_intricate ||= ["\r", "\n", quote, @col_sep].any? { |text| value.include?(text) } if @skip_lines
      skip_padding
      rest = plain_field if @is_liberal
      rest ? "#{quote}#{value}#{quote}#{rest}" : value
    end

    def through_quote(quote)
      from = @at
      while (stop = Primitive.string_find_bytes(@buffer, quote, from)) < 0
        from = @buffer.bytesize
        next if fill

        @at = from
        complain("Unclosed quoted field")
      end
      text = @buffer.__bytes(@at, stop)
      check_encoding(text)
      @at = stop + quote.bytesize
      text
    end

    def padding?(at) = (padding = @padding) && padding.bytes.include?(@buffer.getbyte(at))

    def skip_padding
      @at += 1 while padding?(@at)
    end

    def complain_of_stray
      Primitive.cold
      ending = ["\r\n", "\n", "\r"].find { |text| holds?(text, @at) }&.inspect
      if @quoted.last
        complain("Illegal end-of-line sequence outside of a quoted field <#{ending}>") if ending && @is_liberal
        complain("Any value after quoted field isn't allowed")
      end
      complain("Illegal quoting") unless ending
      is_empty = @at == @row_start || holds?(@col_sep, [@at - @col_sep.bytesize, 0].max)
      complain(is_empty ? "New line must be <#{@row_sep.inspect}> not <#{ending}>" : "Unquoted fields do not allow new line <#{ending}>")
    end

    # Reading goes on from the next line.
    def complain(message)
      Primitive.cold
      @at += 1 until @at == @buffer.bytesize || holds?("\r", @at) || holds?("\n", @at)
      @at += 1 while holds?("\r", @at) || holds?("\n", @at)
      CSV::MalformedCSVError.new(message, @lineno += 1).__throw
    end
  end
end
