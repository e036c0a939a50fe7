class Data
  class << self
    undef new

    # The compiler expands the calls whose arguments are literal.
    def define(*names, &block)
      Primitive.unsupported("making a Data class from a subclass of Data") unless Primitive.same?(self, Data)
      Internal::ComputedRecord.define(Internal::ComputedData, names).__introduce(&block)
    end

    def __new(...)
      Primitive.silent
      return __construct(...) unless __positional?(...)

      block_given? ? __from_values(...) : __from_positional(...)
    end

    # Unlike the `__from_positional` that the compiler writes, this builds a Hash, and passes a block on.
    def __from_values(*values, &block)
      count = __members.length
      __too_many_values(count, values.drop(count)) if values.length > count
      __construct(**__members.take(values.length).zip(values).to_h, &block)
    end

    def __too_many_values(count, extra) = __arity_error(count + extra.length, count == 0 ? "0" : "0..#{count}")
  end

  def initialize(...)
    __check_frozen
    klass = Primitive.class_of(self)
    klass.__positional?(...) || klass.__other_keywords?(...) ? __initialize_from(...) : __initialize(...)
  end

  def ==(other) = Internal::Record.same_values?(self, other)
  def eql?(other) = Internal::Record.eql_values?(self, other)
  def hash = Internal::Record.hash_of(self)
  def to_h(&block) = Internal::Record.to_hash(self, &block)
  def members = Internal::Record.members(self)
  def deconstruct = __values

  def inspect = Internal::Record.describe(self, "data")
  alias to_s inspect

  def initialize_copy(_original) = Primitive.freeze(self)

  def deconstruct_keys(keys)
    keys = keys.__map { |key| Symbol === key ? key : Internal::Name.text(key) } if Array === keys
    Internal::Record.pick(self, keys) { |key| Internal::Record.position_of(self, key) }
  end

  def with(...) = __with(...)

  def __remake(...)
    copy = Primitive.allocate(Primitive.class_of(self))
    copy.initialize(...)
    copy
  end

  # Takes a Hash whose keys may be Strings, or not members at all.
  def __initialize_from(*arguments)
    given = arguments.__at(0)
    __arity_error(arguments.length, "0") unless Hash === given && arguments.length == 1
    named = {}
    given.__each do |key, value|
      name = Symbol === key ? key : Internal::Name.text(key)
      named.__store(String === name && Internal::Record.position_of(self, name) ? name.to_sym : name, value)
    end
    __initialize(**named)
  end
end
