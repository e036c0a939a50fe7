# Each dump is printed, so that it is known to be CRuby's byte for byte, and then loaded again.

Point = Struct.new(:x, :y)
Size = Data.define(:width)

class Node
  attr_accessor :label, :links

  def initialize(label)
    @label = label
    @links = []
  end

  def inspect = "Node(#{@label}, #{@links.size})"
end

module Shapes
  class Path < Array; end
end

class Compact
  def initialize(items) = @items = items
  def marshal_dump = @items.join(",")
  def marshal_load(text) = @items = text.split(",")
  def inspect = "Compact#{@items}"
end

class Packed
  def self._load(text) = new(text.to_i)
  def initialize(number) = @number = number
  def _dump(_depth) = @number.to_s
  def inspect = "Packed(#{@number})"
end

class Failure < StandardError; end

def round_trip(value)
  bytes = Marshal.dump(value)
  puts "#{bytes.inspect} #{Marshal.load(bytes).inspect}"
end

round_trip([nil, true, false, 0, 122, 123, -123, -124, 256, -257, 2**30, -(2**30), -(2**70)])
round_trip([1.0, 100.0, 0.001, 1.5e-7, 123.456, -0.0, 1e100, Float::INFINITY, 2.5, 2.5])
shared = "é"
round_trip([shared, shared, "\xff".b, "a".encode("US-ASCII"), :name, :é, :name, :é])
round_trip([{ a: [1, { "b" => nil }] }, Hash.new(5), { 1 => 2 }.compare_by_identity, Set[1, :a]])
round_trip([1..2, ("a"..."z"), /a+/i, /é/, Rational(1, 3), Complex(1, 2.5), Encoding::UTF_8])
round_trip([Point.new(1, [2]), Size.new(3), Shapes::Path[4], Point, Shapes, Compact.new(%w[a b]), Packed.new(7)])
round_trip([Time.utc(2020, 1, 2, 3, 4, 5, 6), Time.at(1, 123_456_789, :nsec, in: "+09:00"), Time.utc(1800)])
round_trip(Failure.new("went wrong"))

first = Node.new("first")
first.links << Node.new("second") << first
round_trip(first)
copy = Marshal.load(Marshal.dump(first))
copy.label << "!"
p copy.links[1].equal?(copy), copy.links[1].label, first.label

p Marshal.load(Marshal.dump([1, [2]]), ->(value) { value.is_a?(Integer) ? value * 10 : value })
p Marshal.load(Marshal.dump(["a", Point.new(1, 2)]), freeze: true).map(&:frozen?)

IO.pipe do |reader, writer|
  Marshal.dump(:one, writer)
  Marshal.dump([2], writer)
  writer.close
  p Marshal.load(reader), Marshal.load(reader)
  Marshal.load(reader)
rescue EOFError => e
  p e
end

bytes = Marshal.dump(1..2)
p Marshal.load(bytes).frozen?

def attempt
  yield
rescue TypeError, ArgumentError => e
  p e
end

attempt { Marshal.dump(-> {}) }
attempt { Marshal.dump(Hash.new { 0 }) }
attempt { Marshal.dump([[1]], 2) }
["", "\x03\x00", "\x04\b[\x07i\x00", "\x04\b@\x06", "\x04\bo:\tGone\x00", "\x04\bS:\nPoint\x00", "\x04\b?"].each do |bytes|
  attempt { Marshal.load(bytes) }
end
