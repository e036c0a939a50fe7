# Arrays that are long enough to be compared in runs, and hashed into a table of the right size from the start.
numbers = Array.new(200) { |i| i * 7919 % 200 - 100 }
floats = numbers.map { |number| number * 0.5 }
[0, 63, 64, 191, 192, 199].each do |position|
  changed = ->(array, element) { array.dup.tap { |copy| copy[position] = element } }
  p [numbers == changed.(numbers, 1000), numbers == changed.(numbers, numbers[position].to_f), floats == changed.(floats, nil)]
  p [changed.(numbers, 2**70) == changed.(numbers, 2**70), changed.(floats, 0.0) == changed.(floats, -0.0)]
  p [changed.(numbers, -2**70).minmax, changed.(numbers, 2**62).minmax, changed.(numbers, 100.5).max, changed.(numbers, -101).min]
  begin
    changed.(numbers, nil).max
  rescue ArgumentError => e
    puts e.message
  end
end
p [numbers == numbers.dup, floats == floats.dup, numbers == numbers.map(&:to_f), numbers.minmax]
p [numbers.reverse.first(3), floats.reverse.last(3), numbers.map(&:to_s).reverse.first(2), [].reverse, [1, "a", nil].reverse]

[9, 16, 17, 32, 33, 70_000].each do |length|
  list = Array.new(length) { |i| i }
  halves = list.to_h { |i| [i / 2, i] }
  halves.delete(0)
  40.times { |i| halves[-i] = i }
  p [list.uniq.size, list.uniq { |i| i % 3 }, (list - [1, *20..40]).size, (list & list.reverse).last, halves.size, halves.first]
end

[3, 10, 11, 30, 31, 200].each { |count| p Array.new(1000) { |i| i }.sample(count, random: Random.new(count)).then { |list| [list.sum, list.last(3)] } }

queue = numbers.reverse
rest = queue[1..]
p [rest.reverse.first, rest.shuffle(random: Random.new(1)).first(3), rest.first, queue.first(2)]

chain, twin = Array.new(2) { (1..1500).inject([]) { |tail, number| [number, tail] } }
p [chain == twin, chain.hash == twin.hash, chain.flatten.sum, chain.inspect.size]
innermost = chain
innermost = innermost.last until innermost.empty?
innermost << chain
p [chain == twin, chain.inspect[-1510, 12]]
