module Internal
  # A stable top-down merge sort. It makes the same comparisons as glibc's `qsort_r`, which CRuby sorts with.
  module MergeSort
    # A sorted copy. The block tells whether its first argument belongs after its second, and
    # `natural` that it does so by `<=>`.
    def self.sorted(array, natural = nil, &block)
      count = Primitive.array_length(array)
      work = Primitive.array_new(Primitive.fixnum_mul(count, 2)).__concat(array)
      is_sorted = Primitive.fixnum_lt(count, 2) || (natural && RadixSort.sort!(work))
      sort(work.__concat(array), 0, count, count, &block) unless is_sorted
      work.__subseq(0, count)
    end

    # Sorts the `count` elements at `target`, using up the copy of them at `source`.
    def self.sort(work, target, source, count, &block)
      half = Primitive.int_shr(count, 1)
      rest = Primitive.fixnum_sub(count, half)
      middle = Primitive.fixnum_add(source, half)
      sort(work, source, target, half, &block) if Primitive.fixnum_lt(1, half)
      sort(work, middle, Primitive.fixnum_add(target, half), rest, &block) if Primitive.fixnum_lt(1, rest)
      merge(work, target, source, middle, Primitive.fixnum_add(source, count), &block)
    end

    def self.merge(work, target, left, middle, stop)
      right = middle
      while Primitive.fixnum_lt(left, middle) && Primitive.fixnum_lt(right, stop)
        earlier = Primitive.array_load(work, left)
        later = Primitive.array_load(work, right)
        # Written as selections, because a branch here is unpredictable.
        step = yield(earlier, later) ? 1 : 0
        Primitive.array_store(work, target, Primitive.int_eq(step, 1) ? later : earlier)
        right = Primitive.fixnum_add(right, step)
        left = Primitive.fixnum_add(left, Primitive.fixnum_sub(1, step))
        target = Primitive.fixnum_add(target, 1)
      end
      Primitive.fixnum_lt(left, middle) ? move(work, target, left, middle) : move(work, target, right, stop)
    end

    def self.move(work, target, source, stop)
      while Primitive.fixnum_lt(source, stop)
        Primitive.array_store(work, target, Primitive.array_load(work, source))
        source = Primitive.fixnum_add(source, 1)
        target = Primitive.fixnum_add(target, 1)
      end
    end
  end
end
