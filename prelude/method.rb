# A method together with its receiver.
class Method
  Primitive.container

  class << self
    undef new
    alias allocate __no_allocator
  end

  attr_reader :receiver, :name

  def call(...) = Primitive.send(@receiver, @name, ...)
  alias [] call
  alias === call

  def to_proc = ->(*arguments, &block) { call(*arguments, &block) }
  def >>(other) = to_proc >> other
  def <<(other) = to_proc << other

  def __setup(receiver, name)
    Primitive.static(:name)
    @receiver = receiver
    @name = name
    self
  end
end

module Kernel
  def method(name)
    Primitive.static(:name)
    name = name.__to_name unless Symbol === name
    __name_error("undefined method '#{name}' for #{__as_receiver}", name) unless __responds?(name, true)
    Primitive.allocate(Method).__setup(self, name)
  end
end
