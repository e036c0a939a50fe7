# Method lookup in the run-time tables. The compiler calls this only for the names and classes that need it.

module Internal
  # The result of a recent lookup.
  class Hit < BasicObject
    attr_reader :entry

    def self.lookup(behaviour, name)
      hits = $method_hits || blank_hits
      key = Primitive.int_xor(Primitive.int_shr(Primitive.identity(behaviour), 4), Primitive.int_shr(Primitive.identity(name), 32))
      hit = Primitive.array_load(hits, Primitive.int_and(key, 511))
      hit.holds?(behaviour, name) ? hit.entry : hit.refill(behaviour, name)
    end

    def self.blank_hits
      Primitive.cold
      hits = []
      hits.__push(Primitive.allocate(self).setup(nil, nil, nil)) while Primitive.fixnum_lt(Primitive.array_length(hits), 512)
      $method_hits = hits
    end

    def holds?(behaviour, name)
      Primitive.same?(@behaviour, behaviour) && Primitive.same?(@name, name) && Primitive.same?(@version, $method_version)
    end

    def refill(behaviour, name)
      Primitive.rare
      setup(behaviour, name, Link.search(behaviour.ancestors, name)).entry
    end

    def setup(behaviour, name, entry)
      @behaviour = behaviour
      @name = name
      @entry = entry
      @version = $method_version
      self
    end
  end

  class Behaviour
    def lookup(name) = Hit.lookup(self, name)

    # A method whose home is no ancestor was bound to this object.
    def lookup_after(home, name)
      link = Link.find(ancestors, home, nil)
      Link.search(link ? link.rest : ancestors, name)
    end
  end
end

class BasicObject
  # Where lookup starts.
  def __call_behaviour = @maybe_behaviour || __class_behaviour

  def __class_behaviour = __behaviour_of_class

  def __behaviour_of_class
    number = Primitive.module_number(Primitive.class_family(self)) unless __annexed?
    number ? ::Internal::Behaviour.numbered(number) : Primitive.class_of(self).__behaviour
  end

  def __method_entry(name) = __call_behaviour.lookup(name)
  def __super_entry(home, name) = __call_behaviour.lookup_after(home.__behaviour, name)
  def __instance_at_run_time?(mod) = __call_behaviour.descends_from?(mod.__behaviour)

  # Whether a protected method is out of this object's reach.
  def __outside_of?(entry) = !__call_behaviour.descends_from?(entry.owner) && !__call_behaviour.descends_from?(entry.home)
end

class Class
  def __class_behaviour = Primitive.attached(self) ? superclass.__call_behaviour : __behaviour_of_class
end
