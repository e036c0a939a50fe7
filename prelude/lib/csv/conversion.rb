class CSV
  class FieldInfo
    attr_accessor :index, :line, :header

    def initialize(index, line, header, quoted)
      @index = index
      @line = line
      @header = header
      @quoted = quoted
    end

    def quoted? = @quoted
  end

  DateMatcher = /\A(?:(\w+,?\s+)?\w+\s+\d{1,2},?\s+\d{2,4}|\d{4}-\d\d-\d\d)\z/
  DateTimeMatcher = /\A(?:(\w+,?\s+)?\w+\s+\d{1,2}\s+\d{1,2}:\d{1,2}:\d{1,2},?\s+\d{2,4}|
                     \d{4}-\d\d-\d\d(?:[T\s]\d\d:\d\d(?::\d\d(?:\.\d+)?(?:[+-]\d\d:\d\d|Z)?)?)?)\z/x

  Converters = {
    integer: ->(field) { (Integer(field, exception: false) if String === field) || field },
    float: ->(field) { (Float(field, exception: false) if String === field) || field },
    numeric: %i[integer float],
    date: ->(field) { Internal::CSVConversion.moment(field, DateMatcher) { |text| Date.parse(text) } },
    date_time: ->(field) { Internal::CSVConversion.moment(field, DateTimeMatcher) { |text| DateTime.parse(text) } },
    time: ->(field) { Internal::CSVConversion.moment(field, DateTimeMatcher) { |text| Time.__send__(:parse, text) } },
    all: %i[date_time numeric]
  }

  HeaderConverters = {
    downcase: ->(name) { name.downcase },
    symbol: ->(name) { name.downcase.delete("^a-z0-9_ \t-\r").split.join("_").to_sym },
    symbol_raw: ->(name) { name.to_sym }
  }
end

module Internal
  # Passes each field through converters, until one gives something other than a String.
  class CSVConversion
    Primitive.container

    def self.moment(field, pattern)
      String === field && pattern.match?(field) ? yield(field) : field
    rescue ArgumentError
      field
    end

    attr_reader :converters

    def initialize(nil_value, empty_value, skips_nil = false)
      @nil_value = nil_value
      @empty_value = empty_value
      @skips_nil = skips_nil
      @converters = []
    end

    # Adds a converter, a name or a list of them. The block gives the table of names.
    def with(choice, &table)
      case choice
      when nil then nil
      when Array then choice.each { |each| with(each, &table) }
      when Proc then @converters << choice
      else with(table.call.fetch(choice) { Primitive.refuse("the unknown CSV converter #{choice.inspect}") }, &table)
      end
      self
    end

    # The source is the reader or writer that the fields belong to.
    def convert(fields, headers, source)
      return fields if @converters.empty? && @nil_value.nil? && "" == @empty_value

      index = -1
      fields.map { |field| converted(field, index += 1, headers, source) }
    end

    private

    def converted(field, index, headers, source)
      if field.nil? then field = @nil_value
      elsif String === field && field.empty? && "" != @empty_value then field = @empty_value
      end
      return field if field.nil? && @skips_nil

      position = 0
      value = field
      while (converter = @converters[position])
        value = apply(converter, field) { CSV::FieldInfo.new(index, line_of(source), headers&.at(index), source.quoted?(index)) }
        break unless String === value

        field = value
        position += 1
      end
      value
    end

    def apply(converter, field) = converter.arity == 1 ? converter.call(field) : converter.call(field, yield)

    # A writer has not yet counted the line.
    def line_of(source) = CSVWriter === source ? source.lineno + 1 : source.lineno
  end
end
