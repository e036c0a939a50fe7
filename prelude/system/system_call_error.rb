class SystemCallError
  def self.new(...) = Primitive.same?(self, SystemCallError) ? __classify(...) : super

  def self.__classify(detail, errno = (single = true; nil), function = nil)
    return __classify(nil, detail) if single && Integer === detail

    number = errno&.__to_int
    known = Internal::ERRNO_CLASSES.find { |error_class| error_class::Errno == number }
    known ? known.new(detail, function) : Primitive.allocate(SystemCallError).__setup(errno, detail, function)
  end

  def self.__fail(errno, detail, function)
    Primitive.allocate(self).__fill(errno, Internal::System.error_message(errno, detail, function)).__throw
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
    # Passes on a primitive's outcome, unless it is an error. Every class that can be raised is compiled into the
    # program, so only what files and processes report is named, and reads and writes have shorter lists.
    def self.check(outcome, detail = nil, function = nil)
      Primitive.fixnum_lt(outcome, 0) ? fail_with(Primitive.fixnum_sub(0, outcome), detail, function) : outcome
    end

    def self.fail_to_read(errno, detail, function)
      Primitive.cold
      case errno
      when 5 then Errno::EIO.__fail(errno, detail, function)
      when 9 then Errno::EBADF.__fail(errno, detail, function)
      when 21 then Errno::EISDIR.__fail(errno, detail, function)
      else refuse_error(errno)
      end
    end

    def self.fail_to_write(errno, detail, function)
      Primitive.cold
      case errno
      when 5 then Errno::EIO.__fail(errno, detail, function)
      when 9 then Errno::EBADF.__fail(errno, detail, function)
      when 27 then Errno::EFBIG.__fail(errno, detail, function)
      when 28 then Errno::ENOSPC.__fail(errno, detail, function)
      when 32 then Errno::EPIPE.__fail(errno, detail, function)
      else refuse_error(errno)
      end
    end

    def self.fail_with(errno, detail, function)
      Primitive.cold
      case errno
      when 1 then Errno::EPERM.__fail(errno, detail, function)
      when 2 then Errno::ENOENT.__fail(errno, detail, function)
      when 3 then Errno::ESRCH.__fail(errno, detail, function)
      when 6 then Errno::ENXIO.__fail(errno, detail, function)
      when 7 then Errno::E2BIG.__fail(errno, detail, function)
      when 10 then Errno::ECHILD.__fail(errno, detail, function)
      when 13 then Errno::EACCES.__fail(errno, detail, function)
      when 16 then Errno::EBUSY.__fail(errno, detail, function)
      when 17 then Errno::EEXIST.__fail(errno, detail, function)
      when 18 then Errno::EXDEV.__fail(errno, detail, function)
      when 20 then Errno::ENOTDIR.__fail(errno, detail, function)
      when 21 then Errno::EISDIR.__fail(errno, detail, function)
      when 22 then Errno::EINVAL.__fail(errno, detail, function)
      when 24 then Errno::EMFILE.__fail(errno, detail, function)
      when 29 then Errno::ESPIPE.__fail(errno, detail, function)
      when 30 then Errno::EROFS.__fail(errno, detail, function)
      when 36 then Errno::ENAMETOOLONG.__fail(errno, detail, function)
      when 39 then Errno::ENOTEMPTY.__fail(errno, detail, function)
      when 40 then Errno::ELOOP.__fail(errno, detail, function)
      else fail_to_write(errno, detail, function)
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
      object = object.__send__(:to_path) if !(String === object) && object.__responds?(:to_path, true)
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
