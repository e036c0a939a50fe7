# What hooks and class bodies can see, and what the class macros give back.

def failing
  yield
rescue NameError, TypeError, FrozenError => e
  puts "#{e.class}: #{e.message}"
end

module Watch
  def self.const_added(name) = puts("const #{name}")

  class Base
    def self.inherited(child) = puts("inherited #{child.name.inspect}")
  end

  class Kid < Base; end
  Other = Class.new(Base)
  Plain = Class.new { p name }
  Mixin = Module.new { p name }
  Pair = Struct.new(:a) { p name }
  p [Other, Plain, Mixin, Pair]
  [Kid].each { |parent| class Late < parent; end }
end

class Macros
  def a = 1
  def b = 2
  p [private(:a), public("a"), private([:a]), public(:a, "b"), private(attr_reader(:c))]
  p [undef_method(:a), remove_method(:b), private_class_method(:new), public_class_method(:new)]
  failing { attr_reader "1a" }
end

class Vault
  KEY = 1
  def self.key = Vault::KEY
  p key
  private_constant :KEY

  module Inner; end
  private_constant :Inner
end
failing { Vault.key }
failing { Class.new { include Vault::Inner } }

class Forgiving
  HIDDEN = 1
  private_constant :HIDDEN
  def self.const_missing(name) = name
end
p Forgiving::HIDDEN

class Integer
  alias plus +
end
p [1.method(:plus).arity, 1.method(:plus).original_name, 1.method(:plus).call(2)]

class Tracer
  def labels = caller_locations(0, 2).map(&:label)
end
p Tracer.new.method(:labels).call

Object.send(:remove_const, :Set)
class Set
  def initialize = @items = []
end
p Set.new.respond_to?(:add)

class Announced
  def self.method_added(name) = p([:added, name])
  def self.name = "Renamed"

  public :to_s
  private :inspect
  alias describe inspect
  public :inspect
  [:frozen?].each { |name| private name }
  p instance_methods(false)
end
failing { Announced.new.absent }
begin
  class Announced
    module_function
  end
rescue NameError => e
  p e.name
end
