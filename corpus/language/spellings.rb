# Syntax that is newer than the parser, and calls that syntax makes of the user's methods.
# coding: binary
p __ENCODING__
# frozen_string_literal: true
p "text".frozen?

def echo(*values, **options) = [values, options]
def pass_keywords(**); echo **; end
p pass_keywords(a: 1)
p (1; 2) + 3
p (
  first = 4
  first * 2
), 5

class Unary
  def !@ = :not
  def ~@ = :complement
  def `(command) = [command, command.frozen?]
  def commands = [`fixed`, `with #{1}`]
  private def shout(text = "a") = puts text.upcase, "!" # Trailing.
  def run = shout
  def sees?(other) = [defined?(other.guarded), defined?(other.shout)]

  protected

  def guarded = 1
end
unary = Unary.new
p !unary, ~unary, unary.!@, :!@, :"!@", unary.commands
unary.run
p unary.sees?(Unary.new), defined?(unary.guarded)

class Indifferent < Hash
  def key?(key) = super(key.to_s)
  def [](key) = super(key.to_s)
end
indifferent = Indifferent.new
indifferent["a"] = 1
p((indifferent in { a: 1 }), (indifferent in { b: 1 }))

class Proxy
  def initialize(target) = @target = target
  def method_missing(name, ...) = @target.public_send(name, ...)
end

class Modest
  def to_ary = [1, 2]
  def to_a = [1, 2]
  def respond_to?(name) = false
end
a, b = Proxy.new([1, 2])
c, d = Modest.new
p a, b, c.class, d, [*Proxy.new(1..2)], [*Proxy.new(1)].size, [*Modest.new].size
p [1, -1, nil, true, false].map(&:object_id)
at_exit { p $! }
at_exit { exit }
