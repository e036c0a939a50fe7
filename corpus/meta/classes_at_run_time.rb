# Classes and modules that are made, opened and changed as the program runs.

def failure
  yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.lines.first.chomp.gsub(/0x\h+/, "0x")}"
end

class Shape
  def self.inherited(child)
    super
    (@kinds ||= []) << child
  end

  def describe = "a shape with #{sides} sides"
end

def polygon(count)
  Class.new(Shape) do
    define_method(:sides) { count }
    def describe = "#{super}!"
  end
end

triangle, square = [3, 4].map { polygon(_1) }
p triangle.new.describe, square.new.describe, triangle == square, square.new.instance_of?(square)
p triangle.name, triangle.superclass, square.new.is_a?(triangle), Shape.subclasses.size
p Object.new.respond_to?(:describe, true), Shape.instance_variable_get(:@kinds) == [triangle, square]
Triangle = triangle
p triangle.name, Triangle.new.class

class Wedge < triangle
  ANGLE = 30
  def angle = ANGLE
end
p Wedge.new.angle, Wedge.new.describe, Wedge.ancestors.first(3)

errors = %i[Timeout Refused].to_h { |name| [name, Shape.const_set(name, Class.new(StandardError))] }
begin
  raise errors[:Refused], "no"
rescue Shape::Timeout
  puts "wrong handler"
rescue errors[:Refused] => e
  p e
end
p Shape.constants.sort, Object.const_get("Shape::Timeout"), Shape.const_defined?(:Missing)
Shape.send(:remove_const, :Timeout)
failure { Shape::Timeout }
failure { Shape.const_get(:lower) }

# Definitions of both kinds take effect in order.
class Clock
  def time = :declared
end
p Clock.new.time
Clock.define_method(:time) { :defined }
p Clock.new.time
class Clock
  alias earlier time
  def time = :redeclared
end
p Clock.new.time, Clock.new.earlier

def wrap(target, label) = target.prepend(Module.new { define_method(:time) { [label, super()] } })
wrap(Clock, :inner)
wrap(Clock, :outer)
p Clock.new.time

def reopen(target)
  target.class_eval do
    attr_reader :zone

    private

    def tick = :tick
  end
end
reopen(Clock)
p Clock.private_instance_methods(false), Clock.instance_methods(false).sort, Clock.new.zone
failure { Clock.new.tick }

records = Array.new(2) { Struct.new(:left, :right) { def sum = left + right } }
p records.map { _1.new(1, 2).sum }, records[0].new(1, 2) == records[1].new(1, 2), records[0].superclass

copy = Wedge.dup
copy.define_method(:angle) { 45 }
p copy.new.angle, Wedge.new.angle, copy.new.sides, copy.name

class Counter
  @@total = 1
  def self.total = @@total
end
Counter.class_variable_set(:@@total, 5)
p Counter.total, Class.new(Counter).class_variable_get(:@@total), Counter.class_variables

failure { Class.new(Comparable) }
failure { Module.new.freeze.define_method(:any) { 1 } }
failure { Clock.include(String) }
