# Every kind of number against every other, and the conversions between them.
NUMBERS = [0, -7, 2**64, -(10**25) - 5, -0.0, 2.5, Float::INFINITY, 1r, -7r / 3, Complex(0, 0), Complex(2, -3), Complex(1.5, 0.0)].freeze

def attempt
  yield.inspect
rescue StandardError => e
  e.class.name
end

def table(name)
  puts name
  NUMBERS.each { |left| puts NUMBERS.map { |right| attempt { yield left, right } }.join(" ") }
end

table("+") { |a, b| a + b }
table("*") { |a, b| a * b }
table("/") { |a, b| a / b }
table("divmod") { |a, b| a.divmod(b) }
table("remainder") { |a, b| a.remainder(b) }
table("**") { |a, b| Integer === b && b.abs > 100 ? nil : a**b }
table("<=>") { |a, b| [a <=> b, a == b, a.eql?(b)] }
table("Complex") { |a, b| Complex(a, b) }

NUMBERS.each do |number|
  puts [attempt { number.abs }, attempt { number.round(1, half: :even) }, attempt { number.floor(-1) }, attempt { number.to_r },
        attempt { Math.sqrt(number) }, attempt { Math.log(number, 10) }, attempt { Random.new(3).rand(number) }].join(" ")
end
p 0.3.rationalize(0.05), 3.14159.rationalize(1e-4), (22r / 7).rationalize(1r / 100), 0.1.rationalize
p Math.log(1000, 10), Math.log(2**62, 2), Math.log(8, 1), 3.pow(10**18, 1_000_000_007), -3.pow(5, 1), 7.pow(77, 2**32 - 1)
p({ 0.0 => :zero }[-0.0], [Complex(1, 2), Complex(2, 1), 1r / 2, 2r].map(&:hash).uniq.size)
[" 1_0 ", "0x1f", "1e3", "1/3", "1.5/2", "1+2i", "1@0", "1.", ""].each do |text|
  puts [attempt { Integer(text) }, attempt { Float(text) }, attempt { Rational(text) }, attempt { Complex(text) }].join(" ")
end

generator = Random.new(2**70)
p generator.rand, generator.rand(2**80), generator.rand(1.0..2.0), generator.bytes(3), generator.dup == generator
p [*1..10].shuffle(random: generator), [*1..10].sample(3, random: generator)
