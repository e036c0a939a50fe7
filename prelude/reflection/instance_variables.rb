# Instance variables by name.
#
# One that any code mentions has a place in its object's layout. The others, which only a computed name can
# reach, are *loose*: they are kept in a Hash.

module Kernel
  def instance_variables = Primitive.field_names(self)

  def instance_variable_get(name)
    Primitive.static(:name)
    __get_field(__field_name(name))
  end

  def instance_variable_set(name, value)
    Primitive.static(:name)
    __set_field(__field_name(name), value)
  end

  def instance_variable_defined?(name)
    Primitive.static(:name)
    Primitive.has_field(__field_holder, __field_name(name))
  end

  def remove_instance_variable(name)
    Primitive.static(:name)
    name = __field_name(name)
    __check_frozen
    holder = __field_holder
    __name_error("instance variable #{name} not defined for #{__default_to_s}", name) unless Primitive.has_field(holder, name)
    value = Primitive.get_field(holder, name)
    holder.__unlist_field(name)
    Primitive.remove_field(holder, name)
    value
  end

  def __field_name(name)
    Primitive.static(:name)
    symbol = name.__to_name
    return symbol if Internal::Identifier.variable?(symbol, 1)

    __name_error("'#{symbol.__text}' is not allowed as an instance variable name", name)
  end
end

class BasicObject
  def __get_field(name)
    Primitive.static(:name)
    Primitive.get_field(__field_holder, name)
  end

  def __set_field(name, value)
    Primitive.static(:name)
    __check_frozen
    holder = __field_holder!
    holder.__list_field(name) unless Primitive.literal?(name) || Primitive.has_field(holder, name)
    Primitive.set_field(holder, name, value)
    value
  end

  def __annexed? = (::String === self && __plain?) || ::Array === self || ::Proc === self

  # Where the instance variables are, or `nil` if there are none yet.
  def __field_holder = __annexed? ? $annexes&.[](Primitive.identity(self)) : self

  def __field_holder!
    __annexed? ? ($annexes ||= {})[Primitive.identity(self)] ||= Primitive.allocate(::Internal::Annex).keep(self) : self
  end

  def __loose_field(name) = @maybe_loose&.[](name)
  def __loose_field?(name) = @maybe_loose&.key?(name) ? true : false
  def __set_loose_field(name, value) = (@maybe_loose ||= {})[name] = value
  def __remove_loose_field(name) = @maybe_loose&.delete(name)

  # Computed names come in any order, so an object that has had one assigned keeps a list.
  def __list_field(name) = @maybe_order = __listed_field_names.__push(name)
  def __unlist_field(name) = @maybe_order&.delete(name)

  def __listed_field_names
    holder = __field_holder
    declared = holder.__declared_field_names
    order = holder.__field_order
    order ? order | declared : declared
  end

  # Appends a digit, in base 64, that says which variable has been assigned for the first time.
  def __rank_field(name)
    Primitive.static(:name)
    rank = Primitive.field_rank(self, name)
    @maybe_ranks = Primitive.int_or(Primitive.int_shl(@maybe_ranks || 0, 6), rank + 1) if rank && rank < 63
  end

  # Those that every object has come in the layout's order, and the others share their own places out by rank.
  def __declared_field_names
    names = Primitive.declared_fields(self)
    ranks = @maybe_ranks or return names
    ranked = Primitive.ranked_fields(self)
    newest_first = ranks.digits(64).map { |digit| ranked.fetch(digit - 1) }.uniq & names
    pending = newest_first.__copy
    names.map { |name| newest_first.include?(name) ? pending.pop || name : name }
  end

  def __listed_field_values = __listed_field_names.map { |name| __get_field(name) }
  def __field_order = @maybe_order

  # Gives a new copy its own instance variables.
  def __detach_fields
    loose = @maybe_loose
    order = @maybe_order
    @maybe_loose = loose.dup if loose
    @maybe_order = order.__copy if order
  end

  # The same for a String, Array or Proc, which starts with none.
  def __copy_annex(original)
    annex = original.__field_holder
    ($annexes ||= {})[Primitive.identity(self)] = Primitive.copy(annex).__detach.keep(self) if annex
    self
  end
end

module Internal
  # The instance variables of a String, Array or Proc, which have no room for any.
  class Annex
    # It is found by the object's address, which must therefore never be reused.
    def keep(object)
      @object = object
      self
    end
  end
end
