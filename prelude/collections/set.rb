# A Set is the keys of a Hash.
class Set
  Primitive.container

  def self.allocate = Primitive.allocate(self).__setup({})

  def self.new(...)
    set = allocate
    set.__send__(:initialize, ...)
    set
  end

  def self.[](*elements) = elements.__fold(allocate, 0) { |set, element| set.add(element) }

  def initialize(source = nil)
    __each_of(source) { |element| __send__(:add, block_given? ? yield(element) : element) } unless source.nil?
  end

  def initialize_copy(other)
    __check_frozen
    __setup({}.replace(other.__table))
  end

  def size = @table.size
  alias length size

  def empty? = @table.empty?

  def include?(element) = @table.key?(element)
  alias member? include?
  alias === include?

  def to_a = @table.keys
  def join(separator = nil) = to_a.join(separator)

  def to_set(*arguments, &block)
    arguments.empty? && !block_given? && Primitive.same?(Primitive.class_of(self), Set) ? self : super
  end

  def each(&block)
    return __enumerator(:each) unless block_given?

    @table.each_key(&block)
    self
  end
  alias __each each

  def add(element) = add?(element) || self
  alias << add

  def add?(element)
    __check_frozen
    __refuse_new_element if @table.__iterating? && !include?(element)

    before = size
    @table.__store(element, true)
    self unless size == before
  end

  def delete(element) = delete?(element) || self

  def delete?(element)
    __check_frozen
    self if @table.delete(element)
  end

  def clear
    __check_frozen
    @table.clear
    self
  end

  def merge(*sources)
    __check_frozen
    raise "cannot add to set during iteration" if @table.__iterating?

    sources.__each { |source| __each_of(source) { |element| add(element) } }
    self
  end

  def subtract(source)
    __check_frozen
    __each_of(source) { |element| delete(element) }
    self
  end

  def replace(source)
    __check_frozen
    raise "cannot replace set during iteration" if @table.__iterating?

    __check_enumerable(source)
    Set === source ? @table.replace(source.__table) : clear.merge(source)
    self
  end

  def reject!
    return __enumerator(:reject!) unless block_given?

    __check_frozen
    self if @table.reject! { |element, _| yield(element) }
  end

  def select! = block_given? ? reject! { |element| !yield(element) } : __enumerator(__method__)
  alias filter! select!

  def delete_if(&block) = block_given? ? reject!(&block) || self : __enumerator(:delete_if)
  def keep_if(&block) = block_given? ? select!(&block) || self : __enumerator(:keep_if)

  def collect!
    return __enumerator(:collect!) unless block_given?

    __check_frozen
    mapped = Set.allocate
    __each { |element| mapped.add(yield(element)) }
    replace(mapped)
  end
  alias map! collect!

  def compare_by_identity
    __check_frozen unless compare_by_identity?
    @table.compare_by_identity
    self
  end

  def compare_by_identity? = @table.compare_by_identity?

  def reset
    __check_frozen
    raise "reset during iteration" if @table.__iterating?

    @table.rehash
    self
  end

  def |(other) = __copy.merge(other)
  alias + |
  alias union |

  def -(other) = __copy.subtract(other)
  alias difference -

  def &(other)
    result = __blank
    if Set === other && other.size > size
      __each { |element| result.add(element) if other.include?(element) }
    else
      __each_of(other) { |element| result.add(element) if include?(element) }
    end
    result
  end
  alias intersection &

  def ^(other)
    result = __copy
    other = Set.allocate.merge(other) unless Set === other
    other.__each { |element| result.delete?(element) || result.add(element) }
    result
  end

  def subset?(other) = size <= __check_set(other).size && __within?(other)
  alias <= subset?

  def proper_subset?(other) = size < __check_set(other).size && __within?(other)
  alias < proper_subset?

  def superset?(other) = __check_set(other).subset?(self)
  alias >= superset?

  def proper_superset?(other) = __check_set(other).proper_subset?(self)
  alias > proper_superset?

  def <=>(other)
    return unless Set === other

    order = size <=> other.size
    order if order > 0 ? other.__within?(self) : __within?(other)
  end

  def intersect?(other)
    return other.intersect?(self) if Set === other && other.size > size

    __each_of(other) { |element| return true if include?(element) }
    false
  end

  def disjoint?(other) = !intersect?(other)

  def ==(other) = Set === other && @table == other.__table
  alias eql? ==

  def hash = @table.hash

  def classify
    return __enumerator(:classify) unless block_given?

    classes = {}
    __each { |element| classes.__ensure(yield(element)) { __blank }.add(element) }
    classes
  end

  def divide(&block)
    return __enumerator(:divide) unless block_given?

    Set.new(block.arity == 2 ? __components(&block) : classify(&block).values)
  end

  def flatten = __flatten_into(__blank)
  def flatten! = any?(Set) ? replace(flatten) : nil

  def inspect
    __guard_recursion(:inspect, nil) do |recursive|
      listed = recursive ? "..." : to_a.__inspect_elements
      Primitive.same?(Primitive.class_of(self), Set) ? "Set[#{listed}]" : "#<#{__class_name}: {#{listed}}>"
    end
  end
  alias to_s inspect

  def __setup(table)
    @table = table
    self
  end

  def __table = @table
  def __blank = Primitive.allocate(Primitive.class_of(self)).__setup({})
  def __copy = __blank.replace(self)

  def __within?(other)
    __each { |element| return false unless other.include?(element) }
    true
  end

  def __each_of(source, &block)
    __check_enumerable(source)
    return source.__each(&block) if Array === source || Set === source

    Primitive.responds?(source, :each_entry) ? source.__send__(:each_entry, &block) : source.each(&block)
  end

  def __check_enumerable(source)
    return if Primitive.responds?(source, :each_entry) || Primitive.responds?(source, :each)

    raise ArgumentError, "value must be enumerable"
  end

  def __refuse_new_element
    Primitive.cold
    raise "can't add a new item into set during iteration"
  end

  def __check_set(other) = Set === other ? other : raise(ArgumentError, "value must be a set")

  def __flatten_into(result)
    __guard_recursion(:flatten, nil) do |recursive|
      raise ArgumentError, "tried to flatten recursive Set" if recursive

      __each { |element| Set === element ? element.__flatten_into(result) : result.add(element) }
    end
    result
  end

  # The groups of elements that the block links in both directions, directly or through others.
  def __components
    elements = to_a
    groups = Array.new(elements.length) { |index| index }
    elements.each_with_index do |left, index|
      (index + 1).upto(elements.length - 1) do |other|
        right = Primitive.array_load(elements, other)
        next unless yield(left, right) && yield(right, left)

        joined = groups[other]
        kept = groups[index]
        groups.map! { |group| group == joined ? kept : group } unless joined == kept
      end
    end
    position = -1
    classify { groups[position += 1] }.values
  end
end
