module Internal
  # The order of `sort_by`. When every key is a fixnum or a Float, CRuby uses an unstable introsort, and
  # programs can see where it leaves equal keys, so this one moves elements in just the same way.
  class KeySort
    Primitive.container

    # The positions of the keys, in sorted order. The keys themselves may be moved.
    def self.order(keys)
      positions = Array.new(keys.length) { |position| position }
      return positions if keys.length < 2

      # Testing one key first lets inference drop the introsort for keys of other classes.
      if simple?(Primitive.array_load(keys, 0)) && keys.all? { |key| simple?(key) }
        new(keys, positions).sort
        return positions
      end
      MergeSort.sorted(positions) do |left, right|
        Order.greater?(Primitive.array_load(keys, left), Primitive.array_load(keys, right))
      end
    end

    def self.simple?(key) = Float === key || (Integer === key && Primitive.fixnum?(key))

    def initialize(keys, positions)
      @keys = keys
      @positions = positions
    end

    def sort
      count = @keys.length
      sorted = 1
      sorted += 1 until sorted == count || Order.greater?(key(sorted - 1), key(sorted))
      quicksort(0, count, (count.bit_length - 1) * 2) if sorted < count
    end

    private

    def key(index) = Primitive.array_load(@keys, index)
    def less?(left, right) = Order.less?(left, right)

    def swap(left, right)
      @keys.__swap(left, right)
      @positions.__swap(left, right)
    end

    def quicksort(start, stop, depth)
      count = stop - start
      return insertion_sort(start, stop) if count <= 16
      return heapsort(start, count) if depth == 0

      pivot = median(key(start), key(start + count / 2), key(stop - 1))
      low = start
      high = stop - 1
      while Primitive.fixnum_le(low, high)
        low = Primitive.fixnum_add(low, 1) while less?(key(low), pivot)
        high = Primitive.fixnum_sub(high, 1) while less?(pivot, key(high))
        break if Primitive.fixnum_lt(high, low)

        swap(low, high)
        low = Primitive.fixnum_add(low, 1)
        high = Primitive.fixnum_sub(high, 1)
      end
      quicksort(high + 1, stop, depth - 1)
      quicksort(start, low, depth - 1)
    end

    def median(first, middle, last)
      if less?(first, middle)
        return middle if less?(middle, last)

        less?(last, first) ? first : last
      else
        return middle if less?(last, middle)

        less?(first, last) ? first : last
      end
    end

    def insertion_sort(start, stop)
      index = start
      while Primitive.fixnum_lt(index = Primitive.fixnum_add(index, 1), stop)
        moving = key(index)
        position = Primitive.array_load(@positions, index)
        hole = index
        while Primitive.fixnum_lt(start, hole)
          before = Primitive.fixnum_sub(hole, 1)
          break unless less?(moving, key(before))

          place(hole, key(before), Primitive.array_load(@positions, before))
          hole = before
        end
        place(hole, moving, position)
      end
    end

    def place(index, key, position)
      Primitive.array_store(@keys, index, key)
      Primitive.array_store(@positions, index, position)
    end

    def heapsort(start, count)
      (count / 2).downto(1) { |node| sift_down(start - 1, node, count) }
      (count - 1).downto(1) do |last|
        swap(start, start + last)
        sift_down(start - 1, 1, last)
      end
      nil
    end

    # Nodes are numbered from one, and node `n` is at `base + n`.
    def sift_down(base, node, count)
      while (child = node * 2) <= count
        child += 1 if child < count && less?(key(base + child), key(base + child + 1))
        break unless less?(key(base + node), key(base + child))

        swap(base + node, base + child)
        node = child
      end
    end
  end
end
