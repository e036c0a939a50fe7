# Masked and modular arithmetic on operands of every size and sign.

MASK = 0xffff_ffff_ffff_ffff
EDGES = [0, 1, -1, 2**31, 2**62 - 1, 2**62, -(2**62) - 1, 2**63, 2**64 - 1, 2**64, -(2**64) - 5, 3**70].freeze

class SplitMix
  attr_reader :state

  def initialize(seed) = @state = seed & MASK

  def next
    z = @state = (@state + 0x9e37_79b9_7f4a_7c15) & MASK
    z = ((z ^ (z >> 30)) * 0xbf58_476d_1ce4_e5b9) & MASK
    z = ((z ^ (z >> 27)) * 0x94d0_49bb_1331_11eb) & MASK
    z ^ (z >> 31)
  end
end

EDGES.each do |seed|
  generator = SplitMix.new(seed)
  words = Array.new(3) { generator.next }
  p words, generator.dup.state, generator.next % 1000, generator.next / 3, generator.next < generator.next
  p generator.next - generator.next, generator.next.to_f, generator.next & -256, generator.instance_variable_get(:@state)
end

def rotate(word, count) = ((word << count) | (word >> (64 - count))) & MASK

EDGES.product(EDGES) do |a, b|
  modulus = b.zero? ? 7 : b
  puts [(a * b + 1) & 0xffff_ffff, (a - b) & MASK, rotate(a & MASK, 13), rotate(a & MASK, b & 63),
        a * a % modulus, (a * 48_271 + b) % 2_147_483_647, (b + a * a) % -97].join(" ")
end
