# The singleton classes of ordinary objects, and of classes that are made at run time.

class BasicObject
  def __singleton = Primitive.declared_singleton(self) || (@maybe_singleton ||= __new_singleton)
  def __singleton? = Primitive.declared_singleton(self) || @maybe_behaviour ? true : false
  def __singleton_parent = Primitive.class_of(self)

  def __new_singleton
    parent = __singleton_parent
    behaviour = @maybe_behaviour ||= ::Internal::Behaviour.make(parent.__behaviour)
    Primitive.allocate(Primitive.new_singleton(self)).__setup_singleton(self, parent, behaviour)
  end

  # Makes a new copy independent of its original.
  def __detach
    @maybe_singleton = @maybe_behaviour = nil if @maybe_singleton
    __detach_fields
    self
  end

  def __clone_singleton(original)
    singleton = original.__made_singleton
    __singleton.__copy_behaviour(singleton) if singleton && !(::Module === self)
  end

  def __made_singleton = @maybe_singleton
end

module Kernel
  def singleton_class = __singleton
  def extend(*modules) = __mix_all(modules, :extend_object, :extended)

  def define_singleton_method(name, ...)
    Primitive.static(:name)
    __singleton.__define_method(:public, name, ...)
  end
end

class Module
  def singleton_class? = Primitive.attached(self) ? true : false
end

class Class
  def attached_object = Primitive.attached(self) || raise(TypeError, "'#{__inspect}' is not a singleton class")
  def __singleton_parent = superclass&.__singleton || Class

  def __setup_singleton(attached, superclass, behaviour)
    @attached = attached
    @superclass = superclass
    __setup_module(behaviour)
  end
end

# What `instance_eval` passes as the definee, so that only a `def` makes the singleton class.
class Array
  def __as_definee = Primitive.array_load(self, 0).__singleton
end

class NilClass
  def __singleton = NilClass
end

class TrueClass
  def __singleton = TrueClass
end

class FalseClass
  def __singleton = FalseClass
end

class Integer
  def __singleton = raise(TypeError, "can't define singleton")
end

class Float
  def __singleton = raise(TypeError, "can't define singleton")
end

class Symbol
  def __singleton = raise(TypeError, "can't define singleton")
end

class Numeric
  def singleton_method_added(name)
    __singleton.__behaviour.methods.mark(name, :removed, :public)
    raise TypeError, "can't define singleton method \"#{name}\" for #{__class_name}"
  end
end
