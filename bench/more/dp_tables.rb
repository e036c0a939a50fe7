# Solves 0/1 knapsacks and finds longest common subsequences, then walks each table back for the answer.
# Stresses two-dimensional tables, ranges with each, and Structs with keyword arguments.

Item = Struct.new(:name, :weight, :value, keyword_init: true)

def knapsack(items, capacity)
  best = Array.new(items.size + 1) { Array.new(capacity + 1, 0) }
  items.each.with_index(1) do |item, i|
    (0..capacity).each do |room|
      best[i][room] =
        if item.weight > room
          best[i - 1][room]
        else
          [best[i - 1][room], best[i - 1][room - item.weight] + item.value].max
        end
    end
  end

  items.size.downto(1).each_with_object([]) do |i, chosen|
    next if best[i][capacity] == best[i - 1][capacity]

    chosen << items[i - 1]
    capacity -= items[i - 1].weight
  end
end

def common_subsequence(left, right)
  lengths = Array.new(left.size + 1) { [0] * (right.size + 1) }
  left.each_with_index do |a, i|
    right.each_with_index do |b, j|
      lengths[i + 1][j + 1] = a == b ? lengths[i][j] + 1 : [lengths[i][j + 1], lengths[i + 1][j]].max
    end
  end

  common = []
  i, j = left.size, right.size
  until i.zero? || j.zero?
    if left[i - 1] == right[j - 1]
      common.unshift(left[i -= 1])
      j -= 1
    elsif lengths[i - 1][j] >= lengths[i][j - 1]
      i -= 1
    else
      j -= 1
    end
  end
  common
end

rng = Random.new(3)
words = %w[if else end def class do while return nil self yield puts]
results = Array.new((ARGV[0] || 16).to_i) do
  items = Array.new(200) { |i| Item.new(name: "item#{i}", weight: rng.rand(5..120), value: rng.rand(1..500)) }
  before, after = Array.new(2) { Array.new(700) { words[rng.rand(words.size)] } }
  [knapsack(items, 4000), common_subsequence(before, after)]
end
loads, subsequences = results.transpose
puts "packed #{loads.sum(&:size)} items worth #{loads.flatten.sum(&:value)}"
puts "#{subsequences.sum(&:size)} common words, starting #{subsequences.first.take(6).join(" ")}"
