# frozen_string_literal: true

# Guards, answered for Ruby 4.0 on 64-bit Linux. Without a block, each gives its answer.

module Spec
  def self.compare_version(version) = [4, 0] <=> version.split(".").first(2).map(&:to_i)

  def self.version?(versions)
    return compare_version(versions) >= 0 if versions.is_a?(String)

    version?(versions.begin) && compare_version(versions.end) < (versions.exclude_end? ? 0 : 1)
  end

  def self.platform?(systems, sizes) = (systems.empty? || systems.include?(:linux)) && sizes.values.all?(64)

  def self.guard(holds)
    yield if holds && block_given?
    holds
  end
end

def ruby_version_is(versions, &) = Spec.guard(Spec.version?(versions), &)
def ruby_bug(_ticket, versions, &) = Spec.guard(!Spec.version?(versions), &)
def platform_is(*systems, **sizes, &) = Spec.guard(Spec.platform?(systems, sizes), &)
def platform_is_not(*systems, **sizes, &) = Spec.guard(!Spec.platform?(systems, sizes), &)
def not_supported_on(*engines, &) = Spec.guard(!engines.include?(:ruby), &)
def guard(condition, &) = Spec.guard(condition.call, &)
def guard_not(condition, &) = Spec.guard(!condition.call, &)
def little_endian(&) = Spec.guard(true, &)
def big_endian = false
def quarantine! = false
