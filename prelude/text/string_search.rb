# Finding a String or a Regexp in a string.
#
# Both are patterns: they answer `__search` and `__search_back` with the offset of a match or -1, and then, before any
# other search, `__match_end` and `__offsets`.
class String
  def include?(other) = Primitive.fixnum_le(0, __find(__operand(other), 0))

  def index(pattern, start = (whole = true; nil))
    __position(__index(pattern, whole ? 0 : __offset(start.__to_index), Primitive.match_cell))
  end

  def rindex(pattern, start = (whole = true; nil))
    start = start.__to_index unless whole
    __position(__rindex(pattern, whole || start > length ? bytesize : __offset(start), Primitive.match_cell))
  end

  def byteindex(pattern, start = 0)
    start = start.__to_index
    start += bytesize if start < 0
    found = __index(pattern, start < 0 || start > bytesize ? -1 : __boundary(start), Primitive.match_cell)
    found unless found < 0
  end

  def byterindex(pattern, start = bytesize)
    start = start.__to_index
    start += bytesize if start < 0
    start = bytesize if start > bytesize
    found = __rindex(pattern, start < 0 ? -1 : __boundary(start), Primitive.match_cell)
    found unless found < 0
  end

  def start_with?(first = (none = true; nil), *rest)
    cell = Primitive.match_cell
    !none && (__starts_with?(first, cell) || rest.any? { |prefix| __starts_with?(prefix, cell) })
  end

  def end_with?(first = (none = true; nil), *rest)
    !none && (__ends_with?(__operand(first)) || rest.any? { |suffix| __ends_with?(__operand(suffix)) })
  end

  def partition(pattern)
    pattern = pattern.__to_pattern
    from = __index(pattern, 0, Primitive.match_cell)
    from < 0 ? [__copy, __blank, __blank] : __around(pattern, from)
  end

  def rpartition(pattern)
    pattern = pattern.__to_pattern
    from = __rindex(pattern, bytesize, Primitive.match_cell)
    from < 0 ? [__blank, __blank, __copy] : __around(pattern, from)
  end

  def =~(other)
    return other.__match_position(self, Primitive.match_cell) if Regexp === other
    raise TypeError, "type mismatch: String given" if String === other

    other.__send__(:=~, self)
  end

  def match(pattern, start = (whole = true; 0), &block)
    regexp = pattern.__to_regexp
    return Primitive.send(regexp, :match, self, *([start] unless whole), &block) if Primitive.overrides?(regexp, :match)

    match = regexp.__match(self, start, Primitive.match_cell)
    match && block_given? ? yield(match) : match
  end

  def match?(pattern, start = 0) = pattern.__to_regexp.match?(self, start)

  def __find(needle, from) = Primitive.string_find(self, needle, from)

  def __search(subject, from)
    subject.__check_compatible(self)
    Primitive.string_find(subject, self, from)
  end

  def __search_back(subject, from)
    subject.__check_compatible(self)
    Primitive.string_find_back(subject, self, from)
  end

  def __match_end(start) = Primitive.fixnum_add(start, Primitive.string_bytesize(self))
  def __offsets(start) = Primitive.match_of_span(start, __match_end(start))

  def __index(pattern, from, cell)
    return pattern.__record(self, from < 0 ? -1 : pattern.__search(self, from), cell) if Regexp === pattern

    from < 0 ? -1 : pattern.__to_str.__search(self, from)
  end

  def __rindex(pattern, from, cell)
    return pattern.__record(self, from < 0 ? -1 : pattern.__search_back(self, from), cell) if Regexp === pattern

    from < 0 ? -1 : pattern.__to_str.__search_back(self, from)
  end

  def __starts_with?(prefix, cell)
    return prefix.__record(self, prefix.__search_at(self, 0), cell) >= 0 if Regexp === prefix

    Primitive.string_holds_at(self, __operand(prefix), 0)
  end

  def __ends_with?(suffix)
    offset = Primitive.fixnum_sub(bytesize, suffix.bytesize)
    Primitive.fixnum_le(0, offset) && Primitive.string_holds_at(self, suffix, offset)
  end

  def __around(pattern, from)
    to = pattern.__match_end(from)
    [__bytes(0, from), String === pattern ? pattern.__copy : __bytes(from, to), __bytes(to, bytesize)]
  end
end

class BasicObject
  def __to_pattern
    return self if ::Regexp === self || ::String === self

    ::String.try_convert(self) or ::Kernel.raise ::TypeError, "wrong argument type #{__describe} (expected Regexp)"
  end

  def __to_regexp = ::Regexp === self ? self : ::Regexp.new(__to_pattern)
end
