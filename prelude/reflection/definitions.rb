# Changing a module's methods at run time. Each change is first declared to inference with a `may_` primitive.

class Module
  def define_method(name, ...)
    Primitive.static(:name)
    __define_method($default_visibility || :public, name, ...)
  end

  def alias_method(new_name, old_name)
    Primitive.static(:new_name, :old_name)
    __alias(new_name.__to_name, old_name.__to_name)
  end

  def attr_reader(...) = __attributes(true, false, ...)
  def attr_writer(...) = __attributes(false, true, ...)
  def attr_accessor(...) = __attributes(true, true, ...)

  def attr(...)
    arguments = Internal::NameList.all(...)
    flag = arguments.__at(1)
    return __attributes(true, false, ...) unless arguments.length == 2 && (TrueClass === flag || FalseClass === flag)

    __deprecation("optional boolean argument is obsoleted")
    __attributes(true, flag, arguments.__at(0))
  end

  def remove_method(...)
    Internal::NameList.each(->(name) { Primitive.static(:name); __remove(name) }, ...)
    self
  end

  def undef_method(...)
    Internal::NameList.each(->(name) { Primitive.static(:name); __undefine(name) }, ...)
    self
  end

  def public_class_method(...) = __set_class_visibility(:public, ...)
  def private_class_method(...) = __set_class_visibility(:private, ...)

  def __define_method(visibility, name, source = (by_block = true; nil), &block)
    Primitive.static(:name, :visibility)
    name = name.__to_name
    source = block || raise(ArgumentError, "tried to create Proc object without a block") if by_block
    return __define(name, source, visibility) if Proc === source
    return __define_copy(name, source, visibility) if Method === source || UnboundMethod === source

    raise TypeError, "wrong argument type #{source.__class_name} (expected Proc/Method/UnboundMethod)"
  end

  def __define(name, body, visibility)
    Primitive.static(:name, :visibility)
    if Primitive.same?(visibility, :module_function)
      __define(name, body, :private)
      return __singleton.__define(name, body, :public)
    end
    Primitive.may_define(self, name, body)
    __add(name, Internal::Entry.make(name, __behaviour, :method, visibility).with_body(body))
  end

  def __define_copy(name, source, visibility)
    Primitive.static(:name)
    source.__check_definable(self)
    Primitive.may_copy(self, name, source.__family, source.name)
    __add(name, source.__entry.moved(name, __behaviour, Primitive.same?(visibility, :module_function) ? :private : visibility))
  end

  def __alias(name, original)
    Primitive.static(:name, :original)
    __check_open
    Primitive.may_copy(self, name, self, original)
    entry = __existing_method(original)
    __add(name, entry.changed(name, __behaviour, entry.visibility))
  end

  def __add(name, entry)
    Primitive.static(:name)
    __check_open
    __behaviour.check_computed(name) unless Primitive.literal?(name)
    __behaviour.add_method(entry, singleton_class?)
    __announce(name, :method_added, :singleton_method_added)
    name
  end

  def __remove(name)
    Primitive.static(:name)
    __check_open
    Primitive.may_remove(self, name)
    __warn_of_loss("removing", name)
    entry = __behaviour.methods.get(name)
    __name_error("method '#{name.__text}' not defined in #{__name}", name) if !entry || Primitive.same?(entry.kind, :undefined)
    __behaviour.methods.mark(name, :removed, :public)
    __announce(name, :method_removed, :singleton_method_removed)
  end

  def __undefine(name)
    Primitive.static(:name)
    __check_open
    Primitive.may_change(self, name)
    __warn_of_loss("undefining", name)
    __existing_method(name)
    __behaviour.methods.mark(name, :undefined, :public)
    __announce(name, :method_undefined, :singleton_method_undefined)
  end

  def __warn_of_loss(verb, name)
    Primitive.static(:name)
    return unless Primitive.same?(name, :initialize) || Primitive.same?(name, :object_id) ||
                  Primitive.same?(name, :__send__) || Primitive.same?(name, :__id__)

    __warning("#{verb} '#{name.__text}' may cause serious problems")
  end

  def __set_visibility(name, visibility)
    Primitive.static(:name)
    __check_open
    Primitive.may_change(self, name)
    is_own = __behaviour.methods.get(name)
    return if Primitive.same?(__existing_method(name).visibility, visibility) && !is_own

    __behaviour.set_visibility(name, visibility)
    __announce(name, :method_added, :singleton_method_added) unless is_own
  end

  def __set_visibilities(visibility, ...)
    list = Internal::NameList.all(...).__at(0)
    if Array === list && Internal::NameList.all(...).length == 1
      list.__each { |name| __set_visibility(name.__to_name, visibility) }
    else
      Internal::NameList.each(->(name) { Primitive.static(:name); __set_visibility(name, visibility) }, ...)
    end
  end

  def __set_class_visibility(visibility, ...)
    __singleton.__set_visibilities(visibility, ...)
    self
  end

  # What `private` and its kin give. The compiler deals with those that are called directly with no arguments.
  def __visibility_result(*names)
    Primitive.unsupported("setting the default visibility through `send` or from a method") if names.empty?
    names.__packed
  end

  def __module_function(name)
    Primitive.static(:name)
    singleton = __singleton
    Primitive.may_copy(singleton, name, self, name)
    entry = __existing_method(name).moved(name, singleton.__behaviour, :public)
    __set_visibility(name, :private)
    singleton.__add(name, entry)
  end

  def __attributes(reads, writes, ...)
    visibility = $default_visibility || :public
    visibility = :private if Primitive.same?(visibility, :module_function)
    defined = []
    define = lambda do |name|
      Primitive.static(:name)
      __name_error("invalid attribute name '#{name.__text}'", name) unless Internal::Identifier.variable?(name, 0)
      field = Internal::Identifier.affixed(:"@", name, :"")
      defined.__push(__define(name, -> { __get_field(field) }, visibility)) if reads
      next unless writes

      defined.__push(__define(Internal::Identifier.affixed(:"", name, :"="), ->(_) { __set_field(field, _) }, visibility)) # rubocop:disable Lint/UnderscorePrefixedVariableName
    end
    Internal::NameList.each(define, ...)
    defined
  end

  def __existing_method(name)
    __behaviour.lookup(name) || (Object.__behaviour.lookup(name) unless Class === self) || __missing_method(name)
  end

  def __announce(name, hook, singleton_hook)
    Primitive.static(:hook, :singleton_hook)
    object = Primitive.attached(self)
    object ? Primitive.send(object, singleton_hook, name) : Primitive.send(self, hook, name)
  end

  def public(...)
    __set_visibilities(:public, ...)
    __visibility_result(...)
  end

  def protected(...)
    __set_visibilities(:protected, ...)
    __visibility_result(...)
  end

  def private(...)
    __set_visibilities(:private, ...)
    __visibility_result(...)
  end

  def module_function(...)
    Internal::NameList.each(->(name) { Primitive.static(:name); __module_function(name) }, ...)
    __visibility_result(...)
  end

  private :public, :protected, :module_function, :private
end

class Class
  undef module_function
end

module Internal
  class Behaviour
    def add_method(entry, is_singleton)
      name = entry.name
      is_private = Primitive.same?(name, :initialize) || Primitive.same?(name, :initialize_copy) ||
                   Primitive.same?(name, :initialize_dup) || Primitive.same?(name, :initialize_clone) ||
                   Primitive.same?(name, :respond_to_missing?)
      methods.put(is_private && !is_singleton ? entry.changed(name, self, :private) : entry)
    end

    def set_visibility(name, visibility)
      own = methods.get(name)
      own ? methods.put(own.changed(name, self, visibility)) : methods.mark(name, :inherited, visibility)
    end

    # Inference has assumed that no computed name is that of a built-in method, unless the program spells it.
    def check_computed(name)
      return if methods.get(name)&.users? || !(builtin?(name) || Object.__behaviour.builtin?(name))
      return if Catalogue.lists?("s", name)

      Primitive.unsupported("overriding a built-in method whose name the program never spells", "write the name as a Symbol")
    end

    def builtin?(name)
      link = ancestors
      link = link.rest while link && Primitive.fixnum_lt(link.behaviour.methods.builtin_row(name), 0)
      link ? true : false
    end
  end
end
