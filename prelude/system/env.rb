ENV = Internal::Environment.new

module Internal
  # ENV. It holds nothing: every method asks the process, and the queries work on a snapshot.
  class Environment
    include Enumerable

    def [](name)
      value = System.buffer
      Primitive.environment_get(__name(name), value) ? value.freeze : nil
    end

    def []=(name, value)
      name = __name(name)
      if value.nil?
        Primitive.environment_remove(name)
      else
        text = System.c_string(value, "bad environment variable value: contains null byte")
        System.check(Primitive.environment_set(name, text), "setenv(#{name})")
      end
      value
    end
    alias store []=

    def fetch(name, default = (required = true; nil))
      __warning("block supersedes default value argument") if block_given? && !required
      value = self[name]
      return value if value
      return yield name if block_given?
      raise KeyError.new("key not found: \"#{name.__to_str}\"", receiver: self, key: name) if required

      default
    end

    def delete(name)
      value = self[name]
      self[name] = nil
      value.nil? && block_given? ? yield(name) : value
    end

    def key?(name) = !self[name].nil?
    alias has_key? key?
    alias include? key?
    alias member? key?

    def value?(value) = Primitive.responds?(value, :to_str) ? values.include?(value.__to_str) : nil
    alias has_value? value?

    def keys = System.items(Primitive.environment_names).each(&:freeze)
    def values = keys.filter_map { |name| self[name] }
    def values_at(*names) = names.__map { |name| self[name] }
    def key(value) = to_hash.key(value.__to_str)
    def assoc(name) = (value = self[name]) && [name.__to_str, value]
    def rassoc(value) = Primitive.responds?(value, :to_str) ? to_hash.rassoc(value.__to_str) : nil
    def slice(*names) = to_hash.slice(*names.__map { |name| __name(name) })
    def except(*names) = to_hash.except(*names.__map { |name| __name(name) })
    def invert = to_hash.invert
    def to_a = to_hash.to_a
    def to_h(&block) = to_hash.to_h(&block)
    def empty? = keys.empty?
    def size = keys.size
    alias length size

    def to_hash
      variables = {}
      keys.__each do |name|
        value = self[name]
        variables[name] = value if value
      end
      variables
    end

    def select(&block) = block ? to_hash.select(&block) : to_enum(:select) { size }
    alias filter select
    def reject(&block) = block ? to_hash.reject(&block) : to_enum(:reject) { size }

    def each
      return to_enum(:each) { size } unless block_given?

      to_hash.each { |pair| yield pair }
      self
    end
    alias each_pair each

    def each_key
      return to_enum(:each_key) { size } unless block_given?

      keys.__each { |name| yield name }
      self
    end

    def each_value
      return to_enum(:each_value) { size } unless block_given?

      values.__each { |value| yield value }
      self
    end

    def reject!
      return to_enum(:reject!) { size } unless block_given?

      before = size
      to_hash.each { |name, value| delete(name) if yield name, value }
      size == before ? nil : self
    end

    def select!
      return to_enum(:select!) { size } unless block_given?

      reject! { |name, value| !yield(name, value) }
    end
    alias filter! select!

    def delete_if(&block) = block ? reject!(&block) || self : to_enum(:delete_if) { size }
    def keep_if(&block) = block ? select!(&block) || self : to_enum(:keep_if) { size }
    def clear = delete_if { true }

    def update(*hashes)
      hashes.__each do |hash|
        hash.__to_hash.each do |name, value|
          self[name] = block_given? && key?(name) ? yield(name, self[name], value) : value
        end
      end
      self
    end
    alias merge! update

    def replace(hash)
      hash = hash.__to_hash
      stale = keys - hash.keys.__map { |name| __name(name) }
      update(hash)
      stale.__each { |name| delete(name) }
      self
    end

    def shift = (name = keys.first) && [name, delete(name)]
    def rehash = nil
    def to_s = "ENV"
    def inspect = to_hash.inspect
    def class = Object
    def freeze = raise(TypeError, "ENV cannot be frozen")
    def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

    def clone(freeze: nil)
      unless freeze.nil? || TrueClass === freeze || FalseClass === freeze
        raise ArgumentError, "unexpected value for freeze: #{freeze.__class_name}"
      end

      raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
    end

    def __name(name) = System.c_string(name, "bad environment variable name: contains null byte")
  end
end
