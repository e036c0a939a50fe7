# Making hashes, and reading and writing them by key.
class Hash
  def self.new(...)
    # Starting with the default in place keeps nil out of its type. A subclass's arguments may mean anything.
    default = __default_argument(...) if Primitive.same?(self, Hash)
    hash = Primitive.allocate(self).__setup(default)
    hash.__send__(:initialize, ...)
    hash
  end

  def self.__default_argument(default = nil, capacity: 0) = capacity.__to_index && default

  def self.[](*arguments)
    hash = allocate
    if Primitive.int_eq(Primitive.array_length(arguments), 1)
      source = Primitive.array_load(arguments, 0)
      pairs = try_convert(source) || source.__try_ary
      return hash.__absorb(pairs) if Hash === pairs
      return hash.__store_rows(pairs) if pairs
    end
    raise ArgumentError, "odd number of arguments for Hash" if arguments.length.odd?

    (arguments.length / 2).times do |pair|
      hash.__store(Primitive.array_load(arguments, pair * 2), Primitive.array_load(arguments, pair * 2 + 1))
    end
    hash
  end

  def self.try_convert(object)
    return object if Hash === object
    return unless Primitive.responds_privately?(object, :to_hash)

    hash = object.__send__(:to_hash)
    return hash if Hash === hash || hash.nil?

    name = object.__class_name
    raise TypeError, "can't convert #{name} to Hash (#{name}#to_hash gives #{hash.__class_name})"
  end

  def initialize(default = (no_default = true; nil), capacity: 0, &block)
    __check_frozen
    capacity.__to_index
    __arity_error(1, "0") if block_given? && !no_default
    block_given? ? self.default_proc = block : self.default = default
    self
  end

  # A copy starts out sharing the original's arrays.
  def initialize_copy(other)
    __check_frozen
    Primitive.same?(self, other) ? self : __setup.replace(other)
  end

  attr_reader :size, :default_proc
  alias length size
  alias __size_hint size

  def empty? = Primitive.int_eq(@size, 0)

  def [](key)
    entry = __entry(key)
    Primitive.fixnum_lt(entry, 0) ? __send__(:default, key) : __value(entry)
  end

  def []=(key, value)
    __check_frozen
    __store(key, value)
  end
  alias store []=

  def fetch(key, default = (no_default = true; nil))
    __default_unused if block_given? && !no_default
    entry = __entry(key)
    return __value(entry) unless Primitive.fixnum_lt(entry, 0)
    return yield(key) if block_given?

    no_default ? __key_not_found(key) : default
  end

  def key?(key) = Primitive.fixnum_le(0, __entry(key))
  alias has_key? key?
  alias include? key?
  alias member? key?

  def value?(wanted)
    __each { |_, value| return true if value.__same_or_equal?(wanted) }
    false
  end
  alias has_value? value?

  def key(wanted)
    __each { |key, value| return key if value.__same_or_equal?(wanted) }
    nil
  end

  def assoc(wanted)
    entry = @by_identity ? -1 : __entry(wanted)
    return [__key(entry), __value(entry)] if entry >= 0

    __each { |key, value| return [key, value] if wanted.__same_or_equal?(key) }
    nil
  end

  def rassoc(wanted)
    __each { |key, value| return [key, value] if wanted.__same_or_equal?(value) }
    nil
  end

  def dig(key, *path) = self[key].__dig(*path)
  def values_at(*keys) = keys.__map { |key| self[key] }
  def fetch_values(*keys, &block) = keys.__map { |key| fetch(key, &block) }

  def to_proc
    hash = self # The proc may be run with another self.
    ->(key) { hash[key] }
  end

  def default(key = (no_key = true; nil))
    block = @default_proc
    return @default unless block

    Primitive.call(block, self, key) unless no_key
  end

  def default=(default)
    __check_frozen
    @default_proc = nil
    @default = default
  end

  def default_proc=(source)
    __check_frozen
    block = Proc === source || !Primitive.responds?(source, :to_proc) ? source : source.__send__(:to_proc)
    unless Proc === block || source.nil?
      raise TypeError, "wrong default_proc type #{source.__class_name} (expected Proc)"
    end

    __check_default_arity(block.arity) if block&.lambda?
    @default = nil
    @default_proc = block
  end

  def delete(key)
    __check_frozen
    entry = __entry(key)
    return (yield(key) if block_given?) if Primitive.fixnum_lt(entry, 0)

    __remove(entry)
    __value(entry)
  end

  def shift
    __check_frozen
    return if empty?

    entry = @oldest
    __remove(entry)
    [__key(entry), __value(entry)]
  end

  def clear
    __check_frozen
    __truncate(0)
  end

  def replace(other)
    __check_frozen
    other = other.__to_hash
    return self if Primitive.same?(self, other)
    raise "can't replace hash during iteration" if __iterating?

    __take_defaults(other)
    @by_identity = (true if other.compare_by_identity?)
    __copy_table(other)
  end

  def compare_by_identity
    return self if @by_identity

    __check_frozen
    raise "compare_by_identity during iteration" if __iterating?

    @by_identity = true
    __reindex
  end

  def compare_by_identity? = @by_identity ? true : false

  def rehash
    raise "rehash during iteration" if __iterating?

    __check_frozen
    __reindex
  end

  def __default_value = @default

  def __take_defaults(other)
    @default = other.__default_value
    @default_proc = other.default_proc
    self
  end

  def __absorb(other)
    other.__each { |key, value| __store(key, value) }
    self
  end

  def __store_pair(element)
    pair = element.__try_ary
    raise TypeError, "wrong element type #{element.__class_name} (expected array)" unless pair
    unless Primitive.int_eq(Primitive.array_length(pair), 2)
      raise ArgumentError, "element has wrong array length (expected 2, was #{pair.length})"
    end

    __store(Primitive.array_load(pair, 0), Primitive.array_load(pair, 1))
  end

  def __store_rows(rows)
    rows.__each_index do |index|
      element = Primitive.array_load(rows, index)
      row = element.__try_ary
      raise ArgumentError, "wrong element type #{element.__describe} at #{index} (expected array)" unless row
      raise ArgumentError, "invalid number of elements (#{row.length} for 1..2)" unless row.length.between?(1, 2)

      __store(row.__at(0), row.__at(1))
    end
    self
  end

  def __check_default_arity(arity)
    return if arity == 2 || arity.between?(-3, -1)

    raise TypeError, "default_proc takes two arguments (2 for #{arity < 0 ? -arity - 1 : arity})"
  end

  def __key_not_found(key)
    Primitive.cold
    text = key.__inspect
    text = "#{text[0, 62]}..." if text.length > 65
    raise KeyError.new("key not found: #{text}", receiver: self, key:)
  end
end

module Kernel
  def Hash(object)
    return {} if object.nil? || (Array === object && object.empty?)

    Hash.try_convert(object) || raise(TypeError, "can't convert #{object.__class_name} into Hash")
  end
  module_function :Hash
end
