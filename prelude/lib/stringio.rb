# The `stringio` library, which CRuby writes in C.
class IO
  # What StringIO does in terms of `getc`, `getbyte`, `gets` and `read`, which a subclass may replace.
  module GenericReadable
    Primitive.named("IO::generic_readable")

    def readchar = __send__(:getc) || __end_of_file
    def readbyte = __send__(:getbyte) || __end_of_file
    def readline(...) = __send__(:gets, ...) || __end_of_file
    def sysread(...) = __send__(:read, ...) || __end_of_file
    alias readpartial sysread

    def read_nonblock(length, buffer = nil, exception: true, **)
      read(length, buffer) || (__end_of_file unless FalseClass === exception)
    end
  end

  # What it does in terms of `write`.
  module GenericWritable
    Primitive.named("IO::generic_writable")

    def <<(object)
      Internal::Printer.write(self, object)
      self
    end

    def puts(...) = Internal::Printer.puts(self, ...)
    def print(...) = Internal::Printer.print(self, ...)
    def printf(...) = Internal::Printer.printf(self, ...)
    def syswrite(object) = __send__(:write, object)
    def write_nonblock(object, **) = __send__(:write, object)
  end
end

class StringIO
  include Enumerable
  include IO::GenericReadable
  include IO::GenericWritable

  VERSION = "3.2.0".freeze
  MAX_LENGTH = 0x7fff_ffff_ffff_ffff

  def self.new(...)
    __warning("#{name}::new() does not take block; use #{name}::open() instead") if block_given?
    super
  end

  def self.open(*arguments, **options)
    io = __send__(:new, *arguments, **options)
    return io unless block_given?

    begin
      yield io
    ensure
      io.__tape.release
    end
  end

  def initialize(...)
    @tape = Internal::StringTape.new
    @reads = @writes = false
    __open(...)
  end

  def initialize_copy(original)
    other = StringIO === original ? original : original.__to_strio
    @tape = other.__tape
    @reads = !other.closed_read?
    @writes = !other.closed_write?
    self
  end
  private :initialize_copy

  def reopen(*arguments, **options)
    __check_frozen
    return initialize_copy(arguments[0]) if arguments.size == 1 && options.empty? && !(String === arguments[0])
    return __open(*arguments, **options) unless arguments.empty? && options.empty?

    __tape.allow(true, true)
    __open(__tape.string)
  end

  def string = __tape.visible_string

  def string=(string)
    string = string.__to_str
    __tape.hold(string)
    __tape.allow(true, !Primitive.frozen?(string))
  end

  def size = __tape.string.bytesize
  alias length size

  def pos = __tape.position
  alias tell pos

  def pos=(position)
    __tape.move_to(position.__to_index)
  end

  def seek(offset, origin = 0)
    offset = offset.__to_index
    raise IOError, "closed stream" if closed?

    case origin.nil? ? 0 : origin.__to_index
    when 0 then __tape.move_to(offset)
    when 1 then __tape.move_to(pos + offset)
    when 2 then __tape.move_to(size + offset)
    else Errno::EINVAL.__fail(22, "Invalid whence", nil)
    end
    0
  end

  def rewind = __tape.position = __tape.lineno = 0
  def lineno = __tape.lineno

  def lineno=(number)
    __tape.lineno = number.__to_index
  end

  def close
    __check_frozen
    @reads = @writes = false
    nil
  end

  def close_read
    raise IOError, "closing non-duplex IO for reading" unless __tape.reads

    @reads = false
    nil
  end

  def close_write
    raise IOError, "closing non-duplex IO for writing" unless __tape.writes

    @writes = false
    nil
  end

  def closed? = closed_read? && closed_write?
  def closed_read? = !(__tape.reads && @reads)
  def closed_write? = !(__tape.writes && @writes)

  def write(first = (none = true; nil), *rest)
    return 0 if none

    count = __writer.write(first.__to_string)
    rest.__each { |object| count += __writer.write(object.__to_string) } unless rest.empty?
    count
  end

  def putc(character)
    tape = __writer.modifiable
    tape.write(String === character ? character.chr : (character.__to_c_int & 255).chr.b)
    character
  end

  def truncate(length)
    tape = __writer
    length = length.__to_index
    Errno::EINVAL.__fail(22, "negative length", nil) if length < 0
    tape.string.__check_frozen
    tape.resize(length)
    0
  end

  def external_encoding = Encoding.__from_code(__tape.encoding)
  def internal_encoding = nil
  def binmode = set_encoding(Encoding::BINARY)

  def set_encoding(external, _internal = nil, _options = nil, **)
    code = external.nil? ? Internal::UTF_8 : Internal::OpenMode.encoding_code(external, nil)
    __tape.encoding = code
    __tape.string.force_encoding(external_encoding) unless closed_write?
    self
  end

  def set_encoding_by_bom
    __check_frozen
    Encoding::UTF_8 if !closed_read? && __tape.skip_byte_order_mark
  end

  def flush = self
  def fsync = 0
  def sync = true
  def sync=(_sync); end
  def tty? = false
  alias isatty tty?

  def pid = nil
  def fileno = nil
  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")
  def inspect = __default_to_s

  def __tape = @tape || raise(IOError, "uninitialized stream")
  def __reader = closed_read? ? raise(IOError, "not opened for reading") : __tape
  def __writer = closed_write? ? raise(IOError, "not opened for writing") : __tape

  def __open(string = (blank = true; nil), access = (plain = true; nil), **options)
    Primitive.optional_keywords
    tape = __tape
    mode = Internal::OpenMode.new(access, File::RDWR, **options) unless access.nil? && options.nil?
    Primitive.unsupported("a StringIO of `nil`") if string.nil? && !blank
    string = blank ? String.__buffer(0, 0) : string.__to_str
    tape.hold(string)
    tape.allow(true, !Primitive.frozen?(string))
    tape.adopt(mode) if mode && (access || options&.fetch(:mode, nil))
    tape.encoding = mode&.encoding
    tape.encoding = Primitive.string_encoding(string) if plain && !blank
    tape.skip_byte_order_mark if mode&.skips_mark
    @reads ||= tape.reads
    @writes ||= tape.writes
    self
  end
end

class BasicObject
  def __to_strio
    ::Kernel.raise ::TypeError, "can't convert #{__describe} into StringIO" unless Primitive.responds_privately?(self, :to_strio)

    io = __send__(:to_strio)
    ::StringIO === io ? io : __converted_wrongly("StringIO", "to_strio", io)
  end
end

require_relative "stringio/tape"
require_relative "stringio/reading"
