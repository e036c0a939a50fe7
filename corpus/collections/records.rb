def attempt
  p yield
rescue ArgumentError, TypeError, NameError, FrozenError => e
  puts "#{e.class}: #{e.message}"
end

Point = Struct.new(:x, :y)
Named = Struct.new(:a, :b, keyword_init: true)
Plain = Struct.new(:a, :b, keyword_init: false)
Wide = Struct.new(:a, :b, :c, :d, :e, :f, :g, :h, :i, :j)
Scaled = Struct.new(:size) do
  def initialize(size = 1) = super(size * 10)
end

class Labelled < Point
  def initialize(*)
    @label = "point"
    super
  end

  attr_reader :label
end

attempt { [Point.new, Point.new(1), Point[1, 2], Point.new(y: 2), Point.new(1, y: 2), Point.new("x" => 1)] }
attempt { Point.new(1, 2, 3) }
attempt { Point.new(z: 1, w: 2) }
attempt { [Named.new, Named.new(b: 1), Named.new({ a: 1 }), Named.new(**{ "a" => 1, 1 => 2 }), Named] }
attempt { Named.new(1, 2) }
attempt { Plain.new(a: 1) }
attempt { [Scaled.new, Scaled.new(2), Labelled.new(1, 2).label, Labelled.new(x: 5)] }
attempt { Wide.new(1, "b", :c, 4.0).dup.tap { |wide| wide[:j] = 10 } }
attempt { Point.new(1, 2).freeze.clone.x = 3 }
attempt { [Point.members, Point.keyword_init?, Named.keyword_init?, Struct.respond_to?(:members)] }

Money = Data.define(:amount, :currency) do
  def initialize(amount:, currency: "EUR") = super(amount: amount.round, currency:)
end
Pair = Data.define(:left, :right)
Nothing = Data.define

attempt { [Money.new(1.6), Money[2, "USD"], Money.new(amount: 3).with(amount: 4.4), Nothing.new, Nothing.new.frozen?] }
attempt { [Pair.new("left" => 1, right: 2), Pair.new(1, 2).with("right" => 3)] }
attempt { Pair.new(1, 2).then { |pair| [pair.with.equal?(pair), pair.with(**{}).equal?(pair), pair.dup.frozen?] } }
attempt { Pair.new(1) }
attempt { Pair.new }
attempt { Pair.new(1, 2, 3) }
attempt { Pair.new(left: 1, right: 2, middle: 3) }
attempt { Pair.new(1 => 2, 3 => 4) }
attempt { Pair.new(1, 2).with(3) }
attempt { Pair.new(1, 2).with(middle: 3) }
attempt { Data.new }

class Base
  def describe(*words) = words.join(" ")
end

class Middle < Base
  def describe = super("in", "the") + " middle"
end

class Top < Middle
  def describe = "right #{super}"
end
puts Top.new.describe
