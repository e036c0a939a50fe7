# `nil`, `true` and `false`, and the other classes whose instances cannot be made.

class NilClass
  def nil? = true
  def to_s = Internal::NIL_TEXT
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def inspect = "nil".__force(Internal::US_ASCII)
  def ===(other) = Primitive.same?(self, other)
  def =~(_other) = nil
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
end

class TrueClass
  def to_s = Internal::TRUE_TEXT
  alias inspect to_s
  def ===(other) = Primitive.same?(self, other)
  def ! = false
  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
end

class FalseClass
  def to_s = Internal::FALSE_TEXT
  alias inspect to_s
  def ===(other) = Primitive.same?(self, other)
  def ! = true
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
end

module Internal
  NIL_TEXT = "".__force(US_ASCII).freeze
  TRUE_TEXT = "true".__force(US_ASCII).freeze
  FALSE_TEXT = "false".__force(US_ASCII).freeze
end

class Class
  def __no_allocator = raise(TypeError, "allocator undefined for #{__name}")
end

class << NilClass
  undef new
  alias allocate __no_allocator
end

class << TrueClass
  undef new
  alias allocate __no_allocator
end

class << FalseClass
  undef new
  alias allocate __no_allocator
end

class << Integer
  undef new
  alias allocate __no_allocator
end

class << Float
  undef new
  alias allocate __no_allocator
end

class << Symbol
  undef new
  alias allocate __no_allocator
end
