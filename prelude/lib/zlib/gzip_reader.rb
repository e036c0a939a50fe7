module Zlib
  # `@raw` holds what has been read and not inflated. The program has had the first `@taken` bytes of `@text`.
  class GzipReader < GzipFile
    include Enumerable

    def self.open(path, &block) = wrap(File.new(path, "rb"), &block)

    def self.zcat(io, **options, &block)
      text = nil
      rest = "".b
      while rest
        reader = Primitive.allocate(self).__start(io, rest, __encoding(**options))
        block ? reader.each_line(&block) : text = text ? text << reader.read : reader.read
        rest = reader.__rest
      end
      text
    end

    def self.__encoding(encoding: nil, external_encoding: encoding, internal_encoding: nil)
      external_encoding ? Internal::OpenMode.encoding_code(external_encoding, internal_encoding) : Internal::UTF_8
    end

    def initialize(io, **options) = __start(io, "".b, GzipReader.__encoding(**options))

    def external_encoding = Encoding.__from_code(@encoding)
    def lineno = __codec && @lineno

    def lineno=(number)
      @lineno = number.__to_c_int
    end

    def pos = __codec.total_out - __available
    alias tell pos

    def eof? = __codec.finished? && __available == 0
    alias eof eof?

    def unused
      return unless eof?

      __check_footer
      @raw.empty? ? nil : @raw.__copy
    end

    def rewind
      @io.__send__(:seek, -@bytes_read, IO::SEEK_CUR)
      __start(@io, "".b, @encoding)
      0
    end

    def read(length = nil, buffer = nil)
      Primitive.unsupported("`Zlib::GzipReader#read` into a buffer") if buffer
      if length.nil?
        nil while __inflate_more
        return (__take(__available) || "".b).__force(@encoding)
      end
      return "".b if __length(length) == 0

      __fill(length.__to_index)
      __take(length.__to_index)
    end

    def readpartial(length, buffer = nil)
      return read(0) if __length(length) == 0

      __fill(1)
      bytes = __take(length.__to_index) || __end_of_file
      buffer ? buffer.__to_str.replace(bytes) : bytes
    end

    def getbyte = read(1)&.getbyte(0)

    def getc
      __fill(4)
      character = @text.__bytes(@taken, [@taken + 4, @text.bytesize].min).__force(@encoding).chr
      __take(character.bytesize) && character
    end

    def gets(...) = $last_line = __line(...)
    def readbyte = getbyte || __end_of_file
    def readchar = getc || __end_of_file
    def readline(...) = __line(...) || __end_of_file

    def readlines(*arguments, **options)
      lines = []
      each_line(*arguments, **options) { |line| lines.__push(line) }
      lines
    end

    def each_line(*arguments, **options)
      return to_enum(:each_line, *arguments, **options) unless block_given?

      while (line = __line(*arguments, **options))
        yield line
      end
      self
    end
    alias each each_line

    def each_byte
      return to_enum(:each_byte) unless block_given?

      while (byte = getbyte)
        yield byte
      end
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      while (character = getc)
        yield character
      end
    end

    def ungetbyte(byte) = ungetc(String === byte ? byte.b.chr : (byte.__to_c_int & 255).chr)

    def ungetc(text)
      return ungetbyte(text) if Integer === text

      __codec
      @text = text.__to_str.b.__append(@text.__bytes(@taken, @text.bytesize))
      @taken = 0
      nil
    end

    def __start(io, raw, encoding)
      __setup(io, Inflate.new(-MAX_WBITS), DEFAULT_COMPRESSION)
      @raw = raw
      @encoding = encoding
      @text = "".b
      @taken = @lineno = @bytes_read = 0
      @is_checked = false
      __read_header
      self
    end

    # What follows this member, or nil if nothing does.
    def __rest
      __check_footer
      @raw if __read_raw(1)
    end

    def __conclude = eof? && __check_footer
    def __available = @text.bytesize - @taken
    def __end_of_file = raise(EOFError, "end of file reached")

    def __length(length)
      __codec
      length.__to_index < 0 ? raise(ArgumentError, "negative length #{length} given") : length.__to_index
    end

    def __line(separator = $record_separator || "\n", limit = nil, **options)
      Primitive.unsupported("reading a gzip stream's lines with options") unless options.empty?
      Primitive.unsupported("reading a gzip stream by a limit") if limit || Integer === separator
      ending = separator&.__to_str&.b
      Primitive.unsupported("reading a gzip stream by paragraphs") if ending&.empty?
      length = ending ? __distance_through(ending) : nil
      nil while !length && __inflate_more
      line = __take(length || __available) or return
      @lineno += 1
      line.__force(@encoding)
    end

    def __distance_through(ending)
      searched = 0
      while (at = @text.__find(ending, @taken + searched)) < 0
        searched = [__available - ending.bytesize, 0].max
        return unless __inflate_more
      end
      at + ending.bytesize - @taken
    end

    def __fill(length)
      nil while __available < length && __inflate_more
    end

    # Nil at the end, which is when the footer is checked.
    def __take(limit)
      return __check_footer if eof?

      from = @taken
      @taken = [from + limit, @text.bytesize].min
      @text.__bytes(from, @taken)
    end

    def __inflate_more
      codec = __codec
      return false if codec.finished?

      __read_raw(1) or raise GzipFile::Error, "unexpected end of file"
      codec.__run(@raw, SYNC_FLUSH)
      @raw = codec.flush_next_in
      more = codec.flush_next_out
      @crc = Primitive.zlib_checksum(true, @crc, more)
      @text = @text.__bytes(@taken, @text.bytesize) if @taken > 0
      @taken = 0
      @text.__append(more)
      true
    end

    # Whether that many bytes could be had.
    def __read_raw(count)
      while @raw.bytesize < count
        piece = __read_piece(@io) or return false
        @bytes_read += piece.bytesize
        @raw.__append(piece.b)
      end
      true
    end

    def __read_piece(io)
      io&.then { Primitive.responds?(io, :readpartial) ? io.__send__(:readpartial, 2048) : io.__send__(:read, 2048) }&.__to_str
    rescue EOFError
      nil
    end

    def __take_raw(count)
      __read_raw(count) or raise GzipFile::Error, "not in gzip format"
      @raw.slice!(0, count) || ""
    end

    def __take_raw_text
      __read_raw(@raw.bytesize + 1) or raise GzipFile::Error, "not in gzip format" until (size = @raw.index("\0"))
      __take_raw(size + 1).chop
    end

    def __fail(error_class, message) = error_class.new(message).__with_input(@raw.empty? ? nil : @raw.__copy).__throw

    def __read_header
      __fail(GzipFile::Error, "not in gzip format") unless __read_raw(10) && @raw.unpack1("n") == Internal::Gzip::MAGIC
      _magic, method, flags, @mtime, effort, @os_code = __take_raw(10).unpack("nCCVCC").__map(&:to_i)
      flags ||= 0
      raise GzipFile::Error, "unsupported compression method" unless method == Internal::Gzip::DEFLATE
      raise GzipFile::Error, "multi-part gzip file is not supported" if flags.anybits?(Internal::Gzip::MULTIPART)
      raise GzipFile::Error, "encrypted gzip file is not supported" if flags.anybits?(Internal::Gzip::ENCRYPTED)
      raise GzipFile::Error, Kernel.format("unknown flags 0x%02x", flags) if flags.anybits?(Internal::Gzip::UNKNOWN)

      @level = Internal::Gzip::EFFORTS.find { |_level, bit| effort.to_i.anybits?(bit) }&.first || DEFAULT_COMPRESSION
      __take_raw(__take_raw(2).unpack1("v").to_i) if flags.anybits?(Internal::Gzip::EXTRA)
      @orig_name = __take_raw_text if flags.anybits?(Internal::Gzip::NAME)
      @comment = __take_raw_text if flags.anybits?(Internal::Gzip::COMMENT)
    end

    def __check_footer
      return if @is_checked

      @is_checked = true
      unless __read_raw(8)
        @io ? __fail(GzipFile::NoFooter, "footer is not found") : raise(GzipFile::Error, "unexpected end of string")
      end
      sum, size = __take_raw(8).unpack("VV")
      raise GzipFile::CRCError, "invalid compressed data -- crc error" unless sum == @crc
      raise GzipFile::LengthError, "invalid compressed data -- length error" unless size == __codec.total_out & 0xffff_ffff
    end
  end
end
