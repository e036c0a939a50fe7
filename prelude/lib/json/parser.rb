module Internal
  # Builds values from the tape of a document. The kinds of token are those of runtime/src/json/tape.rs, spelt as
  # literals so that tests on them cost one comparison.
  class JSONReader
    # An option that a call does not pass is then known to be nil, and adds nothing to the type of its result.
    Primitive.container

    def initialize(max_nesting: 100, allow_nan: nil, allow_trailing_comma: nil, symbolize_names: nil,
                   allow_control_characters: nil, allow_duplicate_key: :warn, freeze: nil, on_load: nil,
                   object_class: nil, array_class: nil, decimal_class: nil, create_additions: false, match_string: nil, **)
      Primitive.optional_keywords
      @max_nesting = max_nesting ? max_nesting.__to_index : 0
      @allows_nan = allow_nan ? true : false
      @allows_comma = allow_trailing_comma ? true : false
      @allows_control = allow_control_characters ? true : false
      @duplicates = allow_duplicate_key
      @symbolizes = symbolize_names
      @freezes = freeze
      @on_load = on_load
      @object_class = object_class
      @array_class = array_class
      @decimal_class = decimal_class
      @additions = create_additions
      @source = @tape = String.__buffer(0, 0)
      @names = []
      @digests = []
      check_additions(match_string) unless FalseClass === create_additions
    end

    def self.configured(options = nil, ...)
      options.nil? ? new(...) : new(**options.__to_hash)
    end

    def read(source)
      source = source.__to_str
      source = source.encode("UTF-8") if Primitive.string_encoding(source) == 1 && !source.__ascii?
      # The tape holds offsets, and the program may change the string while it is read.
      @source = source.__snapshot
      @tape = Primitive.json_scan(@source, @max_nesting, @allows_nan, @allows_comma, @allows_control, @decimal_class ? true : false)
      document = value
      token = Primitive.json_next(@tape)
      fault(token) unless Primitive.int_eq(token, 11)
      document
    end

    private

    def value = loaded(decode(Primitive.json_next(@tape)))
    def text = Primitive.json_text(@tape, @source)
    def number_in(token) = Primitive.int_shr(token, 4)

    def decode(token)
      case Primitive.int_and(token, 15)
      when 0 then @freezes ? -text : text
      when 1 then number_in(token)
      when 2 then @decimal_class ? decimal(text) : Primitive.json_float(@tape, @source)
      when 3 then object(number_in(token))
      when 4 then array(number_in(token))
      when 5 then nil
      when 6 then true
      when 7 then false
      when 8 then Primitive.big_parse(text, 10)
      when 14 then Primitive.json_short_float(@tape)
      else fault(token)
      end
    end

    def loaded(value)
      filter = @on_load
      Proc === filter ? filter.call(value) : value
    end

    def array(count)
      array = Primitive.array_new(count)
      array.__push(value) while Primitive.fixnum_lt(Primitive.array_length(array), count)
      array.freeze if @freezes
      array_class = @array_class
      Module === array_class ? array.inject(array_class.__send__(:new)) { |list, item| list.tap { list.__send__(:<<, item) } } : array
    end

    def object(count)
      start = number_in(Primitive.json_next(@tape))
      hash = Primitive.allocate(Hash).__setup(nil, count)
      repeated = nil
      while Primitive.fixnum_le(0, count = Primitive.fixnum_sub(count, 1))
        name = add_member(hash)
        repeated ||= name
      end
      report_duplicate(repeated, start) if repeated
      hash.freeze if @freezes
      refuse_addition(hash) unless FalseClass === @additions
      object_class = @object_class
      Module === object_class ? converted(hash, object_class.__send__(:new)) : hash
    end

    # Gives the name if the hash had it already.
    def add_member(hash)
      number = name_number(Primitive.json_next(@tape))
      name = loaded(Primitive.array_load(@names, number))
      digest = Proc === @on_load ? hash.__digest(name) : Primitive.array_load(@digests, number)
      member = value
      entry = hash.__find(name, digest)
      return hash.__append(name, member, digest) && nil if Primitive.fixnum_lt(entry, 0)

      hash.__store(name, member)
      name
    end

    def name_number(token)
      return number_in(token) if Primitive.int_eq(Primitive.int_and(token, 15), 10)

      fault(token) unless Primitive.int_eq(Primitive.int_and(token, 15), 9)
      @symbolizes ? remember(text.to_sym) : remember(text.freeze)
    end

    def remember(name)
      @names.__push(name)
      @digests.__push(Hashing.digest(Hashing.of(name)))
      Primitive.fixnum_sub(Primitive.array_length(@names), 1)
    end

    def converted(hash, target)
      hash.__each { |name, member| target.__send__(:[]=, name, member) }
      target
    end

    def decimal(digits)
      maker = @decimal_class
      is_finite = digits.getbyte(-1) <= 0x39
      return digits == "NaN" ? Float::NAN : Float::INFINITY * (digits == "Infinity" ? 1 : -1) unless is_finite
      return maker.__send__(:try_convert, digits.b) if Primitive.responds?(maker, :try_convert)
      return maker.__send__(:new, digits.b) if Primitive.responds?(maker, :new)
      return digits.to_f if Primitive.same?(maker, Float) || !(Class === maker)

      Primitive.same?(maker, Rational) ? Rational(digits) : Primitive.refuse("this `decimal_class` for JSON")
    end

    def check_additions(match_string)
      raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction" if @symbolizes

      Primitive.refuse("JSON's `match_string`") if match_string
    end

    def refuse_addition(hash)
      Primitive.refuse("making an object of the class that a JSON document names") if hash[JSON.create_id]
    end

    def report_duplicate(name, start)
      Primitive.cold
      shown = (Symbol === name ? name.__text : name).__inspect
      malformed("duplicate key #{shown}", start) unless @duplicates
      return unless Primitive.same?(@duplicates, :warn) && $warning_categories_changed

      advice = "This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`"
      __deprecation(located("detected duplicate key #{shown} in JSON object. #{advice}", start))
    end

    def fault(token)
      Primitive.cold
      raise JSON::NestingError, "nesting of #{number_in(token)} is too deep" if Primitive.int_and(token, 15) == 12

      malformed(Primitive.json_complaint(@tape), number_in(token))
    end

    def malformed(complaint, offset)
      error = JSON::ParserError.new(located(complaint, offset))
      error.__at(Primitive.json_line(@source, offset), Primitive.json_column(@source, offset)).__throw
    end

    def located(text, offset)
      "#{text} at line #{Primitive.json_line(@source, offset)} column #{Primitive.json_column(@source, offset)}"
    end
  end
end

module JSON
  module Ext
    class Parser
      def self.parse(source, options = nil) = JSON.parse(source, options)

      def initialize(source, options = nil)
        @source = source
        @options = options
      end

      def source = @source.dup
      def parse = JSON.parse(@source, @options)
    end
  end

  Parser = Ext::Parser
end
