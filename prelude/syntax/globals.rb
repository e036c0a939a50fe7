# The special variables. Reading `$name` calls `__global_name`, and assigning it calls `__global_name=`.

module Kernel
  def __global_error = $current_error
  def __global_error_position = $current_error&.backtrace
  def __global_field_separator = $output_field_separator
  def __global_split_separator = $field_separator
  def __global_record_separator = $record_separator || "\n".freeze
  def __global_output_record_separator = $output_record_separator
  def __global_last_line = $last_line
  def __global_line_number = $last_line_number || 0
  def __global_child_status = $child_status
  def __global_argv = ARGV
  def __global_argf = ARGF
  def __global_pid = Primitive.process_id(0)
  def __global_VERBOSE = $silent ? nil : $verbose || false
  def __global_DEBUG = $debug || false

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
    Primitive.unsupported("setting `$/` to nil") if text.nil?
    $record_separator = __check_separator(text, "$/")
  end

  def __global_split_separator=(pattern)
    $field_separator = pattern.nil? || Regexp === pattern ? pattern : String.try_convert(pattern) ||
                       raise(TypeError, "value of $; must be String or Regexp")
  end

  def __global_last_line=(line)
    $last_line = line
  end

  def __global_line_number=(number)
    $last_line_number = number.__to_c_int
  end

  def __global_VERBOSE=(level)
    $silent = level.nil?
    $verbose = level ? true : false
  end

  def __check_separator(text, name)
    text.nil? || String === text ? text : raise(TypeError, "value of #{name} must be String")
  end

  def __new_match_cell = Internal::MatchCell.new
end

module Internal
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
