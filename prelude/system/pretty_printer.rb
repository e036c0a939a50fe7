module Internal
  # `pp`. An object is first flattened to pieces of text, breaks and groups. Then each group is put on one line if it
  # fits there with the text that follows it up to the next break; otherwise all of its own breaks become newlines.
  class PrettyPrinter
    TEXT = 0
    BREAK = 1
    OPEN = 2
    CLOSE = 3

    def self.print(out, object)
      printer = new
      printer.add(object)
      columns = ENV["COLUMNS"].to_i
      Printer.write(out, printer.layout((columns == 0 ? 80 : columns) - 1))
      Printer.write(out, "\n")
    end

    def initialize
      @kinds = []
      @texts = []
      @indents = []
      @indent = 0
    end

    def add(object)
      Primitive.unsupported("pp of an object that defines pretty_print") if Primitive.responds?(object, :pretty_print)
      group(0, "", "") do
        case object
        when String then add_string(object)
        when Array then once(object, "[...]") { list("[", object, "]") { |element| add(element) } }
        when Hash then once(object, "{...}") { list("{", object.to_a, "}") { |key, value| add_pair(key, value) } }
        when Set then add_set(object)
        when Struct then add_record(object, "struct")
        when Data then add_record(object, "data")
        when Numeric, Symbol, true, false, nil then text(object.__inspect)
        else add_object(object)
        end
      end
    end

    def layout(width)
      output = System.buffer
      column = 0
      flat_depth = 0
      @kinds.each_with_index do |kind, index|
        if kind == OPEN
          flat_depth += 1 if flat_depth > 0 || fits?(index, width - column)
        elsif kind == CLOSE
          flat_depth -= 1 if flat_depth > 0
        elsif kind == BREAK && flat_depth == 0
          column = @indents[index]
          output << "\n" << (" " * column)
        else
          output << @texts[index]
          column += @texts[index].length
        end
      end
      output
    end

    private

    def fits?(index, room)
      depth = 0
      closed = false
      while room >= 0 && (kind = @kinds[index]) && !(closed && kind == BREAK)
        depth += 1 if kind == OPEN
        closed = true if kind == CLOSE && (depth -= 1) == 0
        room -= @texts[index].length
        index += 1
      end
      room >= 0
    end

    def add_string(string)
      lines = string.lines
      return text(string.__inspect) if lines.size < 2

      separated(lines, " +") { |line| text(line.inspect) }
    end

    def add_set(set)
      once(set, "#{set.__class_name}[...]") { list("#{set.__class_name}[", set.to_a, "]") { |element| add(element) } }
    end

    def add_pair(key, value)
      group(0, "", "") do
        if Symbol === key
          text({ key => 0 }.inspect[1..-4])
        else
          add(key)
          text(" =>")
        end
        add_value(" ", value)
      end
    end

    def add_record(record, kind)
      name = Primitive.module_name(Primitive.class_of(record))
      once(record, "#<#{kind} #{name}:...>") do
        add_fields(name || kind == "struct" ? "#<#{kind} #{name}" : "#<#{kind}", record.to_h.to_a)
      end
    end

    # Only an object with the default `inspect` is taken apart.
    def add_object(object)
      inspected = object.__inspect
      prefix = "#<#{object.__class_name}:0x"
      return text(inspected) unless inspected.start_with?(prefix) && inspected[prefix.size + 16, 2] == " @"

      heading = inspected[0, prefix.size + 16]
      fields = Primitive.field_names(object).zip(Primitive.field_values(object))
      once(object, "#{heading} ...>") { add_fields(heading, fields.sort_by { |name, _| name }) }
    end

    def add_fields(heading, fields)
      group(1, heading, ">") do
        piece(BREAK, " ") unless fields.empty?
        separated(fields, ",") do |name, value|
          text("#{name}=")
          add_value("", value)
        end
      end
    end

    def add_value(space, value)
      group(1, "", "") do
        piece(BREAK, space)
        add(value)
      end
    end

    def once(object, cycle)
      object.__guard_recursion(:pp, nil) { |recursive| recursive ? text(cycle) : yield }
    end

    def list(opening, items, closing)
      group(1, opening, closing) { separated(items, ",") { |item| yield item } }
    end

    def separated(items, separator)
      items.each_with_index do |item, index|
        if index > 0
          text(separator)
          piece(BREAK, " ")
        end
        yield item
      end
      nil
    end

    def group(indent, opening, closing)
      text(opening)
      piece(OPEN, "")
      @indent += indent
      yield
      @indent -= indent
      piece(CLOSE, "")
      text(closing)
    end

    def text(string) = piece(TEXT, string)

    def piece(kind, string)
      @kinds << kind
      @texts << string
      @indents << @indent
      nil
    end
  end
end
