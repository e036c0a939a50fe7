module Internal
  # A StringIO's string, position and mode, which its copies share. The position may lie beyond the end.
  class StringTape
    attr_reader :string, :reads, :writes
    attr_accessor :position, :lineno
    attr_writer :encoding

    def initialize
      @string = String.__buffer(0, 0)
      @position = @lineno = 0
      @reads = @writes = @appends = @released = false
      # A code, or nil to follow the string.
      @encoding = nil
    end

    def hold(string)
      @string = string
      @position = @lineno = 0
      @released = false
    end

    def allow(reads, writes)
      @reads = reads
      @writes = writes
      @appends = false
    end

    def adopt(mode)
      Errno::EACCES.__fail(13, nil, nil) if mode.flags & 3 != File::RDONLY && Primitive.frozen?(@string)
      allow(mode.flags & 3 != File::WRONLY, mode.flags & 3 != File::RDONLY)
      @appends = mode.flags & File::APPEND != 0
      @string.clear if mode.flags & File::TRUNC != 0
    end

    # Ends the block of `StringIO.open`.
    def release
      hold(@string.__blank)
      allow(false, false)
      @released = true
    end

    def visible_string = @released ? nil : @string
    def encoding = @encoding || Primitive.string_encoding(@string)
    def ended? = @position >= @string.bytesize
    def modifiable = Primitive.frozen?(@string) ? raise(IOError, "not modifiable string") : self

    def move_to(position)
      Errno::EINVAL.__fail(22, nil, nil) if position < 0
      @position = position
    end

    # The bytes from here to an offset, after which it moves to another.
    def take(stop, encoding, following = stop)
      bytes = @string.__bytes(@position, stop).__force(encoding)
      @position = following
      bytes
    end

    # So many bytes from an offset, or as many as there are.
    def bytes_at(offset, length)
      size = @string.bytesize
      offset >= size ? String.__buffer(0, 2) : @string.__bytes(offset, length < size - offset ? offset + length : size).__force(2)
    end

    def write(text)
      return 0 if text.empty?

      modifiable
      count = text.bytesize
      @position = @string.bytesize if @appends
      if @position != @string.bytesize
        overwrite(@position, @position + count, text)
      elsif encoding == 2 || Primitive.string_encoding(text) == 2
        @string.__append(text.__copy.__force(encoding))
      else
        @string.__append(text)
      end
      @position += count
      count
    end

    # Puts bytes just before the position, making room at the start if they need it.
    def unread(text)
      return if text.empty?

      start = [@position - text.bytesize, 0].max
      overwrite(start, @position, text)
      @position = start
      nil
    end

    def resize(size)
      extra = size - @string.bytesize
      extra > 0 ? @string.__append("\0" * extra) : Primitive.string_keep(@string, 0, size)
    end

    def skip_byte_order_mark
      is_marked = OpenMode.byte_order_mark?(bytes_at(0, 3))
      @encoding = is_marked ? UTF_8 : nil
      @position = 3 if is_marked
      is_marked
    end

    private

    def overwrite(from, to, text)
      bytes = text.__copy.__force(Primitive.string_encoding(@string))
      resize(to) if to > @string.bytesize
      Primitive.string_splice(@string, from, to, bytes)
    end
  end
end
