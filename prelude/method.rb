# Methods as values.
#
# Each keeps the entry that lookup found, and the family that it started from, which tells inference what the entry
# can be. A Method whose name always finds the same thing keeps no entry, and so needs no run-time tables.

class Method
  Primitive.container

  class << self
    undef new
    alias allocate __no_allocator
  end

  attr_reader :receiver, :name

  def __call(...)
    return Primitive.send(@receiver, :method_missing, @name, ...) if @maybe_missing

    entry = @entry
    entry ? Primitive.invoke(@receiver, entry, @family, @name, ...) : Primitive.send(@receiver, @name, ...)
  end

  def call(...) = __call(...)
  alias [] call
  alias === call

  def to_proc
    __subject = self # rubocop:disable Lint/UnderscorePrefixedVariableName
    -> { __subject.__call(Primitive.forwarded) }
  end

  def >>(other) = to_proc >> other
  def <<(other) = to_proc << other
  def curry(count = nil) = to_proc.curry(count)

  def arity = __entry.arity
  def parameters = __entry.parameters
  def source_location = __entry.source_location
  def to_s = __entry.describe("Method", @name, owner, @receiver.__singleton? ? @receiver.__singleton : Primitive.class_of(@receiver))
  alias inspect to_s
  def original_name = __entry.original
  def owner = Primitive.ancestor(@family, __entry.owner)
  def hash = __entry.digest ^ Primitive.identity(@receiver)
  def ==(other) = Method === other && Primitive.same?(@receiver, other.receiver) && __entry.same_method?(other.__entry)
  alias eql? ==

  def unbind = Primitive.allocate(UnboundMethod).__setup(@family, @name, __entry, @receiver.__call_behaviour)

  def super_method
    entry = __entry.above(@receiver.__call_behaviour)
    Primitive.allocate(Method).__setup(@receiver, @family, entry.name, entry) if entry
  end

  def __missing
    @maybe_missing = true
    self
  end

  def __family = @family
  def __check_definable(mod) = __entry.check_definable(mod, @family)

  def __entry
    @entry || @receiver.__method_entry(@name) || Internal::Entry.make(@name, Primitive.class_of(@receiver).__behaviour, :absent, :public)
  end

  def __setup(receiver, family, name, entry)
    Primitive.static(:name)
    @receiver = receiver
    @family = family
    @name = name
    @entry = entry
    self
  end
end

class UnboundMethod
  Primitive.container

  class << self
    undef new
    alias allocate __no_allocator
  end

  attr_reader :name

  def bind(receiver) = Primitive.allocate(Method).__setup(__bindable(receiver), @family, @name, @entry)
  def bind_call(receiver, ...) = Primitive.invoke(__bindable(receiver), @entry, @family, @name, ...)

  def arity = @entry.arity
  def parameters = @entry.parameters
  def source_location = @entry.source_location
  def to_s = @entry.describe("UnboundMethod", @name, owner, nil)
  alias inspect to_s
  def original_name = @entry.original
  def owner = Primitive.ancestor(@family, @entry.owner)
  def hash = @entry.digest
  def ==(other) = UnboundMethod === other && @entry.same_method?(other.__entry)
  alias eql? ==

  def super_method
    entry = @entry.above(@start)
    Primitive.allocate(UnboundMethod).__setup(@family, entry.name, entry, @start) if entry
  end

  def __family = @family
  def __entry = @entry
  def __check_definable(mod) = @entry.check_definable(mod, @family)

  def __bindable(receiver)
    return receiver if @entry.fits?(receiver.__call_behaviour)
    raise TypeError, "singleton method called for a different object" if owner.singleton_class?

    raise TypeError, "bind argument must be an instance of #{owner.__name}"
  end

  # `start` is where the lookup began.
  def __setup(family, name, entry, start)
    Primitive.static(:name)
    @family = family
    @name = name
    @entry = entry
    @start = start
    self
  end
end

module Kernel
  def method(name)
    Primitive.static(:name)
    name = name.__to_name
    __missing_method_object(name) unless __responds?(name, true)
    __method_object(name)
  end

  def public_method(name)
    Primitive.static(:name)
    name = name.__to_name
    return __method_object(name) if __responds?(name, false)

    entry = __method_entry(name) || __missing_method_object(name)
    Primitive.class_of(self).__hidden_method(name, entry)
  end

  def singleton_method(name)
    Primitive.static(:name)
    name = name.__to_name
    entry = __method_entry(name) if __singleton?
    return __method_object(name) if entry && !Primitive.class_of(self).__behaviour.descends_from?(entry.owner)

    __name_error("undefined singleton method '#{name}' for #{__inspect}", name)
  end

  def __missing_method_object(name) = __name_error("undefined method '#{name}' for #{__as_receiver}", name)

  def __method_object(name)
    Primitive.static(:name)
    entry = __method_entry(name) unless Primitive.fixed?(self, name)
    method = Primitive.allocate(Method).__setup(self, Primitive.class_family(self), name, entry)
    Primitive.overrides?(self, :respond_to_missing?) && !Primitive.responds_privately?(self, name) ? method.__missing : method
  end
end

class Module
  def instance_method(name)
    Primitive.static(:name)
    name = name.__to_name
    entry = __behaviour.lookup(name) || __missing_method(name)
    Primitive.allocate(UnboundMethod).__setup(Primitive.family(self), name, entry, __behaviour)
  end

  def public_instance_method(name)
    Primitive.static(:name)
    method = instance_method(name)
    Primitive.same?(method.__entry.visibility, :public) ? method : __hidden_method(method.name, method.__entry)
  end

  def __hidden_method(name, entry)
    __name_error("method '#{name}' for #{Class === self ? "class" : "module"} '#{__name}' is #{entry.visibility}", name)
  end
end

module Internal
  class Entry
    def above(start) = start.lookup_after(@home, @original)
    def digest = Primitive.string_hash(@original.__text)

    def same_method?(other)
      return Primitive.same?(@body, other.body) if @body || other.body
      return Primitive.same?(@name, other.name) && Primitive.int_eq(@row, other.row) if @row < 0 || other.row < 0

      Primitive.string_equal(Catalogue.field(@row, 5), Catalogue.field(other.row, 5))
    end

    # Whether an instance of the class can run it. Of all classes, only BasicObject has no parent.
    def fits?(behaviour)
      behaviour.descends_from?(@owner) || behaviour.descends_from?(@home) ||
        (!@owner.parent && !Primitive.same?(@owner, BasicObject.__behaviour))
    end

    def check_definable(mod, family)
      Primitive.unsupported("defining a method from one that `method_missing` stands for") if gone?
      return if fits?(mod.__behaviour)

      owner = Primitive.ancestor(family, @owner)
      ::Kernel.raise ::TypeError, "can't bind singleton method to a different class" if owner.singleton_class?
      ::Kernel.raise ::TypeError, "bind argument must be a subclass of #{owner.__name}"
    end

    def parameters
      body = @body
      return body.parameters(lambda: true) if body
      return [[:rest]] if @row < 0

      Catalogue.field(@row, 7).split.map { |parameter| parameter.split(":", 2).map { |word| word.to_sym } }
    end

    def source_location
      body = @body
      return body.source_location if body

      [Catalogue.field(@row, 9), Catalogue.number(@row, 10)] if Catalogue.users?(@row) && Catalogue.number(@row, 10) > 0
    end

    # `start` is the class of the receiver, if there is one.
    def describe(type, name, owner, start)
      object = Primitive.attached(owner) if start
      start = start.superclass if start&.singleton_class? && !(Module === Primitive.attached(start))
      prefix = if object then "#{object.__inspect}."
               elsif start && !Primitive.same?(start, owner) then "#{start.__inspect}(#{owner.__inspect})#"
               else "#{owner.__inspect}#"
               end
      original = "(#{@original})" unless Primitive.same?(name, @original)
      "#<#{type}: #{prefix}#{name}#{original}(#{signature})#{source_location&.then { |file, line| " #{file}:#{line}" }}>"
    end

    def signature
      text = parameters.map do |kind, name|
        case kind
        when :req then name ? name.to_s : "_"
        when :opt then "#{name}=..."
        when :keyreq then "#{name}:"
        when :key then "#{name}: ..."
        when :nokey then "**nil"
        else
          sigil = { rest: "*", keyrest: "**", block: "&" }.fetch(kind)
          "#{sigil}#{name.to_s.delete_prefix(sigil)}"
        end
      end
      text.join(", ").sub("*, **, &", "...")
    end

    def arity
      kinds = parameters.map { |parameter| parameter.first }
      fewest = kinds.count(:req)
      needs_keywords = kinds.include?(:keyreq)
      fewest += 1 if needs_keywords
      takes_keywords = kinds.include?(:key) || kinds.include?(:keyrest)
      kinds.include?(:opt) || kinds.include?(:rest) || (takes_keywords && !needs_keywords) ? -fewest - 1 : fewest
    end
  end
end
