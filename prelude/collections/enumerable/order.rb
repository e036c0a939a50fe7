# Sorting, and the least and greatest elements.
module Enumerable
  def sort(&block) = __entries.sort(&block)

  def sort_by
    return __enumerator(:sort_by) unless block_given?

    elements = []
    keys = []
    __each_packed do |element|
      keys.__push(yield(element))
      elements.__push(element)
    end
    Internal::KeySort.order(keys).__map { |position| Primitive.array_load(elements, position) }
  end

  def min(count = nil, &block)
    return __extremes(count, false, &block) unless count.nil?

    __reduce { |best, element| Internal::Order.less?(element, best, &block) ? element : best }
  end

  def max(count = nil, &block)
    return __extremes(count, true, &block) unless count.nil?

    __reduce { |best, element| Internal::Order.greater?(element, best, &block) ? element : best }
  end

  def minmax(&block) = __entries.__minmax { |left, right| Internal::Order.compare(left, right, &block) }

  def min_by(count = nil, &block)
    return count.nil? ? __enumerator(:min_by) : __enumerator(:min_by, count) unless block_given?

    count.nil? ? __extreme_by(false, &block) : __extremes_by(count, false, &block)
  end

  def max_by(count = nil, &block)
    return count.nil? ? __enumerator(:max_by) : __enumerator(:max_by, count) unless block_given?

    count.nil? ? __extreme_by(true, &block) : __extremes_by(count, true, &block)
  end

  def minmax_by
    return __enumerator(:minmax_by) unless block_given?

    keyed = []
    __each_packed { |element| keyed.__push([yield(element), element]) }
    least, greatest = keyed.__minmax { |left, right| left[0].__compare(right[0]) }
    [least && least[1], greatest && greatest[1]]
  end

  def __extreme_by(greatest)
    best = best_key = found = nil
    __each_packed do |element|
      key = yield(element)
      rival = best_key
      next if found && !(greatest ? Internal::Order.greater?(key, rival) : Internal::Order.less?(key, rival))

      found = true
      best_key = key
      best = element
    end
    best
  end

  def __extremes(count, greatest, &block)
    count = Internal::Selection.count(count)
    selection = Internal::Selection.new(count, greatest)
    order = proc { |left, right| Internal::Order.compare(left, right, &block) }
    __each_element { |element| selection.offer(element, &order) } if count > 0
    selection.result(&order)
  end

  def __extremes_by(count, greatest)
    count = Internal::Selection.count(count)
    selection = Internal::Selection.new(count, greatest)
    order = proc { |left, right| left[0].__compare(right[0]) }
    __each_packed { |element| selection.offer([yield(element), element], &order) } if count > 0
    selection.result(&order).__map { |keyed| keyed[1] }
  end
end
