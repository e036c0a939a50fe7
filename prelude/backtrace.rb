# Backtraces. A raise keeps only return addresses, which become text when they are asked for.

class Exception
  def backtrace
    trace = @trace
    @backtrace ||= trace && Internal::Backtraces.lines(trace)
  end

  def backtrace_locations
    trace = @trace || @replaced_trace
    @locations ||= trace && Internal::Backtraces.locations(Internal::Backtraces.lines(trace))
  end

  def set_backtrace(lines)
    __check_frozen
    lines = [lines] if String === lines
    if Array === lines && !lines.empty? && lines.all?(Thread::Backtrace::Location)
      @locations = lines
      @backtrace = lines.map(&:to_s)
    elsif lines.nil? || (Array === lines && lines.all?(String))
      @backtrace = lines
    else
      raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end
    @replaced_trace ||= @trace
    @trace = nil
    lines
  end
end

class Thread
  def self.each_caller_location(start = 1, length = nil)
    Primitive.silent
    lines = Internal::Backtraces.part(Primitive.backtrace_capture, start, length)
    Internal::Backtraces.locations(lines).__each { |location| yield location } if lines
    nil
  end

  class Backtrace
    def self.limit = -1

    class Location
      class << self
        undef new
        alias allocate __no_allocator
      end

      def to_s = @line.__copy
      def inspect = @line.inspect
      def path = __place.rpartition(":").__at(0)
      def lineno = __place.rpartition(":").fetch(2).to_i
      def label = @line.__bytes(__place.bytesize + 5, @line.bytesize - 1)
      def absolute_path = path == "-e" ? nil : File.expand_path(path)

      def base_label
        name = label.rpartition(" in ").fetch(2)
        name.start_with?("<") ? name : name.tr("#", ".").rpartition(".").fetch(2)
      end

      def __place = @line.__bytes(0, @line.__find(":in '", 0))

      def __setup(line)
        @line = line
        self
      end
    end
  end
end

module Kernel
  module_function

  def caller(start = 1, length = nil)
    Primitive.silent
    Internal::Backtraces.part(Primitive.backtrace_capture, start, length)
  end

  def caller_locations(start = 1, length = nil)
    Primitive.silent
    lines = Internal::Backtraces.part(Primitive.backtrace_capture, start, length)
    lines && Internal::Backtraces.locations(lines)
  end

  # Prints one of the interpreter's own warnings, with the user's line.
  def __warning(text, category = nil)
    Primitive.cold
    return if $silent

    Warning.__issue("#{Internal::Backtraces.place || Primitive.program_name}: warning: #{text}\n", category)
    nil
  end

  # It costs nothing in a program that never turns a category of warnings on.
  def __deprecation(text) = $warning_categories_changed && __warning(text, :deprecated)
end

module Internal
  module Backtraces
    def self.lines(capture) = System.items(Primitive.backtrace_text(capture))
    def self.locations(lines) = lines.map { |line| Primitive.allocate(Thread::Backtrace::Location).__setup(line) }

    # The file and line that the user's code has got to.
    def self.place
      line = lines(Primitive.backtrace_capture).__at(0)
      line && line.__bytes(0, line.__find(":in '", 0))
    end

    def self.part(capture, start, length)
      all = lines(capture)
      return all[start] if Range === start && length.nil?

      start = start.__to_index
      length = length.nil? ? all.length : length.__to_index
      raise ArgumentError, "negative level (#{start})" if start < 0
      raise ArgumentError, "negative size (#{length})" if length < 0

      all[start, length]
    end
  end
end
