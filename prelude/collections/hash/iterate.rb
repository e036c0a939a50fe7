# Visiting, filtering, transforming and merging hashes.
class Hash
  def each
    return __enumerator(__method__) unless block_given?

    __each_live { |entry| yield [__key(entry), __value(entry)] }
  end
  alias each_pair each

  def each_key = block_given? ? __each_live { |entry| yield __key(entry) } : __enumerator(:each_key)
  def each_value = block_given? ? __each_live { |entry| yield __value(entry) } : __enumerator(:each_value)

  # Of Enumerable's methods, only this one gives a key and a value to a lambda that takes two arguments.
  def map(&block) = block&.lambda? && __takes_pair?(block) ? super { |key, value| yield key, value } : super
  alias collect map

  def keys = __column(@keys)
  def values = __column(@values)
  def to_a = __collect { |entry| [__key(entry), __value(entry)] }
  def to_hash = self
  def deconstruct_keys(_keys) = self

  def to_h
    return Primitive.same?(Primitive.class_of(self), Hash) ? self : {}.replace(self) unless block_given?

    result = {}.__reserve(@size)
    __each { |key, value| result.__store_pair(yield(key, value)) }
    result
  end

  def flatten(depth = 1) = to_a.flatten(depth.__to_index)

  def any?(pattern = (no_pattern = true; nil), &block)
    __block_unused if block_given? && !no_pattern
    __each { |key, value| return true if [[key, value]].__satisfy?(pattern, no_pattern, &block) }
    false
  end

  def select
    return __enumerator(__method__) unless block_given?

    result = __blank
    __each_live do |entry|
      key = __key(entry)
      value = __value(entry)
      digest = Primitive.array_load(@digests, entry)
      result.__append(key, value, digest) if yield(key, value)
    end
    result
  end
  alias filter select

  def reject = block_given? ? select { |key, value| !yield(key, value) } : __enumerator(:reject)

  def compact
    result = __blank.__take_defaults(self)
    __each { |key, value| result.__add(key, value) unless NilClass === value }
    result
  end

  def slice(*keys)
    keys.__fold(__blank, 0) do |result, key|
      entry = __entry(key)
      result.__store(key, __value(entry)) if entry >= 0
      result
    end
  end

  def except(*keys)
    result = __blank.__copy_table(self)
    keys.__each { |key| result.delete(key) }
    result
  end

  def reject!
    return __enumerator(:reject!) unless block_given?

    __check_frozen
    before = @size
    __each_live do |entry|
      next unless yield(__key(entry), __value(entry))

      __check_frozen
      __remove(entry)
    end
    self unless @size == before
  end

  def select! = block_given? ? reject! { |key, value| !yield(key, value) } : __enumerator(__method__)
  alias filter! select!

  def delete_if(&block) = block_given? ? reject!(&block) || self : __enumerator(:delete_if)
  def keep_if(&block) = block_given? ? select!(&block) || self : __enumerator(:keep_if)
  def compact! = reject! { |_, value| NilClass === value }

  def invert
    result = {}.__reserve(@size)
    __each { |key, value| result.__store(value, key) }
    result
  end

  def transform_values(&block)
    return __enumerator(:transform_values) unless block_given?

    (__compact? ? self : __blank.__copy_table(self)).__map_arrays_to(__blank, &block)
  end

  def transform_values!
    return __enumerator(:transform_values!) unless block_given?

    __check_frozen
    __each_live do |entry|
      value = yield(__value(entry))
      __check_frozen
      Primitive.array_store(@values, entry, value) if __live?(entry)
    end
  end

  def transform_keys(mapping = (no_mapping = true; nil), &block)
    return __enumerator(:transform_keys) if no_mapping && !block_given?

    mapping = mapping.__to_hash unless no_mapping
    result = {}.__reserve(@size)
    __each { |key, value| result.__store(__new_key(key, mapping, &block), value) }
    result
  end

  def transform_keys!(mapping = (no_mapping = true; nil), &block)
    return __enumerator(:transform_keys!) if no_mapping && !block_given?

    mapping = mapping.__to_hash unless no_mapping
    __check_frozen
    written = __blank
    to_a.__each do |key, value|
      new_key = __new_key(key, mapping, &block)
      delete(key) unless written.key?(key)
      __store(new_key, value)
      written.__add(new_key, true)
    end
    self
  end

  def merge(*others, &block) = Primitive.class_of(self).allocate.replace(self).update(*others, &block)

  def update(*others)
    __check_frozen
    others.__fold(self, 0) do |_, other|
      other = other.__to_hash
      next __absorb(other) unless block_given?

      other.__each { |key, value| __modify(key, value) { |old| yield(key, old, value) } }
      self
    end
  end
  alias merge! update

  def __takes_pair?(block) = Primitive.fixnum_le(2, block.arity) || Primitive.fixnum_le(block.arity, -3)

  def __column(array)
    result = Primitive.array_new(@size)
    return result.__concat(array) if __compact?

    __each_live { |entry| result.__push(Primitive.array_load(array, entry)) }
    result
  end

  def __collect
    result = Primitive.array_new(@size)
    __each_live { |entry| result.__push(yield(entry)) }
    result
  end

  def __new_key(key, mapping)
    entry = mapping ? mapping.__entry(key) : -1
    return mapping.__value(entry) if mapping && entry >= 0

    block_given? ? yield(key) : key
  end
end
