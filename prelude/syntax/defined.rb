# `defined?` of a call.

class BasicObject
  # `caller` is passed only in a program that has protected methods.
  def __defines?(name, on_self, caller = (no_caller = true; nil))
    Primitive.static(:name)
    if Primitive.responds_privately?(self, name)
      return true if on_self || Primitive.responds?(self, name)
      return false if no_caller

      entry = __method_entry(name)
      return entry && Primitive.same?(entry.visibility, :protected) && !caller.__outside_of?(entry)
    end
    return false if Primitive.overrides?(self, :respond_to?) && __denies?(:respond_to_missing?)

    __responds?(name, false)
  end
end
