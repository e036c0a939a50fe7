class Enumerator
  # A stage of a pipeline. Its body takes a sink, and any arguments for the first source's `each`, and feeds
  # the sink from the stage before. Several values yielded at once stay apart until they leave the pipeline.
  class Lazy < Enumerator
    Primitive.container

    def initialize(source, size = nil, &block)
      raise ArgumentError, "tried to call lazy new without a block" unless block_given?

      __check_frozen
      __setup_stage(source, :each, [], size, false) do |sink, more|
        yielder = Yielder.new(&sink)
        source.each(*more) { |*values| block.call(yielder, *values) }
      end
    end

    def each(*more, &block) = block_given? ? __run(*more, &block) : self
    def force(*arguments) = __entries(*arguments)
    def lazy = self
    def eager = Primitive.allocate(Enumerator).__setup(self, :each, [], nil, -> { size })

    def to_enum(name = :each, *arguments, &size)
      Primitive.static(:name)
      sizer = size && -> { size.call(*arguments) }
      Primitive.allocate(Lazy).__setup_stage(self, name, arguments, sizer, false) do |sink, more|
        # The eager twin has the versions of `map` and its like that run at once.
        twin = eager
        Primitive.send(Primitive.responds?(twin, name) ? twin : self, name, *arguments, *more, &sink)
      end
    end
    alias enum_for to_enum

    def size
      size = @size
      Primitive.responds?(size, :call) ? size.call : size
    end

    def map(&block) = __map_stage(__method__, &block)
    alias collect map

    def flat_map(&block) = __flat_map_stage(__method__, &block)
    alias collect_concat flat_map

    def select(&block) = __filter_stage(__method__, true, &block)
    alias filter select
    alias find_all select

    def reject(&block) = __filter_stage(:reject, false, &block)
    def compact = __filter_stage(:compact, false) { |element| NilClass === element }
    def grep(pattern, &block) = __grep_stage(:grep, pattern, true, Primitive.match_cell, &block)
    def grep_v(pattern, &block) = __grep_stage(:grep_v, pattern, false, Primitive.match_cell, &block)

    def filter_map(&block)
      __need_block(:filter_map) unless block_given?
      __stage(:filter_map, nil) do |sink, more|
        __feed(more) do |*values|
          mapped = block.call(*values)
          sink.call(mapped) if mapped
        end
      end
    end

    def take(count)
      limit = Internal::Count.check(count, "attempt to take negative size")
      __stage(:take, -> { size&.then { |total| total < limit ? total : limit } }, count) do |sink, more|
        remaining = limit
        next if remaining == 0

        __feed(more) do |*values|
          sink.call(*values)
          break if (remaining -= 1) == 0
        end
      end
    end

    def take_while(&block)
      __need_block(:take_while) unless block_given?
      __stage(:take_while, nil) do |sink, more|
        __feed(more) { |*values| block.call(*values) ? sink.call(*values) : break }
      end
    end

    def drop(count)
      limit = Internal::Count.check(count, "attempt to drop negative size")
      __stage(:drop, -> { size&.then { |total| total < limit ? 0 : total - limit } }, count) do |sink, more|
        remaining = limit
        __feed(more) { |*values| remaining > 0 ? remaining -= 1 : sink.call(*values) }
      end
    end

    def drop_while(&block)
      __need_block(:drop_while) unless block_given?
      __stage(:drop_while, nil) do |sink, more|
        dropping = true
        __feed(more) do |*values|
          dropping = false if dropping && !block.call(*values)
          sink.call(*values) unless dropping
        end
      end
    end

    def uniq(&block)
      __stage(:uniq, nil) do |sink, more|
        seen = {}
        __feed(more) do |*values|
          sink.call(*values) if seen.__add(block ? block.call(values.__packed) : values.__packed, true)
        end
      end
    end

    def zip(*others, &block)
      return super(*others, &block) if block_given?

      columns = others.__map_each { |other| Internal::Zip.column(other) }
      __stage(:zip, -> { size }, *others) do |sink, more|
        index = -1
        __feed(more) do |*values|
          index += 1
          sink.call(columns.__map_each { |column| column.__at(index) }.__after(values.__packed))
        end
      end
    end

    def with_index(offset = 0, &block)
      __stage(:with_index, -> { size }, offset.nil? ? 0 : offset) do |sink, more|
        following = offset.nil? ? 0 : offset
        __feed(more) do |*values|
          index = following
          following = index.__to_int + 1
          next sink.call([values.__packed, index]) unless block

          block.call(values.__packed, index)
          sink.call(*values)
        end
      end
    end

    def chunk(&block)
      return super(&block).lazy if block_given?

      Primitive.allocate(Lazy).__setup_stage(self, :chunk, [], -> { size }, false) { |sink, _| eager.chunk(&sink).lazy }
    end

    def chunk_while(&block) = super(&block).lazy
    def slice_when(&block) = super(&block).lazy
    def slice_before(*pattern, &block) = super(*pattern, &block).lazy
    def slice_after(*pattern, &block) = super(*pattern, &block).lazy
    def chain(*others) = super(*others).lazy
    def +(other) = super(other).lazy

    def __setup_stage(source, label, arguments, size, packs, &body)
      @receiver = source
      @label = label
      @arguments = arguments
      @size = size
      @packs = packs
      @body = body
      self
    end

    def __stage(label, size, *arguments, &body)
      Primitive.allocate(Lazy).__setup_stage(self, label, arguments, size, true, &body)
    end

    def __copy_to(target) = target.__setup_stage(@receiver, @label, @arguments, @size, @packs, &@body)
    def __feed(more, &sink) = Primitive.call(@body || __uninitialized("enumerator"), sink, more)
    def __run(*more, &block) = @packs ? __feed(more) { |*values| yield values.__packed } : __feed(more, &block)

    def __description
      arguments = @arguments or return "uninitialized"
      @label ? __describe_call(@receiver, @label, arguments) : @receiver.__inspect
    end

    def __map_stage(label, &block)
      __need_block(label) unless block_given?
      __stage(label, -> { size }) { |sink, more| __feed(more) { |*values| sink.call(block.call(*values)) } }
    end

    def __flat_map_stage(label, &block)
      __need_block(label) unless block_given?
      __stage(label, nil) do |sink, more|
        __feed(more) do |*values|
          mapped = block.call(*values)
          nested = Primitive.responds?(mapped, :force) && Primitive.responds?(mapped, :each) ? mapped : mapped.__try_ary
          nested ? nested.each { |*inner| sink.call(*inner) } : sink.call(mapped)
        end
      end
    end

    def __filter_stage(label, wanted, &block)
      __need_block(label) unless block_given?
      __stage(label, nil) do |sink, more|
        __feed(more) { |*values| sink.call(*values) if block.call(values.__packed) ? wanted : !wanted }
      end
    end

    def __grep_stage(label, pattern, wanted, cell, &block)
      __stage(label, nil, pattern) do |sink, more|
        __feed(more) do |*values|
          next unless __grep_match?(pattern, values.__packed, cell) ? wanted : !wanted

          block ? sink.call(block.call(values.__packed)) : sink.call(*values)
        end
      end
    end

    def __need_block(label)
      Primitive.cold
      raise ArgumentError, "tried to call lazy #{label} without a block"
    end
  end
end

module Enumerable
  def lazy
    Primitive.allocate(Enumerator::Lazy).__setup_stage(self, nil, [], -> { __size_hint }, false) do |sink, more|
      each(*more, &sink)
    end
  end
end
