# Opening, writing, positioning and closing. The buffers are the runtime's, and are found by descriptor.
class IO
  include File::Constants
  include Enumerable

  class << self
    def new(...)
      __warning("#{name}::new() does not take block; use #{name}::open() instead") if block_given?
      super
    end

    def open(*arguments, **options, &block) = __send__(:new, *arguments, **options).__closing(&block)
    def for_fd(...) = Primitive.allocate(self).__wrap(...)

    def try_convert(object)
      return object if IO === object

      io = object.__convert(:to_io, nil)
      IO === io || io.nil? ? io : object.__converted_wrongly("IO", "to_io", io)
    end

    def sysopen(path, mode = nil, permissions = nil)
      __open_descriptor(Internal::System.path(path), Internal::OpenMode.new(mode, RDONLY).flags, permissions)
    end

    def pipe(external = nil, internal = nil, binmode: false, **)
      reader, writer = __pipe
      writer.sync = true
      [reader, writer].__each(&:binmode) if binmode
      reader.set_encoding(external, internal) if external
      return [reader, writer] unless block_given?

      begin
        yield reader, writer
      ensure
        reader.close
        writer.close
      end
    end

    def __pipe
      both = Internal::System.check(Primitive.stream_pipe)
      [__initialized(both >> 31, RDONLY), __initialized(both & 0x7fff_ffff, WRONLY)]
    end

    def __initialized(descriptor, flags)
      io = Primitive.allocate(self)
      io.initialize(descriptor, flags)
      io
    end

    def __open_descriptor(path, flags, permissions)
      outcome = Primitive.file_open(path, flags, permissions.nil? ? 0o666 : permissions.__to_c_int)
      Internal::System.check(outcome, path, "rb_sysopen")
    end

    def __new(descriptor, flags, path) = Primitive.allocate(self).__setup(descriptor, flags, path)

    def __standard_output
      io = __new(1, WRONLY, "<STDOUT>")
      $output ||= io
      io
    end

    def __standard_error
      io = __new(2, WRONLY, "<STDERR>")
      io.sync = true
      $error_output ||= io
      io
    end
  end

  def initialize(...) = __wrap(...)

  def write(first = (none = true; nil), *rest)
    return 0 if none

    count = __write(first.__to_string)
    rest.__each { |object| count += __write(object.__to_string) } unless rest.empty?
    count
  end

  def <<(object)
    Internal::Printer.write(self, object)
    self
  end

  def puts(...) = Internal::Printer.puts(self, ...)
  def print(...) = Internal::Printer.print(self, ...)
  def putc(character) = Internal::Printer.putc(self, character)
  def printf(...) = Internal::Printer.printf(self, ...)

  def flush
    __check_written(__drained(Primitive.stream_flush(fileno)), "rb_sys_fail_on_write")
    self
  end

  def fsync = __check(Primitive.stream_commit(fileno), "rb_io_fsync")
  alias fdatasync fsync

  def sync
    fileno
    @sync
  end

  def sync=(sync)
    @sync = sync ? true : false
    Primitive.stream_set_sync(fileno, @sync)
  end

  def pos = __check(Primitive.stream_position(fileno), "rb_io_tell")
  alias tell pos

  def pos=(position)
    __seek(position, SEEK_SET, "rb_io_set_pos")
  end

  def seek(offset, origin = SEEK_SET)
    __seek(offset, origin, "rb_io_seek")
    0
  end

  def rewind
    __seek(0, SEEK_SET, "rb_io_rewind")
    @lineno = 0
  end

  def close
    return if closed?

    Internal::Scheduler.close_stream(@descriptor) if $threaded
    outcome = __drained(Primitive.stream_flush(@descriptor))
    closing = @autoclose ? Primitive.stream_close(@descriptor) : 0
    outcome = closing unless outcome < 0
    @descriptor = -1
    @writer&.close
    $child_status = Process::Status.__from(Process.__wait_outcome(@pid, 0).clamp(0..)) if @pid
    Internal::System.fail_to_write(-outcome, @path, "fptr_finalize_flush") if outcome < 0
    nil
  end

  def closed? = (@descriptor || __unusable("uninitialized stream")) < 0

  def autoclose?
    fileno
    @autoclose
  end

  def autoclose=(closes)
    fileno
    @autoclose = closes ? true : false
  end

  def close_read
    return if closed?
    return __drop_reader if @writer
    raise IOError, "closing non-duplex IO for reading" if @writable && !@pid

    close if @readable
  end

  def close_write
    return if closed?
    raise IOError, "closing non-duplex IO for writing" if @readable && !@pid
    return close unless @readable

    @writer&.close
    @writer = nil
    @writable = false
    nil
  end

  def reopen(target, access = nil, **options)
    __check_frozen
    io = IO.try_convert(target) if access.nil? && options.empty?
    return __redirect(io) if io

    access ||= @flags & (APPEND | 3) == WRONLY ? "w" : @flags & ~EXCL unless options.key?(:mode)
    File.open(target, access, **options) { |file| closed? ? __take_over(file.dup) : __redirect(file) }
  end

  def initialize_copy(original)
    @descriptor = __check(Primitive.stream_duplicate(original.fileno), nil)
    @autoclose = true
    self.sync = @sync
    self
  end
  private :initialize_copy

  def fileno
    __unusable("closed stream") if closed?
    @descriptor
  end
  alias to_i fileno

  def pid
    fileno
    @pid
  end

  def path = @path&.dup
  alias to_path path

  def to_io = self
  def tty? = Primitive.stream_is_terminal(fileno)
  alias isatty tty?

  def stat
    status = Internal::System.buffer
    __check(Primitive.stream_status(flush.fileno, status), "rb_io_stat")
    File::Stat.__new(status)
  end

  def binmode
    fileno
    @binary = true
    @text = false
    @encoding = 2
    self
  end

  def binmode?
    fileno
    @binary
  end

  def external_encoding
    code = @encoding
    code || !@writable ? Encoding.__from_code(code || 0) : nil
  end

  def internal_encoding = nil

  def set_encoding_by_bom
    __check_frozen
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless binmode?
    raise ArgumentError, "encoding is set to #{external_encoding} already" unless @encoding == Internal::BINARY
    return unless @readable && __skip_byte_order_mark

    @encoding = Internal::UTF_8
    Encoding::UTF_8
  end

  def set_encoding(external, internal = nil, **options)
    Internal::OpenMode.check_conversions(**options)
    raise TypeError, "no implicit conversion of nil into String" if external.nil? && internal

    @encoding = external.nil? ? nil : Internal::OpenMode.encoding_code(external, internal)
    self
  end

  def inspect
    return "#<#{__class_name}:#{@path}#{" (closed)" if closed?}>" if @path

    "#<#{__class_name}:#{closed? ? "(closed)" : "fd #{@descriptor}"}>"
  end

  def __wrap(descriptor, access = nil, path: nil, autoclose: true, **options)
    descriptor = descriptor.__to_c_int
    actual = Internal::System.check(Primitive.stream_control(descriptor, Internal::GET_STATUS_FLAGS, 0))
    mode = Internal::OpenMode.new(access, actual, **options)
    Internal::System.check(-22) unless actual & 3 == RDWR || actual & 3 == mode.flags & 3
    __setup(descriptor, mode.flags, path&.__to_str&.__copy).__adopt(mode)
    self.autoclose = autoclose
    self
  end

  def __setup(descriptor, flags, path)
    @descriptor = descriptor
    @autoclose = true
    @looked_ahead = false
    @path = path
    @lineno = 0
    @encoding = nil
    @binary = false
    @text = false
    @sync = false
    @pid = nil
    @writer = nil
    __set_flags(flags)
    self
  end

  def __flags = @flags
  def __encoding = @encoding
  def __lineno = @lineno

  def __set_flags(flags)
    @flags = flags
    @readable = flags & 3 != WRONLY
    @writable = flags & 3 != RDONLY
  end

  def __adopt(mode)
    @encoding = mode.encoding
    @binary = mode.binary
    @text = mode.text
    __skip_byte_order_mark if mode.skips_mark && @readable
    self
  end

  # Makes this one end of the pipes to a child. If it reads from the child, `writer` may be the other end.
  def __attach(pid, writer)
    @pid = pid
    @writer = writer
    @writable = true if writer
    self.sync = true
    self
  end

  # Gives the block's value and closes the stream, or without a block gives the stream.
  def __closing
    return self unless block_given?

    begin
      yield self
    ensure
      __send__(:close) unless closed?
    end
  end

  def __writer
    descriptor = (@writer || self).fileno
    __unusable("not opened for writing") unless @writable
    descriptor
  end

  def __write(string)
    return 0 if string.empty?

    descriptor = __writer
    __check_untranscoded(string) if @encoding
    __check_written(__drained(Primitive.stream_write(descriptor, string)), "rb_sys_fail_on_write")
    string.bytesize
  end

  def __check_untranscoded(string)
    return if @encoding == 2 || @encoding == Primitive.string_encoding(string) || string.__ascii?

    Primitive.refuse("writing a string that is not in the IO's encoding")
  end

  def __seek(offset, origin, function)
    origin = case origin
             when :SET then SEEK_SET
             when :CUR then SEEK_CUR
             when :END then SEEK_END
             when :DATA then SEEK_DATA
             when :HOLE then SEEK_HOLE
             else origin.__to_c_int
             end
    @looked_ahead = false
    __check(Primitive.stream_seek(fileno, offset.__to_index, origin), function)
  end

  def __redirect(target)
    __check(Primitive.stream_redirect(fileno, target.fileno), nil) unless fileno == target.fileno
    self.sync = @descriptor <= 2 ? @sync : target.sync
    __copy_state(target)
  end

  def __take_over(target)
    @descriptor = target.fileno
    __copy_state(target)
  end

  def __copy_state(target)
    __set_flags(target.__flags)
    @path = target.path || (@path if @descriptor <= 2)
    @encoding = target.__encoding
    @binary = target.binmode?
    @lineno = target.__lineno
    self
  end

  def __drop_reader
    Primitive.stream_close(@descriptor)
    @descriptor = @writer.fileno
    @writer = nil
    @readable = false
    nil
  end

  def __check(outcome, function) = Internal::System.check(outcome, @path, function)

  # The outcome of a write, once other threads have made room for all of it.
  def __drained(outcome)
    $threaded && outcome >= 0 ? Internal::Signals.uninterrupted { Primitive.stream_drain(@descriptor) } : outcome
  end

  def __check_written(outcome, function)
    if outcome == -32 && (@descriptor == 1 || @descriptor == 2)
      Internal::Printer.broken_pipe(Internal::System.error_message(32, @path, function))
    end
    outcome < 0 ? Internal::System.fail_to_write(-outcome, @path, function) : outcome
  end

  def __unusable(reason)
    Primitive.cold
    raise IOError, reason
  end
end

class BasicObject
  def __to_io = ::IO.try_convert(self) || __no_conversion("IO")
end
