# The pattern, the text as it was, and the offsets: a string of bytes that the `match_` primitives read, which holds
# each group's start, end and name. Methods that need no MatchData read offsets through the class's helpers.
class MatchData
  class << self
    undef new
    undef allocate

    def __new(pattern, text, offsets) = Primitive.allocate(MatchData).__setup(pattern, text, offsets)

    # The number of the group that a name or an index means, which may not exist.
    def __group_in(offsets, group)
      return __group_named(offsets, group) if Symbol === group || String === group

      group = group.__to_index
      group < 0 ? group + Primitive.match_size(offsets) : group
    end

    def __group_named(offsets, name)
      group = Primitive.match_group_named(offsets, name.to_sym)
      __undefined_name(name) if Primitive.fixnum_lt(group, 0)
      group
    end

    def __capture(offsets, text, group)
      start = Primitive.match_start(offsets, group)
      text.__bytes(start, Primitive.match_end(offsets, group)) unless Primitive.fixnum_lt(start, 0)
    end

    def __each_capture(offsets, text)
      1.upto(Primitive.match_size(offsets) - 1) { |group| yield __capture(offsets, text, group) }
    end

    # Each name, with the numbers of the groups that have it.
    def __named_groups(offsets)
      groups = {}
      return groups unless Primitive.match_has_names(offsets)

      1.upto(Primitive.match_size(offsets) - 1) do |group|
        (groups[Primitive.match_group_name(offsets, group).__text] ||= []) << group
      end
      groups
    end

    def __undefined_name(name)
      Primitive.cold
      raise IndexError, "undefined group name reference: #{name}"
    end
  end

  def initialize_copy(other) = __setup(other.regexp, other.string, other.__offsets)
  private :initialize_copy

  def regexp
    pattern = @pattern
    Regexp === pattern ? pattern : @pattern = Regexp.new(Regexp.escape(pattern))
  end

  def string = @text.freeze
  def size = Primitive.match_size(@offsets)
  alias length size

  def [](index, count = nil)
    return to_a[index, count] unless count.nil?
    return to_a[index] if Range === index

    __group_named_by(index)
  end

  def to_s = @text.__bytes(__start(0), __end(0))
  def pre_match = @text.__bytes(0, __start(0))
  def post_match = @text.__bytes(__end(0), @text.bytesize)
  def to_a = Array.new(size) { |group| __group(group) }
  def captures = Array.new(size - 1) { |index| __group(index + 1) }
  alias deconstruct captures

  def values_at(*indexes)
    values = []
    indexes.each { |index| Range === index ? values.concat(to_a.values_at(index)) : values << __group_named_by(index) }
    values
  end

  def names = MatchData.__named_groups(@offsets).keys

  def named_captures(symbolize_names: false)
    names.to_h { |name| [symbolize_names ? name.to_sym : name, __group_named_by(name)] }
  end

  def deconstruct_keys(keys)
    return named_captures(symbolize_names: true) if keys.nil?
    raise TypeError, "wrong argument type #{keys.__describe} (expected Array)" unless Array === keys

    found = {}
    return found if keys.size > names.size

    keys.each do |key|
      raise TypeError, "wrong argument type #{key.__describe} (expected Symbol)" unless Symbol === key

      group = Primitive.match_group_named(@offsets, key)
      break if group < 0

      found[key] = __group(group)
    end
    found
  end

  def begin(group) = @text.__position(__start(__existing(group)))
  def end(group) = @text.__position(__end(__existing(group)))
  def offset(group) = [self.begin(group), self.end(group)]
  def bytebegin(group) = __matched(__start(__existing(group)))
  def byteend(group) = __matched(__end(__existing(group)))
  def byteoffset(group) = [bytebegin(group), byteend(group)]
  def match(group) = __group(__existing(group))
  def match_length(group) = match(group)&.length

  def ==(other)
    MatchData === other && string.__equal?(other.string) && regexp == other.regexp && @offsets.__equal?(other.__offsets)
  end
  alias eql? ==

  def hash = @text.hash ^ @offsets.hash

  def inspect
    return "#<#{__class_name}: #{self}>" if String === @pattern

    result = "#<#{__class_name} #{to_s.inspect}"
    named = Primitive.match_has_names(@offsets)
    1.upto(size - 1) do |group|
      result << " #{named ? Primitive.match_group_name(@offsets, group) : group}:#{__group(group).inspect}"
    end
    result << ">"
  end

  def __setup(pattern, text, offsets)
    @pattern = pattern
    @text = text
    @offsets = offsets
    self
  end

  def __offsets = @offsets
  def __group(group) = MatchData.__capture(@offsets, @text, group)
  def __start(group) = Primitive.match_start(@offsets, group)
  def __end(group) = __start(group) < 0 ? -1 : Primitive.match_end(@offsets, group)
  def __matched(offset) = offset < 0 ? nil : offset
  def __group_named_by(index) = __group(MatchData.__group_in(@offsets, index))

  def __last_group
    group = size - 1
    group -= 1 while __start(group) < 0
    __group(group) if group > 0
  end

  def __existing(group)
    return MatchData.__group_named(@offsets, group) if Symbol === group || String === group

    group = group.__to_index
    raise IndexError, "index #{group} out of matches" unless Primitive.index_within?(group, size)

    group
  end
end
