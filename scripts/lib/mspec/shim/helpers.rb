# frozen_string_literal: true

# The values and small conveniences that specs take for granted.

TOLERANCE = 0.00003

module ScratchPad
  def self.record(value) = @recorded = value
  def self.recorded = @recorded
  def self.clear = @recorded = nil
  def self.<<(value) = @recorded << value
end

module SpecEvaluate
  class << self
    attr_accessor :desc
  end
end

def nan_value = Float::NAN
def infinity_value = Float::INFINITY
def bignum_value(plus = 0) = (2**64) + plus
def fixnum_max = (2**62) - 1
def fixnum_min = -(2**62)
def max_long = (2**63) - 1
def min_long = -(2**63)

def flunk(reason = "flunked") = raise(Spec::Failure, reason)
def fixture(file, *names) = File.join(File.dirname(file).delete_suffix("/shared").delete_suffix("/fixtures"), "fixtures", *names)

def with_verbosity(level)
  previous = $VERBOSE
  $VERBOSE = level
  yield
ensure
  $VERBOSE = previous
end

def suppress_warning(&) = with_verbosity(nil, &)
def suppress_keyword_warning(&) = suppress_warning(&)
