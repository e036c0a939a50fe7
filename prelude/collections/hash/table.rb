# The table behind Hash.
#
# Entries lie in insertion order in three parallel arrays. A deleted entry keeps its key and value, so that
# nil stays out of their types, and has a digest of -1 until the next rebuild drops it.
#
# Up to eight entries are scanned. Beyond that, `@slots` is an open-addressed index, never over half full.
# A slot holds an entry's digest above its 31-bit number, or -1 if it is empty, or -2 if it was vacated.
class Hash
  Primitive.container

  def self.allocate = Primitive.allocate(self).__setup

  def __setup(default = nil, capacity = 4)
    Primitive.static(:capacity)
    @keys = Primitive.array_new(capacity)
    @values = Primitive.array_new(capacity)
    @digests = Primitive.array_new(capacity)
    @slots = nil
    @size = 0
    @oldest = 0
    @iterators = 0
    @by_identity = nil
    @default = default
    @default_proc = nil
    self
  end

  def __key(entry) = Primitive.array_load(@keys, entry)
  def __value(entry) = Primitive.array_load(@values, entry)
  def __iterating? = Primitive.fixnum_lt(0, @iterators)

  def __live?(entry)
    Primitive.index_within?(entry, Primitive.array_length(@digests)) &&
      Primitive.fixnum_le(0, Primitive.array_load(@digests, entry))
  end

  def __digest(key) = Internal::Hashing.digest(@by_identity ? Primitive.identity(key) : Internal::Hashing.of(key))

  # The key's entry, or -1.
  def __entry(key) = Primitive.int_eq(@size, 0) ? -1 : __find(key, __digest(key))

  # The key's value, or else the block's.
  def __lookup(key)
    entry = __entry(key)
    Primitive.fixnum_lt(entry, 0) ? yield : __value(entry)
  end

  def __store(key, value)
    digest = __digest(key)
    entry = __find(key, digest)
    Primitive.fixnum_lt(entry, 0) ? __append(__own(key), value, digest) : Primitive.array_store(@values, entry, value)
    value
  end

  # Adds the key itself, never a copy, unless it is there. Tells whether it was new.
  def __add(key, value)
    digest = __digest(key)
    return false unless Primitive.fixnum_lt(__find(key, digest), 0)

    __append(key, value, digest)
    true
  end

  # The key's value, which the block makes if there is none. The block must leave this hash alone.
  def __ensure(key)
    digest = __digest(key)
    entry = __find(key, digest)
    return __value(entry) unless Primitive.fixnum_lt(entry, 0)

    value = yield
    __append(__own(key), value, digest)
    value
  end

  # Stores `initial` under a new key, or else what the block makes of the old value.
  def __modify(key, initial)
    digest = __digest(key)
    entry = __find(key, digest)
    return __append(__own(key), initial, digest) if Primitive.fixnum_lt(entry, 0)

    value = yield(__value(entry))
    # The block may have moved or removed the entry.
    __live?(entry) && __entry_has?(entry, key) ? Primitive.array_store(@values, entry, value) : __store(key, value)
  end

  def __own(key)
    return key unless String === key && !@by_identity && !Primitive.frozen?(key)

    Primitive.same?(Primitive.class_of(key), String) ? key.__copy.freeze : key
  end

  def __find(key, digest)
    slots = @slots
    return __scan(key, digest) unless slots

    mask = Primitive.fixnum_sub(Primitive.array_length(slots), 1)
    probe = Primitive.int_and(digest, mask)
    until Primitive.int_eq(slot = Primitive.array_load(slots, probe), -1)
      entry = Primitive.int_and(slot, 0x7fff_ffff)
      return entry if Primitive.int_eq(Primitive.int_shr(slot, 31), digest) && __entry_has?(entry, key)

      probe = Primitive.int_and(Primitive.fixnum_add(probe, 1), mask)
    end
    -1
  end

  def __scan(key, digest)
    entry = 0
    while Primitive.index_within?(entry, Primitive.array_length(@digests))
      return entry if Primitive.int_eq(Primitive.array_load(@digests, entry), digest) && __entry_has?(entry, key)

      entry = Primitive.fixnum_add(entry, 1)
    end
    -1
  end

  # The bounds are checked on both sides of `eql?`, which may be user code that shrinks this hash.
  def __entry_has?(entry, key)
    return false unless Primitive.index_within?(entry, Primitive.array_length(@keys))
    return Primitive.same?(key, __key(entry)) if @by_identity

    key.__eql?(__key(entry)) && Primitive.index_within?(entry, Primitive.array_length(@keys))
  end

  # Adds an entry for a key that is known to be absent.
  def __append(key, value, digest)
    __refuse_new_key if __iterating?
    slots = @slots
    room = slots ? Primitive.int_shr(Primitive.array_length(slots), 1) : 8
    __rebuild unless Primitive.fixnum_lt(Primitive.array_length(@digests), room)
    slots = @slots
    __link(slots, Primitive.array_length(@digests), digest) if slots
    @keys.__push(key)
    @values.__push(value)
    @digests.__push(digest)
    @size = Primitive.fixnum_add(@size, 1)
    self
  end

  def __link(slots, entry, digest)
    mask = Primitive.fixnum_sub(Primitive.array_length(slots), 1)
    probe = Primitive.int_and(digest, mask)
    while Primitive.fixnum_le(0, Primitive.array_load(slots, probe))
      probe = Primitive.int_and(Primitive.fixnum_add(probe, 1), mask)
    end
    Primitive.array_store(slots, probe, __slot(entry, digest))
  end

  def __slot(entry, digest) = Primitive.fixnum_add(Primitive.fixnum_mul(digest, 0x8000_0000), entry)

  def __remove(entry)
    return unless __live?(entry)

    slots = @slots
    __unlink(slots, entry, Primitive.array_load(@digests, entry)) if slots
    Primitive.array_store(@digests, entry, -1)
    @size = Primitive.fixnum_sub(@size, 1)
    @oldest = Primitive.fixnum_add(@oldest, 1) while @oldest < Primitive.array_length(@digests) && !__live?(@oldest)
  end

  def __unlink(slots, entry, digest)
    mask = Primitive.fixnum_sub(Primitive.array_length(slots), 1)
    probe = Primitive.int_and(digest, mask)
    until Primitive.int_eq(Primitive.array_load(slots, probe), __slot(entry, digest))
      probe = Primitive.int_and(Primitive.fixnum_add(probe, 1), mask)
    end
    Primitive.array_store(slots, probe, -2)
  end

  # Drops deleted entries, and makes an index with room for at least half as many entries again.
  def __rebuild
    __compact if Primitive.fixnum_lt(@size, Primitive.array_length(@digests))
    Primitive.fixnum_lt(@size, 8) ? @slots = nil : __make_slots(Primitive.fixnum_mul(@size, 3))
  end

  # Makes room in an empty hash for the entries that are expected. Many may be repeats, so there is a limit.
  def __reserve(expected)
    return self if Primitive.fixnum_le(expected, 8)

    expected = 0x10000 if Primitive.fixnum_lt(0x10000, expected)
    @keys.__grow(expected)
    @values.__grow(expected)
    @digests.__grow(expected)
    __make_slots(Primitive.fixnum_mul(expected, 2))
    self
  end

  def __make_slots(least)
    count = 32
    count = Primitive.fixnum_mul(count, 2) while Primitive.fixnum_lt(count, least)
    slots = Primitive.array_new(count).__extend(count, -1)
    @digests.__each_index { |entry| __link(slots, entry, Primitive.array_load(@digests, entry)) }
    @slots = slots
  end

  def __compact
    kept = 0
    @digests.__each_index do |entry|
      next unless __live?(entry)

      Primitive.array_store(@keys, kept, __key(entry))
      Primitive.array_store(@values, kept, __value(entry))
      Primitive.array_store(@digests, kept, Primitive.array_load(@digests, entry))
      kept = Primitive.fixnum_add(kept, 1)
    end
    __truncate(kept)
  end

  def __truncate(size)
    Primitive.array_set_length(@keys, size)
    Primitive.array_set_length(@values, size)
    Primitive.array_set_length(@digests, size)
    @slots = nil
    @size = size
    @oldest = 0
    self
  end

  # Yields the number of each entry. Until it ends, keys may go but not come.
  def __each_live
    @iterators = Primitive.fixnum_add(@iterators, 1)
    begin
      entry = @oldest
      while Primitive.index_within?(entry, Primitive.array_length(@digests))
        yield entry if Primitive.fixnum_le(0, Primitive.array_load(@digests, entry))
        entry = Primitive.fixnum_add(entry, 1)
      end
    ensure
      @iterators = Primitive.fixnum_sub(@iterators, 1)
    end
    self
  end

  def __each = __each_live { |entry| yield __key(entry), __value(entry) }

  # Takes the entries of `other`, which compares keys as this hash does, in place of its own.
  def __copy_table(other)
    __truncate(0)
    other.__compact? ? other.__copy_arrays_to(self) : other.__copy_entries_to(self)
  end

  # Whether no entry has been deleted since the last rebuild.
  def __compact? = Primitive.int_eq(@size, Primitive.array_length(@digests))

  # The next three fill a `target` that is empty and compares keys as this hash does.
  def __copy_arrays_to(target) = target.__fill(@keys, @values, @digests, @slots)

  def __copy_entries_to(target)
    __each_live { |entry| target.__append(__key(entry), __value(entry), Primitive.array_load(@digests, entry)) }
    target
  end

  # The block gives each new value. It may change this hash, so all is copied first.
  def __map_arrays_to(target, &block)
    values = @values.__copy
    target.__fill(@keys, [], @digests, @slots).__fill_values(values.__map(&block))
  end

  def __fill_values(values)
    @values.__concat(values)
    self
  end

  def __fill(keys, values, digests, slots)
    @keys.__concat(keys)
    @values.__concat(values)
    @digests.__concat(digests)
    @slots = slots&.__copy
    @size = Primitive.array_length(digests)
    self
  end

  # An empty Hash that compares keys as this one does.
  def __blank = @by_identity ? {}.compare_by_identity : {}

  def __reindex
    keys = self.keys
    values = self.values
    __truncate(0)
    keys.__each_index do |index|
      key = Primitive.array_load(keys, index)
      value = Primitive.array_load(values, index)
      digest = __digest(key)
      entry = __find(key, digest)
      entry < 0 ? __append(key, value, digest) : Primitive.array_store(@values, entry, value)
    end
    self
  end

  def __refuse_new_key
    Primitive.cold
    raise "can't add a new key into hash during iteration"
  end
end
