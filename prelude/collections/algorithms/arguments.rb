module Internal
  # An argument that says how many.
  module Count
    def self.check(count, complaint)
      count = count.__to_index
      raise ArgumentError, complaint if Primitive.fixnum_lt(count, 0)

      count
    end
  end

  # An argument that names a method or a member, and is not a Symbol.
  module Name
    def self.text(name)
      String.try_convert(name) || raise(TypeError, "#{name.__inspect} is not a symbol nor a string")
    end
  end

  # The arguments of `zip` that are not arrays.
  module Zip
    def self.take(source, count)
      check(source)
      prefix(source, count)
    end

    def self.prefix(source, count)
      taken = []
      return taken if count == 0

      source.each { |*values| break if taken.__push(values.__packed).length == count }
      taken
    end

    # Something whose `__at` gives the source's elements, when asked for them in order.
    def self.column(source)
      array = source.__try_ary
      return array if array

      check(source)
      return source if Range === source && Integer === source.begin

      Primitive.allocate(Cursor).setup(Primitive.overrides?(source, :to_enum) ? source.__send__(:to_enum, :each) : source)
    end

    def self.check(source)
      return if source.__claims?(:each)

      raise TypeError, "wrong argument type #{source.__class_name} (must respond to :each)"
    end
  end
end

module Kernel
  # `initialize_copy`, for a class whose `__copy_to` gives another object its state.
  def __become(original)
    return self if Primitive.same?(self, original)

    __check_frozen
    unless Primitive.class_of(self) === original && Primitive.same?(Primitive.class_of(self), Primitive.class_of(original))
      raise TypeError, "initialize_copy should take same class object"
    end

    original.__copy_to(self)
    self
  end

  def __block_unused = __warning("given block not used")
  def __default_unused = __warning("block supersedes default value argument")
end

class BasicObject
  # What `respond_to?` says, whether it is the user's or not.
  def __claims?(name)
    Primitive.static(:name)
    return __responds?(name, false) unless Primitive.overrides?(self, :respond_to?) && Primitive.responds_privately?(self, :respond_to?)

    __send__(:respond_to?, name) ? true : false
  end

  # Goes on with a `dig` that has reached this object.
  def __dig(*path)
    return self if path.empty?
    return if ::NilClass === self
    return __send__(:dig, *path) if Primitive.responds_privately?(self, :dig)

    ::Kernel.raise ::TypeError, "#{__class_name} does not have #dig method"
  end
end
