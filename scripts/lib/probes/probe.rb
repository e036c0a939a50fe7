# frozen_string_literal: true

# A probe runs under CRuby and compiled. It prints one line for each seed from its first argument to its second.
module Probe
  module_function

  def run
    $stdout.sync = true
    Integer(ARGV[0]).upto(Integer(ARGV[1])) do |seed|
      # Seeding a Random costs more than a case does.
      @state = (seed * 2_654_435_761) & 0xffff_ffff
      puts yield
    end
  end

  def below(limit)
    @state = ((@state * 1_664_525) + 1_013_904_223) & 0xffff_ffff
    (((@state ^ (@state >> 15)) * 0x2c1b_3c6d) >> 20) % limit
  end

  def pick(choices) = choices[below(choices.size)]
  def one_in?(count) = below(count) == 0
  def several(most, &) = Array.new(below(most + 1), &).join

  # The block's text, or its error.
  def attempt
    yield
  rescue StandardError => e
    "#{e.class}: #{e.message.b.inspect}"
  end
end
