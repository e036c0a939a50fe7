# Trimming, padding, translating and counting up.
class String
  def strip(*selectors) = __trimmed(true, true, selectors) { |from, to| __bytes(from, to) }
  def lstrip(*selectors) = __trimmed(true, false, selectors) { |from, to| __bytes(from, to) }
  def rstrip(*selectors) = __trimmed(false, true, selectors) { |from, to| __bytes(from, to) }
  def strip!(*selectors) = __trimmed(true, true, selectors) { |from, to| __keep(from, to) }
  def lstrip!(*selectors) = __trimmed(true, false, selectors) { |from, to| __keep(from, to) }
  def rstrip!(*selectors) = __trimmed(false, true, selectors) { |from, to| __keep(from, to) }

  def chomp(separator = __record_separator) = __bytes(0, __chomped_size(separator))
  def chomp!(separator = __record_separator) = __keep(0, __chomped_size(separator))
  def chop = __bytes(0, __chopped_size)
  def chop!() = __keep(0, __chopped_size)

  def delete_prefix(prefix) = __bytes(__prefix_size(prefix), bytesize)
  def delete_prefix!(prefix) = __keep(__prefix_size(prefix), bytesize)
  def delete_suffix(suffix) = __bytes(0, __size_before(suffix))
  def delete_suffix!(suffix) = __keep(0, __size_before(suffix))

  def ljust(width, padding = " ") = __justify(width, padding) { 0 }
  def rjust(width, padding = " ") = __justify(width, padding) { |room| room }
  def center(width, padding = " ") = __justify(width, padding) { |room| room >> 1 }

  def reverse = Primitive.string_reverse(self)

  def reverse!
    __check_frozen
    replace(reverse)
  end

  def count(first = __arity_error(0, "1+"), *rest)
    selector = __selector(first, rest)
    __check_valid
    Primitive.string_count(self, selector)
  end

  def delete(first = __arity_error(0, "1+"), *rest)
    return __copy if empty?

    selector = __selector(first, rest)
    __check_valid
    Primitive.string_delete(self, selector)
  end

  def squeeze(first = (all = true; nil), *rest)
    selector = all ? "\0-\u{10FFFF}" : __selector(first, rest)
    __check_valid
    Primitive.string_squeeze(self, selector)
  end

  def tr(from, to) = __translate(from, to, false)
  def tr_s(from, to) = __translate(from, to, true)

  def delete!(...) = __update(delete(...))
  def squeeze!(...) = __update(squeeze(...))
  def tr!(from, to) = __translate!(from, to, false)
  def tr_s!(from, to) = __translate!(from, to, true)

  def succ = Primitive.string_successor(self)
  alias next succ

  def succ!() = replace(succ)
  alias next! succ!

  def upto(last, exclusive = false)
    return to_enum(:upto, last, exclusive) unless block_given?

    last = __operand(last)
    current = __first_upto(last, exclusive)
    while current
      following = current.__next_upto(self, last, exclusive)
      yield current
      current = following
    end
    self
  end

  # Keeps only these bytes, as a method ending in `!` does: nil if that changes nothing.
  def __keep(from, to)
    __check_frozen
    return if to - from == bytesize

    Primitive.string_keep(self, from, to)
    self
  end

  # Becomes `result`, as a method ending in `!` does: nil if that changes nothing.
  def __update(result)
    __check_frozen
    replace(result) unless __equal?(result)
  end

  def __trimmed(left, right, selectors)
    if selectors.empty?
      from = left ? Primitive.string_skip_padding(self) : 0
      __codepoint(from) if left && from < bytesize && !__known_ascii? && Primitive.string_encoding(self) == 0
      to = right ? Primitive.string_skip_padding_back(self) : bytesize
    else
      selector = __selector(selectors[0], selectors.drop(1))
      from = left ? Primitive.string_skip_selected(self, selector) : 0
      to = right ? Primitive.string_skip_selected_back(self, selector) : bytesize
    end
    __unstrippable if right && __broken?
    yield from, to < from ? from : to
  end

  def __unstrippable
    Primitive.cold
    raise Encoding::CompatibilityError, "invalid byte sequence in #{__encoding_label}"
  end

  def __chomped_size(separator)
    size = bytesize
    return size if separator.nil?

    separator = separator.__to_str
    if separator.empty?
      size = __size_before_newline(size) while __byte_before?(size, 10)
      size
    elsif separator.__equal?("\n")
      __byte_before?(size, 13) ? size - 1 : __size_before_newline(size)
    else
      separator.bytesize > size ? size : __size_before(separator)
    end
  end

  def __chopped_size
    __byte_before?(bytesize, 10) ? __size_before_newline(bytesize) : Primitive.string_previous(self, bytesize)
  end

  def __byte_before?(offset, byte) = offset > 0 && Primitive.string_byte(self, offset - 1) == byte

  def __size_before_newline(size)
    return size unless __byte_before?(size, 10)

    __byte_before?(size - 1, 13) ? size - 2 : size - 1
  end

  def __prefix_size(prefix)
    prefix = __operand(prefix)
    Primitive.string_holds_at(self, prefix, 0) ? prefix.bytesize : 0
  end

  def __size_before(suffix)
    suffix = suffix.__to_str
    !suffix.__broken? && __ends_with?(__operand(suffix)) ? bytesize - suffix.bytesize : bytesize
  end

  # The block says how much of the room goes on the left.
  def __justify(width, padding)
    room = width.__to_index - length
    padding = __operand(padding)
    raise ArgumentError, "zero width padding" if padding.empty?
    return __copy if room <= 0

    __check_size(room, "", 4)
    left = yield room
    Primitive.string_pad(self, padding, left, room - left)
  end

  # One selector, such as "a-z", for the characters that are in all of these.
  def __selector(first, rest)
    selector = __operand(first).__check_selector
    rest.each { |other| selector = Primitive.selector_intersect(selector, __operand(other).__check_selector) }
    selector
  end

  def __check_selector(negatable = true)
    __check_valid
    offset = Primitive.selector_reversed_range(self, negatable)
    __reversed_range(offset) if Primitive.fixnum_le(0, offset)
    self
  end

  def __reversed_range(offset)
    Primitive.cold
    range = __bytes(offset, Primitive.string_advance(self, offset, 3))
    raise ArgumentError, "invalid range #{range.__ascii? ? "\"#{range}\" " : ""}in string transliteration"
  end

  def __translate(from, to, squeeze)
    from = from.__to_str
    to = to.__to_str
    return __copy if empty?
    return delete(from) if to.empty?

    from.__check_compatible(to)
    __check_valid
    return __copy if from.empty?

    Primitive.string_translate(self, __operand(from).__check_selector, __operand(to).__check_selector(false), squeeze)
  end

  # Reports a change whenever a character was selected, even if it was translated to itself.
  def __translate!(from, to, squeeze)
    __check_frozen
    from = from.__to_str
    result = __translate(from, to, squeeze)
    replace(result) unless Primitive.string_count(self, from) == 0
  end

  # `upto` counts single ASCII characters by code and numerals by value, and follows `succ` otherwise.
  def __upto_codes?(last) = bytesize == 1 && last.bytesize == 1 && __ascii? && last.__ascii?
  def __upto_numerals?(last) = __numeral? && last.__numeral?

  def __numeral?
    !empty? && __ascii? && (bytesize == 1 || getbyte(0) != 48) && Primitive.string_count(self, "0-9") == bytesize
  end

  def __first_upto(last, exclusive)
    by_size = __upto_numerals?(last) && bytesize != last.bytesize
    order = by_size ? bytesize - last.bytesize : Primitive.string_compare(self, last)
    return if order > 0 || (exclusive && order == 0)
    return __copy.__force(1) if __upto_numerals?(last) && !__upto_codes?(last)

    __copy unless __equal?(last.succ)
  end

  def __next_upto(first, last, exclusive)
    return if __equal?(last)

    codes = first.__upto_codes?(last)
    following = codes ? Primitive.string_of_ascii(ord + 1, Primitive.string_encoding(self)) : succ
    return if following.bytesize > last.bytesize || following.empty? || (exclusive && following.__equal?(last))

    following if codes || !following.__equal?(last.succ)
  end
end
