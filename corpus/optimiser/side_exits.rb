# Loops that leave their fast version: at an overflow, a bignum, a nil, the end of an array, a change of type.

def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def sum_products(xs, ys, count)
  total = 0
  count.times { |i| total += xs[i] * ys[i] }
  total
end

small = [1, 2, 3, 4]
attempt { sum_products(small, small, 4) }
attempt { sum_products([2**61, 2**61, -(2**61), 3], [2, 1, 3, 1], 4) }
attempt { sum_products([1, 2**70, 1, -(2**70)], small, 4) }
attempt { sum_products(small, [1, 2], 4) }
attempt { sum_products([1, nil, 3], small, 3) }
attempt { sum_products([], [], 0) }

def scale(target, source, factor, from, to, shift)
  from.upto(to) { |i| target[i] += factor * source[i + shift] }
  target
end

ramp = ->(size) { Array.new(size) { |i| i * 0.5 } }
attempt { scale(ramp[40], ramp[40], 2.0, 0, 39, 0) }
attempt { scale(ramp[40], ramp[40], 2.0, -3, 20, -2) }
attempt { scale(ramp[40], ramp[30], 2.0, 0, 39, 1) }
attempt { scale(ramp[9], ramp[40], 2.0, 0, 20, 0) }
attempt { scale(ramp[9], ramp[9], 2.0, 0, 3, 2**62 - 2) }
attempt { scale(ramp[9], ramp[9], 2.0, 2**62 - 2, 2**62, 2 - 2**62) }
shared = ramp[40]
attempt { scale(shared, shared, 1.0, 1, 39, -1) }
holed = ramp[20]
holed[30] = 1.0
attempt { scale(ramp[40], holed, 1.0, 0, 19, 0) }
attempt { scale(ramp[40], holed, 1.0, 0, 30, 0) }
attempt { scale(ramp[40], holed.dup, 1.0, 0, 30, 0) }
attempt { scale(ramp[40], ramp[3] + holed, 1.0, 0, 30, 0) }
attempt { scale(ramp[4], [1.0, 2.0, nil, 4.0], 1.0, 0, 3, 0) }
attempt { scale(ramp[4], ramp[4].fill(nil, 3), 1.0, 0, 3, 0) }

def mark(flags, first, last, stride)
  first.step(last, stride) { |i| flags[i] = true }
  flags.map { |flag| flag.nil? ? "_" : flag ? "x" : "." }.join
end

attempt { mark(Array.new(12, false), 1, 11, 3) }
attempt { mark(Array.new(12, false), 1, 20, 4) }
attempt { mark(Array.new(12, false), 11, -4, -5) }
attempt { mark(Array.new(12, false), 2, 2**40, 2**41) }
attempt { mark(Array.new(12, false).freeze, 2, 5, 1) }

def total(values)
  sum = 0
  values.each { |value| sum += value }
  sum
end

p total([0.5].take(0)), total([0.5, 1.25, 2.0])

def drain(queue)
  seen = []
  i = 0
  while i < queue.size
    seen << queue[i]
    queue.pop if queue[i].even?
    queue << 9 if i == 1
    i += 1
  end
  seen
end

p drain([1, 2, 3, 4, 5, 6, 7])

def matches(a, b)
  kept = []
  a.size.times { |i| (char = a[i]) == b[i] ? kept << (char << "!") : nil }
  kept
end

p matches("abcdef", "axcxe"), matches("añb", "añc"), matches("ab", "aé"), matches("a\xff", "a\xff".b)

def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
def climb(n, top) = n >= top ? n : climb(n + 1, top) + climb(n + 2, top)
p fib(20), climb(2**62 - 6, 2**62 + 2), climb(2**60, 2**60 + 9), climb(-(2**62) - 4, -(2**62) + 3)
attempt { [2**70, nil].min }
attempt { [nil, 2**70].sort }
attempt { "a" < 2**70 }
