# Objects that are made late or not at all keep their identity, their contents and their frozen state.

Point = Struct.new(:x, :y)
Step = Data.define(:dx, :dy)

def keep_some(count)
  kept = []
  count.times do |i|
    point = Point.new(i, 0)
    point.y = i * i if i.odd?
    if i % 3 == 0
      kept << point
      point.x = -i
      kept << point if i > 4
    end
  end
  kept
end

kept = keep_some(10)
p kept, kept.each_cons(2).map { |a, b| a.equal?(b) }

def walk(count)
  at = Step.new(0, 1)
  count.times { at = Step.new(at.dy, at.dx + at.dy) }
  at
end

3.times { |i| p walk(i * 50), walk(i).frozen? }

def order(a, b) = a < b ? [a, b] : [b, a]

def swaps(count)
  previous = pair = [0, 0]
  count.times do |i|
    previous = pair
    pair = order(i, 3)
    previous[0] += pair[1]
  end
  [previous, pair, previous.equal?(pair)]
end

3.times { |i| p swaps(i * 3) }

def rescued(count)
  (0...count).map do |i|
    pair = [i, i + 1]
    begin
      pair[1] = 12 / (i - 2)
      pair[0]
    rescue ZeroDivisionError
      pair
    end
  end
end

p rescued(4)

def labels(count)
  Array.new(count) do |i|
    label = +"a"
    text = "b"
    label << text if i.odd?
    i == 2 ? text.frozen? : label
  end
end

p labels(4), [1, Float::NAN, 1e300, 0.0].map { |number| number.equal?([number, "x"][0]) }
