# Exceptions, and how they are reported.
#
# Every program can raise, and each class that it can raise gets its own copy of what is called here. So the
# methods on that path are few and short, and leave the work to `Internal::Report`.
class Exception
  def self.exception(...) = __send__(:new, ...)

  def self.to_tty? = (!$error_output || Primitive.same?($error_output, STDERR)) && Primitive.stream_is_terminal(2)

  # What `raise Class, message` means in the prelude.
  def self.__raise(message)
    Primitive.cold
    error = Primitive.allocate(self)
    error.initialize(message)
    error.__throw
  end

  def initialize(message = nil, *)
    @message = message
  end

  attr_reader :cause

  def exception(message = (same = true; nil))
    same || Primitive.same?(message, self) ? self : clone.__with_message(message)
  end

  def to_s
    message = @message
    return message if String === message

    NilClass === message ? __class_name.__copy : String(message)
  end

  def message = to_s.__to_string

  def detailed_message(highlight: false, **)
    Primitive.optional_keywords
    text = message.__to_string
    style = highlight && Internal::StyledReport.highlight?(highlight) ? Internal::StyledReport : Internal::Report
    style.detail(text, __class_name, Primitive.same?(Primitive.class_of(self), RuntimeError))
  end

  def full_message(highlight: nil, order: nil, **options)
    highlight = highlight.nil? ? Exception.to_tty? : Internal::StyledReport.highlight?(highlight)
    unless order.nil? || order == :top || order == :bottom
      raise ArgumentError, "expected :top or :bottom as order: #{order.__inspect}"
    end

    Internal::StyledReport.new(highlight, order == :bottom, options).of(self)
  end

  def inspect
    text = to_s.__to_string
    return __class_name.__copy if text.empty?

    text.include?("\n") ? "#<#{__class_name}:#{text.inspect}>" : "#<#{__class_name}: #{text}>"
  end

  def ==(other)
    return true if Primitive.same?(self, other)
    return false unless Exception === other && Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))

    message == other.message && backtrace == other.backtrace
  end

  def respond_to_missing?(_name, _include_all) = false
  private :respond_to_missing?

  def __with_message(message)
    @message = message
    self
  end

  def __with_cause(cause)
    raise TypeError, "exception object expected" unless cause.nil? || Exception === cause

    link = cause
    link = link.cause while link && !Primitive.same?(link, self)
    raise ArgumentError, "circular causes" if link && !Primitive.same?(cause, self)

    @cause = cause if cause && !link
    @has_cause = true
    self
  end

  def __throw
    @trace = Primitive.backtrace_capture unless @trace || @backtrace
    $current_error = __caused_here
    Primitive.throw(self)
  end

  def __caused_here
    handled = $current_error
    @cause = handled unless @has_cause || Primitive.same?(handled, self)
    @has_cause = true
    self
  end

  # This error's part of a report, without its causes.
  def __report
    Primitive.cold
    text = @message
    detail = if String === text && !Primitive.overrides?(self, :to_s) && !Primitive.overrides?(self, :message) &&
                !Primitive.overrides?(self, :detailed_message)
               Internal::Report.detail(text, Primitive.module_name(Primitive.class_of(self)) || __class_name,
                                       Primitive.same?(Primitive.class_of(self), RuntimeError))
             else
               String.try_convert(detailed_message(highlight: false)) || __class_name
             end
    lines = @backtrace
    trace = lines ? lines.map { |line| "#{line}\0" }.join : Primitive.backtrace_text(@trace || "")
    Primitive.backtrace_report(trace, Primitive.program_name, detail, SystemStackError === self)
  end
end

module Internal
  # CRuby's text for an uncaught error. It joins strings with primitives, so that it cannot raise.
  module Report
    def self.with_causes(error)
      Primitive.cold
      text = ""
      while error
        Primitive.string_append(text, error.__report)
        error = error.cause
      end
      text
    end

    # The message, with the class after its first line.
    def self.detail(message, class_name, is_runtime_error)
      Primitive.cold
      size = Primitive.string_bytesize(message)
      return is_runtime_error ? "unhandled exception" : class_name.__copy if Primitive.int_eq(size, 0)

      text = message.__copy
      return text if Primitive.string_holds_at(class_name, "#", 0)

      stop = Primitive.string_find_bytes(message, "\n", 0)
      stop = size if Primitive.fixnum_lt(stop, 0)
      Primitive.string_splice(text, stop, stop, Primitive.string_concat(Primitive.string_concat(" (", class_name), ")"))
      text
    end
  end
end
