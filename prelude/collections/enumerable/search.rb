# Questions about the elements, most of which stop as soon as they know the answer.
module Enumerable
  def all?(pattern = (no_pattern = true; nil), &block)
    Primitive.match_cell_passes_on
    __block_unused if block_given? && !no_pattern
    __each_own { |*values| return false unless values.__satisfy?(pattern, no_pattern, &block) }
    true
  end

  def any?(pattern = (no_pattern = true; nil), &block)
    Primitive.match_cell_passes_on
    __block_unused if block_given? && !no_pattern
    __each_own { |*values| return true if values.__satisfy?(pattern, no_pattern, &block) }
    false
  end

  def none?(pattern = (no_pattern = true; nil), &block)
    Primitive.match_cell_passes_on
    __block_unused if block_given? && !no_pattern
    __each_own { |*values| return false if values.__satisfy?(pattern, no_pattern, &block) }
    true
  end

  def one?(pattern = (no_pattern = true; nil), &block)
    Primitive.match_cell_passes_on
    __block_unused if block_given? && !no_pattern
    found = false
    __each_own do |*values|
      next unless values.__satisfy?(pattern, no_pattern, &block)
      return false if found

      found = true
    end
    found
  end

  def include?(item)
    __each_packed { |element| return true if element.__same_or_equal?(item) }
    false
  end
  alias member? include?

  def count(item = (no_item = true; nil), &block) = __count_matches(item, no_item, &block)

  def find(if_none = nil)
    return if_none.nil? ? to_enum(__method__) : to_enum(__method__, if_none) unless block_given?

    __each_element { |element| return element if yield(element) }
    if_none&.call
  end
  alias detect find

  def find_index(item = (no_item = true; nil))
    return to_enum(__method__) if no_item && !block_given?

    __block_unused if block_given? && !no_item
    index = 0
    __each_own do |*values|
      return index if no_item ? yield(*values) : values.__packed.__same_or_equal?(item)

      index = Primitive.fixnum_add(index, 1)
    end
    nil
  end

  def first(count = (single = true; nil))
    return __take(count) unless single

    __each_packed { |element| return element }
    nil
  end

  def __count_matches(item, no_item)
    __block_unused if block_given? && !no_item
    count = 0
    __each_own do |*values|
      matches = no_item ? !block_given? || yield(*values) : values.__packed.__same_or_equal?(item)
      count = Primitive.fixnum_add(count, 1) if matches
    end
    count
  end
end

class Array
  # Whether the values of one `yield` pass the test of `all?` and its like.
  def __satisfy?(pattern, no_pattern)
    Primitive.match_cell_passes_on
    return pattern === __packed unless no_pattern

    block_given? ? yield(*self) : __packed
  end
end
