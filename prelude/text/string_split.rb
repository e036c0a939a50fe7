# Taking a string apart: into bytes, characters, lines and fields.
class String
  def each_byte
    return to_enum(:each_byte) { bytesize } unless block_given?

    offset = 0
    while Primitive.fixnum_lt(offset, Primitive.string_bytesize(self))
      yield Primitive.string_byte(self, offset)
      offset = Primitive.fixnum_add(offset, 1)
    end
    self
  end

  def each_char
    return to_enum(:each_char) { length } unless block_given?

    text = __snapshot
    offset = 0
    while Primitive.fixnum_lt(offset, Primitive.string_bytesize(text))
      char = text.__char_from(offset)
      offset = Primitive.fixnum_add(offset, Primitive.string_bytesize(char))
      yield char
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) { length } unless block_given?

    text = __snapshot
    multibyte = Primitive.int_eq(Primitive.string_encoding(text), 0)
    offset = 0
    while Primitive.fixnum_lt(offset, Primitive.string_bytesize(text))
      code = Primitive.string_byte(text, offset)
      if multibyte && Primitive.fixnum_le(128, code)
        code = text.__codepoint(offset)
        offset = Primitive.string_advance(text, offset, 1)
      else
        offset = Primitive.fixnum_add(offset, 1)
      end
      yield code
    end
    self
  end

  def each_grapheme_cluster
    return to_enum(:each_grapheme_cluster) { grapheme_clusters.size } unless block_given?

    text = __snapshot
    from = 0
    while from < text.bytesize
      to = Primitive.string_grapheme_end(text, from)
      yield text.__bytes(from, to)
      from = to
    end
    self
  end

  def each_line(separator = __record_separator, chomp: false)
    return to_enum(:each_line, separator, chomp: chomp) unless block_given?

    separator = __operand(separator).__snapshot unless separator.nil?
    text = __snapshot
    from = 0
    while from < text.bytesize || (separator.nil? && from == 0)
      to = text.__line_end(separator, from)
      yield separator ? text.__bytes(from, chomp ? text.__chomped_line_end(separator, from, to) : to) : self
      break unless separator

      from = separator.empty? ? text.__skip_newlines(to) : to
    end
    self
  end

  def bytes(&block)
    return each_byte(&block) if block_given?

    result = Primitive.array_new(bytesize)
    each_byte { |byte| result.__push(byte) }
    result
  end

  def chars(&block)
    return each_char(&block) if block_given?

    result = Primitive.array_new(length)
    each_char { |char| result.__push(char) }
    result
  end

  def codepoints(&block)
    return each_codepoint(&block) if block_given?

    result = Primitive.array_new(length)
    each_codepoint { |code| result.__push(code) }
    result
  end

  def grapheme_clusters(&block)
    return each_grapheme_cluster(&block) if block_given?

    result = []
    each_grapheme_cluster { |cluster| result.__push(cluster) }
    result
  end

  def lines(separator = __record_separator, chomp: false, &block)
    return each_line(separator, chomp: chomp, &block) if block_given?

    result = []
    each_line(separator, chomp: chomp) { |line| result.__push(line) }
    result
  end

  def split(pattern = nil, limit = 0, &block)
    limit = limit.__to_c_int
    __deprecation("$; is set to non-nil value") if pattern.nil? && $field_separator
    fields = __fields(pattern.nil? ? $field_separator : pattern, limit, Primitive.match_cell)
    return fields unless block_given?

    fields.each(&block)
    self
  end

  def __line_end(separator, from)
    return bytesize if separator.nil?
    return __paragraph_end(from) if separator.empty?

    found = Primitive.string_find_bytes(self, separator, from)
    found < 0 ? bytesize : found + separator.bytesize
  end

  def __paragraph_end(from)
    while (found = __find("\n", from)) >= 0
      from = found + 1
      after = __newline_end(from)
      return after if after > from
    end
    bytesize
  end

  # The offset after a "\n" or "\r\n" that starts here, if there is one.
  def __newline_end(offset)
    return offset + 1 if getbyte(offset) == 10

    getbyte(offset) == 13 && getbyte(offset + 1) == 10 ? offset + 2 : offset
  end

  def __skip_newlines(offset)
    offset = __newline_end(offset) while __newline_end(offset) > offset
    offset
  end

  def __chomped_line_end(separator, from, to)
    if separator.empty?
      once = __size_before_newline(to)
      twice = __size_before_newline(once)
      twice < once && twice >= from ? twice : to
    elsif separator.__equal?("\n")
      __size_before_newline(to)
    else
      start = to - separator.bytesize
      start >= from && Primitive.string_holds_at(self, separator, start) ? start : to
    end
  end

  def __fields(pattern, limit, cell)
    fields = []
    if limit == 1
      fields.__push(__copy) unless empty?
      return fields
    end

    pattern = pattern.__to_pattern unless pattern.nil?
    # Each way of splitting makes at most this many cuts, and gives the offset of what is left.
    cuts = limit > 0 ? limit - 1 : bytesize + 1
    rest = if pattern.nil? then __cut_words(fields, cuts)
           elsif Regexp === pattern then __cut_matches(fields, cuts, pattern, cell)
           elsif pattern.__equal?(" ") then __cut_words(fields, cuts)
           else __cut_text(fields, cuts, pattern)
           end
    fields.__push(__bytes(rest, bytesize)) if rest < bytesize || (limit != 0 && !empty?)
    fields.pop while limit == 0 && !fields.empty? && fields.__at(fields.size - 1).empty?
    fields
  end

  def __cut_words(fields, cuts)
    __check_valid
    from = Primitive.string_skip_space(self, 0)
    while cuts > 0 && (to = Primitive.string_skip_word(self, from)) < bytesize
      fields.__push(__bytes(from, to))
      from = Primitive.string_skip_space(self, to)
      cuts -= 1
    end
    from
  end

  def __cut_text(fields, cuts, separator)
    separator.__check_valid
    __check_compatible(separator)
    __check_valid
    from = 0
    while cuts > 0 && from < bytesize
      to = separator.empty? ? __advance(from, 1) : __find(separator, from)
      break if to < 0

      fields.__push(__bytes(from, to))
      from = to + separator.bytesize
      cuts -= 1
    end
    from
  end

  def __cut_matches(fields, cuts, regexp, cell)
    cell&.value = nil
    from = start = 0
    while cuts > 0 && (found = regexp.__search(self, start)) >= 0
      stop = regexp.__match_end(found)
      # An empty match does not end an empty field: look again from the next character.
      if stop == from && found == from
        break if from == bytesize

        start = __advance(from, 1)
        next
      end
      offsets = regexp.__offsets(found) if regexp.__groups?
      fields.__push(__bytes(from, found))
      MatchData.__each_capture(offsets, self) { |capture| fields.__push(capture) if capture } if offsets
      from = start = stop
      cuts -= 1
      cell&.value = MatchData.__new(regexp, __snapshot, offsets || regexp.__offsets(found)) if cuts == 0
    end
    from
  end
end
