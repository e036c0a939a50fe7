# Method, UnboundMethod, and instance variables with computed names.

def failure
  yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/0x\h+/, "0x")}"
end

class Base
  def add(left, right = 1, *rest, scale:, **options, &block) = [left, right, rest, scale, options, block&.call]
  def version = 1
end

class Derived < Base
  def version = super + 1
  alias edition version
end

add = Derived.new.method(:add)
p add.call(1, scale: 2), add.to_proc.call(1, 2, 3, scale: 4, more: 5) { 6 }
p add.arity, add.parameters, add.owner, add.name, add.source_location.last, add.unbind

version = Derived.new.method(:edition)
p version.original_name, version.super_method.call, version.super_method.super_method
p Base.instance_method(:version).bind(Derived.new).call, Derived.instance_method(:version) == version.unbind
failure { Derived.instance_method(:version).bind(Base.new) }
failure { Base.instance_method(:missing) }

# A Method keeps what it found.
object = Base.new
before = object.method(:version)
class Base
  def version = 10
end
p before.call, object.version
Base.define_method(:first_version, before)
p object.first_version

p Array.instance_method(:map) == Array.instance_method(:collect), Array.instance_method(:push).arity
p Kernel.instance_method(:class).bind_call(BasicObject.new), [1, 2].map(&3.method(:+)), 3.method(:+).owner
p Base.method_defined?(:add), Base.private_method_defined?(:puts), Base.public_method_defined?(:add, false)

class Settings
  attr_reader :colour

  def initialize(values) = values.each { |name, value| instance_variable_set("@#{name}", value) }
end

settings = Settings.new(width: 80, colour: "red", ratio: 1.5)
p settings.colour, settings.instance_variables, Settings.new({}).colour
puts settings.inspect.sub(/0x\h+/, "")
copy = settings.dup
p copy.remove_instance_variable(:@colour), copy.remove_instance_variable("@#{:width}")
p copy.instance_variables, settings.instance_variables.map { settings.instance_variable_get(_1) }
p copy.instance_variable_defined?(:@colour), copy.colour
failure { settings.instance_variable_get("width") }
failure { settings.freeze.instance_variable_set(:@width, 1) }
