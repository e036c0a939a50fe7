# Replacing and collecting the matches of a pattern.
class String
  def sub(pattern = __arity_error(0, "1..2"), replacement = (by_block = true; nil), &block)
    __arity_error(1, "2") if by_block && !block_given?
    __substitute(pattern, replacement, by_block, false, Primitive.match_cell, &block) || __copy
  end

  def sub!(pattern = __arity_error(0, "1..2"), replacement = (by_block = true; nil), &block)
    __arity_error(1, "2") if by_block && !block_given?
    __check_frozen
    result = __substitute(pattern, replacement, by_block, false, Primitive.match_cell, &block)
    replace(result) if result
  end

  def gsub(pattern, replacement = (by_block = true; nil), &block)
    return __substitutions(pattern, false, Primitive.match_cell) if by_block && !block_given?

    __substitute(pattern, replacement, by_block, true, Primitive.match_cell, &block) || __copy
  end

  def gsub!(pattern, replacement = (by_block = true; nil), &block)
    __check_frozen
    return __substitutions(pattern, true, Primitive.match_cell) if by_block && !block_given?

    result = __substitute(pattern, replacement, by_block, true, Primitive.match_cell, &block)
    replace(result) if result
  end

  def scan(pattern)
    cell = Primitive.match_cell
    pattern = __repeatable(pattern.__to_pattern)
    __check_valid
    found = []
    __each_match(pattern, true, cell) do |text, from, to|
      if Regexp === pattern && pattern.__groups?
        item = []
        MatchData.__each_capture(pattern.__offsets(from), text) { |capture| item.__push(capture) }
      else
        item = text.__bytes(from, to)
      end
      block_given? ? yield(item) : found.__push(item)
    end
    block_given? ? self : found
  end

  def __repeatable(pattern)
    pattern.__invalid_pattern if String === pattern && pattern.__broken?
    pattern
  end

  def __invalid_pattern
    Primitive.cold
    raise RegexpError, "invalid multibyte character: #{Primitive.regexp_inspect(self, 0)}"
  end

  def __substitutions(pattern, in_place, cell)
    return in_place ? to_enum(:gsub!, pattern) : to_enum(:gsub, pattern) if cell.nil?

    # `$~` follows the enumeration in the frame that asked for it.
    Enumerator.new do |yielder|
      result = __substitute(pattern, nil, true, true, cell) { |matched| yielder.yield(matched) }
      in_place ? result && replace(result) : result || __copy
    end
  end

  # A new string with the first match or every match replaced, or nil if there is none.
  def __substitute(pattern, replacement, by_block, every, cell)
    unless by_block || String === replacement || Hash === replacement
      replacement = Hash.try_convert(replacement) || replacement.__to_str
    end
    pattern = __repeatable(pattern.__to_pattern)
    template = String === replacement && replacement.include?("\\")
    result = nil
    copied = 0
    original = __each_match(pattern, every, cell) do |text, from, to|
      output = result ||= Primitive.string_new(text.bytesize + 16, Primitive.string_encoding(text))
      output.__append_bytes(text, copied, from)
      if String === replacement
        template ? output.__append_expansion(replacement, text, pattern.__offsets(from)) : output.__append(replacement)
      else
        matched = text.__bytes(from, to)
        output.__append((Hash === replacement ? replacement[matched] : yield(matched)).__to_string)
      end
      copied = to
    end
    result&.__append_bytes(original, copied, original.bytesize)
  end

  # Yields the text as it was and the offsets of each match, with `$~` set, and gives that text.
  def __each_match(pattern, every, cell)
    text = self
    match = nil
    start = 0
    while (from = pattern.__search(text, start)) >= 0
      to = pattern.__match_end(from)
      text = __snapshot if start == 0
      cell.value = match = MatchData.__new(pattern, text, pattern.__offsets(from)) if cell
      yield text, from, to
      raise RuntimeError, "string modified" unless bytesize == text.bytesize
      break if !every || from == text.bytesize

      start = from == to ? text.__advance(to, 1) : to
    end
    cell&.value = match
    text
  end

  def __append_bytes(other, from, to)
    __incompatible(other) unless Primitive.string_append_slice(self, other, from, to)
    self
  end

  def __append_expansion(template, text, offsets)
    stop = Primitive.match_expand(self, template, text, offsets)
    __unexpandable(template, text, stop) if stop != -1
  end

  def __unexpandable(template, text, stop)
    Primitive.cold
    __incompatible(template.encoding == encoding ? text : template) if stop == -2
    close = template.__find(">", stop)
    raise RuntimeError, "invalid group name reference format" if close < 0

    MatchData.__undefined_name(template.__bytes(stop, close))
  end
end
