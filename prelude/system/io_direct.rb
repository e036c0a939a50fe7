# Transfers that go round the buffers, waiting for a stream to be ready, and its descriptor's settings.
class IO
  READABLE = 1
  PRIORITY = 2
  WRITABLE = 4

  module WaitReadable; end
  module WaitWritable; end
  class TimeoutError < IOError; end

  class EAGAINWaitReadable < Errno::EAGAIN
    include WaitReadable
  end

  class EAGAINWaitWritable < Errno::EAGAIN
    include WaitWritable
  end

  class EINPROGRESSWaitReadable < Errno::EINPROGRESS
    include WaitReadable
  end

  class EINPROGRESSWaitWritable < Errno::EINPROGRESS
    include WaitWritable
  end

  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable

  class << self
    def select(readers, writers = nil, urgent = nil, timeout = nil)
      deadline = Internal::Deadline.after(Float === timeout && timeout.infinite? == 1 ? nil : timeout)
      lists = [__watched(readers), __watched(writers), __watched(urgent)]
      requests = lists[0].__map { |io| io.__to_io.__request(READABLE) }
      lists[1].__each { |io| requests.__push(io.__to_io.__request(WRITABLE)) }
      lists[2].__each { |io| requests.__push(io.__to_io.__request(PRIORITY)) }
      ready = __ready(requests, deadline)
      lists.__map { |list| list.select { ready.shift } } if ready.include?(true)
    end

    def __watched(list)
      return [] if list.nil?

      Array === list ? list : raise(TypeError, "wrong argument type #{list.__describe} (expected Array)")
    end

    # Whether each request can be met, once any can or the time is up.
    def __ready(requests, deadline)
      wanted = requests.pack("q*")
      answers = String.__buffer(0, Internal::BINARY)
      outcome = Internal::Signals.uninterrupted do
        Primitive.stream_wait(wanted, Internal::Deadline.left(deadline), answers)
      end
      Internal::System.check(outcome)
      answers.bytes.__map { |answer| answer == 1 }
    end
  end

  def wait_readable(timeout = nil)
    __reader
    self if __events(READABLE, timeout) != 0
  end

  def wait_priority(timeout = nil)
    __reader
    self if __events(PRIORITY, timeout) != 0
  end

  def wait_writable(timeout = nil)
    __writer
    self if __events(WRITABLE, timeout) != 0
  end

  def wait(*arguments)
    modes, others = arguments.partition { |argument| Symbol === argument }
    if modes.empty? && others.length == 2
      wanted = others[0].__to_c_int
      raise ArgumentError, "Events must be positive integer!" if wanted <= 0

      return __events(wanted, others[1]).nonzero?
    end
    raise ArgumentError, "timeout given more than once" if others.length > 1

    wanted = modes.empty? ? READABLE : modes.inject(0) { |events, mode| events | __events_named(mode) }
    self if __events(wanted, others.first) != 0
  end

  def readpartial(length, buffer = nil) = __read_once(length.__to_length, buffer, true) || __end_of_file

  def sysread(length, buffer = nil)
    length = length.__to_index
    raise ArgumentError, "negative length" if length < 0
    return buffer ? buffer.__to_str : String.__buffer(0, Internal::BINARY) if length == 0

    __unusable("sysread for buffered IO") if __holds_input?(__reader)
    readpartial(length, buffer)
  end

  def read_nonblock(length, buffer = nil, exception: true)
    length = length.__to_length
    raising = exception.__to_exception_flag
    __stop_blocking(__reader)
    bytes = __read_once(length, buffer, false)
    return bytes if String === bytes || !raising

    bytes ? __would_block(EAGAINWaitReadable, "read") : __end_of_file
  end

  def pread(length, offset, buffer = nil)
    length = length.__to_index
    offset = offset.__to_index
    raise ArgumentError, "negative string size (or size too big)" if length < 0

    bytes = String.__buffer(0, Internal::BINARY)
    return buffer ? buffer.__to_str : bytes if length == 0

    count = __check(Primitive.stream_read_at(__reader, length, offset, bytes), "rb_io_pread")
    count == 0 ? __end_of_file : __into(buffer, bytes, buffer)
  end

  def syswrite(object)
    string = object.__to_string
    __check_untranscoded(string) if @encoding
    __check_written(Primitive.stream_write_once(__writer, string), "rb_io_syswrite")
  end

  def write_nonblock(object, exception: true)
    string = object.__to_string
    raising = exception.__to_exception_flag
    __stop_blocking(__writer)
    outcome = Primitive.stream_write_once(__writer, string)
    return __check_written(outcome, "io_write_nonblock") unless outcome == -11

    raising ? __would_block(EAGAINWaitWritable, "write") : :wait_writable
  end

  def pwrite(object, offset)
    string = String === object ? object : object.__send__(:to_s).__to_str
    __check(Primitive.stream_write_at(__writer, string, offset.__to_index), "rb_io_pwrite")
  end

  def sysseek(offset, origin = SEEK_SET)
    __unusable("sysseek for buffered IO") if __holds_input?(fileno)
    __seek(offset, origin, "rb_io_sysseek")
  end

  def fcntl(command, argument = 0)
    command = command.__to_c_int
    descriptor = fileno
    takes_number = command.between?(0, 4) || command.between?(1030, 1032)
    Primitive.unsupported("`fcntl` with a structure") if String === argument || !takes_number
    number = TrueClass === argument ? 1 : (argument || 0).__to_c_long
    __check(Primitive.stream_control(descriptor, command, number), "rb_fcntl")
  end

  def close_on_exec? = fcntl(Internal::GET_DESCRIPTOR_FLAGS).odd?

  def close_on_exec=(closes)
    fcntl(Internal::SET_DESCRIPTOR_FLAGS, closes ? 1 : 0)
  end

  # Advice never changes what a program sees, so the system is not told.
  def advise(advice, offset = 0, length = 0)
    raise TypeError, "wrong argument type #{advice.__describe} (expected Symbol)" unless Symbol === advice
    unless %i[normal sequential random willneed dontneed noreuse].include?(advice)
      raise NotImplementedError, "Unsupported advice: #{advice.inspect}"
    end

    offset&.__to_index
    length&.__to_index
    fileno
    nil
  end

  def timeout = nil

  def timeout=(duration)
    Primitive.unsupported("`IO#timeout=`", "use `IO.select` or `wait_readable`") unless duration.nil?
  end

  # What `stream_wait` takes for one kind of event.
  def __request(event) = ((event == WRITABLE ? (@writer || self).flush : self).fileno << 3) | event

  # Those of the wanted events that have come, or zero if the time is up.
  def __events(wanted, timeout)
    events = [READABLE, PRIORITY, WRITABLE].select { |event| wanted & event != 0 }
    ready = IO.__ready(events.__map { |event| __request(event) }, Internal::Deadline.after(timeout))
    events.select { ready.shift }.sum
  end

  def __events_named(mode)
    case mode
    when :r, :read, :readable then READABLE
    when :w, :write, :writable then WRITABLE
    when :rw, :read_write, :readable_writable then READABLE | WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end

  # CRuby reads ahead only for lines and characters, so only those count.
  def __holds_input?(descriptor) = @looked_ahead && Primitive.stream_buffered(descriptor) > 0

  # Nil at the end.
  def __read_once(length, buffer, waits)
    descriptor = __reader
    bytes = String.__buffer(0, Internal::BINARY)
    return __into(buffer, bytes, buffer) if length == 0

    count = Internal::Signals.uninterrupted { Primitive.stream_read_once(descriptor, length, waits, bytes) }
    return :wait_readable if !waits && count == -11

    __check(count, "io_getpartial")
    result = __into(buffer, bytes, buffer)
    count == 0 ? nil : result
  end

  def __stop_blocking(descriptor)
    flags = Primitive.stream_control(descriptor, Internal::GET_STATUS_FLAGS, 0)
    Primitive.stream_control(descriptor, Internal::SET_STATUS_FLAGS, flags | NONBLOCK) if flags & NONBLOCK == 0
  end

  def __would_block(error_class, transfer)
    Primitive.cold
    error_class.__fail(11, "#{transfer} would block", nil)
  end
end

module Kernel
  def select(...) = IO.select(...)
  module_function :select
end

module Internal
  # Commands of `fcntl`.
  GET_DESCRIPTOR_FLAGS = 1
  SET_DESCRIPTOR_FLAGS = 2
  GET_STATUS_FLAGS = 3
  SET_STATUS_FLAGS = 4
end
