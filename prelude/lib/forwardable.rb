# The `forwardable` library, which CRuby builds with computed `eval`. A call in a class body with literal arguments
# never gets here: passes/src/lower/delegators.rs turns it into plain methods.
module Forwardable
  VERSION = "1.4.0".freeze
  FORWARDABLE_VERSION = VERSION

  class << self
    attr_accessor :debug
  end

  def instance_delegate(table) = Internal::Delegation.each_pair(table) { |accessor, name| __send__(:def_instance_delegator, accessor, name) }
  def def_instance_delegators(accessor, *names) = Internal::Delegation.each(names) { |name| __send__(:def_instance_delegator, accessor, name) }
  def def_instance_delegator(accessor, name, as = name) = Internal::Delegation.define(Module === self ? self : singleton_class, accessor, name, as)

  alias delegate instance_delegate
  alias def_delegators def_instance_delegators
  alias def_delegator def_instance_delegator
end

module SingleForwardable
  def single_delegate(table) = Internal::Delegation.each_pair(table) { |accessor, name| __send__(:def_single_delegator, accessor, name) }
  def def_single_delegators(accessor, *names) = Internal::Delegation.each(names) { |name| __send__(:def_single_delegator, accessor, name) }
  def def_single_delegator(accessor, name, as = name) = Internal::Delegation.define(singleton_class, accessor, name, as)

  alias delegate single_delegate
  alias def_delegators def_single_delegators
  alias def_delegator def_single_delegator
end

module Internal
  module Delegation
    def self.each(names) = names.each { |name| yield name unless name.to_sym == :__send__ || name.to_sym == :__id__ }

    def self.each_pair(table)
      table.each do |names, accessor|
        Primitive.responds?(names, :each) ? names.each { |name| yield accessor, name } : yield(accessor, names)
      end
    end

    def self.define(owner, accessor, name, as)
      source = accessor.to_s.to_sym
      is_field = source.match?(/\A@\w+\z/)
      Primitive.refuse("delegating computed names to anything but an instance variable or a method") unless is_field || source.match?(/\A[a-z_]\w*[?!]?\z/)
      name = name.to_sym
      owner.define_method(as) do |*arguments, **options, &block|
        (is_field ? instance_variable_get(source) : __send__(source)).__send__(name, *arguments, **options, &block)
      end
    end
  end
end
