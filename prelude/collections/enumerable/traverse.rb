# Visiting the elements of anything that has `each`.
#
# When `each` yields several values, some methods pass them on as they are and others pack them into one
# Array. Array replaces `__each_own` and `__each_element` with its own loop, to share the methods that use them.
module Enumerable
  def each_entry(*arguments)
    return __enumerator(:each_entry, *arguments) unless block_given?

    __each_packed(*arguments) { |element| yield element }
    self
  end

  def each_with_index(*arguments)
    return __enumerator(:each_with_index, *arguments) unless block_given?

    index = -1
    each(*arguments) { |*values| yield values.__packed, index = Primitive.fixnum_add(index, 1) }
    self
  end

  def each_with_object(memo)
    return __enumerator(:each_with_object, memo) unless block_given?

    each { |*values| yield values.__packed, memo }
    memo
  end

  def reverse_each(*arguments, &block)
    return __enumerator(:reverse_each, *arguments) unless block_given?

    __entries(*arguments).reverse_each(&block)
    self
  end

  def each_slice(size)
    count = size.__to_index
    raise ArgumentError, "invalid slice size" if count <= 0
    return to_enum(:each_slice, size) { __slice_count(count) } unless block_given?

    capacity = count < 64 ? count : 64
    slice = Primitive.array_new(capacity)
    __each_packed do |element|
      next if slice.__push(element).length < count

      full = slice
      slice = Primitive.array_new(capacity)
      yield full
    end
    yield slice unless slice.empty?
    self
  end

  def each_cons(size, &block)
    Primitive.static(:size)
    count = size.__to_index
    raise ArgumentError, "invalid size" if count <= 0
    return to_enum(:each_cons, size) { __window_count(count) } unless block_given?

    Primitive.literal?(size) && Primitive.same?(size, 2) ? __each_neighbours(&block) : __each_window(count, &block)
    self
  end

  def cycle(count = nil, &block)
    return __cycle_enumerator(count) unless block_given?

    count = count.__to_index unless count.nil?
    return if count && count <= 0

    seen = []
    __each_packed do |element|
      seen.__push(element)
      yield element
    end
    seen.cycle(count && (count - 1), &block)
  end

  def inject(initial = (no_initial = true; nil), name = (no_name = true; nil), &block)
    Primitive.static(:initial)
    Primitive.static(:name)
    unless no_name
      __block_unused if block_given? && $verbose
      selector = Symbol === name ? name : Internal::Name.text(name).to_sym
      return __inject(initial) { |result, element| Primitive.public_send(result, selector, element) }
    end
    return no_initial ? __reduce(&block) : __inject(initial, &block) if block_given?

    __arity_error(0, "1..2") if no_initial
    operator = Symbol === initial ? initial : Internal::Name.text(initial).to_sym
    __reduce { |result, element| Primitive.public_send(result, operator, element) }
  end
  alias reduce inject

  # `each` can see what its block gives, and in CRuby that is nil.
  def __each_packed(*arguments)
    each(*arguments) do |*values|
      yield values.__packed
      nil
    end
  end
  alias __each_element __each_packed

  def __each_values(*arguments)
    each(*arguments) do |*values|
      yield(*values)
      nil
    end
  end
  alias __each_own __each_values

  def __inject(initial)
    result = initial
    __each_packed { |element| result = yield(result, element) }
    result
  end

  # Folds with the first element as the start. The block is given nil only if a nil can really get there.
  def __reduce
    result = holds_nil = nil
    __each_packed do |element|
      previous = result
      following = NilClass === previous && !holds_nil ? element : yield(previous, element)
      holds_nil = true if NilClass === following
      result = following
    end
    result
  end

  # Windows of two are tuples, which need not be allocated.
  def __each_neighbours
    __reduce do |previous, element|
      yield [previous, element]
      element
    end
  end

  def __each_window(count)
    window = []
    __each_packed do |element|
      window.__remove(0, 1) if window.length == count
      yield window.__copy if window.__push(element).length == count
    end
  end

  def __enumerator(name, *arguments)
    Primitive.static(:name)
    to_enum(name, *arguments) { __size_hint }
  end

  def __size_hint = Primitive.responds_privately?(self, :size) ? __send__(:size) : nil

  def __slice_count(count)
    total = __size_hint
    total.nil? || (Float === total && total.infinite?) ? total : (total + count - 1).div(count)
  end

  def __window_count(count)
    total = __size_hint
    [total - count + 1, 0].max unless total.nil?
  end

  def __cycle_enumerator(count)
    count.nil? ? to_enum(:cycle) { __cycle_size(nil) } : to_enum(:cycle, count) { __cycle_size(count) }
  end

  def __cycle_size(count)
    total = __size_hint
    return total if total.nil? || total == 0
    return Float::INFINITY if count.nil?

    count = count.__to_index
    count > 0 ? total * count : 0
  end
end
