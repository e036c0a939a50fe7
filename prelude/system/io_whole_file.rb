# The class methods that open a file, use it and close it.
class IO
  class << self
    def read(path, length = nil, offset = nil, **options)
      __with_file(path, RDONLY, **options) { |file| __read_from(file, length, offset) }
    end

    def binread(path, length = nil, offset = nil)
      __with_file(path, RDONLY) do |file|
        file.seek(offset) unless offset.nil?
        file.binmode.read(length)
      end
    end

    def readlines(path, separator = __record_separator, limit = nil, chomp: false, **options)
      __with_file(path, RDONLY, **options) { |file| file.readlines(separator, limit, chomp: chomp) }
    end

    def foreach(path, separator = __record_separator, limit = nil, chomp: false, **options)
      return to_enum(:foreach, path, separator, limit, chomp: chomp, **options) unless block_given?

      __with_file(path, RDONLY, **options) do |file|
        file.__each_line(separator, limit, chomp, "foreach") { |line| yield $last_line = line }
      end
      $last_line = nil
    end

    def write(path, content, offset = nil, **options)
      __with_file(path, offset.nil? ? WRONLY | CREAT | TRUNC : WRONLY | CREAT, **options) do |file|
        file.seek(offset) unless offset.nil?
        file.write(content)
      end
    end

    def binwrite(path, content, offset = nil, **options) = write(path, content, offset, binmode: true, **options)

    def copy_stream(source, destination, length = nil, offset = nil)
      unless Primitive.responds?(source, :readpartial) || (Primitive.responds?(source, :read) && !Primitive.responds?(source, :to_path))
        return __with_file(source, RDONLY) { |file| copy_stream(file, destination, length, offset) }
      end
      if String === destination || !(IO === destination) && Primitive.responds?(destination, :to_path)
        return __with_file(destination, WRONLY | CREAT | TRUNC) { |file| copy_stream(source, file, length, offset) }
      end
      return __copy(source, destination, length&.__to_index) if offset.nil?
      raise ArgumentError, "cannot specify src_offset for non-IO" unless IO === source

      __at_offset(source, offset) { __copy(source, destination, length&.__to_index) }
    end

    def __with_file(path, flags, perm: nil, open_args: nil, **options)
      Primitive.unsupported("the open_args option") if open_args
      file = Primitive.allocate(File).__open(path, Internal::OpenMode.new(nil, flags, **options), perm)
      file.__closing { yield file }
    end

    def __read_from(file, length, offset)
      unless offset.nil?
        offset = offset.__to_index
        raise ArgumentError, "negative offset #{offset} given" if offset < 0

        file.seek(offset)
      end
      file.read(length)
    end

    def __at_offset(io, offset)
      position = io.pos
      io.seek(offset)
      result = yield
      io.seek(position)
      result
    end

    def __read_some(source, length, buffer)
      return source.__send__(:read, length, buffer) unless Primitive.responds?(source, :readpartial)

      source.__send__(:readpartial, length, buffer)
    rescue EOFError
      nil
    end

    def __copy(source, destination, length)
      copied = 0
      buffer = String.new
      until copied == length
        wanted = length.nil? ? 16_384 : (length - copied).clamp(0, 16_384)
        break unless __read_some(source, wanted, buffer)

        destination.__send__(:write, buffer)
        copied += buffer.bytesize
      end
      destination.flush if IO === destination
      copied
    end
  end
end

module Kernel
  def open(target, *arguments, **options, &block)
    return File.open(Internal::System.path(target), *arguments, **options, &block) unless Primitive.responds?(target, :to_open)

    opened = target.__send__(:to_open, *arguments, **options)
    return opened unless block

    begin
      yield opened
    ensure
      opened.__send__(:close) if Primitive.responds?(opened, :close)
    end
  end
  module_function :open
end
