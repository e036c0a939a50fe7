# frozen_string_literal: true

require_relative "../tools"
require_relative "rewriter"

module Mspec
  # `kind` is :passed, :refused or :wrong. A crash, a time-out and an internal error are all wrong.
  Verdict = Struct.new(:kind, :reason)

  # Runs one file's examples, in a copy of the tree that it may edit.
  class SpecFile
    COMPILE_LIMIT = 180
    RUN_LIMIT = 20
    EVENT = /^<mspec> (\w+) (\d+) (.*)$/
    # How the stand-in for a body that does not compile fails. The number indexes `@bodies`.
    LEFT_OUT = /left out (\d+)/

    # The body of an `it`, in this file or in one that it requires.
    Body = Struct.new(:path, :block)
    # The verdict is nil until the example ends.
    Example = Struct.new(:name, :verdict)

    def initialize(path, flags)
      @path = path
      @flags = flags
      @executable = "#{path}.executable"
      @sources = {}
      read_with_requires(path)
      @bodies = @sources.flat_map { |file, text| Rewriter.example_blocks(text).map { |block| Body.new(file, block) } }
      @compile_failures = {}
    end

    # Our verdict on each example that CRuby passes, by name, and how many others CRuby reached.
    def judge
      reference, = run_examples(Tools.cruby, "--disable-gems", @path)
      names = reference.select { |_, verdict| verdict.kind == :passed }.keys
      return [{}, reference.size] if names.empty?

      failure = build
      verdicts, unreached = failure ? [{}, failure] : run_examples(@executable)
      [names.to_h { |name| [name, verdicts.fetch(name, unreached)] }, reference.size - names.size]
    end

    private

    def read_with_requires(path)
      return if @sources.key?(path) || !File.file?(path)

      @sources[path] = File.binread(path)
      @sources[path].scan(/^\s*require_relative ["'](.+?)(?:\.rb)?["']/) do |(name)|
        read_with_requires(File.expand_path("#{name}.rb", File.dirname(path)))
      end
    end

    # Compiles every example that can be compiled. Gives a verdict if the fault lies outside them all.
    def build
      while (outcome = compile(@bodies))
        culprit = blamed_body(outcome)
        return failure_of(outcome) if culprit.nil? && compile([])

        culprit, outcome = bisect(@bodies - @compile_failures.keys, outcome) unless culprit
        @compile_failures[culprit] = failure_of(outcome)
      end
    end

    # Gives nil on success.
    def compile(wanted)
      kept = wanted - @compile_failures.keys
      @bodies.group_by(&:path).each do |path, bodies|
        stand_ins = (bodies - kept).to_h { |body| [body.block, " flunk 'left out #{@bodies.index(body)}' "] }
        # The file may be a hard link into the pristine tree.
        File.unlink(path)
        File.binwrite(path, Rewriter.replace_bodies(@sources[path], stand_ins))
      end
      outcome = Tools.run(Tools.compiler, *@flags, "-o", @executable, @path, limit: COMPILE_LIMIT)
      outcome unless outcome.status == 0
    end

    def blamed_body(outcome)
      path, line = first_error(outcome).match(/\[(.+):(\d+):\d+\]/)&.captures
      (@bodies - @compile_failures.keys).find do |body|
        body.path == path && line.to_i.between?(body.block.location.start_line, body.block.location.end_line)
      end
    end

    # The last body of the shortest run of `suspects` that fails to compile, and how that fails.
    def bisect(suspects, outcome)
      index = (0...suspects.size - 1).bsearch do |last|
        failure = compile(suspects[0..last])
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
    # ends the process, the file runs again without it.
    def run_examples(*command)
      fatal = {}
      loop do
        outcome = Tools.run(*command, *fatal.keys, limit: RUN_LIMIT, chdir: File.dirname(@path))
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
      index ? @compile_failures.fetch(@bodies[index.to_i]) : Verdict.new(:wrong, text)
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
