# Class variables, in a program that reflects on them or where only a run can tell which class has each.

class Module
  def class_variable_get(name) = __class_variable(__class_variable_name(name))
  def class_variable_set(name, value) = __set_class_variable(__class_variable_name(name), value)
  def class_variable_defined?(name) = __class_variable?(__class_variable_name(name))

  def class_variables(inherit = true)
    (inherit ? __class_variable_owners : [__behaviour]).flat_map { |behaviour| behaviour.variables.keys }.uniq
  end

  def remove_class_variable(name)
    name = __class_variable_name(name)
    __check_frozen
    return __behaviour.variables.delete(name) if __behaviour.variables.key?(name)

    __name_error(__class_variable?(name) ? "cannot remove #{name} for #{__name}" : "class variable #{name} not defined for #{__name}", name)
  end

  def __class_variable_name(name)
    symbol = Symbol === name ? name : name.__to_str.to_sym
    Internal::Identifier.variable?(symbol, 2) ? symbol : __name_error("'#{symbol}' is not allowed as a class variable name", name)
  end

  def __class_variable?(name) = __class_variable_owners.any? { |behaviour| behaviour.variables.key?(name) }
  def __class_variable(name) = (__class_variable_owner(name) || __missing_class_variable(name)).variables[name]

  def __set_class_variable(name, value)
    __check_frozen
    (__class_variable_owner(name) || __behaviour).variables[name] = value
  end

  def __class_variable_owner(name)
    owners = __class_variable_owners.select { |behaviour| behaviour.variables.key?(name) }
    front = owners.first
    last = owners.last
    return last if !front || !last || Primitive.same?(front, last)

    raise "class variable #{name} of #{__owner_name(front)} is overtaken by #{__owner_name(last)}"
  end

  def __owner_name(behaviour)
    object = Primitive.attached(self)
    Primitive.ancestor(Module === object && !__behaviour.descends_from?(behaviour) ? object : self, behaviour).__name
  end

  # The singleton class of a module shares the module's.
  def __class_variable_owners
    owners = [__behaviour]
    object = Primitive.attached(self)
    Internal::Link.each((Module === object ? object : self).__behaviour.ancestors, nil) { |behaviour| owners.__push(behaviour) }
    owners
  end

  def __copy_class_variables(original) = __behaviour.variables.update(original.__behaviour.variables)
end
