# A Regexp is its text and a key. The runtime keeps compiled patterns in a bounded cache, and needs both to find one or
# to compile it again. It answers the pattern protocol of string_search.rb.
class Regexp
  class TimeoutError < RegexpError; end

  IGNORECASE = 1
  EXTENDED = 2
  MULTILINE = 4
  FIXEDENCODING = 16
  NOENCODING = 32

  class << self
    def compile(...) = new(...)

    def escape(text) = Primitive.regexp_escape(Symbol === text ? text.__text : text.__to_str)
    alias quote escape

    def last_match(group = (whole = true; nil))
      match = Primitive.match_cell&.value
      whole || match.nil? ? match : match.__group_named_by(group)
    end

    def linear_time?(source, options = nil, timeout: nil) = Regexp.new(source, options, timeout:).__linear?

    def timeout = $regexp_timeout

    def timeout=(seconds)
      $regexp_timeout = __seconds(seconds)
    end

    def try_convert(object)
      return object if Regexp === object

      regexp = object.__convert(:to_regexp, nil)
      Regexp === regexp || NilClass === regexp ? regexp : object.__converted_wrongly("Regexp", "to_regexp", regexp)
    end

    def union(*patterns)
      list = patterns.size == 1 && patterns[0].__try_ary
      list ? __union(list) : __union(patterns)
    end

    def __union(patterns)
      return Regexp.new("(?!)") if patterns.empty?
      return try_convert(patterns[0]) || Regexp.new(escape(patterns[0])) if patterns.size == 1

      fixed = nil
      parts = patterns.map do |pattern|
        regexp = try_convert(pattern)
        part = regexp ? regexp.to_s : escape(pattern)
        if regexp ? regexp.fixed_encoding? : !part.__ascii?
          fixed ||= part.encoding
          raise ArgumentError, "incompatible encodings: #{fixed} and #{part.encoding}" if fixed != part.encoding
        end
        part.b
      end
      Regexp.new(parts.join("|").force_encoding(fixed || Encoding::BINARY))
    end

    def __literal(source, options)
      Primitive.static(:options)
      regexp = Primitive.allocate(Regexp)
      regexp.__setup(Primitive.int_eq(Primitive.int_and(options, 16), 0) ? source : source.__copy.__force(0), options, nil)
      regexp.freeze
    end

    def __seconds(timeout)
      return if timeout.nil?
      raise TypeError, "can't convert #{timeout.__class_name} into time interval" unless Numeric === timeout
      raise ArgumentError, "invalid timeout: #{timeout}" unless timeout > 0

      [timeout.to_f, 18_446_744_073.709553].min
    end

    def __options(options)
      return options & 0x37 if Integer === options
      return __ignore_case(options) unless String === options

      options.each_char.inject(0) do |flags, letter|
        bit = "ixm".index(letter) or raise ArgumentError, "unknown regexp option: #{options}"
        flags | (1 << bit)
      end
    end

    def __ignore_case(flag)
      return 0 unless flag

      __warning("expected true or false as ignorecase: #{flag.__inspect}") if !(TrueClass === flag) && $verbose
      1
    end
  end

  def initialize(source, options = nil, timeout: nil)
    __check_frozen
    raise TypeError, "already initialized regexp" if @key

    if Regexp === source
      __warning("flags ignored") unless options.nil?
      __setup(source.source, source.options, Regexp.__seconds(timeout))
    else
      __setup(source.__to_str, Regexp.__options(options), Regexp.__seconds(timeout))
    end
  end

  def initialize_copy(other) = __setup(other.source, other.options, nil)
  private :initialize_copy

  def source = @source || __uninitialized
  def timeout = source && @timeout
  def options = Primitive.regexp_options(__key, @text)
  def encoding = Encoding.__from_code(@key ? __encoding : 2)
  def casefold? = options & 1 != 0
  def fixed_encoding? = @key ? options & 16 != 0 : false
  def names = MatchData.__named_groups(__layout).keys
  def named_captures = MatchData.__named_groups(__layout)
  def inspect = @key ? Primitive.regexp_inspect(source, options) : __default_to_s
  def to_s = Primitive.regexp_to_s(source, options)
  def hash = (options & 7) ^ @text.hash

  def ==(other)
    return false unless Regexp === other

    source.__equal?(other.source) && options & 23 == other.options & 23 && __encoding == other.__encoding
  end
  alias eql? ==

  def =~(other) = __match_position(other, Primitive.match_cell)

  def ===(other)
    cell = Primitive.match_cell
    text = Symbol === other ? other.__text : String.try_convert(other)
    return __search_recording(text, 0, cell) >= 0 if text

    cell&.value = nil
    false
  end

  def ~
    line = $last_line
    __match_position(String === line ? line : nil, Primitive.match_cell)
  end

  def match(subject, start = 0)
    match = __match(subject, start, Primitive.match_cell)
    match && block_given? ? yield(match) : match
  end

  def match?(subject, start = 0)
    return false if subject.nil?

    text = __subject(subject)
    from = text.__offset(start.__to_index)
    from >= 0 && __search(text, from) >= 0
  end

  def __setup(source, options, timeout)
    Primitive.static(:options)
    @text = source.__copy
    @key = Primitive.regexp_compile(@text, options)
    @timeout = timeout
    @bytewise = !Primitive.int_eq(Primitive.int_and(options, 32), 0)
    raise RegexpError, Primitive.regexp_problem(@text, options) if @key < 0

    @groups = Primitive.match_size(__layout) > 1
    @source = @text.__copy.__force(__encoding).freeze
    __warn_of_style
  end

  def __warn_of_style
    index = 0
    until (warning = Primitive.regexp_warning(__key, @text, index)).empty?
      __warning("#{warning}: #{Primitive.regexp_inspect(@text, 0)}")
      index = Primitive.fixnum_add(index, 1)
    end
    self
  end

  def __key = @key || __uninitialized
  def __encoding = Primitive.regexp_encoding(__key, @text)
  def __groups? = @groups

  # Offsets in which no group has matched, for their number and names.
  def __layout = Primitive.regexp_layout(__key, @text)

  def __subject(subject) = Symbol === subject ? subject.__text : subject.__to_str

  def __search(subject, from) = __run(subject, from, 0)
  def __search_at(subject, from) = __run(subject, from, 1)
  def __search_back(subject, from) = __run(subject, from, 2)
  def __match_end(_start) = Primitive.regexp_match_end
  def __offsets(_start) = Primitive.regexp_offsets

  def __run(subject, from, direction)
    __outcome(subject, Primitive.regexp_search(__key, @text, subject, from, direction, __time_limit))
  end

  # The subject seems to start at `from`.
  def __run_on_rest(subject, from, direction)
    __outcome(subject, Primitive.regexp_search_rest(__key, @text, subject, from, direction, __time_limit))
  end

  def __time_limit = @timeout || $regexp_timeout || 0.0

  def __outcome(subject, found)
    __search_failed(subject, found) if Primitive.fixnum_lt(found, -1)
    __warn_if_wide(subject) if @bytewise
    found
  end

  def __warn_if_wide(subject)
    return if subject.__ascii? || Primitive.string_encoding(subject) == 2

    __warning("historical binary regexp match /.../n against #{subject.__encoding_label} string")
  end

  def __linear?
    answer = Primitive.regexp_is_linear(__key, @text)
    answer < 0 ? Primitive.refuse("`Regexp.linear_time?` of a pattern this intricate") : answer == 1
  end

  def __uninitialized
    Primitive.cold
    raise TypeError, "uninitialized Regexp"
  end

  def __search_recording(subject, from, cell) = __record(subject, __search(subject, from), cell)

  # Sets `$~` from the search that has just given `found`.
  def __record(subject, found, cell)
    cell&.value = __match_data(subject, found)
    found
  end

  def __match_data(subject, found)
    MatchData.__new(self, subject.__snapshot, Primitive.regexp_offsets) unless found < 0
  end

  def __match_position(subject, cell)
    if subject.nil?
      cell&.value = nil
      return
    end

    text = __subject(subject)
    text.__position(Primitive.regexp_match_attempt) if __search_recording(text, 0, cell) >= 0
  end

  def __match(subject, start, cell)
    unless subject.nil?
      text = __subject(subject)
      start = start.__to_index
      from = text.__offset(start)
      from = text.bytesize if from < 0 && start > 0
      match = __match_data(text, __search(text, from)) unless from < 0
    end
    cell&.value = match
    match
  end

  def __search_failed(subject, code)
    Primitive.cold
    subject.__check_valid
    if code == -2
      pair = "#{Encoding.__label(__encoding)} regexp with #{subject.__encoding_label} string"
      raise Encoding::CompatibilityError, "incompatible encoding regexp match (#{pair})"
    end
    raise TimeoutError, "regexp match timeout" if code == -3
    raise RegexpError, "match needs too much backtracking: #{inspect}" if code == -4

    Primitive.refuse(Primitive.regexp_refusal)
  end
end
