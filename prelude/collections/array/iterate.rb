# Visiting, searching and filtering arrays. None of this calls a redefined `each`.
class Array
  def each
    return __enumerator(:each) unless block_given?

    index = 0
    while Primitive.index_within?(index, Primitive.array_length(self))
      yield Primitive.array_load(self, index)
      index = Primitive.fixnum_add(index, 1)
    end
    self
  end
  alias __each each

  # These methods of Enumerable run over the two iterators below, and are Array's own in CRuby.
  alias __each_own each
  alias __each_element each
  alias all? all?
  alias any? any?
  alias none? none?
  alias one? one?
  alias find find
  alias detect detect
  alias find_index find_index
  alias select select
  alias filter filter
  alias reject reject
  alias compact compact
  alias take_while take_while
  alias drop_while drop_while
  alias index find_index
  alias uniq uniq

  def each_index
    return __enumerator(:each_index) unless block_given?

    index = 0
    while Primitive.index_within?(index, Primitive.array_length(self))
      yield index
      index = Primitive.fixnum_add(index, 1)
    end
    self
  end
  alias __each_index each_index

  def reverse_each
    return __enumerator(:reverse_each) unless block_given?

    __each_index_backwards { |index| yield Primitive.array_load(self, index) }
  end

  def cycle(count = nil, &block)
    return __cycle_enumerator(count) unless block_given?

    remaining = count.nil? ? nil : count.__to_index
    until empty? || (remaining && remaining <= 0)
      __each(&block)
      remaining -= 1 if remaining
    end
  end

  def map
    return __enumerator(__method__) unless block_given?

    result = Primitive.array_new(Primitive.array_length(self))
    __each { |element| result.__push(yield(element)) }
    result
  end
  alias collect map
  alias __map map

  def map!
    return __enumerator(__method__) unless block_given?

    __check_frozen
    __each_index do |index|
      element = yield Primitive.array_load(self, index)
      __check_frozen
      __store(index, element)
    end
  end
  alias collect! map!

  def count(item = (no_item = true; nil), &block)
    no_item && !block_given? ? Primitive.array_length(self) : __count_matches(item, no_item, &block)
  end

  def sum(initial = 0, &block)
    return initial if empty?
    return __sum(initial, &block) if block_given? || !(Integer === initial && __tuple_of_integers?)

    __fold(initial, 0) { |total, element| total + element }
  end

  def include?(item) = __search_beside(self, 0) { |element, _| element.__same_or_equal?(item) } ? true : false

  def rindex(item = (no_item = true; nil))
    return to_enum(:rindex) if no_item && !block_given?

    __block_unused if block_given? && !no_item
    __each_index_backwards do |index|
      element = Primitive.array_load(self, index)
      return index if no_item ? yield(element) : element.__same_or_equal?(item)
    end
    nil
  end

  def rfind(if_none = nil)
    return if_none.nil? ? to_enum(:rfind) : to_enum(:rfind, if_none) unless block_given?

    reverse_each { |element| return element if yield(element) }
    if_none&.call
  end

  def assoc(key) = __find_row(0, key)
  def rassoc(value) = __find_row(1, value)

  def bsearch(&block)
    return to_enum(:bsearch) unless block_given?

    index = bsearch_index(&block)
    __at(index) if index
  end

  def bsearch_index
    return to_enum(:bsearch_index) unless block_given?

    Internal::Bisection.search(0, length, 0) { |index| yield __at(index) }
  end

  def select!(&block)
    return __enumerator(__method__) unless block_given?

    __check_frozen
    self if __keep(&block)
  end
  alias filter! select!

  def keep_if(&block)
    return __enumerator(:keep_if) unless block_given?

    select!(&block)
    self
  end

  def reject!
    return __enumerator(:reject!) unless block_given?

    select! { |element| yield(element) ? false : true }
  end

  def delete_if(&block)
    return __enumerator(:delete_if) unless block_given?

    reject!(&block)
    self
  end

  def compact! = reject! { |element| Primitive.same?(element, nil) }

  def delete(item)
    found = nil
    changed = __keep do |element|
      next true unless element.__same_or_equal?(item)

      found = element
      false
    end
    return found if changed

    yield(item) if block_given?
  end

  def __each_index_backwards
    index = Primitive.array_length(self)
    while Primitive.fixnum_lt(0, index)
      index = Primitive.fixnum_sub(index, 1)
      yield index
      index = __available(0, index)
    end
    self
  end

  def __tuple_of_integers?
    Primitive.literal?(Primitive.array_length(self)) && !__search_beside(self, 0) { |element, _| !(Integer === element) }
  end

  def __find_row(column, wanted)
    Primitive.static(:column)
    __each do |element|
      row = element.__try_ary
      next unless row && Primitive.index_within?(column, Primitive.array_length(row))
      return row if Primitive.array_load(row, column).__same_or_equal?(wanted)
    end
    nil
  end

  # Removes the elements that the block rejects, even if it then leaves early, and tells whether there were any.
  def __keep
    read = kept = 0
    begin
      while Primitive.index_within?(read, Primitive.array_length(self))
        element = Primitive.array_load(self, read)
        if yield(element)
          if Primitive.fixnum_lt(kept, read) && Primitive.index_within?(kept, Primitive.array_length(self))
            __check_frozen
            Primitive.array_store(self, kept, element)
          end
          kept = Primitive.fixnum_add(kept, 1)
        end
        read = Primitive.fixnum_add(read, 1)
      end
    ensure
      __close_gap(kept, read)
    end
    Primitive.fixnum_lt(kept, read)
  end

  def __close_gap(start, stop)
    count = __available(start, Primitive.fixnum_sub(stop, start))
    return unless Primitive.fixnum_lt(0, count)

    __check_frozen
    __remove(start, count)
  end
end
