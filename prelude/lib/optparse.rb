# The `optparse` library. CRuby's takes most of a minute to compile.
require_relative "did_you_mean/formatter"
require "did_you_mean/spell_checker"

class OptionParser
  VERSION = "0.8.1".freeze
  Version = VERSION

  def self.accept(type, pattern = /.*/m, &converter) = Internal::OPTION_TYPES[type] = Internal::OptionType.new(type, pattern, converter)
  def self.terminate(argument = nil) = throw(:terminate, argument)
  def self.getopts(...) = new.getopts(...)

  attr_writer :banner, :program_name, :version, :release
  attr_accessor :summary_width, :summary_indent, :default_argv, :require_exact, :raise_unknown

  def initialize(banner = nil, width = 32, indent = "    ")
    @banner = banner
    @summary_width = width
    @summary_indent = indent
    @program_name = @version = @release = nil
    @default_argv = ARGV
    @require_exact = false
    @raise_unknown = true
    @types = {}
    @top = Internal::OptionList.new
    @tail = Internal::OptionList.new
    __add_built_in_switches
    yield self if block_given?
  end

  alias set_banner banner=
  alias set_program_name program_name=
  alias set_summary_width summary_width=
  alias set_summary_indent summary_indent=

  def banner = @banner ||= "Usage: #{program_name} [options]"
  def program_name = @program_name || File.basename(Primitive.program_name)
  def version = @version || __top_constant(:Version)
  def release = @release || __top_constant(:Release) || __top_constant(:RELEASE)
  def ver = ("#{program_name} #{[version].join(".")}#{" (#{release})" if release}" if version)
  def warn(message = $current_error) = Kernel.warn("#{program_name}: #{message}")
  def abort(message = $current_error) = Kernel.abort("#{program_name}: #{message}")
  def terminate(argument = nil) = OptionParser.terminate(argument)
  def accept(type, pattern = /.*/m, &converter) = @types[type] = Internal::OptionType.new(type, pattern, converter)

  def on(*parts, &handler) = @top.add(__switch(parts, handler), -1) && self
  def on_head(*parts, &handler) = @top.add(__switch(parts, handler), 0) && self
  def on_tail(*parts, &handler) = @tail.add(__switch(parts, handler), -1) && self
  def separator(text) = @top.add_text(text)

  def summarize(lines = [], width = @summary_width, most = width - 1, indent = @summary_indent)
    shown = {}
    (@top.summary(shown, width, most, indent) + @tail.summary(shown, width, most, indent)).each do |line|
      block_given? ? yield(line) : lines.__send__(:<<, line.end_with?("\n") ? line : "#{line}\n")
    end
    lines
  end

  def help = "#{banner.to_s.delete_suffix("\n")}\n#{summarize.join}"
  alias to_s help

  def to_a = banner.to_s.lines + summarize

  def help_exit
    pager = ENV.values_at("RUBY_PAGER", "PAGER").find { |name| name && !name.empty? }
    Primitive.refuse("showing `--help` through a pager") if pager && Primitive.stream_is_terminal(1)
    puts help
    exit
  end

  def parse(*arguments, **options) = parse!(__own(arguments), **options)
  def permute(*arguments, **options) = permute!(__own(arguments), **options)
  def order(*arguments, **options, &) = order!(__own(arguments), **options, &)
  def parse!(arguments = @default_argv, ...) = ENV.key?("POSIXLY_CORRECT") ? order!(arguments, ...) : permute!(arguments, ...)

  def permute!(arguments = @default_argv, into: nil, exact: @require_exact)
    operands = []
    order!(arguments, into:, exact:) { |operand| operands << operand }
    arguments.unshift(*operands)
  end

  def order!(arguments = @default_argv, into: nil, exact: @require_exact, &on_operand)
    store = ->(name, value) { into&.__send__(:[]=, name.to_sym, value) }
    Internal::OptionReading.new([@top, @tail], arguments, exact, @raise_unknown, store).run(&on_operand)
  end

  def getopts(*specifications, symbolize_names: false)
    first = specifications[0]
    arguments = Array === first ? first : @default_argv
    letters, *names = specifications.drop(Array === first ? 1 : 0)
    found = {}
    letters.to_s.scan(/(.)(:)?/) do |letter, colon|
      found[:"#{letter}"] = colon ? nil : false
      on("-#{letter}#{" VAL" if colon}")
    end
    names.each do |specification|
      head, description = specification.to_s.split(";", 2)
      name, default = head.to_s.split(":", 2)
      found[:"#{name}"] = default ? (default unless default.empty?) : false
      on("--#{name}#{"=#{default.empty? ? "VAL" : default}" if default}", description)
    end
    order!(arguments, into: found)
    symbolize_names ? found : found.transform_keys(&:to_s)
  end

  def __own(arguments) = arguments.length == 1 && Array === (first = arguments[0]) ? first.dup : arguments.grep(String)
  def __switch(parts, handler) = Internal::OptionSwitch.new(handler).describe(parts) { |part| @types[part] || Internal::OPTION_TYPES[part] }

  def __top_constant(name)
    Primitive.static(:name)
    Object.const_get(name) if Object.const_defined?(name)
  end

  def __add_built_in_switches
    completion = proc { Primitive.refuse("OptionParser's shell completion") }
    version = proc do |package|
      Primitive.refuse("`--version` of a package") if package
      puts ver || abort("#{program_name}: version unknown")
      exit
    end
    { "--help" => proc { help_exit }, "--*-completion-bash" => completion, "--*-completion-zsh" => completion,
      "--version[=PACKAGE]" => version }.each { |name, handler| @tail.register(__switch([name], handler)) }
  end

  class ParseError < RuntimeError
    Reason = "parse error".freeze

    attr_reader :args
    attr_writer :reason
    attr_accessor :additional

    def initialize(*args, additional: nil)
      @args = args
      @first = args[0]
      @additional = additional
      @reason = nil
    end

    def recover(arguments) = arguments.unshift(*@args)
    def reason = @reason || Primitive.class_of(self)::Reason
    def message = "#{reason}: #{@args.join(" ")}#{@additional&.call(@first)}"
    alias to_s message

    def inspect = "#<#{__class_name}: #{@args.join(" ")}>"

    def set_option(option, is_joined)
      is_joined ? @args[0] = option : @args.unshift(option)
      self
    end
  end

  class AmbiguousOption < ParseError
    Reason = "ambiguous option".freeze
  end

  class NeedlessArgument < ParseError
    Reason = "needless argument".freeze
  end

  class MissingArgument < ParseError
    Reason = "missing argument".freeze
  end

  class InvalidOption < ParseError
    Reason = "invalid option".freeze
  end

  class InvalidArgument < ParseError
    Reason = "invalid argument".freeze
  end

  class AmbiguousArgument < InvalidArgument
    Reason = "ambiguous argument".freeze
  end
end

OptParse = OptionParser

# CRuby gives these to ARGV alone, but a library here has no statements to extend it with.
class Array
  def options
    __expect_argv(:options)
    parser = ($argument_parser ||= OptionParser.new)
    parser.default_argv = self
    return parser unless block_given?

    begin
      yield parser
    rescue OptionParser::ParseError => e
      parser.warn(e)
      nil
    end
  end

  def options=(parser)
    __expect_argv(:options=)
    Primitive.refuse("`ARGV.options = nil`") unless parser
    $argument_parser = parser
  end

  def getopts(...) = __expect_argv(:getopts).options.getopts(self, ...)
  def parse!(**keywords) = __expect_argv(:parse!).options.parse!(self, **keywords)
  def permute!(**keywords) = __expect_argv(:permute!).options.permute!(self, **keywords)
  def order!(**keywords, &block) = __expect_argv(:order!).options.order!(self, **keywords, &block)

  def __expect_argv(name) = equal?(ARGV) ? self : method_missing(name)
end

require_relative "option_parser/types"
require_relative "option_parser/switch"
require_relative "option_parser/list"
require_relative "option_parser/reading"
