# Subclasses of Proc, and those of Array that are made at run time. An instance is a plain Proc or Array whose annex
# names its class. The compiler reads these two fields by name.

class Array
  def self.__blank_instance
    Primitive.module_number(self) ? Primitive.allocate(self) : Primitive.array_new(0).__become(self)
  end

  def __adopted_class = @maybe_array_class || Array

  def __become(subclass)
    Primitive.may_become(self, subclass)
    @maybe_array_class = subclass
    self
  end
end

class Proc
  def self.__blank_instance = __no_allocator
  def __adopted_class = @maybe_proc_class || Proc

  def __become(subclass)
    Primitive.may_become(self, subclass)
    @maybe_proc_class = subclass
    self
  end
end
