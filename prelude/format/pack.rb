# `pack` and `unpack`. The runtime walks the template, and stops for each value that it takes or gives.
#
# The bits of `kinds` allow an Integer (1), a Float (2), a String (4), nil (8) and a pointer (16). Tests on them fold.

module Internal
  module PackRequest
    DONE = 0
    INTEGER = 1
    FLOAT = 2
    STRING = 3
    # For `pack`, a String or nil; for `unpack`, a value that the data is too short to hold.
    OPTIONAL = 4
    # Any value, as `to_s` shows it.
    TEXT = 5
    # The address of a String's bytes, which is zero for nil.
    POINTER = 6
    ARGUMENT_ERROR = -1
    RANGE_ERROR = -2
  end
end

class Array
  def pack(template, buffer: nil)
    directives = template.__to_str
    output = buffer.nil? ? String.__buffer(0, Internal::BINARY) : buffer.__pack_buffer
    state = Primitive.pack_start(0)
    kinds = Primitive.template_kinds || 31
    pointees = nil
    index = 0
    while (request = Primitive.pack_next(state, directives, output, Primitive.array_length(self) - index)) > 0
      value = Primitive.array_load(self, index)
      if Primitive.int_eq(Primitive.int_and(kinds, 16), 16) && request == Internal::PackRequest::POINTER
        value.__pack_pointer(state, output, pointees ||= {})
      else
        value.__pack(state, output, request, kinds)
      end
      index = Primitive.fixnum_add(index, 1)
    end
    state.__pack_failed(directives, request) if request < 0
    pointees ? output.__point_to(pointees) : output
  end
end

class BasicObject
  def __pack(state, output, request, kinds)
    Primitive.static(:kinds)
    if Primitive.int_eq(Primitive.int_and(kinds, 1), 1) && request == ::Internal::PackRequest::INTEGER
      Primitive.pack_integer(state, output, __to_int)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 2), 2) && request == ::Internal::PackRequest::FLOAT
      Primitive.pack_float(state, output, __to_float)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 4), 4)
      Primitive.pack_string(state, output, __packed_text(request))
    end
  end

  def __packed_text(request)
    return __to_string if request == ::Internal::PackRequest::TEXT

    request == ::Internal::PackRequest::OPTIONAL && ::NilClass === self ? "" : __to_str
  end

  def __pack_pointer(state, output, pointees)
    return Primitive.pack_integer(state, output, 0) if ::NilClass === self

    string = __to_str
    pointees[Primitive.pack_pointer(state, output, string)] = string
  end

  # The strings that a packed one points to, by address. They are kept with its instance variables, so `dup` has them.
  def __pointees = @maybe_pointees

  def __pointees=(pointees)
    @maybe_pointees = pointees
  end

  def __pack_buffer
    ::Kernel.raise ::TypeError, "buffer must be String, not #{__class_name}" unless ::String === self
    __check_frozen
    self
  end
end

class String
  # For a literal template that gives a few values, `kinds` is instead an array with a sample of each.
  def unpack(template, offset: 0)
    kinds = Primitive.template_kinds
    state = __unpack_start(offset)
    directives = template.__to_str
    return __unpack_into(kinds, 0, state, directives) if Array === kinds && !block_given?

    values = block_given? ? nil : []
    while (request = __unpack_request(state, directives)) != Internal::PackRequest::DONE
      value = __unpacked(state, request, Primitive.literal?(kinds) ? kinds : 31)
      block_given? ? yield(value) : values.__push(value)
    end
    values
  end

  def unpack1(template, offset: 0)
    state = __unpack_start(offset)
    __unpacked(state, __unpack_request(state, template.__to_str), Primitive.template_kinds || 31)
  end

  def __unpack_into(samples, position, state, directives)
    Primitive.static(:position)
    request = __unpack_request(state, directives)
    return samples unless Primitive.index_within?(position, Primitive.array_length(samples))

    sample = Primitive.array_load(samples, position)
    case sample
    when Integer then Primitive.array_store(samples, position, __unpacked(state, request, 9))
    when Float then Primitive.array_store(samples, position, __unpacked(state, request, 10))
    when String then Primitive.array_store(samples, position, __unpacked(state, request, 4))
    end
    __unpack_into(samples, Primitive.fixnum_add(position, 1), state, directives)
  end

  def __unpack_start(offset)
    start = offset.__to_c_long
    raise ArgumentError, "offset can't be negative" if start < 0
    raise ArgumentError, "offset outside of string" if start > Primitive.string_bytesize(self)

    Primitive.pack_start(start)
  end

  def __unpack_request(state, directives)
    request = Primitive.unpack_next(state, directives, self)
    request < 0 ? state.__pack_failed(directives, request) : request
  end

  def __unpacked(state, request, kinds)
    Primitive.static(:kinds)
    if Primitive.int_eq(Primitive.int_and(kinds, 1), 1) && request == Internal::PackRequest::INTEGER
      Primitive.unpack_integer(state, self)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 2), 2) && request == Internal::PackRequest::FLOAT
      Primitive.unpack_float(state, self)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 4), 4) && request == Internal::PackRequest::STRING
      Primitive.unpack_string(state, self)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 16), 16) && request == Internal::PackRequest::POINTER
      __pointee(state)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 8), 0)
      Primitive.refuse("shortening a string while it is being unpacked")
    end
  end

  def __point_to(pointees)
    __field_holder!.__pointees = pointees
    self
  end

  # No address is ever followed: it only finds a string that was packed into this one.
  def __pointee(state)
    address = Primitive.unpack_integer(state, self)
    return if address == 0

    holder = __field_holder
    pointees = (holder.__pointees if holder) or raise ArgumentError, "no associated pointer"
    whole = pointees[address] or raise ArgumentError, "non associated pointer"
    string = Primitive.unpack_pointee(state, self, whole)
    string.bytesize == whole.bytesize ? whole : string.__point_to(pointees)
  end

  # The receiver is the runtime's state.
  def __pack_failed(directives, request)
    Primitive.cold
    message = Primitive.pack_complaint(self, directives)
    raise ArgumentError, message if request == Internal::PackRequest::ARGUMENT_ERROR

    raise RangeError, message
  end
end
