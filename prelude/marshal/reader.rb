module Internal
  # Each method that reads an object is given its `Wrapping`, and must `enter` it before it reads any part of it.
  class MarshalReader
    # What the bytes before an object have said about it.
    class Wrapping
      attr_accessor :has_fields, :subclass, :by_identity
    end

    def initialize(input, filter, freeze)
      @in = input
      @filter = filter
      @freeze = freeze
      @symbols = []
      @objects = []
      @finished = []
    end

    def document
      major = @in.byte
      minor = @in.byte
      return read if major == Marshal::MAJOR_VERSION && minor <= Marshal::MINOR_VERSION

      raise TypeError, "incompatible marshal file format (can't be read)\n" \
                       "\tformat version 4.8 required; #{major}.#{minor} given"
    end

    def read
      case letter = next_letter
      when "0" then filtered(nil)
      when "T" then filtered(true)
      when "F" then filtered(false)
      when "i" then filtered(@in.count)
      when ";" then known_symbol
      when "@" then known_object
      else wrapped(letter)
      end
    end

    def next_letter = @in.byte.chr

    def filtered(object)
      filter = @filter
      filter ? filter.__send__(:call, object) : object
    end

    def known_object
      number = @in.count
      raise ArgumentError, "dump format error (unlinked)" unless Primitive.index_within?(number, @objects.size)

      @finished[number] ? filtered(@objects.__at(number)) : @objects.__at(number)
    end

    def known_symbol
      number = @in.count
      (@symbols[number] if number >= 0) or raise ArgumentError, "bad symbol"
    end

    def symbol
      case letter = next_letter
      when ":" then new_symbol(false)
      when ";" then known_symbol
      when "I" then next_letter == ":" ? new_symbol(true) : raise(ArgumentError, "dump format error (symlink with encoding)")
      else raise ArgumentError, "dump format error for symbol(0x#{letter.ord.to_s(16)})"
      end
    end

    def new_symbol(has_fields)
      number = @symbols.size
      @symbols.__push(nil)
      text = @in.run
      fields(text) if has_fields
      raise ArgumentError, "invalid byte sequence in #{text.encoding}: #{text.inspect}" if text.__broken?

      @symbols[number] = text.to_sym
    end

    def wrapped(letter)
      wrapping = Wrapping.new
      letter = next_letter while unwrap(letter, wrapping)
      return filtered(new_symbol(wrapping.has_fields)) if letter == ":"

      number = @objects.size
      object = content(letter, wrapping)
      fields(object) if wrapping.has_fields
      object = @objects[number] = frozen(object) if @freeze && letter != "u"
      @finished[letter == "u" ? @objects.size - 1 : number] = true
      filtered(object)
    end

    def unwrap(letter, wrapping)
      case letter
      when "I" then wrapping.has_fields = true
      # Were this possible, every call in the program would have to allow for it.
      when "e" then Primitive.refuse("loading an object that extends a module")
      when "C"
        klass = class_named(symbol.__text)
        Primitive.same?(klass, Hash) ? wrapping.by_identity = true : wrapping.subclass = klass
      end
    end

    def frozen(object)
      return -object if String === object && Primitive.same?(Primitive.class_of(object), String)

      Primitive.freeze(object) unless Module === object
      object
    end

    def enter(object)
      @objects.__push(object)
      object
    end

    # Numbers an object that cannot be made until its parts have been read.
    def enter_result
      number = @objects.size
      @objects.__push(nil)
      @objects[number] = yield
    end

    def content(letter, wrapping)
      case letter
      when "f" then enter(@in.float)
      when "l" then enter(@in.bignum)
      when "\"" then enter(wrapping.subclass ? blank(String, wrapping).replace(@in.run) : @in.run)
      when "/" then enter_result { regexp(wrapping) }
      when "[" then array(enter(blank(Array, wrapping)))
      when "{", "}" then table(enter(blank(Hash, wrapping)), wrapping, letter == "}")
      when "c" then enter(class_named(@in.run))
      when "m" then enter(module_named(@in.run))
      when "M" then enter(constant(@in.run))
      when "S" then record(class_named(symbol.__text))
      when "o" then plain(class_named(symbol.__text))
      when "U" then by_stand_in(class_named(symbol.__text))
      when "u" then by_text(class_named(symbol.__text), wrapping)
      when "d" then Primitive.refuse("loading an object of a C extension")
      else raise ArgumentError, "dump format error(0x#{letter.ord.to_s(16)})"
      end
    end

    def blank(base, wrapping)
      klass = wrapping.subclass || base
      object = klass.__marshal_blank
      base === object ? object : raise(ArgumentError, "dump format error (user class)")
    end

    def each_field
      @in.count.times { yield symbol, read }
    end

    def fields(object) = each_field { |name, value| assign(object, name, value) }

    def assign(object, name, value)
      case name
      when :E, :encoding
        raise ArgumentError, "#{object.__to_string} is not enc_capable" unless String === object

        name == :E ? object.__force(value ? UTF_8 : US_ASCII) : object.force_encoding(value)
      when :K then Primitive.refuse("loading a Hash of keywords")
      else object.instance_variable_set(name, value) if name.__text.start_with?("@")
      end
    end

    # Sorts the fields into the hidden ones, which the block takes, and the user's, which go to what it makes.
    def made_from_fields(is_present)
      all = {}
      each_field { |name, value| all[name] = value } if is_present
      object = yield all
      all.each_pair { |name, value| object.instance_variable_set(name, value) if name.__text.start_with?("@") }
      object
    end

    def regexp(wrapping)
      source = @in.run
      options = @in.byte
      made_from_fields(take_fields(wrapping)) do |all|
        [:E, :encoding].each { |name| assign(source, name, all[name]) if all.key?(name) }
        blank(Regexp, wrapping).__setup(source, options & 0x37, nil)
      end
    end

    def take_fields(wrapping)
      is_present = wrapping.has_fields
      wrapping.has_fields = false
      is_present
    end

    def array(array)
      size = @in.count
      raise ArgumentError, "negative length" if size < 0

      size.times { array.__push(read) }
      array
    end

    def table(hash, wrapping, has_default)
      hash.compare_by_identity if wrapping.by_identity
      @in.count.times { hash.__store(read, read) }
      hash.default = read if has_default
      hash
    end

    def record(klass)
      record = enter(klass.__marshal_blank)
      raise TypeError, "class #{klass.__name} not a struct" unless Struct === record || Data === record

      members = Record.members(record)
      raise TypeError, "struct #{klass.__name} not compatible (struct size differs)" if @in.count != members.size

      members.each_with_index do |member, position|
        name = symbol
        raise TypeError, "struct #{klass.__name} not compatible (:#{name} for :#{member})" if name != member

        record.__set(position, read)
      end
      Primitive.freeze(record) if Data === record
      record
    end

    def plain(klass)
      object = enter(klass.__marshal_blank)
      case object
      when Range then range(object)
      when Set then made_from_fields(true) { |all| set(object, all.delete(:@hash)) }
      when Exception then made_from_fields(true) { |all| exception(object, all) }
      else klass.__only_fields? ? fields(object) : raise(ArgumentError, "dump format error")
      end
      object
    end

    def range(range)
      made_from_fields(true) { |all| range.__setup(all[:begin], all[:end], all[:excl] ? true : false) }
      range.__refreeze_range
    end

    def set(set, members)
      raise TypeError, "wrong argument type #{members.__class_name} (expected Hash)" unless Hash === members

      set.compare_by_identity if members.compare_by_identity?
      members.each_key { |member| set.add(member) }
      set
    end

    def exception(error, all)
      Primitive.refuse("loading #{error.__class_name}, which has more than a message") unless error.__only_message?
      error.set_backtrace(all[:bt])
      error.__with_message(all[:mesg]).__with_cause(all[:cause])
    end

    def by_stand_in(klass)
      return enter_result { number_from(klass, read) } if Primitive.same?(klass, Rational) || Primitive.same?(klass, Complex)

      object = enter(klass.__marshal_blank)
      unless Primitive.responds_privately?(object, :marshal_load)
        raise TypeError, "instance of #{klass.__name} needs to have method 'marshal_load'"
      end

      object.__send__(:marshal_load, read)
      object
    end

    def number_from(klass, parts)
      raise TypeError, "wrong argument type #{parts.__class_name} (expected Array)" unless Array === parts

      kind = klass.__name.downcase
      raise ArgumentError, "marshaled #{kind} must have an array whose length is 2 but #{parts.size}" if parts.size != 2

      first, second = parts
      return Rational(first, second) if Primitive.same?(klass, Rational) && Integer === first && Integer === second
      return Complex.rect(real(first), real(second)) if Primitive.same?(klass, Complex)

      raise TypeError, "not an integer"
    end

    def real(part)
      Integer === part || Float === part || Rational === part ? part : Primitive.refuse("loading this Complex")
    end

    def by_text(klass, wrapping)
      text = @in.run
      object = klass.__load_marshalled(self, text, take_fields(wrapping))
      enter(@freeze ? frozen(object) : object)
    end

    def by_load(klass, text, has_fields)
      unless Primitive.responds_privately?(klass, :_load)
        raise TypeError, "class #{klass.__name} needs to have method '_load'"
      end

      fields(text) if has_fields
      klass.__send__(:_load, text)
    end

    def constant(path)
      raise ArgumentError, "can't retrieve anonymous class #{path}" if path.empty? || path.start_with?("#")

      builtin(path) || carried(path) || path.__force(UTF_8).split("::").inject(Object) { |scope, name| member(scope, name, path) }
    end

    def member(scope, name, path)
      unless Identifier.constant?(name.to_sym) && scope.const_defined?(name.to_sym, false)
        raise ArgumentError, "undefined class/module #{path}"
      end

      found = scope.const_get(name.to_sym, false)
      Module === found ? found : raise(TypeError, "#{path} does not refer to class/module")
    end

    # A computed name finds a built-in class only if the program spells it, and these need no such mention.
    def builtin(path)
      [Object, Hash, Range, Set, Rational, Complex, Time, Encoding, RuntimeError].find { |klass| klass.__name == path }
    end

    # A library that has classes to dump redefines this.
    def carried(_path) = nil

    def class_named(path)
      klass = constant(path)
      Class === klass ? klass : raise(ArgumentError, "#{path} does not refer to class")
    end

    def module_named(path)
      mod = constant(path)
      Class === mod ? raise(ArgumentError, "#{path} does not refer to module") : mod
    end
  end
end
