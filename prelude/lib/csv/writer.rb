module Internal
  # Joins fields into lines, quoting those that need it.
  class CSVWriter
    attr_accessor :lineno

    def initialize(col_sep, row_sep, quote, quote_empty)
      @col_sep = col_sep
      @row_sep = row_sep
      @quote = quote || Primitive.refuse("writing CSV with no `quote_char`")
      @quotes_empty = quote_empty ? true : false
      @special = ["\r", "\n", @quote] + col_sep.chars
      @quotes_all = false
      @quoted_columns = []
      @lineno = 0
    end

    def force(columns, headers)
      return @quotes_all = columns ? true : false unless Array === columns

      columns.each do |column|
        unless Integer === column || headers
          raise ArgumentError, ":headers is required when you use field name in :force_quotes: #{column.inspect}: #{columns.inspect}"
        end

        @quoted_columns << (Integer === column ? column : headers&.index(column.to_s))
      end
    end

    def quoted?(_index) = false

    def line(fields)
      @lineno += 1
      line = String.__buffer(64, 0)
      fields.each_with_index do |field, index|
        line << @col_sep if index > 0
        is_forced = @quotes_all || @quoted_columns.include?(index)
        append(line, String(field), is_forced) if is_forced || !field.nil?
      end
      line << @row_sep
    end

    private

    def append(line, text, is_forced)
      needs_quotes = text.empty? ? @quotes_empty : !text.__broken? && @special.any? { |special| text.include?(special) }
      is_forced || needs_quotes ? line << @quote << text.gsub(@quote) { @quote * 2 } << @quote : line << text
    end
  end
end
