# Fibers and external enumerators.

def attempt
  p yield
rescue StandardError, SystemStackError => e
  puts "#{e.class}: #{e.message}"
end

sum = Fiber.new do |total, step|
  3.times { total += Fiber.yield(total, step) }
  total
end
p sum.resume(0.5, 2), sum.resume(1.0), sum.resume(2.0), sum.alive?, sum.resume(4.0), sum.alive?
attempt { sum.resume }
attempt { Fiber.yield }
attempt { Fiber.new { Fiber.current.resume }.resume }
outer = Fiber.new { Fiber.new { outer.resume }.resume }
attempt { outer.resume }
attempt { Fiber.new { raise IOError, "inside" }.resume }
attempt { Fiber.new { break }.resume }
attempt { catch(:out) { Fiber.new { throw :out }.resume } }
attempt { Fiber.new {}.raise("early") }

guarded = Fiber.new do
  Fiber.yield 1
rescue ArgumentError => e
  Fiber.yield "rescued #{e.message}"
ensure
  puts "leaving with #{$!.inspect}"
end
p guarded.resume, guarded.raise(ArgumentError, "poke"), $!
p guarded.kill.alive?

main = Fiber.current
pong = nil
ping = Fiber.new { |count| loop { count = count > 3 ? main.transfer(count) : pong.transfer(count + 1) } }
pong = Fiber.new { |count| loop { count = ping.transfer(count * 2) } }
p ping.transfer(0), Fiber.new { :done }.transfer
attempt { ping.resume }

Fiber[:depth] = 1
p Fiber.new { Fiber[:depth] += 1; Fiber.current.storage }.resume, Fiber[:depth], Fiber.new(storage: { a: 2 }) { Fiber[:a] }.resume
Thread.current[:mine] = 1
p Fiber.new { Thread.current[:mine] }.resume, Fiber.blocking?, Fiber.new { Fiber.blocking? }.resume

def plunge(depth) = plunge(depth + 1) + 1
attempt { Fiber.new { plunge(0) }.resume }
p Fiber.new { caller(0).size }.resume

# Only their stacks hold these strings, and most of the fibers are abandoned.
kept = Array.new(3000) do |i|
  fiber = Fiber.new do
    words = Array.new(3) { |j| "#{i}-#{j}" }
    Fiber.yield
    words.join
  end
  fiber.resume
  fiber if i % 1000 == 7
end
GC.start
p kept.compact.map(&:resume)

letters = %w[a b].each_with_index
p letters.peek, letters.next, letters.next_values
attempt { letters.next }
letters.rewind
p letters.next
attempt { letters.dup }
mapping = [1, 2].map
p mapping.next, mapping.feed(:x), mapping.next, loop { mapping.next }
failing = Enumerator.new { |out| out << 1 << 2 / 0 }
3.times { attempt { failing.next } }
p (1..3).zip(%w[a b].each, (7..).step(2))
