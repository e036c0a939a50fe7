ARGV = Internal::ArgumentFiles.arguments
ARGF = Internal::ArgumentFiles.__over(ARGV)

module Internal
  # ARGF: the files named in ARGV as one stream, or standard input if there are none.
  class ArgumentFiles
    include Enumerable

    def self.name = "ARGF.class"
    def self.to_s = name
    def self.inspect = name

    def self.arguments
      arguments = []
      arguments.__push(Primitive.argument_at(arguments.length)) while arguments.length < Primitive.argument_count
      arguments
    end

    def self.__over(names) = Primitive.allocate(self).__setup(names)

    attr_reader :lineno, :argv

    def initialize(*names) = __setup(names)

    def __setup(names)
      @argv = names
      @file = nil
      @filename = "-"
      @started = false
      @finished = false
      @binary = false
      @encoding = nil
      @lineno = 0
      self
    end

    def gets(...)
      while (input = __input)
        line = input.__send__(:gets, ...)
        $last_line_number = (@lineno += 1) if line
        return $last_line = line if line || !__finish
      end
      $last_line = nil
    end

    def getc
      __first { |input| input.__send__(:getc) }
    end

    def getbyte
      __first { |input| input.__send__(:getbyte) }
    end

    def readline(...) = gets(...) || __end_of_file
    def readchar = getc || __end_of_file
    def readbyte = getbyte || __end_of_file

    def each_line(*arguments, **options)
      return to_enum(:each_line, *arguments, **options) unless block_given?

      while (line = gets(*arguments, **options))
        yield line
      end
      self
    end
    alias each each_line

    def readlines(...)
      lines = []
      while (line = gets(...))
        lines.__push(line)
      end
      lines
    end
    alias to_a readlines

    def each_char
      return to_enum(:each_char) unless block_given?

      while (character = getc)
        yield character
      end
      self
    end

    def each_byte
      return to_enum(:each_byte) unless block_given?

      while (byte = getbyte)
        yield byte
      end
      self
    end

    def each_codepoint
      return to_enum(:each_codepoint) unless block_given?

      each_char { |character| yield character.ord }
    end

    def readpartial(length, buffer = nil)
      __read_some(buffer) { |input| input.__send__(:readpartial, length, buffer) } || __end_of_file
    end

    def read_nonblock(length, buffer = nil, exception: true)
      bytes = __read_some(buffer) { |input| input.__send__(:read_nonblock, length, buffer, exception:) }
      bytes.nil? && exception ? __end_of_file : bytes
    end

    def read(length = nil, buffer = nil)
      text = buffer&.__to_str&.clear
      while (input = __input)
        part = length.nil? ? input.__send__(:read) : input.__send__(:read, length - (text&.bytesize || 0))
        text = text ? text << part : part if part
        break if (length && text&.bytesize == length) || !__finish
      end
      text
    end

    def eof?
      input = __input
      raise IOError, "closed stream" unless input

      input.__send__(:eof?)
    end
    alias eof eof?

    def file = __input || @file
    alias to_io file

    def filename
      __input
      @filename
    end
    alias path filename

    def lineno=(number)
      $last_line_number = @lineno = number.__to_c_int
    end

    def pos = __stream("to tell").__send__(:pos)
    alias tell pos

    def pos=(position)
      __stream("to set position").__send__(:pos=, position)
    end

    def seek(...) = __stream("to seek").__send__(:seek, ...)

    def rewind
      input = __stream("to rewind")
      self.lineno -= input.lineno if IO === input
      input.__send__(:rewind)
    end

    def fileno = (__input || raise(ArgumentError, "no stream")).__send__(:fileno)
    alias to_i fileno

    def close
      __input
      __finish
      @lineno = 0 if @argv.empty?
      self
    end

    def closed? = file.__send__(:closed?)
    def external_encoding = Encoding.__from_code(@encoding || UTF_8)
    def internal_encoding = nil
    def inplace_mode = nil

    def set_encoding(...)
      input = __stream("to set encoding")
      @encoding = Encoding.__code(input.__send__(:set_encoding, ...).__send__(:external_encoding))
      self
    end

    def skip
      __finish if @started
      self
    end

    def binmode
      @binary = true
      self
    end

    def binmode? = @binary
    def to_s = "ARGF"
    alias inspect to_s

    # The stream to read from now, or nil after the last file.
    def __input
      if !@argv.empty? && (@finished || @file.nil?)
        __open(System.path(@argv.shift))
      elsif @finished
        return
      end
      @started = true
      input = @file || __global_stdin
      input.__send__(:binmode) if @binary
      input
    end

    def __open(name)
      @filename = name
      @file = name == "-" ? STDIN : File.new(name)
      @file.set_encoding(external_encoding) if @encoding
      @finished = false
    end

    def __stream(purpose) = __input || raise(ArgumentError, "no stream #{purpose}")

    # Moves on from the current file. False if there never were any.
    def __finish
      file = @file
      return false unless file

      file.close if File === file
      @finished = true
    end

    # The end of a file reads as an empty string, and the end of the last as nil.
    def __read_some(buffer)
      buffer&.__to_str&.clear
      input = __input or return
      bytes = begin
        yield input
      rescue EOFError
        nil
      end
      bytes || (buffer || String.new if __finish && !@argv.empty?)
    end

    def __first
      while (input = __input)
        item = yield input
        return item if item || !__finish
      end
    end
  end
end
