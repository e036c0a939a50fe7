# Enumerators over runs of neighbouring elements.
module Enumerable
  def chunk(&block)
    return __enumerator(:chunk) unless block_given?

    Enumerator.new do |yielder|
      run = nil
      __each_packed do |element|
        key = block.call(element)
        dropped = key.nil? || Primitive.same?(key, :_separator)
        alone = Primitive.same?(key, :_alone)
        __check_chunk_key(key) unless dropped || alone
        current = run
        next current[1].__push(element) if current && !dropped && !alone && current[0].__same_or_equal?(key)

        yielder << current if current
        run = dropped ? nil : [key, [element]]
      end
      yielder << run if run
      nil
    end
  end

  def slice_when(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block_given?

    __slices { |run, element| !run.empty? && block.call(Primitive.array_load(run, run.length - 1), element) }
  end

  def chunk_while(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block_given?

    __slices { |run, element| !run.empty? && !block.call(Primitive.array_load(run, run.length - 1), element) }
  end

  def slice_before(pattern = (no_pattern = true; nil), &block)
    __arity_error(1, "0") if block_given? && !no_pattern
    __arity_error(0, "1") if !block_given? && no_pattern
    __slices { |_, element| no_pattern ? block.call(element) : pattern === element }
  end

  def slice_after(pattern = (no_pattern = true; nil), &block)
    raise ArgumentError, "both pattern and block are given" if block_given? && !no_pattern

    __arity_error(0, "1") if !block_given? && no_pattern
    Enumerator.new do |yielder|
      run = []
      __each_packed do |element|
        run.__push(element)
        next unless no_pattern ? block.call(element) : pattern === element

        yielder << run
        run = []
      end
      yielder << run unless run.empty?
      nil
    end
  end

  # The block tells whether an element starts a new run, given the run so far.
  def __slices(&starts_run)
    Enumerator.new do |yielder|
      run = []
      __each_packed do |element|
        if starts_run.call(run, element) && !run.empty?
          yielder << run
          run = []
        end
        run.__push(element)
      end
      yielder << run unless run.empty?
      nil
    end
  end

  def __check_chunk_key(key)
    raise "symbols beginning with an underscore are reserved" if Symbol === key && key.to_s.start_with?("_")
  end
end
