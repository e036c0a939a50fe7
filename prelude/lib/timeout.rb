# The `timeout` library. CRuby's rests on `Thread.handle_interrupt` and a thread that outlives each call.
module Timeout
  class ExitException < Exception; end
  class Error < RuntimeError; end

  def self.timeout(seconds, error_class = nil, message = nil, &block)
    return yield seconds if seconds.nil? || seconds.zero?
    raise ArgumentError, "Timeout sec must be a non-negative number" if seconds < 0

    message ||= "execution expired"
    return __limit(seconds, -> { Internal::Strand.error(error_class, message) }, &block) if error_class

    # Inside the block it is no StandardError, so that a plain `rescue` there lets it pass.
    expiry = ExitException.new(message)
    begin
      __limit(seconds, -> { expiry }, &block)
    rescue ExitException => e
      raise Primitive.same?(e, expiry) ? Error.new(message) : e
    end
  end

  def self.__limit(seconds, expiry)
    deadline = Internal::Deadline.after(seconds)
    limited = Internal::Task.current
    is_over = false
    watcher = Thread.new do
      Internal::Task.current.doze(deadline, false) unless is_over
      limited.post(expiry.call) unless is_over
    end
    yield seconds
  ensure
    is_over = true
    watcher&.__task&.rouse
  end

  private

  def timeout(...) = Timeout.timeout(...)
end
