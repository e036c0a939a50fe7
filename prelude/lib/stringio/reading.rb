# Reading bytes, characters and lines.
class StringIO
  def read(length = nil, buffer = nil)
    tape = __reader
    buffer = buffer&.__to_str
    buffer&.__check_frozen
    length = length&.__to_length
    bytes = tape.bytes_at(tape.position, length || size)
    tape.position += bytes.bytesize
    encoding = length ? Primitive.string_encoding(buffer || bytes) : tape.encoding
    result = buffer ? buffer.replace(bytes.__force(encoding)) : bytes.__force(encoding)
    bytes.empty? && length && length > 0 ? nil : result
  end

  def pread(length, offset, buffer = nil)
    length = length.__to_index
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || String.__buffer(0, 2) if length == 0

    offset = offset.__to_index
    Errno::EINVAL.__fail(22, "pread: Invalid offset argument: #{offset}", nil) if offset < 0
    bytes = __reader.bytes_at(offset, length)
    __end_of_file if bytes.empty?
    target = buffer&.__to_str
    target ? target.replace(bytes.__force(Primitive.string_encoding(target))) : bytes
  end

  def eof? = __reader.ended?
  alias eof eof?

  def getbyte
    tape = __reader
    Primitive.string_byte(tape.string, (tape.position += 1) - 1) unless tape.ended?
  end

  def getc
    tape = __reader
    return if tape.ended?
    return Primitive.string_of_ascii(getbyte || 0, tape.encoding) if Primitive.string_byte(tape.string, tape.position) < 128

    character = tape.bytes_at(tape.position, 4).__force(tape.encoding).chr
    tape.position += character.bytesize
    character
  end

  def ungetc(characters)
    tape = __reader.modifiable
    tape.unread(Integer === characters ? characters.chr(tape.string.encoding) : characters.__to_str) unless characters.nil?
  end

  def ungetbyte(bytes)
    tape = __reader.modifiable
    tape.unread(Integer === bytes ? (bytes & 255).chr : bytes.__to_str) unless bytes.nil?
  end

  def gets(separator = $record_separator || "\n", limit = (alone = true; nil), chomp: false)
    __line_arguments(separator, limit, alone) do |ending, most|
      most == 0 ? String.__buffer(0, __tape.encoding) : $last_line = __next_line(ending, most, chomp)
    end
  end

  def each_line(separator = $record_separator || "\n", limit = (alone = true; nil), chomp: false)
    return alone ? to_enum(:each_line, separator, chomp:) : to_enum(:each_line, separator, limit, chomp:) unless block_given?

    __each_line(separator, limit, alone, chomp, "each_line") { |line| yield line }
    self
  end
  alias each each_line

  def readlines(separator = $record_separator || "\n", limit = (alone = true; nil), chomp: false)
    lines = []
    __each_line(separator, limit, alone, chomp, "readlines") { |line| lines.__push(line) }
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?

    yield getbyte || 0 until eof?
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    yield getc || "" until eof?
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    each_char { |character| yield character.ord }
  end

  def __each_line(separator, limit, alone, chomp, method)
    __line_arguments(separator, limit, alone) do |ending, most|
      raise ArgumentError, "invalid limit: 0 for #{method}" if most == 0

      while (line = __next_line(ending, most, chomp))
        yield line
      end
    end
  end

  # Yields the separator and the limit. A lone argument is the limit unless it can be a separator.
  def __line_arguments(separator, limit, alone)
    tape = __reader
    ending = alone && separator ? String.try_convert(separator) || $record_separator || "\n" : separator&.__to_str
    limit = separator if alone && !Primitive.responds?(separator, :to_str)
    if ending && !ending.__ascii? && Primitive.string_encoding(ending) != tape.encoding
      raise ArgumentError, "encoding mismatch: #{external_encoding} IO with #{ending.encoding} RS"
    end

    yield ending, limit.nil? ? -1 : limit.__to_index
  end

  def __next_line(separator, limit, chomp)
    tape = __tape
    return if tape.ended?

    stop = limit > 0 && limit < size - pos ? __character_start(pos + limit) : size
    return __next_paragraph(stop, chomp) if separator&.empty?

    tape.lineno += 1
    found = separator ? __find(separator, stop) : -1
    return tape.take(stop, tape.encoding) if separator.nil? || found < 0

    following = found + separator.bytesize
    found -= 1 if chomp && separator.bytesize == 1 && found > pos && tape.string.__byte_before?(found, 13)
    tape.take(chomp ? found : following, tape.encoding, following)
  end

  # A paragraph keeps all of the blank lines after it.
  def __next_paragraph(stop, chomp)
    tape = __tape
    start = pos
    start += 1 while start < stop && Primitive.string_byte(tape.string, start) == 10
    return if start == stop

    tape.position = start
    tape.lineno += 1
    gap = /(?:\r?\n){2,}/n.match(tape.bytes_at(start, __paragraph_reach(stop) - start))
    return tape.take(stop, tape.encoding) unless gap

    tape.take(start + (chomp ? gap.__start(0) : gap.__end(0)), tape.encoding, start + gap.__end(0))
  end

  # An offset beyond which the paragraph cannot go, so that reading each does not copy all the rest.
  def __paragraph_reach(stop)
    reach = __find("\n\n", stop)
    return stop if reach < 0

    reach += 1 while reach < stop && ((byte = Primitive.string_byte(__tape.string, reach)) == 10 || byte == 13)
    reach
  end

  # The offset of a separator that ends by `stop`, or -1.
  def __find(separator, stop)
    string = __tape.string
    return Primitive.string_find_bytes(string, separator, pos) if stop == size

    found = Primitive.string_find_bytes(string.__bytes(pos, stop), separator, 0)
    found < 0 ? found : pos + found
  end

  # The offset, or the end of the character that it would cut.
  def __character_start(offset)
    from = [offset - 3, pos].max
    around = __tape.bytes_at(from, 7).__force(__tape.encoding)
    reached = 0
    reached = Primitive.string_advance(around, reached, 1) while from + reached < offset
    from + reached
  end
end
