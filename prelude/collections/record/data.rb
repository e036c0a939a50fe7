class Data
  def self.members = __members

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

  def with(**changes)
    return self if changes.empty?

    copy = Primitive.allocate(Primitive.class_of(self))
    copy.__send__(:initialize, **to_h.__absorb(changes))
    copy
  end
end
