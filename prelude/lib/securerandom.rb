# The `securerandom` library. CRuby's falls back on `openssl`, so compiling it would mean reading all of that too.
require "random/formatter"

module SecureRandom
  extend Random::Formatter

  def self.bytes(count) = Random.urandom(count)
  def self.gen_random(count) = Random.urandom(count)
end
