# Reading bytes, characters and lines.
class IO
  def read(length = nil, buffer = nil)
    length = length&.__to_length
    buffer = buffer&.__to_str
    buffer&.__check_frozen
    return __into(buffer, __as_text(__read(-1, @encoding || 0))) if length.nil?

    bytes = __into(buffer, __read(length, 2), buffer)
    bytes.empty? && length > 0 ? nil : bytes
  end

  def eof? = __available == 0
  alias eof eof?

  def getbyte
    byte = Primitive.stream_take(__reader, 256)
    return byte if byte >= 0

    eof? ? nil : Primitive.stream_take(@descriptor, 256)
  end

  def getc
    byte = @text ? -1 : Primitive.stream_take(__reader, 128)
    return Primitive.string_of_ascii(byte, @encoding || Internal::UTF_8) if byte >= 0
    return if eof?

    character = __read(1, @encoding || 0)
    return __line_ending(character) if @text && Primitive.string_byte(character, 0) == 13

    __complete_character(character)
    return character unless character.__broken?

    Primitive.stream_unread(@descriptor, character.__bytes(1, character.bytesize))
    character.__bytes(0, 1)
  end

  def gets(separator = (default = true; nil), limit = nil, chomp: false, **)
    $last_line = default ? __next_line(__record_separator, -1, chomp) : __line(separator, limit, chomp)
  end

  def readbyte = getbyte || __end_of_file
  def readchar = getc || __end_of_file
  def readline(...) = gets(...) || __end_of_file

  def each_line(separator = __record_separator, limit = nil, chomp: false, **)
    return to_enum(:each_line, separator, limit, chomp: chomp) unless block_given?

    __each_line(separator, limit, chomp, "each_line") { |line| yield line }
    self
  end
  alias each each_line

  def readlines(separator = __record_separator, limit = nil, chomp: false, **)
    lines = []
    __each_line(separator, limit, chomp, "readlines") { |line| lines.__push(line) }
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = getc)
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    each_char { |character| yield character.ord }
  end

  def ungetbyte(bytes)
    descriptor = __reader
    Primitive.stream_unread(descriptor, Integer === bytes ? (bytes & 255).chr : bytes.__to_str) unless bytes.nil?
  end

  def ungetc(characters)
    descriptor = __reader
    text = Integer === characters ? characters.chr(Encoding.__from_code(@encoding || 0)) : characters.__to_str
    Primitive.stream_unread(descriptor, text)
  end

  def lineno
    __reader
    @lineno
  end

  def lineno=(number)
    __reader
    @lineno = number.__to_c_int
  end

  def __reader
    descriptor = fileno
    __unusable("not opened for reading") unless @readable
    descriptor
  end

  def __available
    @looked_ahead = true
    __check_read(Internal::Signals.uninterrupted { Primitive.stream_fill(__reader) }, "io_fillbuf")
  end

  def __read(limit, encoding)
    bytes = String.__buffer(0, encoding)
    outcome = Internal::Signals.uninterrupted { Primitive.stream_read(__reader, limit, bytes) }
    outcome < 0 ? __fail_to_read(-outcome, @path, "io_fread") : bytes
  end

  # Moves what was read to the caller's buffer, if there is one, in the encoding of `model`.
  def __into(buffer, bytes, model = bytes)
    return bytes if buffer.nil?

    target = buffer.__to_str
    target.replace(bytes.__force(Primitive.string_encoding(String === model ? model : target)))
  end

  def __each_line(separator, limit, chomp, method)
    raise ArgumentError, "invalid limit: 0 for #{method}" if Primitive.same?(limit || separator, 0)

    while (line = __line(separator, limit, chomp))
      yield line
    end
  end

  # A lone argument is the limit unless it can be a separator.
  def __line(separator, limit, chomp)
    return __next_line(separator&.__to_str, limit.__to_index, chomp) unless limit.nil?
    return __next_line(separator&.__to_str, -1, chomp) if separator.nil? || Primitive.responds?(separator, :to_str)

    __next_line(__record_separator, separator.__to_index, chomp)
  end

  def __next_line(separator, limit, chomp)
    @looked_ahead = true
    paragraph = separator&.empty?
    separator = "\n\n" if paragraph
    __skip_newlines if paragraph
    line = String.__buffer(0, @encoding || 0)
    count = Internal::Signals.uninterrupted { Primitive.stream_read_through(__reader, separator || "", limit, line) }
    __check_read(count, "io_fillbuf")
    return limit == 0 ? line : nil if count == 0

    line = __as_text_line(line, separator, limit) if @text
    complete = separator && line.__ends_with_bytes?(separator)
    __complete_character(line) if count == limit && !complete
    $last_line_number = (@lineno += 1) if complete || count != limit
    __skip_newlines if paragraph
    __chomp(line, separator) if chomp && separator && complete
    line
  end

  # In text mode, CR LF and a lone CR are each read as LF.
  def __as_text(bytes)
    return bytes unless @text

    text = bytes.__blank
    from = 0
    while (at = bytes.__find("\r", from)) >= 0
      Primitive.string_append_slice(text, bytes, from, at)
      Primitive.string_append(text, "\n") unless bytes.getbyte(at + 1) == 10
      from = at + 1
    end
    Primitive.string_append_slice(text, bytes, from, bytes.bytesize)
    text
  end

  def __as_text_line(line, separator, limit)
    at = line.__find("\r", 0)
    return line if at < 0

    is_plain = separator == "\n" && limit < 0
    Primitive.refuse("reading CR in text mode with a limit or a separator") unless is_plain || (separator.nil? && limit < 0)
    return __as_text(line) if !is_plain || line.getbyte(at + 1) == 10

    Primitive.stream_unread(@descriptor, line.__bytes(at + 1, line.bytesize))
    __as_text(line.__bytes(0, at + 1))
  end

  def __line_ending(carriage_return)
    getbyte if !eof? && Primitive.stream_peek(@descriptor) == 10
    __as_text(carriage_return)
  end

  def __chomp(line, separator)
    size = separator == "\n" ? line.__size_before_newline(line.bytesize) : line.bytesize - separator.bytesize
    Primitive.string_keep(line, 0, size)
  end

  def __skip_newlines
    getbyte while !eof? && Primitive.stream_peek(@descriptor) == 10
  end

  # Reads on to the end of a UTF-8 character that a limit has cut.
  def __complete_character(text)
    return unless Primitive.string_encoding(text) == 0

    start = text.bytesize - 1
    start -= 1 while start > 0 && Primitive.string_byte(text, start) & 0xc0 == 0x80
    lead = Primitive.string_byte(text, start)
    stop = start + (lead < 0xc2 || lead > 0xf4 ? 1 : 8 - (lead ^ 0xff).bit_length)
    while text.bytesize < stop && !eof? && Primitive.stream_peek(@descriptor) & 0xc0 == 0x80
      Primitive.stream_read(@descriptor, text.bytesize + 1, text)
    end
  end

  # Whether there was one.
  def __skip_byte_order_mark
    start = __read(3, Internal::UTF_8)
    return true if Internal::OpenMode.byte_order_mark?(start)

    Primitive.stream_unread(@descriptor, start)
    false
  end

  def __check_read(outcome, function)
    outcome < 0 ? __fail_to_read(-outcome, "fd:#{@descriptor} #{@path}", function) : outcome
  end
end

class BasicObject
  # How many bytes to read.
  def __to_length
    length = __to_index
    ::Kernel.raise ::ArgumentError, "negative length #{length} given" if length < 0
    length
  end

  def __fail_to_read(errno, detail, function) = Internal::System.fail_to_read(errno, detail, function)

  def __end_of_file
    Primitive.cold
    ::Kernel.raise ::EOFError, "end of file reached"
  end
end

class String
  def __ends_with_bytes?(suffix)
    start = bytesize - suffix.bytesize
    start >= 0 && __find(suffix, start) == start
  end
end
