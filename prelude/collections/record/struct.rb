class Struct
  # The compiler expands the calls whose arguments are literal.
  def self.new(*names, keyword_init: nil, &block)
    Primitive.unsupported("making a Struct class from a subclass of Struct") unless Primitive.same?(self, Struct)
    first = names.first
    name = first&.__to_str unless Symbol === first
    klass = Internal::ComputedRecord.define(Internal::ComputedStruct, Symbol === first ? names : names.drop(1))
    klass.__take_keyword_init(keyword_init ? true : keyword_init)
    __name_class(name, klass) if name
    klass.__introduce(&block)
  end

  def self.__name_class(name, klass)
    __name_error("identifier #{name} needs to be constant", name.to_sym) unless name.match?(/\A\p{Upper}\p{Word}*\z/)
    if const_defined?(name, false)
      __warning("redefining constant #{self}::#{name}")
      remove_const(name)
    end
    const_set(name, klass)
  end

  def self.__describe_class = __keyword_init ? "#{self}(keyword_init: true)" : "#{self}"

  def initialize(...)
    __check_frozen
    klass = Primitive.class_of(self)
    if klass.__positional?(...) then klass.__keyword_init ? __initialize_from(...) : __assign(...)
    elsif FalseClass === klass.__keyword_init then __assign(...)
    elsif klass.__other_keywords?(...) then __initialize_from(...)
    else __initialize(...)
    end
  end

  def initialize_copy(original) = __become(original)

  def ==(other) = Internal::Record.same_values?(self, other)
  def eql?(other) = Internal::Record.eql_values?(self, other)
  def hash = Internal::Record.hash_of(self)
  def to_h(&block) = Internal::Record.to_hash(self, &block)
  def members = __members
  def deconstruct_keys(keys) = Internal::Record.pick(self, keys) { |key| __find_position(key) }

  def inspect = Internal::Record.describe(self, "struct")
  alias to_s inspect

  def to_a = __values
  alias values to_a
  alias deconstruct to_a

  def size = Primitive.array_length(__members)
  alias length size

  def [](key)
    Primitive.static(:key)
    __read(Integer === key || Symbol === key ? key : __position(key), 0)
  end

  def []=(key, value)
    Primitive.static(:key)
    __write(Integer === key || Symbol === key ? key : __position(key), 0, value)
  end

  def dig(key, *path)
    position = __find_position(key)
    Primitive.array_load(__values, position).__dig(*path) if position
  end

  def values_at(*selectors)
    selectors.__fold([], 0) do |result, selector|
      Range === selector ? result.__concat(__values.values_at(selector)) : result.__push(self[selector.__to_index])
    end
  end

  def each
    return __enumerator(:each) unless block_given?

    size.times { |position| yield __read(position, 0) }
    self
  end

  def each_pair
    return __enumerator(:each_pair) unless block_given?

    __members.each_with_index { |member, position| yield [member, __read(position, 0)] }
    self
  end

  # Takes a Hash whose keys may be Strings, positions, or not members at all.
  def __initialize_from(*arguments)
    return __assign if arguments.empty?

    given = arguments.__at(0)
    __arity_error(arguments.length, "0") unless Hash === given && arguments.length == 1
    __assign
    unknown = []
    given.__each { |key, value| (position = __find_position(key)) ? __set(position, value) : unknown.__push(key) }
    raise ArgumentError, "unknown keywords: #{unknown.join(", ")}" unless unknown.empty?
  end

  def __members = Internal::Record.members(self)
  def __too_many_values = raise(ArgumentError, "struct size differs")

  # These two try each position in turn, so that a literal key leaves only its own field.
  def __read(key, position)
    Primitive.static(:key)
    Primitive.static(:position)
    __no_member(key) unless Primitive.index_within?(position, size)
    __names?(key, position) ? __values.__at(position) : __read(key, Primitive.fixnum_add(position, 1))
  end

  def __write(key, position, value)
    Primitive.static(:key)
    Primitive.static(:position)
    __no_member(key) unless Primitive.index_within?(position, size)
    return __write(key, Primitive.fixnum_add(position, 1), value) unless __names?(key, position)

    __check_frozen
    __set(position, value)
    value
  end

  def __names?(key, position)
    Primitive.static(:key)
    Primitive.static(:position)
    return Primitive.same?(key, Primitive.array_load(__members, position)) if Symbol === key

    Primitive.int_eq(key, position) || Primitive.int_eq(Primitive.int_add(key, size), position)
  end

  def __position(key) = String === key ? __find_position(key) || __no_member(key) : key.__to_index

  def __find_position(key)
    return Internal::Record.position_of(self, key) if Symbol === key || String === key

    position = __members.__position(key.__to_index)
    position if Primitive.index_within?(position, size)
  end

  def __no_member(key)
    Primitive.cold
    raise NameError.new("no member '#{key}' in struct", key, receiver: self) unless Integer === key

    raise IndexError, "offset #{key.__to_index} too #{key < 0 ? "small" : "large"} for struct(size:#{size})"
  end
end
