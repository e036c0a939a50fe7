def attempt
  p yield
rescue ArgumentError, TypeError, NameError, IndexError, FrozenError => e
  puts "#{e.class}: #{e.message}"
end

header, *lines = ["name,age,town", "Ada,36,London", "Kurt,71"].map { |line| line.split(",") }
Row = Struct.new(*header.map(&:to_sym)) do
  def greeting = "#{name} of #{town || "nowhere"}"
end
rows = lines.map { |fields| Row.new(*fields) }
attempt { [rows, rows.map(&:greeting), Row.members, Row.superclass, Row.keyword_init?] }
attempt { rows[0].dup.tap { |row| row.age = 37 }.then { |row| [row[:age], row["town"], row[-3], row == rows[0], rows[0].to_h] } }
attempt { [Row.new(town: "Oslo"), Row["Ada", "36", "London"].eql?(rows[0]), rows[1].each_pair.to_a, rows.uniq.size] }
attempt { Row.new(1, 2, 3, 4) }
attempt { Row.new(height: 2) }
attempt { rows[0][:height] }
attempt { rows[0].freeze.name = "Bo" }

class Titled < Row
  def greeting = "Dr #{super}"
end
attempt { [Titled.new("Who").greeting, Titled.members] }

options = [%i[width height], %i[size]].map { |names| Struct.new(*names, keyword_init: true) }
attempt { [options[0].new(height: 2), options[1].new(size: 1).size, options[1].new.respond_to?(:width), options[0] == options[1]] }
attempt { [Struct.new("Legacy", :code).new(7), Struct::Legacy.members] }

axes = %w[x y]
Vector = Data.define(*axes) do
  def initialize(x:, y: 0) = super
  def length = Math.hypot(x, y)
end
attempt { [Vector.new(3, 4).length, Vector.new(x: 1), Vector[1].with(y: 2), Vector.new(1).frozen?, Vector.members] }
attempt { Vector.new(3, 4) in { x: 3, y: Integer } }
attempt { Data.define(*axes).new(1) }
attempt { Data.define(*axes).new(1, 2, 3) }
attempt { Data.define(*axes).new(x: 1, y: 2, z: 3) }

attempt { Struct.new(:a, :a) }
attempt { Struct.new(:a, 1) }
attempt { Struct.new("lower") }
attempt { Data.define(:a=) }

Amount = Data.define(:value) do
  def initialize(value:) = super(value: block_given? ? yield(value) : value)
end
p [Amount.new(1), Amount.new(1) { |value| value * 2 }, Amount[value: 2] { |value| value * 2 }]
