# frozen_string_literal: true

# Mocked methods. They are singleton methods, which last until the example ends.

module Spec
  # One expected call, or kind of call.
  class Stub
    def initialize(name, least, most)
      @name = name
      @least = least
      @most = most
      @calls = 0
      @results = []
      @yields = []
    end

    def with(*arguments) = tap { @arguments = arguments == [:no_args] ? [] : arguments }
    def and_raise(*error) = tap { @error = error }
    def and_yield(*arguments) = tap { @yields << arguments }
    def exactly(count) = between(count, count)
    def at_least(count) = between(count, nil)
    def at_most(count) = between(0, count)
    def any_number_of_times = at_least(0)
    def once = exactly(1)
    def twice = exactly(2)
    def times = self

    def and_return(*results)
      @results = results
      results.size > 1 && @most == 1 ? exactly(results.size) : self
    end

    def accepts?(arguments) = @arguments.nil? || @arguments == [:any_args] || @arguments == arguments

    def call
      @calls += 1
      @yields.each { |arguments| yield(*arguments) }
      raise(*@error) if @error

      @results.size > 1 ? @results.shift : @results.first
    end

    def verify
      flunk("#{@name} was called #{@calls} times") if @calls < @least || (@most && @calls > @most)
    end

    private

    def between(least, most)
      words = { once: 1, twice: 2 }
      @least = words.fetch(least, least)
      @most = words.fetch(most, most)
      self
    end
  end

  # Each is an object's id, a method's name, and that method's stubs.
  MOCKED = []

  def self.intercept(object, name)
    stubs = []
    owner = stub_owner(object)
    owner.define_method(name) do |*arguments, &block|
      stub = stubs.find { |candidate| candidate.accepts?(arguments) } or Spec.unexpected(name)
      stub.call(&block)
    end
    MOCKED << [object.__id__, name, stubs]
    CLEAN_UPS << lambda do
      MOCKED.pop
      owner.remove_method(name) unless object.frozen?
    end
    stubs
  end

  def self.unexpected(name) = flunk("#{name} got other arguments")

  # A class or module outlives the example, so its own singleton methods must survive.
  def self.stub_owner(object)
    return object.singleton_class unless object.is_a?(Module)

    owner = Module.new
    object.singleton_class.prepend(owner)
    owner
  end

  def self.stubs_for(id, name) = MOCKED.find { |other, its_name| other == id && its_name == name }&.last

  def self.add_stub(stubs, stub)
    stubs << stub
    CLEAN_UPS << -> { stub.verify }
    stub
  end

  def self.stub(object, name, least, most)
    add_stub(stubs_for(object.__id__, name) || intercept(object, name), Stub.new(name, least, most))
  end
end

module Kernel
  def should_receive(name) = Spec.stub(self, name.to_sym, 1, 1)
  def should_not_receive(name) = Spec.stub(self, name.to_sym, 0, 0)
  def stub!(name) = Spec.stub(self, name.to_sym, 0, nil)
end

class MockObject; end

class NumericMockObject < Numeric
  # Numeric forbids singleton methods through this hook.
  def singleton_method_added(_name) = nil # rubocop:disable Lint/MissingSuper
end

class MockIntObject
  def initialize(value)
    @value = value
  end

  def to_int = @value.to_int
end

def mock(_name = nil) = MockObject.new
def mock_numeric(_name = nil) = NumericMockObject.new
def mock_int(value) = MockIntObject.new(value)
