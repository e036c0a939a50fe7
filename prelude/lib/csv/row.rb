class CSV
  # Fields and their headers, as two lists of one length.
  class Row
    include Enumerable
    Primitive.container

    def initialize(headers, fields, header_row = false)
      headers.each { |name| name.freeze if String === name }
      @header_row = header_row
      @headers = headers.length < fields.length ? Array.new(fields.length) { |index| headers[index] } : headers.dup
      @fields = Array.new(@headers.length) { |index| fields[index] }
    end

    def header_row? = @header_row
    def field_row? = !@header_row
    def headers = @headers.dup
    def empty? = @fields.empty?
    def size = @fields.length
    alias length size

    def field(key, from = 0)
      return @fields.drop(from)[key] if Range === key
      return @fields[key < 0 ? key : key + from] if Integer === key

      position = index(key, from)
      @fields[position] if position
    end
    alias [] field

    def fetch(header, default = (required = true; nil))
      position = index(header)
      return @fields[position] if position
      return yield header if block_given?

      required ? raise(KeyError, "key not found: #{header}") : default
    end

    def dig(key, *keys)
      value = field(key)
      return value if value.nil? || keys.empty?

      Primitive.responds?(value, :dig) ? value.__send__(:dig, *keys) : raise(TypeError, "#{value.__class_name} does not have #dig method")
    end

    def index(header, from = 0)
      position = from < 0 ? from + size : from
      position += 1 while position < size && @headers[position] != header
      position if position < size
    end

    def has_key?(header) = !index(header).nil?
    alias include? has_key?
    alias key? has_key?
    alias member? has_key?
    alias header? has_key?

    def field?(value) = @fields.include?(value)

    def fields(*keys)
      return @fields.dup if keys.empty?

      keys.each_with_object([]) do |key, values|
        case key
        when Range then values.concat(@fields.values_at(Range.new(__position(key.begin), __position(key.end), key.exclude_end?)))
        when Array then values << field(*key)
        else values << field(key)
        end
      end
    end
    alias values_at fields

    def []=(key, from = 0, value)
      position = Integer === key ? key : index(key, from)
      __add(nil, nil) while position && size <= position
      position ? @fields[position] = value : __add(key, value)
    end

    def <<(item)
      if Array === item && item.length == 2 then __add(item[0], item[1])
      elsif Hash === item then item.each { |header, value| __add(header, value) }
      else __add(nil, item)
      end
      self
    end

    def push(*items) = items.each { |item| self << item } && self

    def delete(key, from = 0)
      position = Integer === key ? key : index(key, from)
      return [] unless position

      [@headers.delete_at(position), @fields.delete_at(position)] if position.between?(-size, size - 1)
    end

    def delete_if
      return to_enum(:delete_if) { size } unless block_given?

      position = 0
      yield([@headers[position], @fields[position]]) ? delete(position) : position += 1 while position < size
      self
    end

    def each
      return to_enum(:each) { size } unless block_given?

      @fields.each_with_index { |value, position| yield [@headers[position], value] }
      self
    end
    alias each_pair each

    def ==(other) = to_a == (Row === other ? other.to_a : other)
    def to_ary = to_a
    def deconstruct = fields
    def deconstruct_keys(keys) = keys ? keys.to_h { |key| [key, field(key)] } : to_h

    def to_h
      table = {}
      @headers.each_with_index { |header, position| table[header] = Integer === header ? field(header) : @fields[position] unless table.key?(header) }
      table
    end
    alias to_hash to_h

    def to_csv(...) = CSV.generate_line(@fields, ...)
    alias to_s to_csv

    def inspect = "#<#{__class_name}#{map { |header, value| " #{Symbol === header ? header : header.inspect}:#{value.inspect}" }.join}>"

    def __position(key) = Integer === key ? key : index(key)

    def __add(header, value)
      @headers << header
      @fields << value
    end

    private

    def initialize_copy(_original)
      @headers = @headers.dup
      @fields = @fields.dup
      self
    end
  end
end
