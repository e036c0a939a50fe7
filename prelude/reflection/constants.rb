# Constants in the run-time tables.

class Module
  def self.constants(inherit = (lexical = true))
    Primitive.unsupported("`Module.constants` with no argument", "use `Object.constants`") if lexical && Primitive.same?(self, Module)
    super(inherit)
  end

  def const_get(name, inherit = true)
    Primitive.static(:name)
    return __constant(__constant_name(name), inherit, true) if Symbol === name

    __follow_path(name) { |scope, part, is_first| scope.__constant(part, inherit, is_first) }
  end

  def const_defined?(name, inherit = true) = __entry_at_path(name, inherit) ? true : false

  def __entry_at_path(name, inherit)
    return __constant_entry(__constant_name(name), inherit, true) if Symbol === name

    path = name.__to_str
    at = path.rindex("::")
    return __entry_at_path(path.to_sym, inherit) unless at

    scope = at == 0 ? Object : __follow_path(path[0, at].__to_str) do |outer, part, is_first|
      return unless outer.__constant_entry(part, inherit, is_first)

      outer.__constant(part, inherit, is_first)
    end
    scope.__as_scope.__constant_entry(__constant_name(path[(at + 2)..].__to_str), inherit, false)
  end

  def const_set(name, value)
    Primitive.static(:name)
    __assign_constant(__constant_name(name), value)
  end

  def constants(inherit = true)
    entries = __behaviour.constants.entries
    if inherit
      stop = Object.__behaviour.ancestors unless Primitive.same?(self, Object)
      Internal::Link.each(__behaviour.ancestors, stop) { |behaviour| entries.__concat(behaviour.constants.entries) }
    end
    entries.uniq { |entry| entry.name }.reject { |entry| entry.private? }.map { |entry| entry.name }
  end

  def private_constant(...) = __change_constants(->(entry) { entry.changed(entry.name, entry.owner, :private) }, ...)
  def public_constant(...) = __change_constants(->(entry) { entry.changed(entry.name, entry.owner, :public) }, ...)

  def deprecate_constant(...)
    $on_deprecated_constant = ->(text) { __deprecation("constant #{text} is deprecated") }
    __change_constants(->(entry) { Primitive.copy(entry).deprecate }, ...)
  end

  def __change_constants(change, ...)
    __check_frozen
    action = ->(name) { Primitive.static(:name); __behaviour.constants.put(Primitive.call(change, __withdrawn(name))) }
    Internal::NameList.each(action, ...)
    self
  end

  # The entry of a constant that is about to be removed or hidden.
  def __withdrawn(name)
    Primitive.static(:name)
    Primitive.may_withdraw(self, name)
    entry = __behaviour.constants.get(name) || __name_error("constant #{__name}::#{name.__text} not defined", name)
    __check_computed_constant(name)
    entry
  end

  def __constant_name(name)
    Primitive.static(:name)
    name = name.__to_str.to_sym unless Symbol === name
    Internal::Identifier.constant?(name) ? name : __name_error("wrong constant name #{name.__text}", name)
  end

  # Inference has assumed that no computed name is that of a declared constant, unless the program spells it.
  def __check_computed_constant(name)
    Primitive.static(:name)
    return if Primitive.literal?(name) || !Internal::Catalogue.lists?("r", name)

    Primitive.unsupported("changing a declared constant whose name the program never spells", "write the name as a Symbol")
  end

  # Yields each scope in `A::B::C`, with the next name, for the value that it has there.
  def __follow_path(path)
    path = path.__to_str
    value = path.start_with?("::") ? Object : self
    parts = path.delete_prefix("::").split("::", -1)
    __name_error("wrong constant name #{path}", path) if parts.empty? || parts.any? { |part| part.empty? }
    parts.__each_index { |index| value = yield(value.__as_scope, __constant_name(Primitive.array_load(parts, index)), index == 0) }
    value
  end

  def __as_scope = self

  def __constant(name, inherit, sees_object)
    Primitive.static(:name)
    entry = __constant_entry(name, inherit, sees_object)
    return __missing_constant(name) unless entry

    Primitive.constant_value(__used(entry), self, name)
  end

  def __constant_entry(name, inherit, sees_object)
    return __behaviour.constants.get(name) unless inherit

    entry = __behaviour.constant(name)
    return entry || (Object.__behaviour.constant(name) unless Class === self) if sees_object

    entry unless entry && Primitive.same?(entry.owner, Object.__behaviour) && !Primitive.same?(self, Object)
  end

  def __used(entry)
    if entry && Primitive.same?(entry.kind, :autoload)
      Primitive.unsupported("reaching an `autoload` constant by reflection", "name the constant in the code first")
    end
    hook = $on_deprecated_constant
    Primitive.call(hook, "#{__name}::#{entry.name.__text}") if hook && entry && Primitive.same?(entry.kind, :deprecated)
    entry
  end

  def __lexical_constant(name) = __used(__behaviour.constants.get(name))

  # In `class << self`, the ancestors of the class come before Object.
  def __inherited_constant(name)
    entry = __constant_entry(name, true, true)
    object = Primitive.attached(self)
    return __used(entry) if !(Module === object) || (entry && !Object.__behaviour.descends_from?(entry.owner))

    __used(object.__constant_entry(name, true, true) || entry)
  end

  def __scoped_constant(name)
    entry = __constant_entry(name, true, false)
    __used(entry) unless entry&.private?
  end

  def __check_reopenable(name)
    __private_constant(name, self) if __behaviour.constants.get(name)&.private?
  end

  # What `A::B` does when it finds nothing that it may see.
  def __missing_scoped_constant(name)
    entry = __constant_entry(name, true, false)
    entry ? __private_constant(name, Primitive.ancestor(self, entry.owner)) : __missing_constant(name)
  end

  def __assign_constant(name, value)
    Primitive.static(:name)
    __put_constant(name, value)
    Primitive.send(self, :const_added, name)
    value
  end

  def __put_constant(name, value)
    Primitive.static(:name)
    __check_frozen
    __check_computed_constant(name)
    Primitive.may_assign(self, name, value)
    previous = __behaviour.constants.get(name)
    __warn_if_assigned(name)
    entry = Internal::Entry.make(name, __behaviour, :constant, previous ? previous.visibility : :public)
    __behaviour.constants.put(entry.with_value(value, Primitive.backtrace_capture))
    value.__take_name_in(self, name) if Module === value
  end

  def __warn_if_assigned(name)
    previous = __behaviour.constants.get(name)
    return if !previous || Primitive.same?(previous.kind, :autoload)

    __warning("already initialized constant #{__qualified(name)}")
    warn("#{previous.place}: warning: previous definition of #{name.__text} was here") if previous.place
  end

  def __previous_definition(name)
    place = __constant_entry(name, true, true)&.place
    place ? "\n#{place}: previous definition of #{name.__text} was here" : ""
  end

  def const_source_location(name, inherit = true)
    entry = __entry_at_path(name, inherit) or return
    file, _, line = entry.place&.rpartition(":")
    file && line ? [file, line.to_i] : []
  end

  def __qualified(name) = Primitive.same?(self, Object) ? name.__text : "#{__name}::#{name.__text}"

  # The value that a `class` or `module` statement reopens, in an array, or `nil`.
  def __reopened(name)
    Primitive.static(:name)
    entry = __behaviour.constants.get(name)
    [Primitive.constant_value(entry, self, name)] if entry
  end

  def __open_class(name, parent = (inherits_object = true; Object))
    Primitive.static(:name)
    parent.__subclass unless Class === parent
    if (found = __reopened(name))
      existing = Primitive.array_load(found, 0)
      raise TypeError, "#{name.__text} is not a class#{__previous_definition(name)}" unless Class === existing
      return existing if inherits_object || Primitive.same?(existing.superclass, parent)

      raise TypeError, "superclass mismatch for class #{name.__text}"
    end
    made = parent.__subclass
    __put_constant(name, made)
    Primitive.send(self, :const_added, name)
    Primitive.send(parent, :inherited, made)
    made
  end

  def __open_module(name)
    Primitive.static(:name)
    found = __reopened(name)
    return __assign_constant(name, Module.allocate) unless found

    existing = Primitive.array_load(found, 0)
    Module === existing && !(Class === existing) ? existing : raise(TypeError, "#{name.__text} is not a module#{__previous_definition(name)}")
  end

  def set_temporary_name(name)
    raise "can't change permanent name" if __permanent_name?

    name = name.__to_str.dup.freeze unless NilClass === name
    raise ArgumentError, "empty class/module name" if name&.empty?
    if name&.delete_prefix("::")&.split("::", -1)&.all? { |part| Internal::Identifier.constant?(part.to_sym) }
      raise ArgumentError, "the temporary name must not be a constant path to avoid confusion"
    end

    __rename(name, true)
    self
  end

  def __permanent_name? = Primitive.module_name(self) && !@maybe_temporary ? true : false

  def __take_name(name)
    __rename(name.__text.freeze, false) unless __permanent_name?
  end

  # A module inside one with no permanent name is renamed along with it.
  def __take_name_in(owner, name)
    return if __permanent_name?
    return __rename(owner.__qualified(name).freeze, false) if owner.__permanent_name?

    is_first = !Primitive.module_name(self)
    __rename(owner.__qualified(name).freeze, true) if is_first
    owner.__when_named(-> { __follow_name_of(owner, name) if is_first || owner.__permanent_name? })
  end

  def __follow_name_of(owner, name)
    return if __permanent_name?

    __rename(Primitive.module_name(owner) && owner.__qualified(name).freeze, !owner.__permanent_name?)
  end

  def __when_named(action) = (@maybe_waiting ||= []).__push(action)

  def __rename(name, is_temporary)
    @maybe_name = name
    @maybe_temporary = is_temporary
    # Modules can contain each other.
    waiting = @maybe_waiting or return
    @maybe_waiting = nil
    waiting.__each { |action| Primitive.call(action) }
    @maybe_waiting = waiting
  end

  private

  def remove_const(name)
    Primitive.static(:name)
    name = name.__to_str.to_sym unless Symbol === name
    __name_error("'#{name.__text}' is not allowed as a constant name", name) unless Internal::Identifier.constant?(name)
    __check_frozen
    if !__behaviour.constants.get(name) && __constant_entry(name, true, false)
      __name_error("cannot remove #{__name}::#{name.__text}", name)
    end
    value = Primitive.constant_value(__used(__withdrawn(name)), self, name)
    __behaviour.constants.mark(name, :removed, :public)
    value
  end
end

class BasicObject
  def __take_name(_name) = nil
  def __as_scope = ::Kernel.raise(::TypeError, "#{__inspect} does not refer to class/module")
  def __assign_constant(name, _value) = __not_a_module(name)
  def __open_class(name, _parent = nil) = __not_a_module(name)
  def __open_module(name) = __not_a_module(name)
  def __check_reopenable(name) = __not_a_module(name)
  def __lexical_constant(_name) = __as_opened
  def __unspelled_constant = Primitive.unsupported("a built-in constant that is missing, or whose name the program never spells")
end

module Internal
  class Entry
    # Where a constant was assigned, as "file:line".
    def place
      trace = @trace
      return Backtraces.lines(trace).first&.partition(":in '")&.first if trace

      Catalogue.field(@row, 4) if Catalogue.users?(@row)
    end
  end

  class Behaviour
    # A module's own constants come before those of the modules that it prepends.
    def constant(name)
      entry = constants.get(name)
      link = ancestors
      while link && !entry
        entry = link.behaviour.constants.get(name)
        link = link.rest
      end
      entry
    end
  end
end
