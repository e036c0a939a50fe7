# frozen_string_literal: true

# Temporary files, streams and the time zone. The files are kept beside the spec's copy, and go when that does.

TIME_TOLERANCE = 20.0

module Spec
  TEMPORARY_FOLDER = "#{Dir.pwd}/temporary-#{Process.pid}".freeze
  @temporary_names = 0

  def self.temporary_name = "#{@temporary_names += 1}-"
end

def tmp(name, unique = true)
  mkdir_p(Spec::TEMPORARY_FOLDER)
  return Spec::TEMPORARY_FOLDER if name.empty?

  folder, slash, base = name.rpartition("/")
  "#{Spec::TEMPORARY_FOLDER}/#{folder}#{slash}#{Spec.temporary_name if unique}#{base}"
end

def mkdir_p(path)
  return if File.directory?(path)

  mkdir_p(File.dirname(path))
  Dir.mkdir(path)
end

def rm_r(*paths)
  paths.each do |path|
    path = File.expand_path(path)
    raise ArgumentError, "#{path} is not a temporary file" unless path.start_with?(Spec::TEMPORARY_FOLDER)

    if File.directory?(path) && !File.symlink?(path)
      Dir.each_child(path) { |name| rm_r("#{path}/#{name}") }
      Dir.rmdir(path)
    elsif File.symlink?(path) || File.exist?(path)
      File.delete(path)
    end
  end
end

def touch(path, mode = "w")
  mkdir_p(File.dirname(path))
  File.open(path, mode) { |file| yield file if block_given? }
end

def cp(from, to) = File.binwrite(to, File.binread(from))
def new_fd(path, mode = "w:utf-8") = IO.sysopen(path, mode)
def new_io(path, mode = "w:utf-8") = mode.is_a?(Hash) ? File.new(path, **mode) : File.new(path, mode)
def mock_to_path(path) = mock.tap { |object| object.should_receive(:to_path).and_return(path) }
def as_user(&) = Spec.guard(Process.euid != 0, &)

def argf(names)
  @argf = ARGF.class.new(*names)
  yield
end

# `offset` is in hours east of UTC, and POSIX counts them the other way.
def with_timezone(name, offset = nil)
  previous = ENV.fetch("TZ", nil)
  ENV["TZ"] = offset ? "#{name}#{-offset}:00:00" : name
  yield
ensure
  ENV["TZ"] = previous
end
