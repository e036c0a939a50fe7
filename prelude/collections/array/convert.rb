# Turning arrays into text and hashes, and other things into arrays.
class Array
  def to_a = Primitive.same?(Primitive.class_of(self), Array) ? self : __copy
  def to_ary = self
  def deconstruct = self

  def to_h
    result = {}.__reserve(Primitive.array_length(self))
    __each_index do |index|
      element = Primitive.array_load(self, index)
      element = yield(element) if block_given?
      pair = element.__try_ary
      raise TypeError, "wrong element type #{element.__class_name} at #{index} (expected array)" unless pair
      unless Primitive.int_eq(Primitive.array_length(pair), 2)
        raise ArgumentError, "wrong array length at #{index} (expected 2, was #{pair.length})"
      end

      result.__store(Primitive.array_load(pair, 0), Primitive.array_load(pair, 1))
    end
    result
  end

  def inspect
    return "[]".__force(1) if empty?

    Internal::Recursion.guard(self, self, :inspect, nil) { |recursive| recursive ? "[...]" : "[#{__inspect_elements}]" }
  end
  alias to_s inspect

  def join(separator = nil)
    if separator.nil?
      separator = $output_field_separator
      __deprecation("$, is set to non-nil value") if separator
    end
    return String.__buffer(0, 1) if empty?

    __join_into(nil, separator.nil? ? nil : separator.__to_str) || String.__buffer(0, 1)
  end

  def __inspect_elements
    text = ""
    __each_index do |index|
      text.__append(", ") if index > 0
      text.__append(Primitive.array_load(self, index).__inspect)
    end
    text
  end

  # `text` is nil until the first piece, which decides the encoding.
  def __join_into(text, separator)
    Internal::Recursion.guard(self, self, :join, nil) do |recursive|
      raise ArgumentError, "recursive array join" if recursive

      joined = text
      index = 0
      while Primitive.index_within?(index, Primitive.array_length(self))
        joined = __join_piece(joined, separator) if separator && Primitive.fixnum_lt(0, index)
        joined = __join_element(joined, Primitive.array_load(self, index), separator)
        index = Primitive.fixnum_add(index, 1)
      end
      joined
    end
  end

  def __join_element(text, element, separator)
    return __join_piece(text, element) if String === element

    string = String.try_convert(element) unless Array === element
    return __join_piece(text, string) if string

    nested = element.__try_ary
    nested ? nested.__join_into(text, separator) : __join_piece(text, element.__to_string)
  end

  def __join_piece(text, piece)
    text ||= String.__buffer(Primitive.fixnum_mul(Primitive.array_length(self), 8), Primitive.string_encoding(piece))
    text.__append(piece)
    text
  end
end

module Kernel
  def Array(object)
    array = object.__try_ary
    return array if array
    return [object] unless Primitive.responds_privately?(object, :to_a)

    array = object.__send__(:to_a)
    return array if Array === array
    return [object] if array.nil?

    name = object.__class_name
    raise TypeError, "can't convert #{name} to Array (#{name}#to_a gives #{array.__class_name})"
  end
  module_function :Array
end
