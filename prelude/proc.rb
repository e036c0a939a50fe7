# Blocks as values.

class Proc
  class << self
    alias allocate __no_allocator

    def new(*arguments, &block)
      raise ArgumentError, "tried to create Proc object without a block" unless block

      is_ours = Primitive.same?(self, Proc) ? !block.__field_holder : Primitive.same?(Primitive.class_of(block), self)
      made = is_ours ? block : Primitive.copy(block).__become(self)
      made.initialize(*arguments, &block)
      made
    end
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
  def ==(other) = Proc === other && Primitive.same?(__original, other.__original)
  alias eql? ==
  def hash = Primitive.identity(__original)

  def arity
    subject = __subject
    Method === subject ? subject.arity : Primitive.arity(self)
  end

  def parameters(lambda: nil)
    subject = __subject
    list = Method === subject ? subject.parameters : Internal::Parameters.of(Primitive.parameters(self))
    (lambda.nil? ? lambda? : lambda) ? list : list.each { |pair| pair[0] = :opt if pair[0] == :req }
  end

  def source_location
    subject = __subject
    return subject.source_location if Method === subject

    origin = Primitive.origin(self)
    origin if origin.length == 2
  end

  def to_s
    subject = __subject || Primitive.origin(self).first
    place = if Symbol === subject then "(&#{subject.inspect})"
            elsif String === subject then " #{source_location.join(":")}"
            end
    "#<#{__class_name}:#{__address}#{place}#{" (lambda)" if lambda?}>".b
  end
  alias inspect to_s

  # The procs made here reach this one through a variable, because `instance_exec` can change their `self`.
  def >>(other)
    other.__check_callable
    this = self
    return -> { other.__send__(:call, this.call(Primitive.forwarded)) } if lambda?

    proc { other.__send__(:call, this.call(Primitive.forwarded)) }
  end

  def <<(other)
    other.__check_callable
    this = self
    return proc { this.call(other.call(Primitive.forwarded)) } if Proc === other && !other.lambda?

    -> { this.call(other.__send__(:call, Primitive.forwarded)) }
  end

  def curry(count = nil)
    declared = arity
    fewest = declared < 0 ? -declared - 1 : declared
    return __curried(fewest, []) if count.nil?

    count = count.__to_int
    __check_curried_count(count, fewest) if lambda?
    __curried(count, [])
  end

  def __check_curried_count(count, fewest)
    kinds = parameters.map(&:first)
    most = kinds.include?(:rest) ? nil : fewest + kinds.count(:opt) + (kinds.intersect?(%i[key keyrest]) ? 1 : 0)
    return if count >= fewest && (most.nil? || count <= most)

    __arity_error(count, "#{fewest}#{most.nil? ? "+" : ("..#{most}" if most > fewest)}")
  end

  def __curried(count, given)
    this = self
    lambda? ? ->(*more) { this.__collect(count, given + more) } : proc { |*more| this.__collect(count, given + more) }
  end

  def __collect(count, given) = given.length < count ? __curried(count, given) : call(*given)

  # The Symbol or Method that this was made from, which its code keeps in a variable named `__subject`.
  def __subject = Primitive.captured(self, :__subject)

  # A copy is equal to what it was copied from, and nothing in it says what that was.
  def __original = $proc_originals&.[](self) || self

  def __blank_copy
    copy = Primitive.copy(self).__copy_annex(self)
    ($proc_originals ||= {}.compare_by_identity)[copy] = __original
    copy
  end
end

module Internal
  module Parameters
    # What `parameters` gives, from a flat list of kinds and names.
    def self.of(list) = Array.new(list.length / 2) { |at| list[at * 2, 2].compact }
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
    __subject = self # rubocop:disable Lint/UnderscorePrefixedVariableName
    ->(receiver) { Primitive.public_send(receiver, __subject, Primitive.forwarded) }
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
