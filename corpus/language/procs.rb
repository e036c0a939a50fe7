# What a Proc says about itself, and what the procs made from others pass on.
def without_address(value) = value.inspect.sub(/0x\h+/, "0x")

[proc { |a, (b, c), d = 1, *e, f, g:, h: 2, **i, &j| }, ->(*, **, &) {}, proc { it }, lambda { _2 }, proc { |**nil| }].each do |f|
  p f.parameters, f.parameters(lambda: true), f.arity, f.source_location
end
puts without_address(-> {}), without_address(:size.to_proc)
def block_of(&block) = block
symbolic = block_of(&:map)
p without_address(symbolic), symbolic.parameters, symbolic.source_location, symbolic.call([1, 2]) { _1 * 2 }

scale = ->(n, by: 2, &after) { after ? after.call(n * by) : n * by }
p (scale >> :to_s.to_proc).call(3, by: 5), (:abs.to_proc << scale).call(-3) { _1 - 1 }
p :round.to_proc.call(2.5, half: :even)
add = ->(a, b, c = 0) { a + b + c }
p add.curry[1][2], add.curry(3)[1][2][3], Object.new.instance_exec(2, &add.curry[1])
begin
  add.curry(4)
rescue ArgumentError => e
  p e
end
p add == add.dup, add.hash == add.dup.hash, add == scale

def middle(first, second = 2, ...) = [first, second, last(*[0], ...)]
def last(*rest, **options) = [rest, options]
p middle(1), middle(1, 3, 4, key: 5)
list = [1, 2]
p last(*list, popped: list.pop)

"ab" !~ /a(.)/
p $1
"ac".send(:=~, /a(.)/)
p $1
["ad"].any?(/a(.)/)
p $1
case "ae" when *[/x/, /a(.)/] then p $1 end

begin
  [1].map(&:missing)
rescue NoMethodError => e
  puts e.backtrace
end

class Relay
  def target(*rest, **options) = [rest, options]
  ruby2_keywords def marked(*arguments) = target(*arguments)
  def unmarked(*arguments) = target(*arguments)
end
p Relay.new.marked(1, a: 2), Relay.new.marked(1, { a: 2 }), Relay.new.unmarked(1, a: 2)
collect = proc { |*arguments| arguments.last }.ruby2_keywords
p Hash.ruby2_keywords_hash?(collect.call(a: 1)), Hash.ruby2_keywords_hash?(collect.call(a: 1).dup)
