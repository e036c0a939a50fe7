# Comparing, hashing and printing hashes.
class Hash
  def ==(other)
    return other.__claims?(:to_hash) && other.__same_or_equal?(self) unless Hash === other

    __same_entries?(other, :==) { |mine, theirs| mine.__same_or_equal?(theirs) }
  end

  def eql?(other)
    return other.__claims?(:to_hash) && other.__eql?(self) unless Hash === other

    __same_entries?(other, :eql?) { |mine, theirs| mine.__eql?(theirs) }
  end

  def <=(other)
    other = other.__to_hash
    @size <= other.size && __within?(other) { |mine, theirs| mine.__same_or_equal?(theirs) }
  end

  def <(other)
    other = other.__to_hash
    @size < other.size && self <= other
  end

  def >=(other) = other.__to_hash <= self
  def >(other) = other.__to_hash < self

  def hash
    Internal::Hashing.guard(self, [@keys, @values]) do
      # A sum, so that the order of entries does not count.
      total = @size
      __each { |key, value| total = Primitive.fixnum_add(total, [key, value].__elements_hash(0)) }
      total
    end
  end

  def inspect
    return "{}".__force(1) if empty?

    Internal::Recursion.guard(self, [@keys, @values], :inspect, nil) do |recursive|
      recursive ? "{...}" : "{#{__inspect_pairs}}"
    end
  end
  alias to_s inspect

  def __inspect_pairs
    text = ""
    __each do |key, value|
      text.__append(", ") unless text.empty?
      if Symbol === key
        text.__append(key.__label? ? key.to_s : key.to_s.inspect).__append(": ")
      else
        text.__append(key.__inspect).__append(" => ")
      end
      text.__append(value.__inspect)
    end
    text
  end

  def __same_entries?(other, tag, &block)
    return true if Primitive.same?(self, other)
    return false unless @size == other.size
    return true if empty?
    return false unless Primitive.same?(compare_by_identity?, other.compare_by_identity?)

    Internal::Recursion.guard(self, [@keys, @values], tag, other) { |recursive| recursive || __within?(other, &block) }
  end

  # Whether the other hash has every key, with a value that the block accepts.
  def __within?(other)
    __each do |key, value|
      entry = other.__entry(key)
      return false unless entry >= 0 && yield(value, other.__value(entry))
    end
    true
  end
end
