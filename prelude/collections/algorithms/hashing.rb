module Internal
  # Hash codes, which are all fixnums.
  module Hashing
    # Like CRuby, this ignores a `hash` that the user has put in the classes of the commonest keys.
    def self.of(value)
      case value
      when Integer then Primitive.fixnum?(value) ? value : Primitive.big_hash(value)
      when Float then Primitive.float_hash(value)
      when Symbol, NilClass, TrueClass, FalseClass then Primitive.identity(value)
      when String then Primitive.string_hash(value)
      else value.__hash
      end
    end

    def self.combine(hash, more)
      product = Primitive.fixnum_mul(Primitive.fixnum_add(hash, more), 0x2545_f491_4f6c_dd1d)
      Primitive.int_xor(product, Primitive.int_shr(product, 29))
    end

    def self.pair(first, second) = combine(combine(0, first), second)

    # Spreads a hash code over 31 bits.
    def self.digest(hash)
      folded = Primitive.int_xor(hash, Primitive.int_shr(hash, 32))
      Primitive.int_and(Primitive.int_shr(Primitive.fixnum_mul(folded, 0x2545_f491_4f6c_dd1d), 32), 0x7fff_ffff)
    end

    # The block's hash code for a container. All that reach a cycle share one code, because they can be
    # `eql?` however many times the cycle is unrolled.
    def self.guard(owner, contents)
      return yield if Recursion.shallow?(contents)

      owner.__guard_recursion(:hash, nil) do |recursive|
        before = $cycles_hashed || 0
        $cycles_hashed = before + 1 if recursive
        hash = recursive ? 0 : yield
        ($cycles_hashed || 0) == before ? hash : 0
      end
    end
  end
end
