module Internal
  # What Struct and Data share. The compiler gives each of their classes `__members` and `__values`.
  module Record
    def self.members(record) = Primitive.class_of(record).__members
    def self.same_class?(record, other) = Primitive.same?(Primitive.class_of(record), Primitive.class_of(other))

    def self.same_values?(record, other)
      return false unless Primitive.class_of(record) === other && same_class?(record, other)

      values = record.__values
      Recursion.guard(record, values, :==, other) { |recursive| recursive || values.__elements_equal?(other.__values) }
    end

    def self.eql_values?(record, other)
      return false unless Primitive.class_of(record) === other && same_class?(record, other)

      values = record.__values
      Recursion.guard(record, values, :eql?, other) { |recursive| recursive || values.__elements_eql?(other.__values) }
    end

    def self.hash_of(record)
      values = record.__values
      Hashing.guard(record, values) { values.__elements_hash(Primitive.identity(Primitive.class_of(record))) }
    end

    def self.each_pair(record)
      members(record).__search_beside(record.__values, 0) do |member, value|
        yield member, value
        nil
      end
      record
    end

    def self.to_hash(record)
      result = {}
      each_pair(record) do |member, value|
        block_given? ? result.__store_pair(yield(member, value)) : result.__store(member, value)
      end
      result
    end

    # The values for `keys`, up to the first one whose position the block does not know.
    def self.pick(record, keys)
      return to_hash(record) if keys.nil?
      raise TypeError, "wrong argument type #{keys.__class_name} (expected Array or nil)" unless Array === keys

      result = {}
      values = record.__values
      return result if keys.length > values.length

      keys.__each do |key|
        position = yield(key)
        position ? result.__store(key, Primitive.array_load(values, position)) : break
      end
      result
    end

    def self.position_of(record, name)
      members(record).find_index { |member| Symbol === name ? Primitive.same?(member, name) : member.to_s == name }
    end

    def self.describe(record, kind)
      name = Primitive.module_name(Primitive.class_of(record))
      name = nil if name&.start_with?("#")
      Recursion.guard(record, record.__values, :inspect, nil) do |recursive|
        next "#<#{kind} #{record.__class_name}:...>" if recursive

        fields = []
        each_pair(record) { |member, value| fields.__push("#{label(member)}=#{value.__inspect}") }
        "#<#{kind} #{name}#{" " if name && !fields.empty?}#{fields.join(", ")}>"
      end
    end

    def self.label(member)
      name = member.to_s
      member.__label? && !name.end_with?("?", "!") ? name : member.inspect
    end
  end
end
