# The `json` library, which CRuby writes in C. The bytes are the business of `runtime/src/json/`.
module JSON
  VERSION = "2.18.0".freeze
  JSON_LOADED = true
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Float::INFINITY

  class JSONError < StandardError; end

  class ParserError < JSONError
    attr_reader :line, :column

    def __at(line, column)
      @line = line
      @column = column
      self
    end
  end

  class NestingError < ParserError; end

  class GeneratorError < JSONError
    attr_reader :invalid_object

    def initialize(message, invalid_object = nil)
      @message = message
      @invalid_object = invalid_object
    end

    def detailed_message(...) = @invalid_object.nil? ? super : "#{super}\nInvalid object: #{@invalid_object.__inspect}"
  end

  # Text that is JSON already.
  class Fragment
    attr_accessor :json

    def initialize(json)
      @json = String.try_convert(json) or raise TypeError, " no implicit conversion of #{json.__class_name} into String"
    end

    def to_json(*) = @json
    def ==(other) = Fragment === other && @json == other.json
    def inspect = "#<struct JSON::Fragment json=#{@json.__inspect}>"
    alias to_s inspect
  end

  # A parser and a strict generator with fixed options. The block stands in for `to_json`.
  class Coder
    def initialize(options = nil, &as_json)
      @options = options&.dup
      @state = State.new(options)
      @state.strict = true
      @state.as_json = as_json if as_json
    end

    def dump(object, io = nil) = @state.generate(object, io)
    alias generate dump

    def load(source) = JSON.parse(source, @options)
    alias parse load

    def load_file(path) = JSON.load_file(path, @options)
  end

  class << self
    def [](object, options = nil)
      source = String.try_convert(object)
      source ? parse(source, options) : generate(object, options)
    end

    def create_id = $json_create_id || "json_class"

    def create_id=(name)
      $json_create_id = name.dup.freeze
    end

    def parser = Parser
    def generator = Ext::Generator
    def state = State

    def dump_default_options(*) = Primitive.unsupported("JSON's default options", "pass the options to each call")
    alias load_default_options dump_default_options
    alias unsafe_load_default_options dump_default_options
    alias dump_default_options= dump_default_options
    alias load_default_options= dump_default_options
    alias unsafe_load_default_options= dump_default_options
  end

  # Options that arrive as keywords stay keywords, so that each call has a result type of its own.
  def parse(source, ...) = Internal::JSONReader.configured(...).read(source)
  def load_file(path, ...) = JSON.parse(File.read(path, encoding: "UTF-8"), ...)
  def load_file!(path, options = nil) = JSON.parse!(File.read(path, encoding: "UTF-8"), options)
  def parse!(source, options = nil) = JSON.parse(source, max_nesting: false, allow_nan: true, **options)

  def load(source, filter = nil, options = nil)
    return JSON.load(source, nil, filter) if Hash === filter && options.nil?

    JSON.__load(source, filter, allow_nan: true, allow_blank: true, create_additions: nil, **options)
  end

  def unsafe_load(source, filter = nil, options = nil)
    return JSON.__load(source, nil, **filter) if Hash === filter && options.nil?

    JSON.__load(source, filter, max_nesting: false, allow_nan: true, allow_blank: true, create_additions: true, **options)
  end

  def generate(object, options = nil) = (State === options ? options : State.__with(options)).generate(object)

  def pretty_generate(object, options = nil)
    return options.generate(object) if State === options

    state = State.new.__pretty
    (options ? state.configure(options) : state).generate(object)
  end

  def dump(object, io = nil, limit = nil, options = nil)
    return JSON.dump(object, nil, nil, io) if Hash === io && limit.nil? && options.nil?
    return JSON.dump(object, io, nil, limit) if Hash === limit && options.nil?

    io = io.__send__(:to_io) if Primitive.responds?(io, :to_io)
    return JSON.dump(object, nil, io, options) if io && limit.nil? && !Primitive.responds?(io, :write)

    state = State.new
    state.max_nesting = limit
    state.allow_nan = true
    begin
      (options ? state.configure(options) : state).generate(object, io)
    rescue NestingError
      raise ArgumentError, "exceed depth limit"
    end
  end

  def fast_generate(...) = JSON.__retired("fast_generate", "generate").generate(...)
  def unparse(...) = JSON.__retired("unparse", "generate").generate(...)
  def fast_unparse(...) = JSON.__retired("fast_unparse", "generate").generate(...)
  def pretty_unparse(...) = JSON.__retired("pretty_unparse", "pretty_generate").pretty_generate(...)
  def restore(...) = JSON.__retired("restore", "load").load(...)

  module_function :parse, :parse!, :load_file, :load_file!, :load, :unsafe_load, :generate, :pretty_generate, :dump,
                  :fast_generate, :unparse, :fast_unparse, :pretty_unparse, :restore

  def self.__load(source, filter, allow_blank: nil, **options)
    text = String.try_convert(source)
    text ||= source.__send__(:to_io).__send__(:read) if Primitive.responds?(source, :to_io)
    text ||= Primitive.responds?(source, :read) ? source.__send__(:read) : source
    text = "null" if allow_blank && (text.nil? || text.__to_str.empty?)
    filter ? parse(text, **options, on_load: filter.to_proc) : parse(text, **options)
  end

  def self.__retired(name, successor)
    __deprecation("JSON.#{name} is deprecated and will be removed in json 3.0.0, just use JSON.#{successor}")
    self
  end
end

module Kernel
  private

  def JSON(object, options = nil) = JSON[object, options]

  def j(*objects)
    objects.__each { |object| puts JSON.generate(object, allow_nan: true, max_nesting: false) }
    nil
  end

  def jj(*objects)
    objects.__each { |object| puts JSON.pretty_generate(object, allow_nan: true, max_nesting: false) }
    nil
  end
end

require_relative "json/parser"
require_relative "json/state"
require_relative "json/generator"
