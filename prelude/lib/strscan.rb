# The `strscan` library, which CRuby writes in C. Offsets count bytes from the start of the string.
class StringScanner
  class Error < StandardError; end

  Version = "3.1.6".freeze
  Id = "$Id$".freeze

  def self.must_C_version = self

  def initialize(string, _copy = nil, fixed_anchor: false)
    @string = string.__to_str
    @fixed_anchor = fixed_anchor ? true : false
    @position = @previous = @finish = 0
    # The start of the last match, or -1 if it failed.
    @start = -1
    # The last pattern if it was a Regexp, and the offsets of its groups if it has any.
    @regexp = nil
    @offsets = nil
  end

  def initialize_copy(original)
    raise TypeError, "wrong argument type #{original.__describe} (expected StringScanner)" unless StringScanner === original

    @string = original.string
    @position = original.pos
    @previous, @start, @finish = original.__last_match
    @offsets = original.__offsets
    self
  end
  private :initialize_copy

  attr_reader :string

  def fixed_anchor? = @fixed_anchor

  def string=(string)
    @string = string.__to_str
    reset
  end

  def concat(more)
    @string << more.__to_str
    self
  end
  alias << concat

  def pos = @position
  alias pointer pos

  def pos=(offset)
    offset = offset.__to_index
    offset += @string.bytesize if offset < 0
    raise RangeError, "index out of range" if offset < 0 || offset > @string.bytesize

    @position = offset
  end
  alias pointer= pos=

  def charpos
    return Primitive.string_position(@string, @position) if __rest_size >= 0 && __at_character?

    __slice(0, @position).length
  end

  def reset = __move_to(0)
  def terminate = __move_to(@string.bytesize)

  def unscan
    raise Error, "unscan failed: previous match record not exist" unless matched?

    __move_to(@previous)
  end

  def scan(pattern) = (__advance.__scanned if __match(pattern, true))
  def skip(pattern) = (__advance.__scanned_size if __match(pattern, true))
  def check(pattern) = (__scanned if __match(pattern, true))
  def match?(pattern) = (__scanned_size if __match(pattern, true))
  def scan_until(pattern) = (__advance.__scanned if __match(pattern, false))
  def skip_until(pattern) = (__advance.__scanned_size if __match(pattern, false))
  def check_until(pattern) = (__scanned if __match(pattern, false))
  def exist?(pattern) = (__scanned_size if __match(pattern, false))
  def scan_full(pattern, advances, gives_text) = (__result(advances, gives_text) if __match(pattern, true))
  def search_full(pattern, advances, gives_text) = (__result(advances, gives_text) if __match(pattern, false))

  def getch = (__scanned if __take(eos? ? 0 : __character_size))
  def get_byte = (__scanned if __take(eos? ? 0 : 1))
  def scan_byte = (Primitive.string_byte(@string, @previous) if __take(eos? ? 0 : 1))
  def peek_byte = (Primitive.string_byte(@string, @position) unless eos?)

  def peek(length)
    length = length.__to_index
    return @string.__blank if eos?
    raise ArgumentError, "negative string size (or size too big)" if length < 0

    __slice(@position, length < __rest_size ? @position + length : @string.bytesize)
  end

  def scan_integer(base: 10)
    raise ArgumentError, "Unsupported integer base: #{base.__inspect}, expected 10 or 16" unless base == 10 || base == 16

    radix = base == 10 ? 10 : 16
    at = @position
    at += 1 if @string.getbyte(at) == 0x2b || @string.getbyte(at) == 0x2d
    at += 2 if radix == 16 && @string.getbyte(at) == 0x30 && @string.getbyte(at + 1) == 0x78 && __digit?(at + 2, radix)
    first = at
    at += 1 while __digit?(at, radix)
    Primitive.big_parse(__scanned, radix) if __take(at == first ? 0 : at - @position)
  end

  def beginning_of_line? = (@position == 0 || @string.__byte_before?(@position, 10) unless __rest_size < 0)
  alias bol? beginning_of_line?

  def eos? = Primitive.fixnum_le(__rest_size, 0)
  def rest? = !eos?
  def rest = __slice(@position, @string.bytesize) || @string.__blank
  def rest_size = eos? ? 0 : __rest_size

  def matched? = Primitive.fixnum_le(0, @start)
  def matched = (__slice(@start, @finish) if matched?)
  def matched_size = (@finish - @start if matched?)
  def pre_match = (__slice(0, @start) if matched?)
  def post_match = (__slice(@finish, @string.bytesize) if matched?)
  def size = (__group_count if matched?)
  def captures = (Array.new(__group_count - 1) { |index| __group(index + 1) } if matched?)
  def values_at(*groups) = (groups.__map { |group| self[group] } if matched?)

  def [](group)
    return unless matched?
    return __group(MatchData.__group_named(@offsets || Primitive.match_of_span(0, 0), group)) if Symbol === group || String === group

    group = group.__to_index
    __group(group < 0 ? group + __group_count : group)
  end

  def named_captures
    regexp = @regexp
    regexp ? regexp.names.to_h { |name| [name, self[name]] } : {}
  end

  def inspect
    return "#<#{__class_name} fin>" if eos?

    behind = "#{"#{"..." if @position > 5}#{__slice([@position - 5, 0].max, @position).b}".b.dump} " if @position > 0
    ahead = "#{peek(5).b}#{"..." if __rest_size > 5}".b.dump
    "#<#{__class_name} #{@position}/#{@string.bytesize} #{behind}@ #{ahead}>"
  end

  def __last_match = [@previous, @start, @finish]
  def __offsets = @offsets

  # Negative if the string has shrunk past the position.
  def __rest_size = Primitive.fixnum_sub(Primitive.string_bytesize(@string), @position)
  def __at_character? = @string.__known_ascii? || Primitive.string_is_boundary(@string, @position)

  # A byte inside a character counts as one by itself.
  def __character_size = __at_character? ? Primitive.string_advance(@string, @position, 1) - @position : 1

  # Looks for a pattern, either here or from here on.
  def __match(pattern, here)
    __forget
    return false if Primitive.fixnum_lt(__rest_size, 0)

    Regexp === pattern ? __match_regexp(pattern, here ? 1 : 0) : __match_text(@string.__operand(pattern), here)
  end

  def __match_regexp(regexp, direction)
    Primitive.refuse("matching a Regexp from inside a character") unless __at_character?
    @regexp = regexp
    start = @fixed_anchor ? regexp.__run(@string, @position, direction) : regexp.__run_on_rest(@string, @position, direction)
    return false if Primitive.fixnum_lt(start, 0)

    @offsets = Primitive.regexp_offsets if regexp.__groups?
    __record(start, Primitive.regexp_match_end)
  end

  def __match_text(text, here)
    start = here ? (__holds?(text) ? @position : -1) : Primitive.string_find_bytes(@string, text, @position)
    start >= 0 && __record(start, start + text.bytesize)
  end

  def __holds?(text)
    return false if __rest_size < text.bytesize

    index = 0
    index += 1 while index < text.bytesize && Primitive.string_byte(text, index) == Primitive.string_byte(@string, @position + index)
    index == text.bytesize
  end

  # Matches so many bytes and moves past them. It fails if there are none.
  def __take(count)
    __forget
    count > 0 && __record(@position, @position + count) && __advance
  end

  def __forget
    @start = -1
    @regexp = @offsets = nil
  end

  def __record(start, finish)
    @previous = @position
    @start = start
    @finish = finish
    true
  end

  def __advance
    @position = @finish
    self
  end

  def __move_to(offset)
    @position = offset
    __forget
    self
  end

  def __scanned = @string.__bytes(@previous, @finish)
  def __scanned_size = Primitive.fixnum_sub(@finish, @previous)

  def __result(advances, gives_text)
    __advance if advances
    gives_text ? __scanned : __scanned_size
  end

  def __group_count = (offsets = @offsets) ? Primitive.match_size(offsets) : 1

  def __group(group)
    offsets = @offsets
    return matched if group == 0
    return if offsets.nil? || group < 0 || (start = Primitive.match_start(offsets, group)) < 0

    __slice(start, Primitive.match_end(offsets, group))
  end

  # As much of these bytes as the string still has.
  def __slice(from, to)
    size = @string.bytesize
    @string.__bytes(from, to < size ? to : size) unless from > size
  end

  def __digit?(offset, radix)
    byte = @string.getbyte(offset) || 0
    byte.between?(0x30, 0x39) || (radix == 16 && (byte | 0x20).between?(0x61, 0x66))
  end
end

ScanError = StringScanner::Error
