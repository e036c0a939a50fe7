class CSV
  # Rows with headers. The mode says whether an index means a row or a column, or depends on its class.
  class Table
    include Enumerable
    Primitive.container

    attr_reader :mode

    def initialize(rows, headers: nil)
      @rows = rows
      @headers = headers&.dup || rows.first&.headers || []
      @mode = :col_or_row
      # Nil in a table that never leaves the mixed mode, whose indexes then have exact types.
      @by_row = nil
    end

    def by_col! = __switch(:col, false)
    def by_row! = __switch(:row, true)
    def by_col_or_row! = __switch(:col_or_row, nil)
    def by_col = Table.new(@rows.dup).by_col!
    def by_row = Table.new(@rows.dup).by_row!
    def by_col_or_row = Table.new(@rows.dup)

    def headers = @rows.first&.headers || @headers.dup
    def empty? = @rows.empty?
    def size = @rows.length
    alias length size

    def [](key) = __row?(key) ? @rows[key] : @rows.map { |row| row[key] }

    def []=(key, value)
      __row?(key) ? @rows[key] = __as_row(value) : __set_column(key, value)
    end

    def __set_column(key, value)
      @headers << key unless Integer === key || @headers.include?(key)
      @rows.each_with_index do |row, index|
        row[key] = if row.header_row? then key
                   elsif Array === value then value[index]
                   else value
                   end
      end
    end

    def values_at(*keys)
      is_by_row = keys.all? { |key| __row?(Range === key ? key.begin : key) }
      is_by_row ? @rows.values_at(*keys) : @rows.map { |row| row.values_at(*keys) }
    end

    def dig(key, *keys)
      value = self[key]
      value.nil? || keys.empty? ? value : value.dig(*keys)
    end

    def <<(row)
      @rows << __as_row(row)
      self
    end

    def push(*rows) = rows.each { |row| self << row } && self
    def delete(key = __arity_error(0, "1+"), *keys) = keys.empty? ? __delete(key) : [key, *keys].map { |each| __delete(each) }

    def delete_if(&block)
      return to_enum(:delete_if) { __count } unless block

      FalseClass === @by_row ? headers.each { |name| __delete(name) if yield([name, self[name]]) } : @rows.delete_if(&block)
      self
    end

    def each
      return to_enum(:each) { __count } unless block_given?

      if FalseClass === @by_row
        headers.each_with_index { |name, index| yield [name, @rows.map { |row| row[name, index] }] }
      else
        @rows.each { |row| yield row }
      end
      self
    end

    def ==(other) = @rows == (Table === other ? other.__rows : other)
    def to_a = [headers, *@rows.reject(&:header_row?).map(&:fields)]

    def to_csv(write_headers: true, limit: nil, **options)
      limit = [size + 1 + limit, 0].max if limit && limit < 0
      text = write_headers ? CSV.generate_line(headers, **options) : String.__buffer(0, 0)
      text << CSV.generate_lines(@rows.first(limit || size).reject(&:header_row?), **options)
    end
    alias to_s to_csv

    def inspect = "#<#{__class_name} mode:#{@mode} row_count:#{@rows.count(&:field_row?) + 1}>\n#{to_csv(limit: 5)}"

    def __rows = @rows
    def __as_row(row) = Array === row ? Row.new(headers, row) : row
    def __count = FalseClass === @by_row ? headers.length : size
    def __row?(key) = @by_row.nil? ? Integer === key || Range === key : @by_row

    def __switch(mode, by_row)
      @mode = mode
      @by_row = by_row
      self
    end

    def __delete(key)
      return @rows.delete_at(key) if __row?(key)

      Integer === key ? @headers.delete_at(key) : @headers.delete(key)
      @rows.map { |row| row.delete(key)&.last }
    end
  end
end
