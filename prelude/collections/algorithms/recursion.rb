module Internal
  # Protects a walk over a container that may contain itself.
  module Recursion
    # Yields whether this walk is already inside `owner`. When the types of `contents` rule out a cycle,
    # the test folds and no bookkeeping is compiled.
    def self.guard(owner, contents, tag, other, &block)
      shallow?(contents) ? yield(false) : owner.__guard_recursion(tag, other, &block)
    end

    def self.shallow?(array)
      array.__search_beside(array, 0) { |element, _| Array === element ? !flat?(element) : !leaf?(element) }.nil?
    end

    def self.flat?(array) = array.__search_beside(array, 0) { |element, _| !leaf?(element) }.nil?

    def self.leaf?(value)
      case value
      when Integer, Float, Symbol, String, NilClass, TrueClass, FalseClass then true
      else false
      end
    end
  end
end
