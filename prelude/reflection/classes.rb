# Making classes and modules at run time, and mixing one into another.

class Module
  def self.allocate
    mod = Primitive.allocate(Primitive.new_module(self))
    mod.__setup_module(Internal::Behaviour.make(nil))
  end

  def initialize(&block)
    Primitive.call_with_self(block, self, self, self) if block
  end

  def module_eval(*arguments, &block)
    __check_evaluation(arguments, block)
    Primitive.call_with_self(block, self, self, self)
  end
  alias class_eval module_eval

  def module_exec(...) = __execute(self, ...)
  alias class_exec module_exec

  def include(*modules) = __mix_all(modules, :append_features, :included)
  def prepend(*modules) = __mix_all(modules, :prepend_features, :prepended)

  def freeze
    @maybe_frozen = true
    self
  end

  def frozen? = __frozen?
  def __freeze = freeze

  def __frozen?
    return true if @maybe_frozen

    object = Primitive.attached(self)
    object ? object.__frozen? : false
  end

  def __check_frozen
    __frozen_error if __frozen?
  end

  # Raises unless its methods can be changed.
  def __check_open
    __closed_error if __frozen?
  end

  def __closed_error
    Primitive.cold
    object = Primitive.attached(self) || self
    message = "can't modify frozen #{object.__class_name}: #{object.__to_string}"
    Primitive.allocate(FrozenError).__with_message(message).__with_receiver(object).__throw
  end

  def __setup_module(behaviour)
    @behaviour = behaviour
    behaviour.module = self
    self
  end

  def __as_definee = self
  def __as_opened = self

  # What a statement that opens computed modules remembers, given what it did before.
  def __unless_changed_from(previous) = NilClass === previous || Primitive.same?(previous, self) ? self : false

  def __mix(other, prepended)
    __check_open
    Primitive.may_mix(self, other)
    if other.__behaviour.descends_from?(__behaviour)
      raise ArgumentError, prepended ? "cyclic prepend detected" : "cyclic include detected"
    end

    __behaviour.mix(other.__behaviour, prepended)
    other
  end

  def __ancestors_at_run_time
    list = []
    Internal::Link.each(__behaviour.ancestors, nil) { |behaviour| list.__push(Primitive.ancestor(self, behaviour)) }
    list
  end

  def __blank_copy
    raise TypeError, "can't copy the root class" if Primitive.same?(self, BasicObject)
    raise TypeError, "can't copy singleton class" if Primitive.attached(self)

    copy = Class === self ? superclass.__subclass : Primitive.class_of(self).allocate
    copy.__copy_behaviour(self)
    copy.__singleton.__copy_behaviour(__singleton)
    copy.__copy_class_variables(self)
    Primitive.field_names(self).__each { |name| copy.__set_field(name, __get_field(name)) }
    copy
  end

  def __copy_behaviour(original)
    Primitive.may_mix(self, original)
    __behaviour.copy_from(original.__behaviour)
  end

  private

  def append_features(target) = __as_mixin_target(target).__mix(self, false)
  def prepend_features(target) = __as_mixin_target(target).__mix(self, true)

  def extend_object(object)
    object.__check_frozen
    object.__singleton.__mix(self, false)
    object
  end

  def __as_mixin_target(target)
    Module === target ? target : raise(TypeError, "wrong argument type #{target.__describe} (expected Class)")
  end
end

class Class
  undef append_features, prepend_features, extend_object

  def self.new(parent = Object, &block)
    raise TypeError, "can't create instance of singleton class" unless Primitive.same?(self, Class)

    parent.__subclass.__introduce(&block)
  end

  def self.allocate = Primitive.unsupported("`Class.allocate`", "use `Class.new`")

  def subclasses
    list = []
    Internal::Link.each(__behaviour.subclasses, nil) { |behaviour| list.__push(Primitive.subclass(self, behaviour)) }
    list
  end

  def __subclass
    raise TypeError, "can't make subclass of singleton class" if Primitive.attached(self)
    raise TypeError, "can't make subclass of Class" if Primitive.same?(self, Class)

    behaviour = Internal::Behaviour.make(__behaviour)
    behaviour.enrol
    Primitive.allocate(Primitive.new_class(self)).__setup_class(self, behaviour, Internal::Behaviour.make(__call_behaviour))
  end

  # A new class like this one, which the compiler has expanded from `Struct.new` or `Data.define`. To inference it
  # is a subclass, and at run time a sibling.
  def __instantiate(&block) = __sibling.__introduce(&block)

  def __sibling
    parent = superclass
    behaviour = Internal::Behaviour.make(parent.__behaviour)
    singleton = Internal::Behaviour.make(parent.__call_behaviour)
    behaviour.copy_from(__behaviour)
    singleton.copy_from(__call_behaviour)
    behaviour.enrol
    Primitive.allocate(Primitive.new_class(self)).__setup_class(parent, behaviour, singleton)
  end

  def __introduce(&block)
    Primitive.send(superclass, :inherited, self)
    Primitive.call_with_self(block, self, self, self) if block
    self
  end

  def __setup_class(superclass, behaviour, singleton)
    @superclass = superclass
    @maybe_behaviour = singleton
    __setup_module(behaviour)
  end

  # What `Primitive.allocate` does for the classes that it cannot allocate by itself.
  def __allocate_specially
    raise TypeError, "can't create instance of singleton class" if Primitive.attached(self)

    __blank_instance
  end

  def __blank_instance = Primitive.allocate(self)

  private

  def initialize(*) = raise(TypeError, "already initialized class")
end

class BasicObject
  def __subclass = ::Kernel.raise(::TypeError, "superclass must be an instance of Class (given an instance of #{__class_name})")
  def __frozen? = Primitive.frozen?(self)
  def __freeze = Primitive.freeze(self)

  def __as_opened
    Primitive.unsupported("using the constants of a `class` statement that has opened several different classes")
  end

  def __mix_all(modules, action, hook)
    Primitive.static(:action, :hook)
    __arity_error(0, "1+") if modules.empty?
    modules.__each do |mod|
      next if ::Module === mod && !(::Class === mod)

      ::Kernel.raise ::TypeError, "wrong argument type #{mod.__describe} (expected Module)"
    end
    modules.reverse_each do |mod|
      next if ::Class === mod || !(::Module === mod)

      Primitive.send(mod, action, self)
      Primitive.send(mod, hook, self)
    end
    self
  end
end

class << self
  private

  def include(...) = Object.include(...)
  def public(...) = Object.public(...)
  def private(...) = Object.private(...)
  def define_method(...) = Object.define_method(...)
end
