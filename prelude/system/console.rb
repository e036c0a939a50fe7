# The standard streams, and the Kernel methods that use them.
#
# The prelude's `$input`, `$output` and `$error_output` stand behind `$stdin`, `$stdout` and `$stderr`. Each is nil
# until the program first asks for that stream.

STDIN = IO.__new(0, IO::RDONLY, "<STDIN>")
STDOUT = IO.__standard_output
STDERR = IO.__standard_error

module Kernel
  def puts(...)
    out = $output
    out.nil? || Primitive.same?(out, self) ? Internal::Printer.puts(out, ...) : out.__send__(:puts, ...)
  end

  def print(...) = Internal::Printer.print($output, ...)

  def putc(character)
    out = $output
    out.nil? || Primitive.same?(out, self) ? Internal::Printer.putc(out, character) : out.__send__(:putc, character)
  end

  def printf(first = (none = true; nil), *arguments)
    return if none
    return Internal::Printer.write($output, first.__format(arguments)) if String === first

    Internal::Printer.write(first, format(*arguments))
  end

  def p(first = (none = true; nil), *rest)
    return if none

    __print_inspected(first)
    rest.__each { |object| __print_inspected(object) } unless rest.empty?
    out = $output
    if out.nil? then Internal::Printer.flush_standard_output
    elsif IO === out then out.flush
    end
    rest.empty? ? first : [first, *rest]
  end

  def pp(first = (none = true; nil), *rest)
    return if none

    Internal::PrettyPrinter.print($output, first)
    return first if rest.empty?

    rest.__each { |object| Internal::PrettyPrinter.print($output, object) }
    [first, *rest]
  end

  def warn(*messages, uplevel: nil, category: nil)
    return if messages.empty? || $silent

    text = Internal::WarningText.new
    text.locate(uplevel.__to_index) unless uplevel.nil?
    messages.__each { |message| Internal::Printer.put(text, message) }
    return if text.string.empty?

    # The program's own `Warning#warn` gets here by `super`.
    Primitive.same?(self, Warning) ? __write_error(text.string) : Warning.__issue(text.string, category)
    nil
  end

  def gets(...) = ARGF.__send__(:gets, ...)
  def readline(...) = ARGF.__send__(:readline, ...)
  def readlines(...) = ARGF.__send__(:readlines, ...)

  module_function :puts, :print, :putc, :printf, :p, :pp, :warn, :gets, :readline, :readlines

  def display(out = $output) = Internal::Printer.write(out, self)

  def __flush_output
    Primitive.stream_flush(1)
    nil
  end

  def __write_error(string)
    out = $error_output
    out ? out.__send__(:write, string) : Primitive.stream_write(2, string)
    nil
  end

  def __print_inspected(object)
    Internal::Printer.write($output, object.__inspect)
    Internal::Printer.write($output, "\n")
  end

  def __global_stdin = $input || STDIN
  def __global_stdout = $output || STDOUT
  def __global_stderr = $error_output || STDERR

  def __global_stdin=(input)
    $input = input
  end

  def __global_stdout=(out)
    $output = __check_writer(out, "$stdout")
  end

  def __global_stderr=(out)
    $error_output = __check_writer(out, "$stderr")
  end

  def __check_writer(out, name)
    return out if Primitive.responds?(out, :write)

    raise TypeError, "#{name} must have write method, #{out.__class_name} given"
  end
end

module Warning
  extend Warning

  def self.[](category) = Internal::WARNING_CATEGORIES[__category(category)]

  def self.[]=(category, enabled)
    $warning_categories_changed = true
    Internal::WARNING_CATEGORIES[__category(category)] = enabled ? true : false
  end

  def self.categories = Internal::WARNING_CATEGORIES.keys

  def warn(message, category: nil)
    raise TypeError, "wrong argument type #{message.__describe} (expected String)" unless String === message

    __write_error(message) if category.nil? || Warning[category]
  end

  def self.__issue(message, category)
    category.__no_conversion("Symbol") unless category.nil? || Primitive.responds?(category, :to_sym)
    name = category&.__send__(:to_sym)
    return unless name.nil? || self[name]

    # The program may have replaced `warn` with a method that takes no category.
    is_plain = Primitive.overrides?(self, :warn) && __method_entry(:warn).arity == 1
    is_plain ? __send__(:warn, message) : __send__(:warn, message, category: name)
  end

  def self.__category(category)
    raise TypeError, "wrong argument type #{category.__describe} (expected Symbol)" unless Symbol === category
    raise ArgumentError, "unknown category: #{category}" unless Internal::WARNING_CATEGORIES.key?(category)

    category
  end
end

module Internal
  WARNING_CATEGORIES = { deprecated: false, experimental: true, performance: false, strict_unused_block: false }

  # Gathers the lines of one call of `warn`.
  class WarningText
    attr_reader :string

    def initialize
      @string = System.buffer
    end

    def write(text) = @string.__append(text)

    def locate(level)
      raise ArgumentError, "negative level for uplevel option" if level < 0

      # The first line is `warn` itself.
      line = System.items(Primitive.backtrace_text(Primitive.backtrace_capture))[level + 1]
      write("#{line.__bytes(0, line.__find(":in '", 0))}: ") if line
      write("warning: ")
    end
  end
end
