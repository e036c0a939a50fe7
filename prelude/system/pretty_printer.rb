module Internal
  # `pp`, and the object that a program's `pretty_print` is given. `require "pp"` gives this class its name.
  class PrettyPrinter < LineBreaker
    Primitive.named("PP")

    def self.print(out, object) = Printer.write(out, pp(object, System.buffer))

    def self.pp(object, out = __global_stdout, width = width_for(out))
      printer = new(out, width)
      printer.pp(object)
      printer.flush
      out.__send__(:<<, "\n")
    end

    def self.width_for(_out) = (ENV["COLUMNS"].to_i.nonzero? || 80) - 1

    def pp(object)
      return text(object.__inspect) if atom?(object) && !Primitive.overrides?(object, :pretty_print)

      object.__guard_recursion(:pp, nil) do |recursive|
        group do
          if recursive
            Primitive.overrides?(object, :pretty_print_cycle) ? object.__send__(:pretty_print_cycle, self) : __show_cycle(object)
          else
            Primitive.overrides?(object, :pretty_print) ? __ask_to_print(object) : __show(object)
          end
          nil
        end
      end
    end

    def __ask_to_print(object)
      object.__send__(:pretty_print, self)
    rescue NoMethodError
      # CRuby's `pp` shares the guard of `inspect`, which therefore leaves out the fields.
      text(object.__guard_recursion(:inspect, nil) { Kernel.instance_method(:inspect).bind_call(object) })
    end

    def guard_inspect_key = yield
    def object_group(object, &) = group(1, "#<#{object.__class_name}", ">", &)
    def object_address_group(object, &) = group(1, object.__default_to_s.chop, ">", &)
    def pp_hash(hash) = list("{", hash.to_a, "}") { |key, value| group { pp_hash_pair(key, value) } }

    def comma_breakable
      text(",")
      breakable
    end

    def seplist(list, separator = nil, iterator = :each)
      Primitive.static(:iterator)
      is_first = true
      list.__send__(iterator) do |*values|
        (separator ? separator.call : comma_breakable) unless is_first
        is_first = false
        yield(*values)
      end
    end

    def pp_object(object)
      values = Primitive.field_names(object).zip(Primitive.field_values(object)).to_h
      is_chosen = Primitive.overrides?(object, :pretty_print_instance_variables)
      names = is_chosen ? object.__send__(:pretty_print_instance_variables) : __field_names(object)
      Primitive.refuse("`pretty_print_instance_variables` that names a method") unless names.all? { |name| name.start_with?("@") }
      object_address_group(object) { fields(names.map { |name| [name, values[name.to_sym]] }) }
    end

    def pp_hash_pair(key, value)
      if Symbol === key
        text({ key => 0 }.inspect[1..-4] || "")
      else
        pp(key)
        text(" =>")
      end
      indented(" ", value)
    end

    def __field_names(object)
      is_chosen = Primitive.responds?(object, :instance_variables_to_inspect)
      (is_chosen ? object.__send__(:instance_variables_to_inspect) : Primitive.field_names(object)).sort
    end

    def __show(object)
      case object
      when String then show_string(object)
      when Array then list("[", object, "]") { |element| pp(element) }
      when Hash then pp_hash(object)
      when Set then list("#{object.__class_name}[", object.to_a, "]") { |element| pp(element) }
      when Struct, Data then group(1, record_heading(object), ">") { fields(object.to_h.to_a) }
      when Range then show_range(object)
      when MatchData then show_match(object)
      when File::Stat then Primitive.unsupported("`pp` of a File::Stat")
      else show_object(object)
      end
    end

    def __show_cycle(object)
      case object
      when Array then text("[...]")
      when Hash then text("{...}")
      when Set then text("#{object.__class_name}[...]")
      when Struct, Data then text("#{record_heading(object)}:...>")
      else object_address_group(object) { breakable || text("...") }
      end
    end

    private

    def atom?(object) = Numeric === object || Symbol === object || !object || TrueClass === object || Module === object

    def show_string(string)
      lines = string.lines
      lines.size < 2 ? text(string.__inspect) : group { separated(lines, " +") { |line| text(line.inspect) } }
    end

    def show_range(range)
      pp(range.begin) if !range.begin.nil? || range.end.nil?
      breakable("")
      text(range.exclude_end? ? "..." : "..")
      breakable("")
      pp(range.end) if !range.end.nil? || range.begin.nil?
    end

    def show_match(match)
      names = match.regexp.named_captures
      object_group(match) do
        match.to_a.each_with_index do |capture, group|
          breakable
          text("#{names.find { |_, groups| groups.include?(group) }&.first || group}:") if group > 0
          pp(capture)
        end
      end
    end

    # Only an object with the default `inspect` is taken apart.
    def show_object(object)
      inspected = object.__inspect
      is_default = !Primitive.overrides?(object, :inspect) && inspected.start_with?("#{object.__default_to_s.chop} @")
      is_default ? pp_object(object) : text(inspected)
    end

    def record_heading(record)
      name = Primitive.module_name(Primitive.class_of(record))
      Struct === record ? "#<struct #{name}" : "#<data#{" " if name}#{name}"
    end

    def fields(fields)
      breakable unless fields.empty?
      separated(fields, ",") do |name, value|
        text("#{name}=")
        indented("", value)
      end
    end

    def indented(space, value)
      group(1) do
        breakable(space)
        pp(value)
      end
    end

    def list(opening, items, closing) = group(1, opening, closing) { separated(items, ",") { |item| yield item } }

    def separated(items, separator)
      items.each_with_index do |item, index|
        text(separator) || breakable if index > 0
        yield item
      end
      nil
    end
  end
end
