def attempt
  p yield
rescue ArgumentError, TypeError, RangeError, FrozenError => e
  puts "#{e.class}: #{e.message}"
end

attempt { [[1].collect, [1].filter, [1].find_all, [1].detect, [1].index, [1].collect!, { a: 1 }.each_pair, { a: 1 }.collect] }
attempt { [(1..2).collect_concat, Set[1].map!, [1].each.each_with_object(2), (1..3).lazy.collect {}.filter {}.take(2)] }
attempt { [(1..4).each_slice(2), (1..4).each_cons(2).size, [1].cycle.size, loop.size, 1.step(10, 3), (1..).step(2), 1.0.step(by: 2)] }

mixed = [[3, 1].each, [3, 1].map, [3, 1].select, [3, 1].reject, [3, 1].each_index, [3, 1].reverse_each, [3, 1].min_by]
attempt { mixed.map { |enumerator| enumerator.each { |number| number.odd? ? number : 0 } } }
attempt { %i[succ pred abs to_s even? zero?].map(&:to_proc).map { |step| step.call(-2) } }

attempt { %w[a b c].each_with_index.map { |letter, index| letter * index } }
attempt { %w[a b c].map.with_index(1).to_a }
attempt { %w[a b c].each_with_index.select { |_, index| index.even? }.map(&:first) }
attempt { { a: 1, b: 2 }.each_with_index.to_h { |(key, value), index| [key, value + index] } }
attempt { { a: 1, b: 2 }.select.with_index { |(_, value), index| value > 1 && index > 0 } }
attempt { { a: 1, b: 2 }.map(&->(key, value) { "#{key}#{value}" }) }
attempt { { a: 1 }.each(&->(key, value) { [key, value] }) }
attempt { { [1] => 1 }.map(&:first) }
attempt { (1..6).each_slice(4).with_index.map { |slice, index| slice.sum * index } }
attempt { (1..4).each_with_object([]).map { |number, memo| [number, memo] } }

fibonacci = Enumerator.produce([0, 1]) { |a, b| [b, a + b] }.lazy.map(&:first)
attempt { [fibonacci.select(&:even?).first(5), fibonacci.take_while { |n| n < 30 }.to_a, fibonacci.include?(21)] }
attempt { fibonacci.reject(&:zero?).each_slice(2).map(&:sum).first(3) }
attempt { fibonacci.zip(1..).with_index.drop(2).first(2) }
attempt { fibonacci.flat_map { |n| [n, -n] }.uniq.filter_map { |n| n.to_s if n < 0 }.eager.first(3) }
attempt { (1..).lazy.chunk_while { |_, b| b % 3 != 0 }.first(2) }
attempt { [1, 2, 3].zip([4, 5].cycle, { a: 1 }, Set[7, 8], "a".."z") }

attempt { ([1, 2].each + [3]).then { |chain| [chain.size, chain.to_a, chain.with_index.to_a, chain] } }
attempt { Enumerator.product([1, 2], %w[a b]).then { |product| [product.size, product.to_a] } }
attempt { Enumerator.new(2) { |out| out << 1 << 2; :done }.then { |numbers| [numbers.size, numbers.each {}, numbers.dup.to_a] } }
attempt { Enumerator.produce(3) { |n| n == 1 ? raise(StopIteration) : n - 1 }.to_a }
attempt { [Enumerator.allocate, Enumerator::Lazy.allocate, Enumerator::Chain.allocate] }
attempt { Enumerator.allocate.size }
attempt { [1.step(10, 4).last(2), (1.0..2.0).step(0.5).to_a, ((1..10) % 3).size, [*0..9][(1..).step(4)], 10.step(1, -4).to_a] }

class Tree
  include Enumerable

  def initialize(value, *children)
    @value = value
    @children = children
  end

  def each(depth = 0, order: :down, &block)
    return to_enum(:each, depth, order:) { count } unless block

    yield @value, depth if order == :down
    @children.each { |child| child.each(depth + 1, order:, &block) }
    yield @value, depth if order == :up
    self
  end
end

tree = Tree.new(:root, Tree.new(:left, Tree.new(:leaf)), Tree.new(:right))
attempt { [tree.to_a, tree.each(10, order: :up).first(2), tree.each.size, tree.map { |name| name }, tree.lazy.map { |_, depth| depth }.to_a] }
attempt { [tree.group_by(&:last).size, tree.max_by { |_, depth| depth }, tree.each_cons(3).count, tree.to_h, tree.sort.first] }
attempt { [tree.each_entry.first, tree.find_index([:leaf, 2]), tree.partition { |_, depth| depth == 1 }, tree.to_set.size] }

# Conversions go through `method_missing`.
class Proxy
  def initialize(target) = @target = target
  def method_missing(name, ...) = @target.respond_to?(name) ? @target.public_send(name, ...) : super
  def inspect = "proxy"
end
attempt { [[1] + Proxy.new([2]), [Proxy.new([1, [2]]), Proxy.new(3)].flatten, [4, 5].first(Proxy.new(1)), {}.merge(Proxy.new({ a: 1 }))] }
attempt { [1] + Proxy.new(2) }

# `zip` steps through what `to_enum` gives.
class Backwards
  def each = raise("not called")
  def to_enum(name) = [3, 2, 1].to_enum(name)
end
attempt { (1..4).zip(Backwards.new) }

# `flatten!` converts each element once, and `==` believes `respond_to?`.
class Pretender
  def respond_to?(name, *) = name == :to_ary
  def ==(other) = other == [1]
end
class Noisy
  def to_ary = [p(:converted)]
end
attempt { [[1] == Pretender.new, { a: 1 } == Pretender.new, [Noisy.new, 1].flatten!, [[1, [2, [3]]]].flatten!(2), [1].flatten!, [[1]].flatten!(0)] }
attempt { [1].tap { |array| array << array }.flatten! }
attempt { (1..).lazy.chunk.each(&:even?).first(2) }
