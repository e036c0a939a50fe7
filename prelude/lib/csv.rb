# The `csv` library. CRuby's keeps every option in one Hash and calls its parser by a computed name, which is too slow
# to compile. Here options stay keywords, so one that a call does not pass adds nothing to the types of its rows.
require "time"
require_relative "date"
require_relative "forwardable"
require_relative "stringio"
require_relative "strscan"

class CSV
  include Enumerable
  Primitive.container

  VERSION = "3.3.5".freeze

  class MalformedCSVError < RuntimeError
    attr_reader :line_number
    alias lineno line_number

    def initialize(message, line_number)
      @line_number = line_number
      @message = "#{message} in line #{line_number}."
    end
  end

  class InvalidEncodingError < MalformedCSVError
    attr_reader :encoding

    def initialize(encoding, line_number)
      @encoding = encoding
      super("Invalid byte sequence in #{encoding}", line_number)
    end
  end

  class TSV < CSV
    def initialize(data, col_sep: "\t", **options) = super
  end

  class << self
    def parse(data, ...)
      csv = new(data, ...)
      block_given? ? csv.each { |row| yield row } : csv.__closing { csv.read }
    end

    def parse_line(line, ...) = new(line, ...).shift

    def open(target, mode = "r", ...)
      csv = new(__file(target, mode, ...), ...)
      block_given? ? csv.__closing { yield csv } : csv
    end

    def foreach(path, mode = "r", ...)
      return to_enum(:foreach, path, mode, ...) unless block_given?

      csv = new(__file(path, mode, ...), ...)
      csv.__closing { csv.each { |row| yield row } }
    end

    def read(path, ...)
      csv = new(__file(path, "r", ...), ...)
      csv.__closing { csv.read }
    end
    alias readlines read

    def table(path, headers: true, converters: :numeric, header_converters: :symbol, **options)
      read(path, headers:, converters:, header_converters:, **options)
    end

    def generate(text = nil, ...)
      io = StringIO.new(text || String.__buffer(0, 0))
      io.seek(0, IO::SEEK_END)
      yield new(io, ...)
      io.string
    end

    def generate_line(row, ...) = (new(String.__buffer(0, 0), ...) << row).string

    def generate_lines(rows, ...)
      csv = new(String.__buffer(0, 0), ...)
      rows.each { |row| csv << row }
      csv.string
    end

    def instance(data = __global_stdout, **options)
      csv = Internal::CSV_INSTANCES[[Primitive.identity(data), options]] ||= new(data, **options)
      block_given? ? yield(csv) : csv
    end

    def filter(input = nil, output = nil, **options)
      Primitive.refuse("`CSV.filter` with `write_headers`") if options.keys.any? { |name| name.end_with?("write_headers") }
      writer = new(output || __global_stdout, **__options_for(options, /\Aout(put)?_/, /\Ain(put)?_/))
      new(input || ARGF, **__options_for(options, /\Ain(put)?_/, /\Aout(put)?_/)).each do |row|
        yield row
        writer << row
      end
    end

    def __options_for(options, own, other)
      options.reject { |name, _| other.match?(name) }.transform_keys { |name| name.name.sub(own, "").to_sym }
    end

    def __file(target, mode, encoding: nil, external_encoding: nil, **)
      Primitive.optional_keywords
      encoding ||= external_encoding
      encoding ||= "bom|utf-8" unless String === mode && mode.include?(":")
      StringIO === target ? StringIO.new(target.string, mode, encoding:) : File.open(target, mode, encoding:)
    end
  end

  def initialize(data, col_sep: ",", row_sep: :auto, quote_char: '"', headers: false, return_headers: false,
                 write_headers: nil, converters: nil, header_converters: nil, write_converters: nil, nil_value: nil,
                 empty_value: "", write_nil_value: nil, write_empty_value: "", skip_blanks: false, skip_lines: nil,
                 strip: false, liberal_parsing: false, field_size_limit: nil, max_field_size: nil, force_quotes: false,
                 quote_empty: true, encoding: nil, external_encoding: nil, unconverted_fields: nil, **others)
    Primitive.optional_keywords
    Primitive.refuse("the CSV option `#{others.keys[0]}`") if others && !others.empty?
    Primitive.refuse("the CSV option `unconverted_fields`") if unconverted_fields
    raise ArgumentError, "Cannot parse nil as CSV" if data.nil?

    encoding ||= external_encoding
    data = data.__copy.__force(Internal::OpenMode.encoding_code(encoding, nil)) if encoding && String === data
    @io = String === data ? StringIO.new(data) : data
    @row_sep = Symbol === row_sep && row_sep == :auto ? nil : row_sep.to_s
    max_field_size ||= field_size_limit - 1 if field_size_limit
    @reader = Internal::CSVReader.new(@io, col_sep.to_s, @row_sep, quote_char&.to_s)
    @reader.configure(skip_blanks, skip_lines, strip, liberal_parsing, max_field_size)
    @fields = Internal::CSVConversion.new(nil_value, empty_value).with(converters) { Converters }
    @names = Internal::CSVConversion.new(nil_value, empty_value, true).with(header_converters) { HeaderConverters }
    @written = Internal::CSVConversion.new(write_nil_value, write_empty_value).with(write_converters) { Converters }
    @header_option = headers
    @return_headers = return_headers
    @write_headers = write_headers
    @force_quotes = force_quotes
    @quote_empty = quote_empty
    @writer = nil
    __start
    __writer if write_headers
  end

  def shift
    return @reader.shift&.then { |fields| @fields.convert(fields, nil, @reader) } unless @header_option

    given = __given_headers
    return __header_row(given) if given && @headers.nil? && @return_headers

    @headers ||= given && __converted_headers(given)
    fields = @reader.shift or return
    headers = @headers
    return Row.new(headers, @fields.convert(fields, headers, @reader)) if headers

    row = __header_row(fields)
    @return_headers ? row : shift
  end
  alias gets shift
  alias readline shift

  def each
    return to_enum(:each) unless block_given?

    while (row = shift)
      yield row
    end
  end

  def read
    rows = []
    each { |row| rows.__push(row) }
    @header_option ? Table.new(rows, headers: @headers) : rows
  end
  alias readlines read

  def <<(row)
    __write(row)
    self
  end
  alias add_row <<
  alias puts <<

  def eof?
    shift_headers = header_row? && !@return_headers
    @reader.shift&.then { |fields| __header_row(fields) } if shift_headers
    @reader.ended?
  end
  alias eof eof?

  def rewind
    __start
    @reader.restart
    @writer&.lineno = 0
    @io.__send__(:rewind)
  end

  def convert(name = nil, &converter) = @fields.with(name || converter) { Converters }.converters
  def header_convert(name = nil, &converter) = @names.with(name || converter) { HeaderConverters }.converters
  def converters = @fields.converters.map { |converter| Converters.key(converter) || converter }
  def header_converters = @names.converters.map { |converter| HeaderConverters.key(converter) || converter }
  def headers = @headers || __given_headers&.then { |given| __converted_headers(given) } || (true if @header_option && !@writer)
  def header_row? = @header_option && @headers.nil? && __given_headers.nil? ? true : false
  def lineno = (@writer || @reader).lineno
  def line = @reader.line
  def col_sep = @reader.col_sep
  def row_sep = @reader.row_sep
  def quote_char = @reader.quote
  def skip_lines = @reader.skip_lines
  def max_field_size = @reader.max_field_size
  def field_size_limit = max_field_size&.succ
  def skip_blanks? = @reader.skip_blanks
  def liberal_parsing? = @reader.is_liberal
  def return_headers? = @return_headers
  def write_headers? = @write_headers
  def force_quotes? = @force_quotes
  def unconverted_fields? = nil
  def encoding = (@io.__send__(:external_encoding) if Primitive.responds?(@io, :external_encoding)) || Encoding::UTF_8
  def path = (@io.__send__(:path) if Primitive.responds?(@io, :path))
  def to_io = Primitive.responds?(@io, :to_io) ? @io.__send__(:to_io) : @io
  def close = @io.__send__(:close)
  def closed? = @io.__send__(:closed?)
  def flush = @io.__send__(:flush)
  def flock(operation) = @io.__send__(:flock, operation)
  def pos = @io.__send__(:pos)
  def string = @io.__send__(:string)
  def sync = @io.__send__(:sync)

  def sync=(sync)
    @io.__send__(:sync=, sync)
  end

  def inspect = Primitive.unsupported("`CSV#inspect`")

  def __closing
    yield
  ensure
    close
  end

  def __start
    @headers = nil
    option = @header_option
    @given_headers = String === option ? Internal::CSVReader.new(StringIO.new(option), col_sep, @row_sep, quote_char).shift : nil
  end

  def __given_headers = Array === (option = @header_option) ? option : @given_headers
  def __converted_headers(names) = @names.convert(names, nil, @reader).each { |name| name.freeze if String === name }
  def __header_row(names) = Row.new(@headers = __converted_headers(names), names, true)

  def __writer
    writer = @writer
    return writer if writer

    headers = @headers = __given_headers&.then { |given| __converted_headers(given) }
    writer = @writer = Internal::CSVWriter.new(col_sep, @row_sep || $record_separator || "\n", quote_char, @quote_empty)
    writer.force(@force_quotes, headers)
    @io.__send__(:<<, writer.line(headers)) if headers && @write_headers
    writer
  end

  def __write(row)
    writer = __writer
    row = row.fields if Row === row
    return __write(@headers.map { |name| row[name] }) if Hash === row

    @headers ||= row if @header_option
    @io.__send__(:<<, writer.line(@written.convert(row, nil, writer)))
  end
end

class Array
  def to_csv(...) = CSV.generate_line(self, ...)
end

class String
  def parse_csv(...) = CSV.parse_line(self, ...)
end

module Kernel
  private

  def CSV(...) = CSV.instance(...)
end

module Internal
  CSV_INSTANCES = {}
end

require_relative "csv/reader"
require_relative "csv/writer"
require_relative "csv/conversion"
require_relative "csv/row"
require_relative "csv/table"
