Point = Data.define(:x, :y)

class Pair
  def deconstruct
    puts "deconstructing"
    [1, 2]
  end
end

def classify(value, limit = 10)
  case value
  in 0 | nil then :nothing
  in Integer => n if n > limit then [:large, n]
  in ^limit | ^(limit - 1) then :near
  in 1..5 | Float then :small
  in /^a/ then :starts_with_a
  in [] | {} then :empty
  in [Symbol => head, *tail] then [head, tail]
  in [*, String => found, *after] then [found, after]
  in [_, _, _] | [_, 2] then :sequence
  in Point(x: 0, y:) then [:axis, y]
  in { name: String => name, **nil } then name
  in { name:, **others } then [name, others]
  else :other
  end
end

[0, 11, 9, 2.5, "ab", [], {}, [:a, 1], [1, "s", 2], Pair.new, Point.new(0, 3), { name: "n" }, { name: 1, age: 2 }, :z]
  .each { |value| p classify(value) }

[
  -> { 5 => String }, -> { [1, 2] => [a] }, -> { 1 => [] }, -> { { a: 1 } => { b: } }, -> { { a: 1, b: 2 } => { a:, **nil } },
  -> { [1] => [*, 2, *] }, -> { case 1; in 2 then 2; in 3 then 3; end }, -> { case 1; in n if n > 1 then n; end }
].each do |action|
  action.call
rescue NoMatchingPatternError => e
  p e
end

p((1 in Integer), ({ k: [1, 2] } in { k: [_, last] }), last)
p(case 4 when *[1, 2] then :low when ->(n) { n.even? } then :even end)
