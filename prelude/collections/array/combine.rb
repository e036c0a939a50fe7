# New arrays from old ones: concatenation, set operations, reordering and reshaping.
class Array
  def +(other)
    other = other.__to_ary
    total = Primitive.fixnum_add(Primitive.array_length(self), Primitive.array_length(other))
    Primitive.array_new(total).__concat(self).__concat(other)
  end

  def *(other)
    return join(other) if String === other || Primitive.responds?(other, :to_str)

    total = Internal::Count.check(other, "negative argument") * length
    raise ArgumentError, "argument too big" if Array.__too_long?(total)

    result = Primitive.array_new(total)
    total == 0 ? result : result.__concat(self).__repeat(0, total)
  end

  def -(other)
    other = other.__to_ary
    index = other.__index unless __short? || other.__short?
    reject { |element| index ? index.key?(element) : other.__holds?(element) }
  end

  def &(other)
    other = other.__to_ary
    unless __short? && other.__short?
      index = other.__index
      return select { |element| index.delete(element) }
    end
    result = []
    __each { |element| result.__push(element) if other.__holds?(element) && !result.__holds?(element) }
    result
  end

  def |(other) = (self + other).__distinct
  def union(*others) = others.__fold(__copy, 0) { |all, other| all.__concat(other.__to_ary) }.__distinct
  def difference(*others) = others.__fold(__copy, 0) { |rest, other| rest - other }
  def intersection(*others) = others.__fold(__copy, 0) { |common, other| common & other }

  def intersect?(other)
    other = other.__to_ary
    return any? { |element| other.__holds?(element) } if __short? && other.__short?

    index = other.__index
    any? { |element| index.key?(element) }
  end

  def uniq!(&block)
    __check_frozen
    return if length <= 1

    distinct = uniq(&block)
    replace(distinct) unless distinct.length == length
  end

  def reverse
    Primitive.appends # No slice can be sharing the new array yet.
    result = __copy
    last = Primitive.fixnum_sub(Primitive.array_length(self), 1)
    index = 0
    while Primitive.fixnum_le(index, last)
      Primitive.array_store(result, index, Primitive.array_load(self, Primitive.fixnum_sub(last, index)))
      index = Primitive.fixnum_add(index, 1)
    end
    result
  end

  def rotate(count = 1)
    count = count.__to_index
    start = empty? ? 0 : count % length
    Primitive.array_new(length).__append_slice(self, start, length - start).__append_slice(self, 0, start)
  end

  def flatten(depth = nil)
    Primitive.static(:depth)
    return __flatten_into([]) if depth.nil?
    return flatten(depth.__to_index) unless Integer === depth

    Primitive.int_lt(depth, 0) ? __flatten_into([]) : __flatten_levels([], depth)
  end

  def flatten!(depth = nil)
    __check_frozen
    depth = depth.nil? ? -1 : depth.__to_index
    return if depth == 0

    result = []
    changed = false
    __each do |element|
      nested = element.__try_ary
      next result.__push(element) unless nested

      changed = true
      depth < 0 ? nested.__flatten_into(result) : nested.__flatten_levels(result, depth - 1)
    end
    __replace(result) if changed
  end

  def transpose
    rows = __map { |row| row.__to_ary }
    return [] if rows.empty?

    width = Primitive.array_load(rows, 0).length
    rows.__each do |row|
      raise IndexError, "element size differs (#{row.length} should be #{width})" unless row.length == width
    end
    Array.new(width) { |column| rows.__map { |row| Primitive.array_load(row, column) } }
  end

  def zip(*others)
    columns = others.__map_each { |other| other.__try_ary || Internal::Zip.take(other, length) }
    result = Primitive.array_new(Primitive.array_length(self)) unless block_given?
    __each_index do |index|
      row = columns.__map_each { |column| column.__at(index) }.__after(Primitive.array_load(self, index))
      block_given? ? yield(row) : result.__push(row)
    end
    result
  end

  # The second copy is never overwritten, so its slices can share its storage.
  def shuffle(random: nil) = __copy.shuffle!(random:).__copy

  def shuffle!(random: nil)
    __check_frozen
    index = total = length
    while index > 1
      chosen = Random.__below(random, index)
      raise "modified during shuffle" unless length == total

      __swap(index -= 1, chosen)
    end
    self
  end

  def sample(count = (single = true; nil), random: nil)
    return __at(length < 2 ? 0 : Random.__below(random, length)) if single

    count = __available(0, Internal::Count.check(count, "negative sample number"))
    return __sample_few(count, random) if count <= 10

    count < length / 32 ? __sample_sparsely(count, random) : __sample_many(count, random)
  end

  # Up to this length CRuby searches with `eql?` alone and never calls `hash`.
  def __short? = Primitive.fixnum_le(Primitive.array_length(self), 16)

  def __holds?(item) = __search_beside(self, 0) { |element, _| item.__eql?(element) }

  def __index
    index = {}.__reserve(Primitive.array_length(self))
    __each { |element| index.__add(element, true) }
    index
  end

  def __distinct
    return uniq unless __short?

    __fold([], 0) { |result, element| result.__holds?(element) ? result : result.__push(element) }
  end

  # Like `map`, but a tuple gives a tuple.
  def __map_each(&block) = Primitive.literal?(Primitive.array_length(self)) ? __map_from(0, &block) : __map(&block)

  def __map_from(index, &block)
    Primitive.static(:index)
    return [] unless Primitive.literal?(Primitive.array_length(self))
    return [] unless Primitive.index_within?(index, Primitive.array_length(self))

    mapped = yield Primitive.array_load(self, index)
    __map_from(Primitive.fixnum_add(index, 1), &block).__after(mapped)
  end

  # `[first, *self]`, but a tuple gives a tuple.
  def __after(first) = Array.__of(first, *self)
  def self.__of(*elements) = elements

  def __flatten_into(result)
    Internal::Recursion.guard(self, self, :flatten, nil) do |recursive|
      raise ArgumentError, "tried to flatten recursive array" if recursive

      __each do |element|
        nested = element.__try_ary
        nested ? nested.__flatten_into(result) : result.__push(element)
      end
    end
    result
  end

  def __flatten_levels(result, depth)
    Primitive.static(:depth)
    return result.__concat(self) if Primitive.int_eq(depth, 0)

    index = 0
    while Primitive.index_within?(index, Primitive.array_length(self))
      element = Primitive.array_load(self, index)
      nested = element.__try_ary
      nested ? nested.__flatten_levels(result, Primitive.int_add(depth, -1)) : result.__push(element)
      index = Primitive.fixnum_add(index, 1)
    end
    result
  end

  # Each draw counts among the positions not taken yet.
  def __sample_few(count, random)
    pool = length
    taken = Primitive.array_new(count)
    draws = Array.new(count) { |drawn| Random.__below(random, pool - drawn) }
    return [] if length < pool

    draws.__map do |position|
      rank = 0
      while rank < taken.length && Primitive.array_load(taken, rank) <= position
        position += 1
        rank += 1
      end
      (taken.__push(position).length - 1).downto(rank + 1) { |later| taken.__swap(later, later - 1) }
      Primitive.array_load(self, position)
    end
  end

  # Makes the swaps of `__sample_many` in a table of moved positions, and not in a copy.
  def __sample_sparsely(count, random)
    pool = length
    moved = {}.__reserve(count)
    positions = Array.new(count) do |index|
      chosen = index + Random.__below(random, pool - index)
      position = moved.__lookup(chosen) { chosen }
      moved.__store(chosen, moved.__lookup(index) { index })
      position
    end
    positions.all? { |position| position < length } ? positions.__map { |position| Primitive.array_load(self, position) } : []
  end

  def __sample_many(count, random)
    pool = __copy
    count.times { |index| pool.__swap(index, index + Random.__below(random, pool.length - index)) }
    pool.__subseq(0, count)
  end
end
