# What a module is made of. Every module is a type of its own, and all behaviours are of one, so code over them
# is compiled once.

module Internal
  # A list of behaviours.
  class Link < BasicObject
    attr_reader :behaviour
    attr_accessor :rest

    def self.make(behaviour, rest) = Primitive.allocate(self).setup(behaviour, rest)

    # The first link with the behaviour, short of `stop`.
    def self.find(link, behaviour, stop)
      while link && !Primitive.same?(link, stop)
        return link if Primitive.same?(link.behaviour, behaviour)

        link = link.rest
      end
    end

    # The method that a call finds from here on.
    def self.search(link, name)
      while link
        entry = link.behaviour.methods.get(name)
        link = link.rest
        next unless entry
        return if Primitive.same?(entry.kind, :undefined)
        return entry unless Primitive.same?(entry.kind, :inherited)

        return search(link, name)&.changed(name, entry.owner, entry.visibility)
      end
    end

    def self.each(link, stop)
      while link && !Primitive.same?(link, stop)
        yield link.behaviour
        link = link.rest
      end
    end

    def setup(behaviour, rest)
      @behaviour = behaviour
      @rest = rest
      self
    end
  end

  # One `include` or `prepend`.
  class Mixin < BasicObject
    # `inherited` is what the superclass had at the time, which `include` leaves out.
    def setup(behaviour, prepended, inherited, earlier)
      @behaviour = behaviour
      @prepended = prepended
      @inherited = inherited
      @earlier = earlier
      self
    end

    # Adds this and the earlier ones to the list that follows `head`, in which `own` is the module itself.
    def apply(head, own)
      @earlier&.apply(head, own)
      at = @prepended ? head : own
      stop = @prepended ? own : nil
      link = @behaviour.ancestors
      while link
        behaviour = link.behaviour
        if Link.find(head.rest, behaviour, stop)
          at = Link.find(at, behaviour, stop) || at
        elsif @prepended || !Link.find(@inherited, behaviour, nil)
          at = at.rest = Link.make(behaviour, at.rest)
        end
        link = link.rest
      end
    end
  end

  class Behaviour < BasicObject
    # A declared module is known by its `number`. For any other, that is -1 and `module` is the object itself.
    attr_reader :number, :parent, :mixins, :subclasses
    attr_accessor :module

    def self.make(parent) = Primitive.allocate(self).setup(-1, -1, parent)
    def self.owning(row) = numbered(Catalogue.number(row, 1))
    def self.forget_methods = $method_version = Primitive.fixnum_add($method_version || 0, 1)

    def self.numbered(number)
      all = $behaviours ||= []
      all.__push(nil) while Primitive.fixnum_le(Primitive.array_length(all), number)
      known = Primitive.array_load(all, number)
      return known if known

      behaviour = declared(number)
      Primitive.array_store(all, number, behaviour)
      behaviour
    end

    def self.declared(number)
      Primitive.cold
      row = Catalogue.row("c", number)
      parent = Catalogue.number(row, 2)
      behaviour = Primitive.allocate(self).setup(number, row, Primitive.fixnum_lt(parent, 0) ? nil : numbered(parent))
      position = 3
      while Primitive.fixnum_le(0, mixin = Catalogue.number(row, position))
        behaviour.mix(numbered(mixin), false)
        position = Primitive.fixnum_add(position, 1)
      end
      behaviour
    end

    def setup(number, row, parent)
      @number = number
      @parent = parent
      @module = @mixins = @ancestors = @version = @subclasses = @variables = nil
      @methods = @constants = nil
      @row = row
      self
    end

    def __behaviour = self
    def methods = @methods ||= Primitive.allocate(Table).setup(self, "m", @row)
    def constants = @constants ||= Primitive.allocate(Table).setup(self, "k", @row)
    def variables = @variables ||= {}
    def descends_from?(other) = Link.find(ancestors, other, nil) ? true : false
    def enrol = @parent&.adopt(self)
    def adopt(subclass) = @subclasses = Link.make(subclass, @subclasses)

    def mix(other, prepended)
      @mixins = Primitive.allocate(Mixin).setup(other, prepended, @parent&.ancestors, @mixins)
      Behaviour.forget_ancestors
    end

    def self.forget_ancestors
      $ancestry_version = Primitive.fixnum_add($ancestry_version || 0, 1)
      forget_methods
    end

    def copy_from(other)
      @mixins = other.mixins
      methods.copy_from(other.methods)
      constants.copy_from(other.constants)
      Behaviour.forget_ancestors
    end

    def ancestors
      known = @ancestors
      return known if known && Primitive.same?(@version, $ancestry_version)

      own = last = Link.make(self, nil)
      head = Link.make(self, own)
      @mixins&.apply(head, own)
      while (rest = last.rest)
        last = rest
      end
      last.rest = @parent&.ancestors
      @version = $ancestry_version
      @ancestors = head.rest || own
    end
  end
end

class Module
  def __behaviour
    number = Primitive.module_number(self)
    number ? Internal::Behaviour.numbered(number) : @behaviour
  end
end
