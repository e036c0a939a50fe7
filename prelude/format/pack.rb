# `pack` and `unpack`. The runtime walks the template, and stops for each value that it takes or gives.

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
    ARGUMENT_ERROR = -1
    RANGE_ERROR = -2
    POINTER = -3
  end
end

class Array
  def pack(template, buffer: nil)
    directives = template.__to_str
    output = buffer.nil? ? String.__buffer(0, Internal::BINARY) : buffer.__pack_buffer
    state = Primitive.pack_start(0)
    index = 0
    while (request = Primitive.pack_next(state, directives, output, Primitive.array_length(self) - index)) > 0
      Primitive.array_load(self, index).__pack(state, output, request)
      index = Primitive.fixnum_add(index, 1)
    end
    state.__pack_failed(directives, request) if request < 0
    output
  end
end

class BasicObject
  def __pack(state, output, request)
    if request == ::Internal::PackRequest::INTEGER then Primitive.pack_integer(state, output, __to_int)
    elsif request == ::Internal::PackRequest::FLOAT then Primitive.pack_float(state, output, __to_float)
    elsif request == ::Internal::PackRequest::TEXT then Primitive.pack_string(state, output, __to_string)
    elsif request == ::Internal::PackRequest::OPTIONAL && ::NilClass === self
      Primitive.pack_string(state, output, "")
    else Primitive.pack_string(state, output, __to_str)
    end
  end

  def __pack_buffer
    ::Kernel.raise ::TypeError, "buffer must be String, not #{__class_name}" unless ::String === self
    __check_frozen
    self
  end
end

class String
  # For a literal template, `kinds` has a bit for each class that it can give, or is an array with a sample of each
  # value. Tests on it fold, so that the result has exact types.
  def unpack(template, offset: 0)
    kinds = Primitive.unpacked_kinds
    state = __unpack_start(offset)
    directives = template.__to_str
    return __unpack_into(kinds, 0, state, directives) if Array === kinds && !block_given?

    values = block_given? ? nil : []
    while (request = __unpack_request(state, directives)) != Internal::PackRequest::DONE
      value = __unpacked(state, request, Primitive.literal?(kinds) ? kinds : 15)
      block_given? ? yield(value) : values.__push(value)
    end
    values
  end

  def unpack1(template, offset: 0)
    state = __unpack_start(offset)
    __unpacked(state, __unpack_request(state, template.__to_str), Primitive.unpacked_kinds || 15)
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

  # The bits of `kinds` allow an Integer (1), a Float (2), a String (4) and nil (8).
  def __unpacked(state, request, kinds)
    Primitive.static(:kinds)
    if Primitive.int_eq(Primitive.int_and(kinds, 1), 1) && request == Internal::PackRequest::INTEGER
      Primitive.unpack_integer(state, self)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 2), 2) && request == Internal::PackRequest::FLOAT
      Primitive.unpack_float(state, self)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 4), 4) && request == Internal::PackRequest::STRING
      Primitive.unpack_string(state, self)
    elsif Primitive.int_eq(Primitive.int_and(kinds, 8), 0)
      Primitive.refuse("shortening a string while it is being unpacked")
    end
  end

  # The receiver is the runtime's state.
  def __pack_failed(directives, request)
    Primitive.cold
    message = Primitive.pack_complaint(self, directives)
    raise ArgumentError, message if request == Internal::PackRequest::ARGUMENT_ERROR
    raise RangeError, message if request == Internal::PackRequest::RANGE_ERROR

    Primitive.unsupported("the pointer directives `p` and `P` of pack and unpack")
  end
end
