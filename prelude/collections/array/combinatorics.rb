# Combinations, permutations and products. Each steps an array of indexes through lexicographic order.
class Array
  def combination(size)
    return to_enum(:combination, size) { __binomial(length, size.__to_index) } unless block_given?

    size = size.__to_index
    return self unless size.between?(0, length)

    pool = __copy
    indexes = Array.new(size) { |place| place }
    while true
      yield pool.__pick(indexes)
      break unless indexes.__advance_rising(pool.length, 1)
    end
    self
  end

  def repeated_combination(size)
    return to_enum(:repeated_combination, size) { __multisets(size.__to_index) } unless block_given?

    size = size.__to_index
    return self if size < 0 || (size > 0 && empty?)

    pool = __copy
    indexes = Array.new(size, 0)
    while true
      yield pool.__pick(indexes)
      break unless indexes.__advance_rising(pool.length, 0)
    end
    self
  end

  def permutation(size = nil)
    unless block_given?
      return to_enum(:permutation) { __falling_factorial(length) } if size.nil?

      return to_enum(:permutation, size) { __falling_factorial(size.__to_index) }
    end
    size = size.nil? ? length : size.__to_index
    return self unless size.between?(0, length)

    pool = __copy
    indexes = Array.new(pool.length) { |place| place }
    while true
      yield pool.__pick(indexes, size)
      break unless indexes.__advance_arrangement(size)
    end
    self
  end

  def repeated_permutation(size)
    size = size.__to_index
    return to_enum(:repeated_permutation, size) { size < 0 ? 0 : length**size } unless block_given?
    return self if size < 0 || (size > 0 && empty?)

    pool = __copy
    indexes = Array.new(size, 0)
    while true
      yield pool.__pick(indexes)
      break unless indexes.__advance_counter { pool.length }
    end
    self
  end

  def product(*others)
    factors = others.__map_each { |other| other.__to_ary.__copy }.__after(__copy)
    total = factors.__fold(1, 0) { |count, factor| count * factor.length }
    raise RangeError, "too big to product" if !block_given? && Array.__too_long?(total)

    result = block_given? ? self : Primitive.array_new(total)
    return result if total == 0

    indexes = Array.new(factors.length, 0)
    while true
      place = -1
      row = factors.__map_each { |factor| Primitive.array_load(factor, Primitive.array_load(indexes, place += 1)) }
      block_given? ? yield(row) : result.__push(row)
      break unless indexes.__advance_counter { |digit| Primitive.array_load(factors, digit).length }
    end
    result
  end

  def __pick(indexes, size = indexes.length)
    Array.new(size) { |place| Primitive.array_load(self, Primitive.array_load(indexes, place)) }
  end

  # Steps indexes below `limit`, each at least `gap` above the one before. False after the last.
  def __advance_rising(limit, gap)
    __each_index_backwards do |place|
      index = Primitive.array_load(self, place) + 1
      next unless index + (length - 1 - place) * gap < limit

      place.upto(length - 1) { |later| Primitive.array_store(self, later, index + (later - place) * gap) }
      return true
    end
    false
  end

  # Steps the digits of a counter whose bases the block gives. False after the last.
  def __advance_counter
    __each_index_backwards do |place|
      digit = Primitive.array_load(self, place) + 1
      carry = digit == yield(place)
      Primitive.array_store(self, place, carry ? 0 : digit)
      return true unless carry
    end
    false
  end

  # Steps the first `size` of these distinct indexes; the others stay in rising order. False after the last.
  def __advance_arrangement(size)
    __reverse_from(size)
    pivot = length - 2
    pivot -= 1 while pivot >= 0 && Primitive.array_load(self, pivot) > Primitive.array_load(self, pivot + 1)
    return false if pivot < 0

    successor = length - 1
    successor -= 1 while Primitive.array_load(self, successor) < Primitive.array_load(self, pivot)
    __swap(pivot, successor)
    __reverse_from(pivot + 1)
    true
  end

  def __binomial(total, size)
    return 0 unless size.between?(0, total)

    (1..[size, total - size].min).inject(1) { |count, step| count * (total - step + 1) / step }
  end

  def __multisets(size) = size == 0 ? 1 : __binomial(length + size - 1, size)

  def __falling_factorial(size)
    size.between?(0, length) ? (0...size).inject(1) { |count, step| count * (length - step) } : 0
  end
end
