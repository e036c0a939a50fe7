def attempt
  p yield
rescue ArgumentError, TypeError => e
  puts "#{e.class}: #{e.message}"
end

def all(a, b = a * 2, *rest, c, d:, e: d + 1, **more, &block) = [a, b, rest, c, d, e, more, block&.call]
attempt { all(1, 2, d: 3) }
attempt { all(1, 2, 3, 4, 5, d: 6, "f" => 7) { 8 } }
attempt { all(*[1, 2, 3], **{ d: 4, g: 5 }) }
attempt { all(1) }
attempt { all(1, 2) }

def strict(a, key: 0) = [a, key]
attempt { strict({ key: 1 }) }
attempt { strict(1, other: 2, third: 3) }
attempt { strict(1, **{}) }
attempt { strict(1, **nil) }
attempt { strict(1, **2) }

def none(a, **nil) = a
attempt { none(a: 1) }

def around(a = :a, b = :b, c) = [a, b, c]
(0..4).each { |count| attempt { around(*(1..count)) } }

def forward(first, ...) = all(first, ...)
attempt { forward(1, 2, d: 3) { 4 } }

def anonymous(*, **, &) = all(0, *, **, &)
attempt { anonymous(1, d: 2) { 3 } }

def nested((a, (b, *c)), d) = [a, b, c, d]
attempt { nested([1, [2, 3, 4]], 5) }

def give(*values) = yield(*values)
attempt { give([1, 2]) { |a| a } }
attempt { give([1, 2]) { |a,| a } }
attempt { give([1, 2, 3]) { |a, *b, c| [a, b, c] } }
attempt { give([1]) { |a, b = 5, c| [a, b, c] } }
attempt { give([1, 2]) { |a, key: 3| [a, key] } }
attempt { give([1, 2]) { it } }
attempt { give([1, 2]) { [_2, _1] } }
attempt { give([1, 2], &->(a, b) { a + b }) }
attempt { give("a", &:upcase) }

a, (b, *c), *d, e = 1, [2, 3], 4
p [a, b, c, d, e]
*f, g, h = 1
p [f, g, h]
a, b = b, a
p [a, b], [*nil, *1, *{ k: 2 }]

p [proc { |x, y = 1| }, ->(x, y = 1) {}, proc { |*x| }, ->(k:) {}, proc {}].map(&:arity)
add = ->(x, y, z) { x + y + z }
p add.curry[1][2][3], add.curry.(1, 2).(3), (:succ.to_proc >> ->(x) { x * 2 } << proc { |x| x - 5 }).call(10)
