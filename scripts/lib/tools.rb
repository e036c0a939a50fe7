# frozen_string_literal: true

require "etc"
require "fileutils"
require "open3"
require "optparse"
require "tmpdir"

# What the scripts share: finding CRuby and the compiler, and running programs.
module Tools
  ROOT = File.expand_path("../..", __dir__)
  DEFERRED_REFUSAL_STATUS = 70

  # `status` is the exit status, or words such as "SIGSEGV" or "timed out".
  Outcome = Struct.new(:stdout, :stderr, :status, :seconds)

  module_function

  # CRuby 4.0, the oracle.
  def cruby
    @cruby ||= begin
      path, status = Open3.capture2(File.join(ROOT, "scripts/find-cruby"))
      status.success? ? path.chomp : abort("CRuby 4.0 not found: run scripts/setup --dev, or set CRUBY")
    end
  end

  def compiler
    path = File.expand_path(ENV.fetch("YARV2LLVM", File.join(ROOT, "target/release/yarv2llvm")))
    File.executable?(path) ? path : abort("#{path} not found: run cargo build --release, or set YARV2LLVM")
  end

  def parse_options(parser, into: nil)
    parser.parse!(into:)
  rescue OptionParser::ParseError => e
    abort "#{e.message}\n#{parser}"
  end

  # Runs a command with no input, for at most `limit` seconds.
  def run(*command, limit:, env: {}, **options)
    Dir.mktmpdir do |folder|
      out, err = %w[out err].map { |name| File.join(folder, name) }
      start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      pid = spawn({ "LANG" => "C.UTF-8", **env }, *command, in: File::NULL, out:, err:, pgroup: true, **options)
      status = wait(pid, limit)
      seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
      Outcome.new(read(out), read(err), status, seconds)
    end
  end

  def wait(pid, limit)
    waiter = Process.detach(pid)
    return "timed out" unless waiter.join(limit)

    waiter.value.exitstatus || "SIG#{Signal.signame(waiter.value.termsig)}"
  ensure
    Process.kill("KILL", -pid) if waiter.alive?
  end

  # Yields the folder that the user asked to keep, or else a temporary one.
  def with_folder(kept, &) = kept ? yield(FileUtils.mkdir_p(kept).first) : Dir.mktmpdir(&)

  def read(path) = File.read(path, encoding: Encoding::UTF_8).scrub(&:inspect)

  # Like `items.map`, on `jobs` threads. It suits blocks that wait for a process.
  def parallel_map(items, jobs: Etc.nprocessors)
    queue = Queue.new(items.each_with_index.to_a).close
    results = []
    workers = Array.new([jobs, 1].max) do
      Thread.new do
        while (item, index = queue.pop)
          results[index] = yield item
        end
      end
    end
    workers.each(&:join)
    results
  end
end
