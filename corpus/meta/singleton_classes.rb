# Methods, mixins, constants and instance variables that belong to one object.

def failure
  yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+/, "0x")}"
end

module Loud
  def greet = super.upcase
  def to_s = "loud one"
end

class Person
  def greet = "hello"
  def introduce(other) = other.secret

  protected

  def secret = :shared
end

plain, quiet, loud = Array.new(3) { Person.new }
def quiet.greet = "(#{super})"
loud.extend(Loud)
p [plain, quiet, loud].map(&:greet), [plain, loud].map { _1.is_a?(Loud) }, "#{loud}"
p quiet.singleton_methods, loud.singleton_methods.sort, loud.singleton_methods(false), plain.singleton_methods
p quiet.dup.greet, quiet.clone.greet, loud.singleton_class.ancestors.drop(1).first(2)

class << quiet
  LIMIT = 3
  attr_accessor :volume

  def limit = LIMIT
  alias whisper greet

  private

  def hidden = :hidden
  protected def secret = :own
end
quiet.volume = 2
p quiet.volume, quiet.limit, quiet.whisper, quiet.send(:hidden), plain.respond_to?(:volume)
failure { quiet.hidden }
failure { quiet.secret }
failure { plain.introduce(quiet) }
quiet.singleton_class.remove_method(:greet)
p quiet.greet, quiet.whisper
quiet.singleton_class.undef_method(:greet)
failure { quiet.greet }

counter = Object.new
counter.instance_eval do
  @count = 0
  def bump = @count += 1
end
counter.bump
p counter.bump, Object.new.respond_to?(:bump, true)

failure { 1.singleton_class }
failure { Object.new.freeze.extend(Loud) }
failure { quiet.singleton_class.new }
p quiet.singleton_class.attached_object.equal?(quiet), Person.singleton_class.singleton_class

# Strings, arrays and procs have no room for fields of their own.
text = +"plain"
list = [1, 2]
action = -> { :done }
def text.shout = "#{upcase}!"
def list.total = (@total ||= sum)
action.instance_variable_set(:@tag, :mine)
p text.shout, (+"other").respond_to?(:shout), list.total, list.instance_variables, list.dup.instance_variables
p action.instance_variable_get(:@tag), -> {}.instance_variable_get(:@tag)

class Title < String
  def initialize(text, level)
    super(text)
    @level = level
  end

  def to_s = "#{"#" * @level} #{upcase}"
end
title = Title.new("usage", 2)
p title.to_s, title.class, title.dup.class, title.upcase.class, Title === title, Title === "usage", title == "usage"

class Step < Proc
  def twice(value) = call(call(value))
end
p Step.new { _1 * 3 }.twice(2), Step.new { 1 }.class, proc { 1 }.class
