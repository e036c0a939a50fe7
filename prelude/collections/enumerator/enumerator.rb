# A call that has not been made yet, for lack of a block.
class Enumerator
  Primitive.container

  def self.produce(initial = (no_initial = true; nil), size: Float::INFINITY, &block)
    raise ArgumentError, "no block given" unless block_given?

    producer = Primitive.allocate(Producer).__setup(initial, no_initial, block)
    Primitive.allocate(Enumerator).__setup(producer, :each, [], nil, size)
  end

  def initialize(size = nil, &block)
    raise ArgumentError, "tried to create Proc object without a block" unless block_given?

    __check_frozen
    size = size.__to_int unless size.nil? || Primitive.responds?(size, :call) || (Float === size && size.infinite?)
    __setup(Generator.new(&block), :each, [], nil, size)
  end

  def initialize_copy(original)
    raise TypeError, "can't copy execution context" if Enumerator === original && original.__stepping?

    __become(original)
  end

  def each(*more, &block)
    return __run(*more, &block) if block_given?
    return self if more.empty?

    Primitive.allocate(Enumerator).__setup(@receiver, @name, [*@arguments, *more], @keywords, nil)
  end

  def with_index(offset = (no_offset = true; nil))
    return no_offset ? __enumerator(:with_index) : __enumerator(:with_index, offset) unless block_given?

    index = (offset.nil? ? 0 : offset.__to_int) - 1
    __run { |*values| yield values.__packed, index += 1 }
  end

  def each_with_index(&block) = block_given? ? __with_index(&block) : __enumerator(:each_with_index)
  alias __with_index with_index

  def with_object(memo)
    return __enumerator(__method__, memo) unless block_given?

    __run { |*values| yield values.__packed, memo }
    memo
  end
  alias each_with_object with_object

  def size
    size = @size
    arguments = @arguments || __uninitialized("enumerator")
    return size unless Primitive.responds?(size, :call)

    keywords = @keywords
    keywords ? size.__send__(:call, *arguments, **keywords) : size.__send__(:call, *arguments)
  end

  def +(other) = Chain.new(self, other)

  def rewind
    __rewind(@receiver)
    @cursor = nil
    self
  end

  def inspect
    __guard_recursion(:inspect, nil) { |recursive| "#<#{__class_name}: #{recursive ? "..." : __description}>" }
  end

  # `keywords` is nil when there are none.
  def __setup(receiver, name, arguments, keywords, size)
    Primitive.static(:name)
    @receiver = receiver
    @name = name
    @arguments = arguments
    @keywords = keywords
    @size = size
    self
  end

  def __run(*more, &block)
    keywords = @keywords
    arguments = @arguments || __uninitialized("enumerator")
    arguments += more unless more.empty? # A sum has no type for each position.
    return Primitive.send(@receiver, @name, *arguments, **keywords, &block) if keywords

    Primitive.send(@receiver, @name, *arguments, &block)
  end

  def __stepping? = !@cursor.nil?

  def __rewind(source)
    source.__send__(:rewind) if Primitive.responds?(source, :rewind)
  end

  def __copy_to(target) = target.__setup(@receiver, @name, @arguments || __uninitialized("enumerator"), @keywords, @size)
  def __uninitialized(kind) = raise(ArgumentError, "uninitialized #{kind}")

  def __description
    arguments = @arguments or return "uninitialized"
    keywords = @keywords
    __describe_call(@receiver, @name, keywords ? [*arguments, keywords] : arguments)
  end

  def __describe_call(receiver, name, arguments)
    return "#{receiver.__inspect}:#{name}" if arguments.empty?

    shown = arguments.__map { |argument| argument.__inspect }
    last = arguments.last
    shown[-1] = last.__inspect_pairs if Hash === last && !last.empty? && last.keys.all?(Symbol)
    "#{receiver.__inspect}:#{name}(#{shown.join(", ")})"
  end

  class Yielder
    Primitive.container

    def initialize(&block)
      __check_frozen
      @block = block || raise(LocalJumpError, "no block given")
      self
    end

    def yield(*values) = Primitive.call(@block, *values)

    def <<(value)
      Primitive.call(@block, value)
      self
    end

    def to_proc = proc { |*values| Primitive.call(@block, *values) }
  end

  class Generator
    include Enumerable
    Primitive.container

    def initialize(&block)
      __check_frozen
      @block = block || raise(LocalJumpError, "no block given")
      self
    end

    def initialize_copy(original) = __become(original)

    def each(*arguments, &block)
      Primitive.call(@block || raise(ArgumentError, "uninitialized generator"), Yielder.new(&block), *arguments)
    end

    def __copy_to(target) = target.initialize(&@block)
  end

  class Producer
    Primitive.container

    def each
      value = @no_initial ? Primitive.call(@block) : @initial
      while true
        yield value
        value = Primitive.call(@block, value)
      end
    rescue StopIteration => e
      e.result
    end

    def __setup(initial, no_initial, block)
      @initial = initial
      @no_initial = no_initial
      @block = block
      self
    end
  end
end

module Kernel
  def to_enum(name = :each, *arguments, **keywords, &size)
    Primitive.static(:name)
    Primitive.optional_keywords
    Primitive.allocate(Enumerator).__setup(self, Symbol === name ? name : name.__to_name, arguments, keywords, size)
  end
  alias enum_for to_enum
end
