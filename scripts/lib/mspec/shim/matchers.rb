# frozen_string_literal: true

# The expectations that the rewriter leaves as calls. A matcher is a lambda that tests the actual value.

module Kernel
  def should(matcher) = Spec.holds(true, matcher.call(self))
  def should_not(matcher) = Spec.holds(false, matcher.call(self))
end

class Proc
  def should_raise(kind = Exception, message = nil, cause: (any_cause = true; nil))
    Spec.action = self
    error = Spec.check_error(kind, message)
    Spec.equal(true, error.cause, cause) unless any_cause
    yield error if block_given?
    true
  end

  def should_not_raise(*) = call
end

module Spec
  # Collects what is written to it.
  class Recorder
    attr_reader :text

    def initialize
      @text = +""
    end

    def write(*parts) = parts.each { |part| @text << part.to_s }
    def flush = self
  end

  class << self
    # What `check_error` runs.
    attr_writer :action
  end

  def self.check_error(kind, message)
    error = error_from_action or flunk("expected #{kind}, and nothing was raised")
    flunk("expected #{kind}, and got #{summary(error)}") unless kind === error
    flunk("expected #{message.inspect}, and got #{summary(error)}") if message && !(message === error.message)
    error
  end

  def self.summary(error) = "#{error.class.name}: #{error.message}"

  def self.error_from_action
    @action.call
    nil
  rescue Failure
    raise
  rescue Exception => e # rubocop:disable Lint/RescueException
    e
  end

  # What `action` writes to `$stdout` and to `$stderr`.
  def self.output_of(action)
    streams = [$stdout, $stderr]
    recorders = [Recorder.new, Recorder.new]
    $stdout, $stderr = recorders
    action.call
    recorders.map(&:text)
  ensure
    $stdout, $stderr = streams
  end
end

def be_close(expected, tolerance) = ->(actual) { actual == expected || (actual - expected).abs <= tolerance }
def be_positive_zero = ->(actual) { actual.inspect == "0.0" }
def be_negative_zero = ->(actual) { actual.inspect == "-0.0" }
def raise_consistent_error(kind, message = nil) = ->(action) { action.should_raise(kind, message) }

def be_computed_by(name, *extra)
  ->(rows) { rows.all? { |receiver, *arguments, expected| receiver.send(name, *arguments, *extra) == expected } }
end

def output(stdout = nil, stderr = nil)
  ->(action) { [stdout, stderr].zip(Spec.output_of(action)).all? { |wanted, text| wanted.nil? || wanted === text } }
end

def complain(message = /./, verbose: false)
  ->(action) { with_verbosity(verbose) { message === Spec.output_of(action).last } }
end
