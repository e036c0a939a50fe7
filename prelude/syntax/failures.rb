# What happens when a name is not found, or a construct is misused.

class BasicObject
  def __no_method(name, reason)
    Primitive.static(:reason)
    Primitive.cold
    ::Internal::Missing.error(name, reason, __as_receiver).__with_receiver(self).__throw
  end

  # Remembers why the user's `method_missing` is called, in case it calls `super`.
  def __note_missing(reason)
    $missing_reason = reason
  end

  # How a NameError names this value.
  def __as_receiver
    return "#{::Class === self ? "class" : "module"} #{__shown_name}" if ::Module === self
    return __describe if ::NilClass === self || ::TrueClass === self || ::FalseClass === self
    return "main" if Primitive.main?(self)
    return __default_to_s if @maybe_singleton

    klass = Primitive.class_of(self)
    Primitive.string_concat("an instance of ", Primitive.overrides?(klass, :name) ? klass.__shown_name : __class_name)
  end

  def __name_error(message, name)
    Primitive.cold
    Primitive.allocate(::NameError).__with_name(message, name).__with_receiver(self).__throw
  end

  def __no_block
    Primitive.cold
    ::LocalJumpError.new("no block given (yield)").__with_jump(:noreason, nil).__throw
  end

  def __awaits_autoload?(_asked, _owner, _name) = false
  def __super_outside_method = ::Kernel.raise(::RuntimeError, "super called outside of method")
  def __not_a_module(_name) = ::Kernel.raise(::TypeError, "#{__inspect} is not a class/module")

  def __unspelled_method
    Primitive.unsupported("calling a built-in method whose name the program never spells")
  end
end

module Internal
  module Missing
    def self.error(name, reason, receiver)
      Primitive.static(:reason)
      Primitive.cold
      text = Primitive.symbol_name(name)
      if Primitive.same?(reason, :variable)
        return Primitive.allocate(NameError).__with_name("undefined local variable or method '#{text}' for #{receiver}", name)
      end

      message = if Primitive.same?(reason, :method) then "undefined method '#{text}' for #{receiver}"
                elsif Primitive.same?(reason, :super) then "super: no superclass method '#{text}' for #{receiver}"
                else "#{Primitive.symbol_name(reason)} method '#{text}' called for #{receiver}"
                end
      Primitive.allocate(NoMethodError).__with_name(message, name)
    end
  end
end

class Module
  # Whether `const_get(asked)` would come to this `autoload` of the owner's.
  def __awaits_autoload?(asked, owner, name)
    return false unless Primitive.same?(asked, name) || (String === asked && asked == name.name)

    entry = __constant_entry(name, true, true)
    entry && Primitive.same?(entry.kind, :autoload) && Primitive.same?(entry.owner, owner.__behaviour)
  end

  def __missing_constant(name) = __send__(:const_missing, name)

  # The user's `const_missing` comes first, and may call `super`.
  def __private_constant(name, owner)
    error = -> { owner.__name_error("private constant #{owner.__name}::#{name} referenced", name) }
    return Primitive.call(error) unless Primitive.overrides?(self, :const_missing)

    $private_constant_error = error
    __missing_constant(name)
  ensure
    $private_constant_error = nil
  end

  def __missing_class_variable(name) = __name_error("uninitialized class variable #{name} in #{__name}", name)
  def __missing_method(name) = __name_error("undefined method '#{name}' for #{Class === self ? "class" : "module"} '#{__name}'", name)
end

class Symbol
  # `list` has a space on each side of each name.
  def __listed_in?(list) = Primitive.fixnum_le(0, Primitive.string_find_bytes(list, " #{__text} ", 0))
end

module Kernel
  def __argument_error(message) = raise(ArgumentError, message)
  def __class_variable_at_top_level = raise(RuntimeError, "class variable access from toplevel")
  def __load_error(message, path) = LoadError.new(path ? "#{message} -- #{path}" : message).__with_path(path).__throw

  def __implicit_super_outside_def(method)
    __super_outside_method unless method
    raise RuntimeError, "implicit argument passing of super from method defined by define_method() is not supported. " \
                        "Specify all arguments explicitly."
  end

  def __orphaned_jump(reason, value)
    Primitive.cold
    message = Primitive.same?(reason, :break) ? "break from proc-closure" : "unexpected return"
    Primitive.allocate(LocalJumpError).__with_message(message).__with_jump(reason, value).__throw
  end
end
