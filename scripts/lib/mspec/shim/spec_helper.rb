# frozen_string_literal: true

# Stands in for `spec_helper.rb`: the part of mspec that most specs use, in plain Ruby. It runs under CRuby and
# under the compiler alike, on files that the rewriter has simplified.
#
# Examples are numbered in the order they are reached, and those whose numbers are in ARGV are passed over.
# Each event is one line of standard output: "<mspec>", a word, the example's number and some text.

Warning[:deprecated] = true

module Spec
  # Not a StandardError, so that an example's own `rescue` does not hide it.
  class Failure < ScriptError; end

  # A `describe` block that is running.
  class Group
    attr_reader :name, :before_all, :before_each, :after_each, :after_all

    def initialize(name)
      @name = name
      @before_all = []
      @before_each = []
      @after_each = []
      @after_all = []
    end

    def before(scope, &hook) = (scope == :all ? @before_all : @before_each) << hook
    def after(scope, &hook) = (scope == :all ? @after_all : @after_each) << hook
  end

  PASSED_OVER = ARGV.map(&:to_i)
  ARGV.clear
  GROUPS = []
  SHARED = {}
  # What to check and undo when the current example ends.
  CLEAN_UPS = []
  @examples = 0

  class << self
    # The block for `group` or `example`. Were it an argument, each block would get its own copy of them.
    attr_writer :group_body, :example_body
  end

  def self.group(name)
    GROUPS << Group.new(name)
    @group_body.call
    GROUPS.last.after_all.each(&:call)
  rescue Exception => e # rubocop:disable Lint/RescueException
    report("broken", summary(e))
  ensure
    GROUPS.pop
  end

  def self.example(name)
    @examples += 1
    return if PASSED_OVER.include?(@examples)

    report("started", "#{GROUPS.map(&:name).join(" ")} #{name}")
    begin
      set_up
      @example_body.call
    ensure
      tear_down
    end
    report("passed", "")
  rescue Exception => e # rubocop:disable Lint/RescueException
    report("failed", summary(e))
  end

  # `before :all` runs inside the first example that needs it, so that a refusal in it has an owner.
  def self.set_up
    GROUPS.each { |group| group.before_all.shift.call until group.before_all.empty? }
    GROUPS.each { |group| group.before_each.each(&:call) }
  end

  def self.tear_down
    GROUPS.reverse_each { |group| group.after_each.each(&:call) }
  ensure
    clean_up
  end

  def self.clean_up
    CLEAN_UPS.pop.call unless CLEAN_UPS.empty?
  ensure
    clean_up unless CLEAN_UPS.empty?
  end

  def self.report(event, text)
    STDOUT.write("\n<mspec> #{event} #{@examples} #{text.inspect}\n")
    STDOUT.flush
  end

  def self.equal(wanted, actual, expected)
    return if actual == expected ? wanted : !wanted

    raise Failure, "expected #{actual.inspect} #{wanted ? "==" : "!="} #{expected.inspect}"
  end

  def self.holds(wanted, result)
    raise Failure, "expected the test to be #{wanted}, and it was #{result.inspect}" unless result ? wanted : !wanted
  end
end

def describe(name, shared: false, &body)
  return Spec::SHARED[name] = body if shared

  Spec.group_body = body
  Spec.group(name.to_s)
end

def context(name, &) = describe(name, &)

def it(name, &body)
  Spec.example_body = body
  Spec.example(name) if body
end

def specify(name = "", &) = it(name, &)
def before(scope = :each, &) = Spec::GROUPS.last.before(scope, &)
def after(scope = :each, &) = Spec::GROUPS.last.after(scope, &)
def it_should_behave_like(name) = describe("(#{name})") { Spec::SHARED.fetch(name).call }

def it_behaves_like(name, method, object = nil)
  before(:all) do
    @method = method
    @object = object
  end
  it_should_behave_like(name)
end

require_relative "guards"
require_relative "helpers"
require_relative "matchers"
require_relative "mocks"
require_relative "files"
require_relative "programs"
