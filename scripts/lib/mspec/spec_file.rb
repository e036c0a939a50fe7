# frozen_string_literal: true

require "shellwords"
require_relative "../tools"
require_relative "rewriter"
require_relative "tree"

module Mspec
  # `kind` is :passed, :refused or :wrong. A crash, a time-out and an internal error are all wrong.
  Verdict = Struct.new(:kind, :reason)

  # Runs one file's examples, in a copy of the tree that it may edit.
  class SpecFile
    COMPILE_LIMIT = 120
    RUN_LIMIT = 30
    # What a run gets on top for each other program that it may compile.
    PROGRAM_LIMIT = 10
    EVENT = /^<mspec> (\w+) (\d+) (.*)$/
    # How the stand-in for a body that does not compile fails. The number indexes `@parts`.
    LEFT_OUT = /left out (\d+)/

    # The verdict is nil until the example ends.
    Example = Struct.new(:name, :verdict)

    def initialize(tree, name, flags)
      @tree = tree
      @path = tree.add(name)
      @flags = flags
      @executable = "#{@path}.executable"
      @parts = tree.sources.flat_map { |path, text| Rewriter.parts(text).map { |part| [path, part] } }
      # Why each part has been taken out.
      @removed = {}
    end

    # Our verdict on each example that CRuby passes, by name, and how many others CRuby reached.
    def judge
      reference = cruby_verdicts
      names = reference.select { |_, verdict| verdict.kind == :passed }.keys
      return [{}, reference.size] if names.empty?

      verdicts, unreached = our_verdicts
      verdicts = names.to_h { |name| [name, verdicts.fetch(name, unreached)] }
      [verdicts.merge(excuses(verdicts)), reference.size - names.size]
    end

    private

    def cruby_verdicts = run_examples([Tools.cruby, "--disable-gems"], Tools.cruby, "--disable-gems", @path).first

    # Takes out what is refused outside the examples, until the rest runs to its end.
    def our_verdicts
      loop do
        failure = build
        return [{}, failure] if failure

        verdicts, unreached = run_examples([Tools.compiler, "--no-cache", *@flags], @executable)
        culprit = part_at(*unreached.reason.match(/^(.+):(\d+): yarv2llvm/)&.captures) if unreached.kind == :refused
        return [verdicts, unreached] unless culprit

        @removed[culprit] = unreached
      end
    end

    # An example that CRuby cannot pass either, once a statement is taken out, shares that statement's verdict.
    def excuses(verdicts)
      causes = @removed.reject { |(_, part), _| part.example }.values
      return {} if causes.empty?

      reference = cruby_verdicts
      cause = causes.find { |verdict| verdict.kind == :wrong } || causes.first
      verdicts.select { |name, ours| ours.kind == :wrong && reference[name]&.kind != :passed }.transform_values { cause.dup }
    end

    # Compiles all that can be compiled. Gives a verdict if nothing can.
    def build
      while (outcome = compile([]))
        culprit = part_at(*first_error(outcome).match(/\[(.+):(\d+):\d+\]/)&.captures)
        suspects = @parts.select { |_, part| part.example } - @removed.keys
        return failure_of(outcome) if culprit.nil? && (outcome.status == "timed out" || compile(suspects))

        culprit, outcome = bisect(suspects, outcome) unless culprit
        @removed[culprit] = failure_of(outcome)
      end
    end

    # Gives nil on success.
    def compile(also_removed)
      @tree.sources.each do |path, text|
        gone = (@removed.keys + also_removed).select { |its_path, _| its_path == path }
        stand_ins = gone.to_h { |key| [key.last, key.last.example ? " flunk 'left out #{@parts.index(key)}' " : "nil"] }
        File.binwrite(path, Rewriter.replace_parts(text, stand_ins))
      end
      outcome = Tools.run(Tools.compiler, *@flags, "-o", @executable, @path, limit: COMPILE_LIMIT)
      outcome unless outcome.status == 0
    end

    # The smallest part that holds the line and is still there.
    def part_at(path = nil, line = nil)
      holders = (@parts - @removed.keys).select { |its_path, part| its_path == path && part.lines.cover?(line.to_i) }
      holders.min_by { |_, part| part.bytes.size }
    end

    # The last of the shortest run of `suspects` that fails to compile, and how that fails.
    def bisect(suspects, outcome)
      index = (0...suspects.size - 1).bsearch do |last|
        failure = compile(suspects.drop(last + 1))
        outcome = failure if failure
        !failure.nil?
      end
      [suspects[index || -1], outcome]
    end

    def first_error(outcome) = outcome.stderr[/^ *[x×] .*/m] || outcome.stderr

    def failure_of(outcome)
      reason = first_error(outcome).lines.first(2).join.sub(/\A *[x×] /, "").sub(/\n *[,╭].*/m, "")
      return Verdict.new(:refused, reason) if outcome.status == 1

      Verdict.new(:wrong, "compiler status #{outcome.status}: #{reason}")
    end

    # Gives the verdicts by name, and the verdict for examples that were never reached. When an example
    # ends the process, the file runs again without it. `ruby` runs the programs that examples start.
    def run_examples(ruby, *command)
      env = { "MSPEC_RUBY" => ruby.shelljoin }
      limit = RUN_LIMIT + (PROGRAM_LIMIT * @tree.sources.each_value.sum { |text| text.scan("ruby_exe").size })
      fatal = {}
      loop do
        outcome = Tools.run(*command, *fatal.keys, limit:, env:, chdir: File.dirname(@path))
        examples, broken = read_events(outcome.stdout)
        number, unfinished = examples.find { |_, example| example.verdict.nil? }
        next fatal[number] = Example.new(unfinished.name, death(outcome)) if number && !fatal.key?(number)

        return [by_name(examples.merge(fatal)), outcome.status == 0 && broken ? broken : death(outcome)]
      end
    end

    def read_events(stdout)
      examples = Hash.new { Example.new }
      broken = nil
      stdout.scan(EVENT) do |event, number, text|
        case event
        when "started" then examples[number] = Example.new(text)
        when "broken" then broken ||= Verdict.new(:wrong, "outside any example: #{text}")
        when "passed" then examples[number].verdict = Verdict.new(:passed)
        else examples[number].verdict = failed(text)
        end
      end
      [examples, broken]
    end

    def failed(text)
      index = text[LEFT_OUT, 1]
      index ? @removed.fetch(@parts[index.to_i]).dup : Verdict.new(:wrong, text)
    end

    def death(outcome)
      reason = outcome.stderr.lines.last(3).join
      return Verdict.new(:refused, reason) if outcome.status == Tools::DEFERRED_REFUSAL_STATUS

      Verdict.new(:wrong, "status #{outcome.status}: #{reason}")
    end

    # Names can repeat, so each gets a count.
    def by_name(examples)
      seen = Hash.new(0)
      in_order = examples.sort_by { |number, _| number.to_i }.map(&:last)
      in_order.to_h { |example| [[example.name, seen[example.name] += 1], example.verdict] }
    end
  end
end
