# frozen_string_literal: true

require_relative "cases"

module Library
  # The source of a program that times some cases of a group, on one kind of element.
  #
  # Its arguments are pairs of a case's number and a size. For each it prints a digest of the case's result, and
  # the nanoseconds of CPU time that one evaluation takes.
  module Program
    LEAST_SECONDS = 0.01

    module_function

    def source(group, element, cases) = <<~RUBY
      Point = Struct.new(:x, :y)
      Coordinate = Data.define(:x, :y)

      def element(i) = #{ELEMENTS.fetch(element)}
      def now = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

      def report(text)
        rounds = 1
        while true
          start = now
          yield rounds
          seconds = now - start
          break if seconds >= #{LEAST_SECONDS}

          rounds *= seconds < #{LEAST_SECONDS / 16} ? 8 : 2
        end
        puts "\#{text.each_byte.inject(0) { |digest, byte| (digest * 31 + byte) % 1_000_000_007 }} \#{seconds * 1e9 / rounds}"
        $stdout.flush
      end

      #{cases.each_with_index.map { |code, number| methods_for(group, code, number) }.join("\n")}
      ARGV.map(&:to_i).each_slice(2) do |number, size|
        case number
        #{cases.each_index.map { |number| "when #{number} then time_#{number}(size)" }.join("\n  ")}
        end
      end
    RUBY

    # Taking turns between two sets of inputs, and keeping each result, stops a compiler from skipping the work.
    def methods_for(group, code, number)
      used = { "n" => "n", **group.variables.select { |name, _| code.match?(/\b#{name}\b/) } }
      <<~RUBY
        def case_#{number}(#{used.keys.join(", ")})
          #{code}
        end

        def repeat_#{number}(inputs, rounds)
          while (rounds -= 1) >= 0
            input = inputs[rounds & 1]
            $result_#{number} = case_#{number}(#{Array.new(used.size) { |index| "input[#{index}]" }.join(", ")})
          end
          $result_#{number}
        end

        def time_#{number}(n)
          inputs = Array.new(2) { [#{used.values.join(", ")}] }
          report(repeat_#{number}(inputs, 1).inspect) { |rounds| repeat_#{number}(inputs, rounds) }
        end
      RUBY
    end
  end
end
