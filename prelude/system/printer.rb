module Internal
  # `puts`, `print` and `putc` for anything with a `write` method.
  #
  # Until a program mentions `$stdout` or STDOUT there is no object for standard output, and `out` is nil.
  # That keeps IO out of the programs that only print.
  module Printer
    def self.puts(out, first = (none = true; nil), *rest)
      none ? write(out, "\n") : put(out, first)
      rest.__each { |object| put(out, object) } unless rest.empty?
      nil
    end

    def self.print(out, first = (none = true; nil), *rest)
      write(out, none ? $last_line : first)
      unless rest.empty?
        rest.__each do |object|
          write(out, $output_field_separator) if $output_field_separator
          write(out, object)
        end
      end
      write(out, $output_record_separator) if $output_record_separator
      nil
    end

    def self.printf(out, template = (none = true; nil), *arguments)
      write(out, template.__to_str.__format(arguments)) unless none
    end

    def self.putc(out, character)
      write(out, String === character ? character.chr : (character.__to_c_int & 255).chr)
      character
    end

    def self.put(out, object)
      return write_line(out, object) if String === object

      array = object.__try_ary
      array ? put_elements(out, array) : write_line(out, object.__to_string)
    end

    def self.put_elements(out, array)
      array.__guard_recursion(:puts, nil) do |recursive|
        recursive ? write_line(out, "[...]") : array.__each { |element| put(out, element) }
        nil
      end
    end

    def self.write(out, object)
      out ? out.__send__(:write, object) : check(Primitive.stream_write(1, object.__to_string))
      nil
    end

    def self.write_line(out, string)
      return check(Primitive.stream_write_line(1, string)) unless out

      write(out, string)
      write(out, "\n") unless string.__byte_before?(string.bytesize, 10)
    end

    def self.flush_standard_output = check(Primitive.stream_flush(1))

    def self.broken_pipe(message)
      __poll if $traps
      Primitive.allocate(Errno::EPIPE).__on_standard_stream(message).__throw
    end

    def self.check(outcome)
      fail_to_write(outcome) if Primitive.fixnum_lt(outcome, 0)
    end

    def self.fail_to_write(outcome)
      Primitive.cold
      errno = Primitive.fixnum_sub(0, outcome)
      broken_pipe("Broken pipe @ rb_sys_fail_on_write - <STDOUT>") if Primitive.int_eq(errno, 32)
      System.refuse_error(errno) unless Primitive.int_eq(errno, 28)
      raise Primitive.allocate(Errno::ENOSPC).__fill(28, "No space left on device @ rb_sys_fail_on_write - <STDOUT>")
    end
  end

  # Keeps what is written to it.
  class Collector
    attr_reader :bytes

    def initialize
      @bytes = String.__buffer(0, BINARY)
    end

    def write(text) = @bytes.__append(text.b)
  end
end
