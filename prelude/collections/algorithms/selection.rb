module Internal
  # Keeps the least or greatest few of a stream, for `min(n)` and its like. Candidates gather in a buffer that
  # quickselect cuts down whenever it fills. The steps are CRuby's, since they decide which of equals survive.
  # Every method takes a block that compares two candidates and gives an Integer.
  class Selection
    Primitive.container

    def self.count(count)
      count = count.__to_index
      raise ArgumentError, "negative size (#{count})" if count < 0
      raise ArgumentError, "too big size" if count >= 0x2000_0000_0000_0000

      count
    end

    def initialize(count, greatest)
      @count = count
      @direction = greatest ? -1 : 1
      @candidates = []
      @limit = [] # Once it is known, the one value that a candidate has to beat.
    end

    def offer(candidate, &block)
      return if !@limit.empty? && yield(candidate, Primitive.array_load(@limit, 0)) * @direction >= 0

      cut(&block) if @candidates.__push(candidate).length == @count * 4
    end

    def result(&block)
      cut(&block) if @candidates.length > @count
      sorted = MergeSort.sorted(@candidates) { |left, right| yield(left, right) > 0 }
      @direction < 0 ? sorted.reverse! : sorted
    end

    private

    def cut(&block)
      left = 0
      right = @candidates.length - 1
      while true
        start, stop = partition(left, right, &block)
        break if start <= @count && @count <= stop

        @count < start ? right = start - 1 : left = stop
      end
      @limit.clear.__push(Primitive.array_load(@candidates, start))
      Primitive.array_set_length(@candidates, @count)
    end

    # Splits the candidates around the middle one, and gives the bounds of those that equal it.
    def partition(left, right)
      @candidates.__swap(left + (right - left) / 2, right)
      pivot = Primitive.array_load(@candidates, right)
      equal = 1
      start = index = left
      while index <= right - equal
        order = yield(Primitive.array_load(@candidates, index), pivot) * @direction
        if order == 0
          @candidates.__swap(index, right - equal)
          equal += 1
          next
        end
        if order < 0
          @candidates.__swap(index, start)
          start += 1
        end
        index += 1
      end
      equal.times { |moved| @candidates.__swap(start + moved, right - moved) if start + moved < right - moved }
      [start, start + equal]
    end
  end
end
