# Classes and modules as values. What changes them is expanded when the program is compiled, or is in reflection/.

class Module
  def name = Primitive.module_name(self)
  def to_s = __name.__copy
  alias inspect to_s

  def ==(other) = Primitive.same?(self, other)
  def ===(object) = Primitive.instance?(object, self)
  def ancestors = Primitive.ancestors(self)
  def included_modules = ancestors.reject { |ancestor| Class === ancestor || Primitive.same?(ancestor, self) }

  def include?(mod)
    raise TypeError, "wrong argument type #{mod.__describe} (expected Module)" if !(Module === mod) || Class === mod

    !Primitive.same?(self, mod) && __descends_from?(mod)
  end

  def <=(other)
    raise TypeError, "compared with non class/module" unless Module === other
    return true if __descends_from?(other)

    false if other.__descends_from?(self)
  end

  def <(other) = Primitive.same?(self, other) ? false : self <= other
  def >=(other) = Module === other ? other <= self : self <= other
  def >(other) = Primitive.same?(self, other) ? false : self >= other

  def <=>(other)
    return 0 if Primitive.same?(self, other)
    return unless Module === other
    return -1 if __descends_from?(other)

    1 if other.__descends_from?(self)
  end

  def const_missing(name)
    Primitive.silent
    error = $private_constant_error
    Primitive.call(error) if error
    __name_error("uninitialized constant #{"#{__shown_name}::" unless Primitive.same?(self, Object)}#{name}", name)
  end

  def __name = Primitive.module_name(self) || __description

  # The name in a NameError.
  def __shown_name
    return __name unless Primitive.overrides?(self, :name) || Primitive.overrides?(self, :inspect)

    name = __send__(:name)
    String === name ? name : __inspect
  end

  def __description
    object = Primitive.attached(self)
    return __default_to_s unless object

    "#<Class:#{Module === object ? object.__inspect : object.__default_to_s}>"
  end

  def __descends_from?(other) = __has_ancestor?(Primitive.identity(other))

  # It takes a number and has no block, so that each module needs only one copy of it.
  def __has_ancestor?(identity)
    ancestors = Primitive.ancestors(self)
    index = Primitive.array_length(ancestors)
    while Primitive.fixnum_le(0, index = Primitive.fixnum_sub(index, 1))
      return true if Primitive.int_eq(Primitive.identity(Primitive.array_load(ancestors, index)), identity)
    end
    false
  end

  private

  def included(_base) = nil
  def extended(_base) = nil
  def prepended(_base) = nil
  def const_added(_name) = nil
  def method_added(_name) = nil
  def method_removed(_name) = nil
  def method_undefined(_name) = nil
end

class Class
  def allocate = Primitive.allocate(self)
  def superclass = Primitive.superclass(self)

  def __construct(...)
    object = allocate
    object.initialize(...)
    object
  end
  alias new __construct

  private

  def inherited(_subclass) = nil
end
