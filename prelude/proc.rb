# Blocks as values.

class Proc
  class << self
    alias allocate __no_allocator

    def new(&block) = block || raise(ArgumentError, "tried to create Proc object without a block")
  end

  def call(...)
    Primitive.silent
    Primitive.call(self, ...)
  end
  alias [] call
  alias === call
  alias yield call

  def to_proc = self
  def lambda? = Primitive.lambda?(self)
  def arity = Primitive.arity(self)
  def ==(other) = Primitive.same?(self, other)
  alias eql? ==
  def hash = Primitive.identity(self)

  def >>(other)
    other.__check_callable
    return ->(*arguments, &block) { other.__send__(:call, call(*arguments, &block)) } if lambda?

    proc { |*arguments, &block| other.__send__(:call, call(*arguments, &block)) }
  end

  def <<(other)
    other.__check_callable
    if Proc === other && !other.lambda?
      return proc { |*arguments, &block| call(other.call(*arguments, &block)) }
    end

    ->(*arguments, &block) { call(other.__send__(:call, *arguments, &block)) }
  end

  def curry(count = nil)
    declared = arity
    fewest = declared < 0 ? -declared - 1 : declared
    return __curried(fewest, []) if count.nil?

    count = count.__to_int
    if lambda? && (declared < 0 ? count < fewest : count != fewest)
      __arity_error(count, declared < 0 ? "#{fewest}+" : fewest.to_s)
    end
    __curried(count, [])
  end

  def __curried(count, given)
    return call(*given) if given.length >= count && (lambda? || !given.empty?)
    return ->(*more) { __curried(count, given + more) } if lambda?

    proc { |*more| count == 0 ? call(*more) : __curried(count, given + more) }
  end
end

class BasicObject
  def __check_callable
    ::Kernel.raise ::TypeError, "callable object is expected" unless __responds?(:call, true)
  end
end

class Symbol
  def to_proc
    Primitive.static(:self)
    ->(receiver, *arguments, &block) { Primitive.public_send(receiver, self, *arguments, &block) }
  end
end

module Kernel
  module_function

  def proc(&block) = block || raise(ArgumentError, "tried to create Proc object without a block")

  def lambda(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    raise ArgumentError, "the lambda method requires a literal block" unless Primitive.lambda?(block)

    block
  end
end
