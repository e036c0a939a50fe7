module Zlib
  # The format of RFC 1952: a header, a raw deflate stream, and a footer with its checksum and size.
  class GzipFile
    class Error < Zlib::Error
      def input = @input
      def inspect = @input ? "#{super.chop}, input=#{@input.inspect}>" : super

      def __with_input(input)
        @input = input
        self
      end
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    def self.wrap(*arguments, **options)
      file = __send__(:new, *arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def to_io = __codec && @io
    def crc = __codec && @crc
    def mtime = __codec && Time.at(@mtime || 0)
    def level = __codec && @level
    def os_code = __codec && @os_code
    def orig_name = __codec && @orig_name&.__copy
    def comment = __codec && @comment&.__copy
    def closed? = @codec.nil?
    def sync = __codec && @sync

    def sync=(sync)
      __codec
      @sync = sync ? true : false
    end

    def close
      io = finish
      io.__send__(:close) if Primitive.responds?(io, :close)
      io
    end

    def finish
      __codec
      begin
        __conclude
      ensure
        @codec = nil
      end
      @io
    end

    def __setup(io, codec, level)
      @io = io
      @codec = codec
      @level = level
      @crc = 0
      @sync = false
      @os_code = OS_CODE
      @mtime = @orig_name = @comment = nil
    end

    def __codec = @codec || raise(Error, "closed gzip stream")
  end

  class GzipWriter < GzipFile
    def self.open(path, *arguments, &block) = wrap(File.new(path, "wb"), *arguments, &block)

    def initialize(io, level = nil, strategy = nil, **options)
      Primitive.unsupported("a Zlib::GzipWriter with an encoding") unless options.empty?
      __setup(io, Deflate.new(level, -MAX_WBITS, nil, strategy), (level || DEFAULT_COMPRESSION).__to_c_int)
      @header = nil
    end

    def mtime=(time)
      __check_unstarted
      @mtime = Kernel.Integer(time)
    end

    def orig_name=(name)
      @orig_name = __header_text(name)
    end

    def comment=(text)
      @comment = __header_text(text)
    end

    def pos = __codec.total_in
    alias tell pos

    def write(*objects)
      objects.sum do |object|
        text = object.__to_string
        @crc = Primitive.zlib_checksum(true, @crc, text)
        __emit(__codec.deflate(text, @sync ? SYNC_FLUSH : NO_FLUSH))
        text.bytesize
      end
    end

    def <<(object)
      write(object)
      self
    end

    def puts(...) = Internal::Printer.puts(self, ...)
    def print(...) = Internal::Printer.print(self, ...)
    def putc(character) = Internal::Printer.putc(self, character)
    def printf(template, *arguments) = Internal::Printer.write(self, template.__to_str.__format(arguments))

    def flush(kind = nil)
      __emit(__codec.flush(kind))
      @io.__send__(:flush) if Primitive.responds?(@io, :flush)
      self
    end

    def __conclude = __emit(__codec.finish.__append([@crc, pos].pack("VV")))

    def __emit(bytes)
      bytes = (@header = __header) + bytes unless @header
      return if bytes.empty?

      @io.__send__(:write, bytes)
      @io.__send__(:flush) if @sync && Primitive.responds?(@io, :flush)
    end

    def __header
      flags = (@orig_name ? Internal::Gzip::NAME : 0) | (@comment ? Internal::Gzip::COMMENT : 0)
      effort = Internal::Gzip::EFFORTS[@level] || 0
      header = [Internal::Gzip::MAGIC, Internal::Gzip::DEFLATE, flags, @mtime ||= Time.now.to_i, effort, @os_code].pack("nCCVCC")
      [@orig_name, @comment].compact.inject(header) { |bytes, text| bytes << text.b << 0 }
    end

    def __check_unstarted
      __codec
      raise GzipFile::Error, "header is already written" if @header
    end

    def __header_text(text)
      __check_unstarted
      text = text.__to_str
      text.__bytes(0, text.b.index("\0") || text.bytesize)
    end
  end
end

module Internal
  module Gzip
    MAGIC = 0x1f8b
    DEFLATE = 8
    # What the header says of each level that it can name.
    EFFORTS = { 1 => 4, 9 => 2 }.freeze

    # The header's flags.
    MULTIPART = 2
    EXTRA = 4
    NAME = 8
    COMMENT = 16
    ENCRYPTED = 32
    UNKNOWN = 0xc0
  end
end
