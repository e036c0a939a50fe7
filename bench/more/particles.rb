# Moves particles that are pulled by a few attractors and bounce off a floor.
# Stresses immutable Data values, operator methods and `with`.

Vector = Data.define(:x, :y) do
  def +(other) = Vector.new(x + other.x, y + other.y)
  def -(other) = Vector.new(x - other.x, y - other.y)
  def *(factor) = Vector.new(x * factor, y * factor)
  def length = Math.sqrt(x**2 + y**2)
  def to_s = format("(%.4f, %.4f)", x, y)
end

ZERO = Vector.new(x: 0, y: 0)
GRAVITY = Vector.new(x: 0, y: -9.81)

Attractor = Data.define(:position, :strength) do
  def pull(point)
    offset = position - point
    offset * (strength / (offset.length + 1)**3)
  end
end

Particle = Data.define(:position, :velocity, :mass) do
  def advance(acceleration, dt)
    moved = with(position: position + velocity * dt, velocity: velocity + acceleration * dt)
    moved.position.y.negative? ? moved.bounce : moved
  end

  def bounce = with(position: position.with(y: -position.y), velocity: velocity.with(y: velocity.y * -0.9))
  def energy = mass * velocity.length**2 / 2
end

rng = Random.new(9)
attractors = [[20, 30], [50, 60], [80, 30]].map { |x, y| Attractor.new(Vector.new(x, y), 900) }
particles = Array.new(500) do
  Particle.new(position: Vector.new(rng.rand * 100, rng.rand * 100), velocity: ZERO, mass: rng.rand(1..5))
end

(ARGV[0] || 300).to_i.times do
  particles = particles.map do |particle|
    acceleration = attractors.sum(GRAVITY) { |attractor| attractor.pull(particle.position) }
    particle.advance(acceleration, 0.02)
  end
end

puts "centre #{particles.map(&:position).reduce(:+) * (1.0 / particles.size)}"
puts "energy #{particles.sum(&:energy).round(3)}"
