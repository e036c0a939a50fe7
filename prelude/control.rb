# Raising, throwing, looping, and how a program starts and ends.

module Kernel
  # Runs the block, which is the whole program, and gives the exit status.
  def __run_program(&program)
    Primitive.cold
    error = Internal::Ending.failure(program)
    __at_exit($exit_trap) if $exit_trap
    handlers = $exit_handlers
    error = Internal::Ending.run_handlers(handlers, error) if handlers
    Internal::Scheduler.shut_down if $threaded
    error ? Internal::Ending.conclude(error) : 0
  end

  def __stack_overflow = raise(SystemStackError, "stack level too deep")

  def __error_to_raise(error = (bare = true; nil), message = (plain = true; nil), lines = (here = true; nil),
                       cause: (automatic = true; nil), **keywords)
    Primitive.optional_keywords
    Primitive.cold
    ArgumentError.__raise("only cause is given with no arguments") if bare && !automatic
    error = if bare then $current_error || RuntimeError.new("")
            elsif plain && keywords && !keywords.empty? then error.__to_error(keywords, nil)
            else error.__to_error(message, plain)
            end
    error.__send__(:set_backtrace, lines) unless here
    error.__with_cause(cause) unless automatic
    error
  end

  def __at_exit(handler)
    ($exit_handlers ||= []).__push(handler)
    handler
  end

  module_function

  def raise(...)
    Primitive.silent
    Primitive.cold
    __error_to_raise(...).__throw
  end
  alias fail raise
  module_function :fail

  def loop
    return to_enum(:loop) { Float::INFINITY } unless block_given?

    begin
      yield while true
    rescue StopIteration => e
      e.result
    end
  end

  def catch(tag = Object.new)
    outer = $catcher
    $catcher = Internal::Catcher.new(tag, outer) { |value| return value }
    yield tag
  ensure
    $catcher = outer
  end

  def throw(tag, value = nil)
    catcher = $catcher
    catcher = catcher.outer while catcher && !Primitive.same?(catcher.tag, tag)
    return Primitive.call(catcher.exit, value) if catcher

    UncaughtThrowError.new("uncaught throw #{tag.__inspect}").__with_throw(tag, value).__throw
  end

  def exit(status = true) = SystemExit.new(Internal::Ending.status(status), "exit").__throw
  def exit!(status = false) = Primitive.process_exit(Internal::Ending.status(status))

  def abort(message = (plain = true; nil))
    if plain
      error = $current_error
      __write_error(Internal::Report.with_causes(error)) if error
    else
      message = message.__to_str
      __write_error(message.end_with?("\n") ? message : "#{message}\n")
    end
    SystemExit.new(1, plain ? "exit" : message).__throw
  end

  def at_exit(&handler) = __at_exit(handler || raise(ArgumentError, "called without a block"))
end

class BasicObject
  # The exception that `raise` makes of this first argument.
  def __to_error(message, plain)
    return ::RuntimeError.new(__to_str) if plain && Primitive.responds_privately?(self, :to_str)

    ::Kernel.raise ::TypeError, "exception class/object expected" unless __responds?(:exception, true)
    error = plain ? exception : exception(message)
    ::Exception === error ? error : ::Kernel.raise(::TypeError, "exception object expected")
  end
end

module Internal
  # A `catch` that is running. Its block leaves it.
  class Catcher
    def initialize(tag, outer, &exit)
      @tag = tag
      @outer = outer
      @exit = exit
    end

    attr_reader :tag, :outer, :exit
  end

  module Ending
    # The exception that the block raises, or nil.
    def self.failure(block)
      Primitive.call(block)
      nil
    rescue Exception => e # rubocop:disable Lint/RescueException
      e
    end

    # Gives the error that decides the exit status. Those that it displaces are reported here.
    def self.run_handlers(handlers, error)
      status = nil
      latest = error
      while (handler = handlers.pop)
        $current_error = latest
        late = failure(handler)
        next unless late

        latest = late
        report(late) unless SystemExit === late
        status = SystemExit === late ? late : SystemExit.new(1)
      end
      report(error) if status && error && !(SystemExit === error)
      status || error
    end

    def self.conclude(error)
      Primitive.cold
      return error.status || 0 if SystemExit === error

      Primitive.process_die(13) if Errno::EPIPE === error && error.__on_standard_stream?
      report(error) unless SignalException === error && !(Interrupt === error)
      Primitive.process_die(error.signo || 15) if SignalException === error
      1
    end

    def self.report(error)
      Primitive.stream_flush(1)
      __write_error(Report.with_causes(error))
    end

    def self.status(status)
      return 0 if TrueClass === status

      FalseClass === status ? 1 : status.__to_c_int
    end
  end
end
