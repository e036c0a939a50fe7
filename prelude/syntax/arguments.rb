# Splats, destructuring, block arguments and keywords.

class BasicObject
  def __splat
    return self if ::Array === self
    return [] if ::NilClass === self

    array = __convert(:to_a, nil)
    return [self] if ::NilClass === array

    ::Array === array ? array : __converted_wrongly("Array", "to_a", array)
  end

  def __to_list = __try_ary || [self]

  def __to_block
    Primitive.static(:self)
    return self if ::Proc === self || ::NilClass === self
    return to_proc if ::Symbol === self

    ::Kernel.raise ::TypeError, "no implicit conversion of #{__describe} into Proc" unless __responds?(:to_proc, true)
    block = __send__(:to_proc)
    ::Proc === block ? block : __converted_wrongly("Proc", "to_proc", block)
  end

  def __arity_error(given, expected)
    ::Kernel.raise ::ArgumentError, "wrong number of arguments (given #{Primitive.big_text(given, 10)}, expected #{expected})"
  end
end

class Array
  # The arguments of a block that spreads a lone array.
  def __spread_if_lone
    Primitive.int_eq(Primitive.array_length(self), 1) ? Primitive.array_load(self, 0).__to_list : self
  end

  # A new array of all but so many elements at each end.
  def __middle(before, after)
    count = Primitive.fixnum_sub(Primitive.fixnum_sub(Primitive.array_length(self), before), after)
    Primitive.fixnum_lt(count, 0) ? __view(0, 0) : __view(before, count)
  end

  # The element for one of the `count` targets that follow a splat.
  def __trailing(before, count, position)
    Primitive.static(:before, :count, :position)
    start = Primitive.fixnum_sub(Primitive.array_length(self), count)
    __at(Primitive.fixnum_add(Primitive.fixnum_lt(start, before) ? before : start, position))
  end

  # The same after optional parameters, where between `fewest` and `most` elements come first.
  def __after_optional(fewest, most, count, position)
    Primitive.static(:fewest, :most, :count, :position)
    is_full = Primitive.fixnum_le(Primitive.fixnum_add(most, count), Primitive.array_length(self))
    is_full ? __at(Primitive.fixnum_add(most, position)) : __trailing(fewest, count, position)
  end
end

class Hash
  def __spread(other) = NilClass === other ? self : __absorb(other.__to_hash)

  # The load never returns if nothing is ever stored, so that only false is left for inference.
  def __has_entries?
    return false if empty?

    __key(0)
    true
  end

  def __require_keywords(names)
    __missing_keywords(names.reject { |name| key?(name) }) unless names.all? { |name| key?(name) }
  end
end

module Kernel
  def __missing_keywords(names) = __keyword_error("missing", names)
  def __unknown_keywords(names) = names.empty? ? nil : __keyword_error("unknown", names)
  def __no_keywords_accepted = raise(ArgumentError, "no keywords accepted")

  def __keyword_error(problem, names)
    Primitive.cold
    text = "#{problem} keyword#{"s" if names.length > 1}: "
    names.__each_index { |index| text.__append("#{", " if index > 0}#{Primitive.array_load(names, index).__inspect}") }
    raise ArgumentError, text
  end
end
