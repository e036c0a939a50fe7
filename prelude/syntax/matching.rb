# `when`, `rescue` and `in`.

class Array
  def __any_case?(subject = (no_subject = true; nil))
    Primitive.match_cell_passes_on
    any? { |pattern| no_subject ? pattern : pattern === subject }
  end

  def __any_rescues?(error) = any? { |handled| handled.__as_rescue_class === error }
end

class Hash
  def __pattern_key?(key) = Primitive.overrides?(self, :key?) ? __send__(:key?, key) : key?(key)

  # The key is there, and `fetch` does not add the default value to the result's type.
  def __pattern_value(key) = Primitive.overrides?(self, :[]) ? __send__(:[], key) : fetch(key)
end

class BasicObject
  def __as_rescue_class
    ::Module === self ? self : ::Kernel.raise(::TypeError, "class or module required for rescue clause")
  end

  def __deconstruct
    return unless __answers?(:deconstruct)

    list = __send__(:deconstruct)
    ::Array === list ? list : ::Kernel.raise(::TypeError, "deconstruct must return Array")
  end

  def __deconstruct_keys(keys)
    return unless __answers?(:deconstruct_keys)

    hash = __send__(:deconstruct_keys, keys)
    ::Hash === hash ? hash : ::Kernel.raise(::TypeError, "deconstruct_keys must return Hash")
  end

  # Asks `respond_to?`, which the user may have replaced.
  def __answers?(name)
    Primitive.static(:name)
    Primitive.responds?(self, :respond_to?) ? __send__(:respond_to?, name) : Primitive.responds?(self, name)
  end

  def __no_pattern_matches
    Primitive.cold
    ::Kernel.raise ::NoMatchingPatternError, __inspect
  end

  # These explain why a value failed its only pattern.
  def __mismatched(reason)
    Primitive.cold
    ::Kernel.raise ::NoMatchingPatternError, "#{__inspect}: #{reason}"
  end

  def __mismatched_guard = __mismatched("guard clause does not return true")
  def __mismatched_value(pattern, value) = __mismatched("#{pattern.__inspect} === #{value.__inspect} does not return true")
  def __mismatched_protocol(value, name) = __mismatched("#{value.__inspect} does not respond to ##{name}")
  def __mismatched_search(list) = __mismatched("#{list.__inspect} does not match to find pattern")
  def __mismatched_rest(rest, has_keys) = __mismatched("#{"rest of " if has_keys}#{rest.__inspect} is not empty")

  def __mismatched_length(list, wanted, or_more)
    __mismatched("#{list.__inspect} length mismatch (given #{list.length}, expected #{wanted}#{"+" if or_more})")
  end

  def __mismatched_key(hash, key)
    Primitive.cold
    ::NoMatchingPatternKeyError.new("#{__inspect}: key not found: #{key.__inspect}", key:, matchee: hash).__throw
  end
end
