# `Marshal.load(Marshal.dump(object))`, whose result keeps the type of `object`.
#
# The runtime copies the whole graph as it lies in memory. `__settle_copy` then gives each part of the copy what a load
# would, or answers false if that takes more. For plain data its type is `true`, so neither `dump` nor `load` is compiled.

module Marshal
  def self.__deep_copy(object)
    unless Primitive.overrides?(self, :dump) || Primitive.overrides?(self, :load) || $annexes
      copy = Primitive.array_load(Primitive.copy_graph([object]), 0)
      return copy if copy.__settle_copy({})
    end
    __send__(:load, __send__(:dump, object))
  end
end

class BasicObject
  # `seen` has the identities of the objects that have been begun.
  def __settle_copy(seen)
    return true if ::Integer === self || ::Float === self || ::Symbol === self
    return true if ::NilClass === self || ::TrueClass === self || ::FalseClass === self
    return __declared? if ::Module === self
    return false if Primitive.main?(self) || !Primitive.class_of(self).__declared? || __made_singleton || __field_order
    return false if Primitive.overrides?(self, :marshal_dump) || Primitive.overrides?(self, :_dump)
    return true if ::String === self && __plain?
    return true unless seen.__add(Primitive.identity(self), true)

    Primitive.field_values(self).__settle_parts(seen) && __settle_parts(seen)
  end

  # The same, for what it holds other than instance variables.
  def __settle_parts(seen)
    case self
    when ::String then true
    when ::Struct then __values.__settle_parts(seen)
    when ::Data then __values.__settle_parts(seen) && __refreeze
    when ::Range then self.begin.__settle_copy(seen) && self.end.__settle_copy(seen) && __refreeze_range
    when ::Rational then __refreeze
    when ::Complex then real.__settle_copy(seen) && imaginary.__settle_copy(seen) && __refreeze
    when ::Time then ::Internal::MarshalTime.settle(self)
    when ::Set then __table.__settle_parts(seen)
    else Primitive.class_of(self).__only_fields?
    end
  end

  def __refreeze
    Primitive.freeze(self)
    true
  end

  def __refreeze_range = Primitive.same?(Primitive.class_of(self), ::Range) ? __refreeze : true
end

class Module
  def __declared? = Primitive.module_number(self) && Primitive.module_name(self) ? true : false
end

class Array
  def __settle_parts(seen)
    __each { |element| return false unless element.__settle_copy(seen) }
    true
  end
end

class Hash
  def __settle_parts(seen)
    return false if default_proc || !__default_value.__settle_copy(seen)

    # The original may have been in the middle of an iteration.
    @iterators = 0
    has_moved = compare_by_identity?
    __each_live do |entry|
      key = __key(entry)
      return false unless key.__settle_copy(seen) && __value(entry).__settle_copy(seen)

      Primitive.array_store(@keys, entry, __own(key)) if String === key
      has_moved = true unless String === key || Symbol === key || Integer === key
    end
    __reindex if has_moved
    true
  end
end
