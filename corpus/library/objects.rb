require "forwardable"
require "ostruct"
require "pp"

class Stack
  extend Forwardable

  LIMIT = 3
  def_delegators :@items, :size, :empty?, :<<, :[], :[]=, :each, :sum
  def_delegator :@items, :last, :top
  def_delegator "self.class", :name, :kind
  def_delegator "Stack::LIMIT", :succ, :overflow
  delegate %i[upcase center] => :title, :first => :@items

  def initialize = @items = []

  private

  def title = "stack"
end

module Registry
  extend SingleForwardable

  @names = { a: 1 }
  def_delegators :@names, :fetch, :keys
end

stack = Stack.new
stack << 1 << 2
stack[2] = 3
stack.each { |item| print item }
p stack.size, stack.empty?, stack.top, stack.sum { it * 2 }, stack.kind, stack.overflow, stack.center(9, "*"), stack.first(2)
p Registry.fetch(:b) { "none" }, Registry.keys

config = OpenStruct.new(host: "localhost", port: 80)
config.port += 8000
config.tags = %w[a b]
config[:owner] = OpenStruct.new(name: "Ada")
p config, config.missing, config["host"], config.dig(:owner, :name), config.respond_to?(:tags), config.to_h.keys
config.each_pair { |name, value| puts "#{name}: #{value}" }
copy = config.dup
copy.delete_field(:tags)
p copy == config, copy.tags, config.tags, OpenStruct.new(a: 1) == OpenStruct.new("a" => 1)
p OpenStruct.new(class: "first", method: "GET").then { [it.class, it.method] }
begin
  config.freeze.port = 1
rescue FrozenError => e
  p e.class
end

Call = Struct.new(:name, :arguments) do
  def pretty_print(printer)
    printer.group(2, "#{name}(", ")") do
      printer.breakable("")
      printer.seplist(arguments) { |argument| printer.pp(argument) }
    end
  end
end
class Words
  def initialize(count) = @words = Array.new(count) { "word#{it}" }
  def pretty_print(printer) = printer.object_group(self) { @words.each { printer.fill_breakable; printer.text(it) } }
end
Pair = Data.define(:left, :right)
tree = Call.new(:sum, [Call.new(:map, [(1..12).to_a, { "by" => :square, step: 1..3 }]), Pair.new("a\nb", Set[1, 2]), Words.new(9)])
[200, 60, 30, 10].each { |width| PP.pp(tree, $stdout, width) }
pp tree, "ab".match(/(?<first>a)(?<rest>.)/), [1].tap { it << it }
p PP.singleline_pp(tree.arguments[0], +""), { list: [nil] * 20 }.pretty_inspect

class Unprintable
  def initialize = @field = 1
  def pretty_print(printer) = printer.text(nil.size)
end
puts Unprintable.new.pretty_inspect.sub(/0x\h+/, "")
