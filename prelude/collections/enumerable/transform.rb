# Collecting elements, or what a block makes of them, into arrays and hashes.
module Enumerable
  def to_a(*arguments) = __entries(*arguments)
  alias entries to_a

  def to_h(*arguments)
    result = {}
    __each_values(*arguments) { |*values| result.__store_pair(block_given? ? yield(*values) : values.__packed) }
    result
  end

  def to_set(klass = (plain = true; Set), *arguments, &block)
    __warning("passing arguments to Enumerable#to_set is deprecated") unless plain
    klass.__send__(:new, self, *arguments, &block)
  end

  def map
    return __enumerator(__method__) unless block_given?

    result = []
    __each_values { |*values| result.__push(yield(*values)) }
    result
  end
  alias collect map

  def flat_map
    return __enumerator(__method__) unless block_given?

    result = []
    __each_values do |*values|
      mapped = yield(*values)
      array = mapped.__try_ary
      array ? result.__concat(array) : result.__push(mapped)
    end
    result
  end
  alias collect_concat flat_map

  def filter_map
    return __enumerator(:filter_map) unless block_given?

    result = []
    __each_values do |*values|
      mapped = yield(*values)
      result.__push(mapped) if mapped
    end
    result
  end

  def select
    return __enumerator(__method__) unless block_given?

    result = []
    if Primitive.same?(__method__, :find_all) # Array has none of its own, so this one calls `each`.
      __each_packed { |element| result.__push(element) if yield(element) }
    else
      __each_element { |element| result.__push(element) if yield(element) }
    end
    result
  end
  alias filter select
  alias find_all select

  def reject
    return __enumerator(:reject) unless block_given?

    result = []
    __each_element { |element| result.__push(element) unless yield(element) }
    result
  end

  def compact
    result = Primitive.array_new(Array === self ? length : 0)
    __each_element { |element| result.__push(element) unless NilClass === element }
    result
  end

  def grep(pattern, &block) = __grep(pattern, true, (Primitive.match_cell if block_given?), &block)
  def grep_v(pattern, &block) = __grep(pattern, false, (Primitive.match_cell if block_given?), &block)

  def partition
    return __enumerator(:partition) unless block_given?

    chosen = []
    others = []
    __each_packed { |element| yield(element) ? chosen.__push(element) : others.__push(element) }
    [chosen, others]
  end

  def group_by
    return __enumerator(:group_by) unless block_given?

    groups = {}
    __each_packed { |element| groups.__ensure(yield(element)) { [] }.__push(element) }
    groups
  end

  def tally(counts = (fresh = true; nil))
    counts = fresh ? {} : counts.__to_hash
    counts.__check_frozen
    __each_packed do |element|
      counts.__modify(element, 1) do |count|
        raise TypeError, "wrong argument type #{count.__describe} (expected Integer)" unless Integer === count

        count + 1
      end
    end
    counts
  end

  def uniq
    seen = {}.__reserve(Array === self ? length : 0)
    result = []
    __each_own do |*values|
      element = values.__packed
      result.__push(element) if seen.__add(block_given? ? yield(*values) : element, true)
    end
    result
  end

  def take(count) = __take(count)

  def take_while
    return to_enum(:take_while) unless block_given?

    result = []
    __each_own { |*values| yield(*values) ? result.__push(values.__packed) : break }
    result
  end

  def drop(count)
    remaining = Internal::Count.check(count, "attempt to drop negative size")
    result = []
    __each_packed { |element| remaining > 0 ? remaining -= 1 : result.__push(element) }
    result
  end

  def drop_while
    return to_enum(:drop_while) unless block_given?

    result = []
    __each_element { |element| result.__push(element) unless result.empty? && yield(element) }
    result
  end

  def zip(*others)
    columns = others.__map_each { |other| Internal::Zip.column(other) }
    result = [] unless block_given?
    index = -1
    __each_packed do |element|
      index += 1
      row = columns.__map_each { |column| column.__at(index) }.__after(element)
      block_given? ? yield(row) : result.__push(row)
    end
    result
  end

  def __entries(*arguments)
    result = []
    __each_packed(*arguments) { |element| result.__push(element) }
    result
  end

  def __take(count)
    Internal::Zip.prefix(self, Internal::Count.check(count, "attempt to take negative size"))
  end

  def __grep(pattern, wanted, cell)
    result = []
    __each_packed do |element|
      next unless __grep_match?(pattern, element, cell) ? wanted : !wanted

      result.__push(block_given? ? yield(element) : element)
    end
    result
  end

  # `cell` holds the caller's `$~`, and is nil unless there is a block to read it.
  def __grep_match?(pattern, element, cell)
    return pattern === element unless Regexp === pattern
    return false unless Symbol === element || Primitive.responds?(element, :to_str)

    cell ? pattern.__match(element, 0, cell) : pattern.match?(element)
  end
end
