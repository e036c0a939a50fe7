# The special variables. Reading `$name` calls `__global_name`, and assigning it calls `__global_name=`.

module Kernel
  def __global_error = $current_error
  def __global_error_position = $current_error&.__send__(:backtrace)
  def __global_field_separator = $output_field_separator
  def __global_split_separator = $field_separator
  def __global_record_separator = $record_separator || (Internal::NEWLINE unless $no_record_separator)
  def __global_output_record_separator = $output_record_separator
  def __global_line_number = $last_line_number || 0
  def __global_child_status = $child_status
  def __global_argv = ARGV
  def __global_argf = ARGF
  def __global_pid = Primitive.process_id(0)
  def __global_VERBOSE = $silent ? nil : $verbose || false
  def __global_DEBUG = $debug || false
  def __global_warning_level = $silent ? 0 : $verbose ? 2 : 1
  def __global_switch = false
  def __global_ignore_case = __deprecation("variable $= is no longer effective") || false
  def __global_PROGRAM_NAME = $program_name ||= Primitive.program_name.freeze
  def __global_FILENAME = ARGF.filename
  def __read_only_global(name) = __name_error("#{name} is a read-only variable", name)

  def __global_error_position=(lines)
    ($current_error || raise(ArgumentError, "$! not set")).set_backtrace(lines)
  end

  def __global_field_separator=(text)
    $output_field_separator = __check_separator(text, "$,")
  end

  def __global_output_record_separator=(text)
    $output_record_separator = __check_separator(text, "$\\")
  end

  def __global_record_separator=(text)
    __set_record_separator(text, "$/")
  end

  def __global_dash_zero=(text)
    __set_record_separator(text, "$-0")
  end

  def __set_record_separator(text, name)
    __check_separator(text, name)
    $no_record_separator = text.nil?
    $record_separator = text == "\n" ? nil : text&.__snapshot&.freeze
  end

  # `$/` for a method that only reads it. It is a literal in a program that never sets `$/`.
  def __record_separator = $record_separator || ("\n" unless $no_record_separator)

  def __global_split_separator=(pattern)
    __deprecation("non-nil '$;' is deprecated") unless pattern.nil?
    $field_separator = pattern.nil? || Regexp === pattern ? pattern : String.try_convert(pattern) ||
                       raise(TypeError, "value of $; must be String or Regexp")
  end

  def __global_PROGRAM_NAME=(name)
    $program_name = Internal::System.c_string(name).__copy.freeze
  end

  def __global_DEBUG=(level)
    $debug = level
  end

  def __global_ignore_case=(_value)
    __deprecation("variable $= is no longer effective; ignored")
  end

  def __global_line_number=(number)
    $last_line_number = number.__to_c_int
  end

  def __global_VERBOSE=(level)
    $silent = level.nil?
    $verbose = level ? true : false
  end

  def __check_separator(text, name)
    return if text.nil?
    raise TypeError, "value of #{name} must be String" unless String === text

    __deprecation("non-nil '#{name}' is deprecated")
    text
  end

  def __load_path(initial) = $load_path ||= initial

  # The compiler found the file in that folder of the load path, or with nil, in none.
  def __check_load_path(file, folder)
    folders = $load_path or return
    actual = folders.find { |entry| entry == folder || File.file?(File.join(entry, file)) }
    return if actual == folder || (actual && folder && File.identical?(actual, folder))

    Primitive.unsupported("loading a file through a computed change to `$LOAD_PATH`", "use `require_relative`, or `-I`")
  end

  # `DATA`. The source may be gone when the program runs, so this is a copy of it in a file with no name.
  def __data_section(source, offset)
    path = "#{ENV.fetch("TMPDIR", "/tmp")}/data-#{Primitive.process_id(0)}-#{Primitive.clock_read(0)}"
    descriptor = Internal::System.check(Primitive.file_open(path, File::RDWR | File::CREAT | File::EXCL, 0o600), path)
    Primitive.file_remove(path)
    Internal::System.check(Primitive.stream_write(descriptor, source))
    Internal::System.check(Primitive.stream_seek(descriptor, offset, 0))
    Primitive.allocate(File).__setup(descriptor, File::RDONLY, Primitive.program_name)
  end

  def __open_source(path, source, &block)
    (File.exist?(path) ? File.new(path) : __data_section(source, 0)).__closing(&block)
  end

  def __new_match_cell = Internal::MatchCell.new
end

module Internal
  NEWLINE = "\n".__force(US_ASCII).freeze

  # Where a method keeps its `$~`.
  class MatchCell
    def initialize
      @value = nil
    end

    attr_accessor :value

    def assign(match)
      raise TypeError, "wrong argument type #{match.__describe} (expected MatchData)" unless match.nil? || MatchData === match

      @value = match
    end
  end
end
