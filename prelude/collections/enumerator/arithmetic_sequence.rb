class Enumerator
  # What `step` and `%` give for numbers when they have no block.
  class ArithmeticSequence < Enumerator
    Primitive.container

    # The block gives the text of the call's arguments, for `inspect`.
    def self.__new(receiver, name, first, last, step, exclusive, &arguments)
      Primitive.allocate(self).__setup_sequence(receiver, name, first, last, step, exclusive, arguments)
    end

    class << self
      undef new
      alias allocate __no_allocator
    end

    attr_reader :begin, :end, :step

    def exclude_end? = @exclusive
    def each(&block) = block_given? ? __run(&block) : self
    def size = Internal::Progression.size(@begin, @end, @step, @exclusive)

    def first(count = (single = true; nil))
      return __take(count) unless single

      first = @begin
      last = @end
      first unless first.nil? || (!last.nil? && (@step > 0 ? first > last : first < last))
    end

    def last(count = (single = true; nil))
      last = @end
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if last.nil?

      steps = (last - @begin).div(@step)
      return single ? nil : [] if steps < 0

      value = @begin + @step * steps
      if @exclusive && value == last
        value -= @step
        steps -= 1
      end
      return value if single

      count = [Internal::Count.check(count, "negative array size"), steps + 1].min
      value -= @step * count
      Array.new(count) { value += @step }
    end

    def ==(other) = ArithmeticSequence === other && __parts == other.__parts
    alias === ==
    alias eql? ==

    def hash = __parts.hash

    def inspect
      describe = @describe_arguments
      arguments = describe ? describe.call : Primitive.unsupported("inspect of this arithmetic sequence")
      receiver = Range === @receiver ? "(#{@receiver.__inspect})" : @receiver.__inspect
      arguments.empty? ? "(#{receiver}.#{@name})" : "(#{receiver}.#{@name}(#{arguments}))"
    end
    alias to_s inspect

    def __setup_sequence(receiver, name, first, last, step, exclusive, describe_arguments)
      @receiver = receiver
      @name = name
      @begin = first
      @end = last
      @step = step
      @exclusive = exclusive
      @describe_arguments = describe_arguments
      self
    end

    def __run(&block)
      first = @begin
      raise TypeError, "can't iterate from NilClass" if first.nil?

      Internal::Progression.each(first, @end, @step, @exclusive, &block)
      self
    end

    def __blank_copy = Primitive.class_of(self).allocate
    def __parts = [@begin, @end, @step, @exclusive]

    # The positions that this sequence spans as an index into an Array.
    def __ascending_range
      return Range.__new(@begin, @end, @exclusive) if @step > 0

      last = @end
      @exclusive && !last.nil? ? Range.__new(last.__to_index + 1, @begin, false) : Range.__new(last, @begin, @exclusive)
    end
  end
end
