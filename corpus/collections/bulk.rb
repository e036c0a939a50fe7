# Operations that work one way on small collections and another way on large ones.

random = Random.new(7)
[5, 199, 200, 3000].each do |size|
  [3, 1000, 2**40, 2**62, 2**70].each do |limit|
    numbers = Array.new(size) { random.rand(-limit..limit) }
    sorted = numbers.sort
    print sorted == numbers.sort { |a, b| a <=> b }, " ", sorted.first, " "
  end
  puts
end
p ([1, 2.5] * 150).sort.uniq, (([1] * 300) << nil).then { |list| list.sort rescue $!.class }
p Array.new(300) { 4 }.sort!.sum

[3, 9, 100].each do |size|
  table = (1..size).to_h { |n| ["k#{n}", n] }
  copy = table.dup
  copy["new"] = 0
  copy.delete("k2")
  holed = copy.merge("k1" => -1).except("k3")
  p [table.size, table["k2"], table["new"], copy.keys.first(3), holed.values.first(3), holed["k#{size}"], holed.dup == holed]
  p table.replace(holed).keys.last(2), (table.keys.to_set - ["k1"] | ["k0"]).to_a.last(2)
end

# A queue that grows and shrinks at both ends, against one that is rebuilt each time.
[->(n) { n }, ->(n) { n * 0.5 }, ->(n) { "s#{n}" }].each do |make|
  queue = []
  model = []
  1500.times do |step|
    element = make.call(step)
    case random.rand(7)
    when 0, 1 then queue.unshift(element) && model = [element] + model
    when 2 then queue.unshift(element, element) && model = [element, element] + model
    when 3 then queue.push(element) && model += [element]
    when 4 then (queue.shift; model = model.drop(1))
    when 5 then (queue.pop; model = model[0...-1])
    else queue.insert(0, element) && model = [element] + model
    end
  end
  p [queue == model, queue.size, queue.first, queue.last]
end
flags = []
300.times { |n| flags.unshift(n % 3 == 0) }
nothings = []
300.times { nothings.unshift(nil) }
p flags.count(true), flags.first(4), nothings.size

# Slices of arrays that only grow may share their storage, which must never show.
def total(list) = list.empty? ? 0 : list.first.size + total(list[1..])
words = Array.new(2000) { |n| "w#{n}" }
p total(words)
head = words.take(1500)
whole = words.dup
_, *rest = words
head << "head"
whole << "whole"
words << "words"
rest.shift
rest.concat(%w[x y])
3000.times { |n| words << "more#{n}" }
GC.start
p head.last(2), whole.last(2), words[1500], words[1999, 2], rest.first, rest.last(3)

numbers = (1..500).to_a
tail = numbers.drop(100)
numbers[100] = 0
front = numbers.first(200)
front[0] = -1
p tail.first, numbers.first, front[100]

evens = (1..500).map { |n| n * 2 }
part = evens[10, 300]
evens.pop(400)
evens.push(*1..50)
p part[95], part.sum
