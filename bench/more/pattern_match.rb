# Routes a stream of nested events, and simplifies the derivatives of expressions held as arrays.
# Stresses case/in with hash, array, find and alternative patterns, guards and pins.

def random_event(rng, id)
  user = { id: rng.rand(1000), role: %i[admin member member guest][rng.rand(4)] }
  case rng.rand(4)
  when 0 then { type: :login, user:, attempts: rng.rand(1..6) }
  when 1 then { type: :order, user:, items: Array.new(rng.rand(4)) { { sku: "s#{rng.rand(9)}", cents: rng.rand(5000) } } }
  when 2 then { type: :move, from: [rng.rand(3), rng.rand(3)], to: [rng.rand(3), rng.rand(3)] }
  else { type: :response, id:, status: [200, 204, 404, 500, nil][rng.rand(5)] }
  end
end

def route(event)
  case event
  in { type: :login, user: { role: :admin }, attempts: 3.. } then :alert
  in { type: :login } then :welcome
  in { type: :order, items: [] } then :empty_order
  in { type: :order, items: [*, { cents: 4500.. }, *] } then :review
  in { type: :order, user: { role: :admin | :member }, items: [{ sku: String }, *rest] } if rest.any? then :bundle
  in { type: :order } then :order
  in { type: :move, from: [x, _], to: [^x, _] } then :vertical
  in { type: :move } then :move
  in { status: 200..299 } then :ok
  in { status: Integer => status } then status >= 500 ? :retry : :missing
  in { status: nil } then :timeout
  end
end

def derive(expression)
  case expression
  in Integer then 0
  in :x then 1
  in [:+, a, b] then [:+, derive(a), derive(b)]
  in [:*, a, b] then [:+, [:*, derive(a), b], [:*, a, derive(b)]]
  end
end

def simplify(expression)
  return expression unless expression in [operator, left, right]

  case [operator, simplify(left), simplify(right)]
  in [:+, Integer => a, Integer => b] then a + b
  in [:*, Integer => a, Integer => b] then a * b
  in [:*, 0, _] | [:*, _, 0] then 0
  in [:+, 0, other] then other
  in [:+, other, 0] then other
  in [:*, 1, other] then other
  in [:*, other, 1] then other
  in simplest then simplest
  end
end

def random_expression(rng, depth)
  return rng.rand(2).zero? ? :x : rng.rand(4) if depth.zero?

  [rng.rand(2).zero? ? :+ : :*, random_expression(rng, depth - 1), random_expression(rng, depth - 1)]
end

rounds = (ARGV[0] || 100).to_i
rng = Random.new(31)
events = Array.new(10_000) { |id| random_event(rng, id) }
routes = Hash.new(0)
symbols = 0
rounds.times do
  events.each { |event| routes[route(event)] += 1 }
  5.times { symbols += [simplify(derive(random_expression(rng, 8)))].flatten.size }
end
puts routes.sort.map { |name, count| "#{name}=#{count}" }.join(" ")
puts "#{symbols} symbols in the derivatives"
