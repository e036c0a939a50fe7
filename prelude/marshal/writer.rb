module Internal
  # Numbers each object and each Symbol as it is written, and writes only that number when it comes again.
  class MarshalWriter
    def initialize
      @out = MarshalOutput.new
      @symbols = {}
      @objects = {}
      @floats = {}
      @count = 0
      # Objects are known by their identity, which lasts only as long as they do.
      @temporaries = []
    end

    def document(object, limit)
      @out.byte(Marshal::MAJOR_VERSION)
      @out.byte(Marshal::MINOR_VERSION)
      write(object, limit)
      @out.bytes
    end

    # A negative limit is none.
    def write(object, limit)
      raise ArgumentError, "exceed depth limit" if limit == 0

      case object
      when NilClass then @out.tag("0")
      when TrueClass then @out.tag("T")
      when FalseClass then @out.tag("F")
      when Symbol then symbol(object)
      when Integer then integer(object)
      when Float then float(object)
      else linked?(@objects[Primitive.identity(object)]) || unseen(object, limit - 1)
      end
      nil
    end

    def header(letter, count)
      @out.tag(letter)
      @out.count(count)
    end

    def linked?(number)
      header("@", number) if number
      !number.nil?
    end

    def next_number = (@count += 1) - 1
    def remember(object) = @objects[Primitive.identity(object)] = next_number

    def symbol(name)
      known = @symbols[name]
      return header(";", known) if known

      @symbols[name] = @symbols.size
      text = name.__text
      is_wide = Primitive.string_encoding(text) == UTF_8
      @out.tag(is_wide ? "I:" : ":")
      @out.run(text)
      fields(text, UTF_8, -1) if is_wide
    end

    def integer(value)
      return header("i", value) if value.bit_length <= 30
      return if !Primitive.fixnum?(value) && linked?(@objects[Primitive.identity(value)])

      Primitive.fixnum?(value) ? next_number : remember(value)
      @out.tag("l")
      @out.bignum(value)
    end

    def float(value)
      key = value == 0 || value.nan? ? value.to_s : value
      return if linked?(@floats[key])

      @floats[key] = next_number
      @out.tag("f")
      @out.float(value)
    end

    def unseen(object, limit)
      return by_stand_in(object, limit) if Primitive.responds_privately?(object, :marshal_dump)
      return time(object, limit) if Time === object && !Primitive.overrides?(object, :_dump)

      Primitive.responds_privately?(object, :_dump) ? by_text(object, limit) : by_content(object, limit)
    end

    def by_stand_in(object, limit)
      remember(object)
      stand_in = held(object.__send__(:marshal_dump))
      tagged_class("U", object)
      write(stand_in, limit)
    end

    def by_text(object, limit)
      text = object.__send__(:_dump, limit < 0 ? -1 : limit)
      raise TypeError, "_dump() must return string" unless String === text

      with_fields(text, Primitive.string_encoding(text), limit) do
        tagged_class("u", object)
        @out.run(text)
      end
      remember(object)
    end

    def by_content(object, limit)
      remember(object)
      case object
      when Module then module_path(object)
      when String then core_value(object, String, Primitive.string_encoding(object), limit) { string(object) }
      when Regexp then core_value(object, Regexp, object.__encoding, limit) { regexp(object) }
      when Array then core_value(object, Array, BINARY, limit) { array(object, limit) }
      when Hash then core_value(object, Hash, BINARY, limit) { table(object, limit) }
      when Struct, Data then with_fields(object, BINARY, limit) { record(object, limit) }
      else plain(object, limit)
      end
    end

    def module_path(mod)
      raise TypeError, "singleton class can't be dumped" if mod.singleton_class?

      @out.tag(Class === mod ? "c" : "m")
      @out.run(path(mod))
    end

    def path(mod)
      name = mod.__name
      raise TypeError, "can't dump anonymous #{Class === mod ? "class" : "module"} #{name}" if name.start_with?("#")

      name
    end

    def tagged_class(letter, object)
      @out.tag(letter)
      symbol(path(Primitive.class_of(object)).to_sym)
    end

    def extensions(object)
      singleton = object.__made_singleton
      has_own = singleton && !(singleton.instance_methods(false) + singleton.private_instance_methods(false) +
                               singleton.instance_variables).empty?
      raise TypeError, "singleton can't be dumped" if has_own || Primitive.main?(object)

      singleton&.ancestors&.each do |mod|
        break if Primitive.same?(mod, Primitive.class_of(object).ancestors.first)
        next if Primitive.same?(mod, singleton)

        @out.tag("e")
        symbol(path(mod).to_sym)
      end
    end

    def core_value(object, base, encoding, limit)
      with_fields(object, encoding, limit) do
        extensions(object)
        tagged_class("C", object) unless Primitive.same?(Primitive.class_of(object), base)
        yield
      end
    end

    def with_fields(object, encoding, limit)
      has_fields = encoding != BINARY || !Primitive.field_names(object).empty?
      @out.tag("I") if has_fields
      yield
      fields(object, encoding, limit) if has_fields
    end

    def fields(object, encoding, limit)
      @out.count(Primitive.field_names(object).size + (encoding == BINARY ? 0 : 1))
      field(:E, encoding == UTF_8, -1) unless encoding == BINARY
      own_fields(object, limit)
    end

    def own_fields(object, limit)
      values = Primitive.field_values(object)
      Primitive.field_names(object).each_with_index { |name, index| field(name, values.__at(index), limit) }
    end

    def field(name, value, limit)
      symbol(name)
      write(value, limit)
    end

    def string(text)
      @out.tag("\"")
      @out.run(text)
    end

    def regexp(regexp)
      @out.tag("/")
      @out.run(regexp.source)
      @out.byte(regexp.options)
    end

    def array(array, limit)
      header("[", size = array.size)
      array.__each do |element|
        write(element, limit)
        raise RuntimeError, "array modified during dump" unless array.size == size
      end
    end

    def table(hash, limit)
      raise TypeError, "can't dump hash with default proc" if hash.default_proc

      if hash.compare_by_identity?
        @out.tag("C")
        symbol(:Hash)
      end
      default = hash.__default_value
      header(default.nil? ? "{" : "}", hash.size)
      hash.each_pair do |key, value|
        write(key, limit)
        write(value, limit)
      end
      write(default, limit) unless default.nil?
    end

    def record(record, limit)
      extensions(record)
      tagged_class("S", record)
      @out.count(Record.members(record).size)
      Record.each_pair(record) { |member, value| field(member, value, limit) }
    end

    # Objects that CRuby writes as a list of fields, some of which have no `@`.
    def object_with(object, hidden_count, limit)
      extensions(object)
      tagged_class("o", object)
      @out.count(hidden_count + Primitive.field_names(object).size)
      yield
      own_fields(object, limit)
    end

    def plain(object, limit)
      case object
      when Rational then pair(object, object.numerator, object.denominator, limit)
      when Complex then pair(object, object.real, object.imaginary, limit)
      when Range then range(object, limit)
      when Set then object_with(object, 1, limit) { field(:@hash, held(members_of(object)), limit) }
      when Exception then exception(object, limit)
      else Primitive.class_of(object).__only_fields? ? object_with(object, 0, limit) { nil } : undumpable(object)
      end
    end

    def held(object)
      @temporaries.__push(object)
      object
    end

    def pair(number, first, second, limit)
      tagged_class("U", number)
      write(held([first, second]), limit)
    end

    def range(range, limit)
      object_with(range, 3, limit) do
        field(:excl, range.exclude_end?, limit)
        field(:begin, range.begin, limit)
        field(:end, range.end, limit)
      end
    end

    def members_of(set)
      members = Hash.new(false)
      members.compare_by_identity if set.compare_by_identity?
      set.to_a.each { |member| members[member] = true }
      members
    end

    def exception(error, limit)
      Primitive.refuse("dumping #{error.__class_name}, which has more than a message") unless error.__only_message?
      cause = error.cause
      object_with(error, cause ? 3 : 2, limit) do
        field(:mesg, error.__raw_message, limit)
        field(:bt, held(error.backtrace), limit)
        field(:cause, cause, limit) if cause
      end
    end

    def time(time, limit)
      extra = MarshalTime.fields(time)
      @out.tag("I")
      tagged_class("u", time)
      @out.run(MarshalTime.bytes(time))
      @out.count(Primitive.field_names(time).size + extra.size)
      own_fields(time, limit)
      held(extra).each_pair { |name, value| field(name, value, limit) }
      remember(time)
    end

    def undumpable(object)
      Primitive.cold
      raise TypeError, "can't dump #{IO === object ? "IO" : "MatchData"}" if IO === object || MatchData === object

      case object
      when Proc, Method, Enumerator, Dir then raise TypeError, "no _dump_data is defined for class #{object.__class_name}"
      else Primitive.refuse("dumping an instance of #{object.__class_name}")
      end
    end
  end
end
