# Computes the CRC-32, Adler-32 and SHA-256 of a random message.
# Stresses 32-bit shifts and masks, each_byte, pack and unpack.

MASK = 0xffff_ffff

module Crc32
  TABLE = (0..255).map do |byte|
    8.times.inject(byte) { |crc, _| crc.odd? ? 0xedb8_8320 ^ (crc >> 1) : crc >> 1 }
  end.freeze

  def self.digest(data)
    data.each_byte.inject(MASK) { |crc, byte| TABLE[(crc ^ byte) & 0xff] ^ (crc >> 8) } ^ MASK
  end
end

module Adler32
  def self.digest(data)
    a, b = 1, 0
    data.each_byte do |byte|
      a = (a + byte) % 65_521
      b = (b + a) % 65_521
    end
    b << 16 | a
  end
end

module Sha256
  PRIMES = (2..311).select { |n| (2...n).none? { |divisor| n % divisor == 0 } }.freeze
  INITIAL = PRIMES.first(8).map { |prime| (Math.sqrt(prime) % 1 * 2**32).floor }.freeze
  K = PRIMES.map { |prime| (Math.cbrt(prime) % 1 * 2**32).floor }.freeze

  class << self
    def hexdigest(data)
      padded = data.b + "\x80".b + "\0" * ((55 - data.bytesize) % 64) + [data.bytesize * 8].pack("Q>")
      state = padded.unpack("N*").each_slice(16).inject(INITIAL) { |current, words| compress(current, words) }
      state.map { |word| "%08x" % word }.join
    end

    private

    def rotate(word, bits) = (word >> bits | word << (32 - bits)) & MASK

    def compress(state, words)
      w = words.dup
      (16..63).each do |i|
        s0 = rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ (w[i - 15] >> 3)
        s1 = rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ (w[i - 2] >> 10)
        w[i] = (w[i - 16] + s0 + w[i - 7] + s1) & MASK
      end

      a, b, c, d, e, f, g, h = state
      64.times do |i|
        t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + K[i] + w[i]
        t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))
        a, b, c, d, e, f, g, h = (t1 + t2) & MASK, a, b, c, (d + t1) & MASK, e, f, g
      end
      state.zip([a, b, c, d, e, f, g, h]).map { |old, new| (old + new) & MASK }
    end
  end
end

rng = Random.new(37)
message = Array.new(1024) { rng.rand(256) }.pack("C*") * (ARGV[0] || 2000).to_i
puts "crc32   #{Crc32.digest(message).to_s(16)}"
puts "adler32 #{Adler32.digest(message).to_s(16)}"
puts "sha256  #{Sha256.hexdigest(message)}"
puts "of abc  #{Sha256.hexdigest("abc")}"
