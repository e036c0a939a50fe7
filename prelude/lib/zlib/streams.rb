module Zlib
  # The runtime's stream, with the input that it has not taken and the output that the program has not.
  class ZStream
    def total_in = __field(1)
    def total_out = __field(2)
    def adler = __field(3)
    def data_type = __field(4)
    def avail_in = __stream && @input.bytesize
    def avail_out = __stream && @room
    def finished? = __stream && @finished
    alias stream_end? finished?

    def closed? = @stream.nil?
    alias ended? closed?

    def close
      __stream
      @stream = nil
    end
    alias end close

    def reset
      __check(Primitive.zlib_reset(__stream))
      __start(__stream)
      nil
    end

    def finish(&block)
      __run("", FINISH, &block)
      __take_output(&block)
    end

    def flush_next_out(&block) = __take_output(&block)

    def flush_next_in
      input = @input
      @input = "".b
      input
    end

    def __start(stream)
      @stream = stream
      @input = "".b
      @output = "".b
      @room = 0
      @finished = false
      __check(__field(0))
      self
    end

    def __stream = @stream || raise(Error, "stream is not ready")
    def __field(number) = Primitive.zlib_field(__stream, number)

    # With a block, output goes to it in whole chunks.
    def __run(text, flush, &block)
      input = @input.empty? ? text : flush_next_in.__append(text.b)
      input = input.__copy if block
      start = total_in
      status = nil
      while status.nil?
        __make_room(&block) if @room == 0
        result = __filling { Primitive.zlib_step(__stream, input, total_in - start, flush, @room, @output) }
        next if result == Internal::Deflation::NEED_DICTIONARY && __find_dictionary

        status = result unless @room == 0 && (result == Internal::Deflation::OK || result == Internal::Deflation::STUCK)
      end
      @input = input.__bytes(total_in - start, input.bytesize).__force(Internal::BINARY)
      @finished = true if status == Internal::Deflation::ENDED
      # Output that exactly filled its room leaves the next step nothing to do.
      __check(status) unless status == Internal::Deflation::STUCK && flush != FINISH && total_in > start
    end

    def __filling
      before = @output.bytesize
      status = yield
      @room -= @output.bytesize - before
      status
    end

    # The steps are CRuby's, because they decide the sizes of uncompressed blocks.
    def __make_room
      return @room = @output.empty? ? 1024 : (@output.bytesize / 2).clamp(2048, Internal::Deflation::CHUNK) unless block_given?

      yield __take_output if @output.bytesize >= Internal::Deflation::CHUNK
      @room = Internal::Deflation::CHUNK - @output.bytesize
    end

    def __take_output
      return if block_given? && !@finished

      output = @output
      @output = "".b
      @room = 0
      return output unless block_given?

      yield output
      nil
    end

    def __find_dictionary = false

    def __check(status)
      return if status == Internal::Deflation::OK || status == Internal::Deflation::ENDED

      message = Primitive.zlib_message(__stream)
      message = nil if message.empty?
      case status
      when Internal::Deflation::NEED_DICTIONARY then raise NeedDict, message || "need dictionary"
      when Internal::Deflation::BAD_DATA then raise DataError, message || "data error"
      when Internal::Deflation::NO_MEMORY then raise MemError, message || "insufficient memory"
      when Internal::Deflation::STUCK then raise BufError, message || "buffer error"
      else raise StreamError, message || "stream error"
      end
    end
  end

  class Deflate < ZStream
    def self.deflate(text, level = nil, &block) = Deflate.new(level).deflate(text.__to_str, FINISH, &block)

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      __start(Primitive.zlib_deflater((level || DEFAULT_COMPRESSION).__to_c_int, (window_bits || MAX_WBITS).__to_c_int,
                                      (memory_level || DEF_MEM_LEVEL).__to_c_int, (strategy || DEFAULT_STRATEGY).__to_c_int))
    end

    def deflate(text, flush = nil, &block)
      __feed(text, (flush || NO_FLUSH).__to_c_int, &block)
      __take_output(&block)
    end

    def <<(text)
      __feed(text, NO_FLUSH)
      self
    end

    def flush(kind = nil, &block) = deflate("", kind || SYNC_FLUSH, &block)

    def params(level, strategy)
      level = (level || DEFAULT_COMPRESSION).__to_c_int
      strategy = (strategy || DEFAULT_STRATEGY).__to_c_int
      while (status = __filling { Primitive.zlib_set_level(__stream, level, strategy, @room, @output) }) == Internal::Deflation::STUCK
        __make_room
      end
      __check(status)
    end

    def set_dictionary(dictionary)
      __check(Primitive.zlib_set_dictionary(__stream, dictionary.__to_str))
      dictionary
    end

    def __feed(text, flush, &block)
      return __run("", FINISH, &block) if text.nil?

      text = text.__to_str
      __stream
      __run(text, flush, &block) unless text.empty? && flush == NO_FLUSH
    end

    private

    def initialize_copy(_original)
      @stream = Primitive.zlib_copy(__stream)
      @input = @input.__copy
      @output = @output.__copy
      self
    end
  end

  # What follows the end of the compressed data passes through as it is.
  class Inflate < ZStream
    def self.inflate(bytes, &block)
      stream = Inflate.new
      stream.__run(bytes.__to_str, SYNC_FLUSH, &block)
      stream.finish(&block)
    end

    def initialize(window_bits = nil)
      @dictionaries = {}
      __start(Primitive.zlib_inflater((window_bits || MAX_WBITS).__to_c_int))
    end

    def inflate(bytes, buffer: nil, &block)
      Primitive.unsupported("`Zlib::Inflate#inflate` with `buffer:`") if buffer
      return bytes.nil? ? __take_output(&block) : (self << bytes) && "".b if finished?

      __feed(bytes, &block)
      output = __take_output(&block)
      __pass_through("")
      output
    end

    def <<(bytes)
      return __pass_through(bytes.nil? ? "" : bytes.__to_str) if finished?

      __feed(bytes)
      __pass_through("")
    end

    def add_dictionary(dictionary)
      @dictionaries[Zlib.adler32(dictionary)] = dictionary.__to_str
      nil
    end

    def set_dictionary(dictionary)
      __check(Primitive.zlib_set_dictionary(__stream, dictionary.__to_str))
      __run("", SYNC_FLUSH) unless @input.empty?
      dictionary
    end

    def __feed(bytes, &block)
      return __run("", FINISH, &block) if bytes.nil?

      bytes = bytes.__to_str
      __run(bytes, SYNC_FLUSH, &block) unless bytes.empty? && @input.empty?
    end

    def __pass_through(bytes)
      @output.__append(flush_next_in).__append(bytes.b) if @finished
      self
    end

    def __find_dictionary
      dictionary = @dictionaries[adler]
      dictionary && Primitive.zlib_set_dictionary(__stream, dictionary) == Internal::Deflation::OK
    end

    private

    def initialize_copy(_original) = Primitive.unsupported("copying a Zlib::Inflate")
  end
end

module Internal
  # zlib's statuses, and the size of the pieces that a block is given.
  module Deflation
    OK = 0
    ENDED = 1
    NEED_DICTIONARY = 2
    BAD_DATA = -3
    NO_MEMORY = -4
    STUCK = -5

    CHUNK = 16_384
  end
end
