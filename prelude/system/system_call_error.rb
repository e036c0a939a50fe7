class SystemCallError
  def self.new(...) = Primitive.same?(self, SystemCallError) ? __classify(...) : super

  def self.__classify(detail, errno = (single = true; nil), function = nil)
    return __classify(nil, detail) if single && Integer === detail

    number = errno&.__to_int
    known = Internal::ERRNO_CLASSES.find { |error_class| error_class::Errno == number }
    known ? known.new(detail, function) : Primitive.allocate(SystemCallError).__setup(errno, detail, function)
  end

  def initialize(detail = nil, function = nil)
    __setup(Primitive.class_of(self)::Errno, detail, function)
  end

  attr_reader :errno

  def __setup(errno, detail, function) = __fill(errno, Internal::System.error_message(errno, detail, function))

  def __fill(errno, message)
    @errno = errno
    @message = message
    self
  end
end

class Errno::EPIPE
  # Unless it is rescued, such an error ends the program quietly, as the signal would have.
  def __on_standard_stream? = @on_standard_stream

  def __on_standard_stream(message)
    @errno = 32
    @message = message
    @on_standard_stream = true
    self
  end
end

module Internal
  # The conventions of abi/src/primitives/system.rs: outcomes, C strings and lists.
  module System
    # Passes on a primitive's outcome, unless it is an error.
    def self.check(outcome, detail = nil, function = nil)
      Primitive.fixnum_lt(outcome, 0) ? fail_with(Primitive.fixnum_sub(0, outcome), detail, function) : outcome
    end

    def self.fail_with(errno, detail, function)
      Primitive.cold
      raise blank_error(errno).__fill(errno, error_message(errno, detail, function))
    end

    # Only what files and processes report, because every class named here is compiled into the program.
    def self.blank_error(errno)
      case errno
      when 1 then Primitive.allocate(Errno::EPERM)
      when 2 then Primitive.allocate(Errno::ENOENT)
      when 3 then Primitive.allocate(Errno::ESRCH)
      when 5 then Primitive.allocate(Errno::EIO)
      when 6 then Primitive.allocate(Errno::ENXIO)
      when 7 then Primitive.allocate(Errno::E2BIG)
      when 9 then Primitive.allocate(Errno::EBADF)
      when 10 then Primitive.allocate(Errno::ECHILD)
      when 13 then Primitive.allocate(Errno::EACCES)
      when 16 then Primitive.allocate(Errno::EBUSY)
      when 17 then Primitive.allocate(Errno::EEXIST)
      when 18 then Primitive.allocate(Errno::EXDEV)
      when 20 then Primitive.allocate(Errno::ENOTDIR)
      when 21 then Primitive.allocate(Errno::EISDIR)
      when 22 then Primitive.allocate(Errno::EINVAL)
      when 24 then Primitive.allocate(Errno::EMFILE)
      when 27 then Primitive.allocate(Errno::EFBIG)
      when 28 then Primitive.allocate(Errno::ENOSPC)
      when 29 then Primitive.allocate(Errno::ESPIPE)
      when 30 then Primitive.allocate(Errno::EROFS)
      when 32 then Primitive.allocate(Errno::EPIPE)
      when 36 then Primitive.allocate(Errno::ENAMETOOLONG)
      when 39 then Primitive.allocate(Errno::ENOTEMPTY)
      when 40 then Primitive.allocate(Errno::ELOOP)
      else refuse_error(errno)
      end
    end

    def self.refuse_error(errno) = Primitive.refuse("raising the system error \"#{Primitive.errno_text(errno)}\"")

    def self.error_message(errno, detail, function)
      message = errno.nil? ? "unknown error" : Primitive.errno_text(errno.__to_c_int)
      return message if detail.nil?

      function.nil? ? "#{message} - #{detail.__to_str}" : "#{message} @ #{function} - #{detail.__to_str}"
    end

    def self.c_string(object, complaint = "string contains null byte")
      string = object.__to_str
      raise ArgumentError, complaint if string.__find("\0", 0) >= 0

      string
    end

    def self.path(object)
      object = object.__send__(:to_path) if !(String === object) && Primitive.responds_privately?(object, :to_path)
      c_string(object, "path name contains null byte")
    end

    def self.items(list)
      items = []
      from = 0
      while from < list.bytesize
        to = list.__find("\0", from)
        items.__push(list.__bytes(from, to))
        from = to + 1
      end
      items
    end

    # An empty UTF-8 string for a primitive to append to.
    def self.buffer = String.__buffer(0, 0)
  end
end
