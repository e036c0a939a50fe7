# Which methods a module or an object has.

class Module
  def instance_methods(inherit = true) = __behaviour.method_names(inherit, :public, :protected)
  def public_instance_methods(inherit = true) = __behaviour.method_names(inherit, :public, :public)
  def protected_instance_methods(inherit = true) = __behaviour.method_names(inherit, :protected, :protected)
  def private_instance_methods(inherit = true) = __behaviour.method_names(inherit, :private, :private)

  def undefined_instance_methods
    __behaviour.methods.entries.select { |entry| Primitive.same?(entry.kind, :undefined) }.map { |entry| entry.name }
  end

  def method_defined?(name, inherit = true) = __behaviour.defines?(name.__to_name, inherit, :public, :protected)
  def public_method_defined?(name, inherit = true) = __behaviour.defines?(name.__to_name, inherit, :public, :public)
  def private_method_defined?(name, inherit = true) = __behaviour.defines?(name.__to_name, inherit, :private, :private)

  def protected_method_defined?(name, inherit = true)
    __behaviour.defines?(name.__to_name, inherit, :protected, :protected)
  end
end

module Kernel
  def methods(regular = true) = regular ? __method_names(true, :public, :protected) : singleton_methods(false)
  def public_methods(inherit = true) = __method_names(inherit, :public, :public)
  def protected_methods(inherit = true) = __method_names(inherit, :protected, :protected)
  def private_methods(inherit = true) = __method_names(inherit, :private, :private)

  def singleton_methods(inherit = true)
    return [] unless __singleton?
    return __call_behaviour.method_names(false, :public, :protected) unless inherit

    __call_behaviour.method_names_until(Primitive.class_of(self).__behaviour.ancestors, :public, :protected)
  end

  def __method_names(inherit, first, second)
    stop = Primitive.class_of(self).__behaviour.parent&.ancestors unless inherit
    __call_behaviour.method_names_until(stop, first, second)
  end
end

module Internal
  # Each of these takes the two visibilities that count.
  class Behaviour
    def defines?(name, inherit, first, second)
      entry = inherit ? lookup(name) : methods.get(name)
      entry && !Primitive.same?(entry.kind, :undefined) && entry.either?(first, second) ? true : false
    end

    def method_names(inherit, first, second)
      inherit ? method_names_until(nil, first, second) : list_methods([], {}, first, second)
    end

    def method_names_until(stop, first, second)
      names = []
      seen = {}
      Link.each(ancestors, stop) { |behaviour| behaviour.list_methods(names, seen, first, second) }
      names
    end

    def list_methods(names, seen, first, second)
      methods.entries.__each do |entry|
        next if Primitive.same?(entry.kind, :unlisted) || seen.key?(entry.name)

        seen[entry.name] = true
        names.__push(entry.name) if !Primitive.same?(entry.kind, :undefined) && entry.either?(first, second)
      end
      names
    end
  end

  class Entry
    def either?(first, second) = Primitive.same?(@visibility, first) || Primitive.same?(@visibility, second)
  end
end
