module Internal
  # One call of `OptionParser#on`.
  class OptionSwitch
    # The style is :none, :required, :optional (only if joined to the name) or :placed (joined or next).
    attr_reader :style, :shorts, :longs, :negations, :description

    def initialize(handler)
      @handler = handler
      @style = :none
      @argument = @type = @choices = @allowed = nil
      @default_type = Object
      # As they are looked up, and then as the help shows them.
      @shorts, @longs, @negations, @short_labels, @long_labels, @description = Array.new(6) { [] }
    end

    # The block finds a type that the program has added.
    def describe(parts)
      parts.each do |part|
        added = yield part unless String === part || Array === part || Hash === part
        added ? take_type(added) : take(part)
      end
      Primitive.refuse("an OptionParser handler with no option") if @handler && nameless?
      self
    end

    def nameless? = @shorts.empty? && @longs.empty?
    def name = (@long_labels[0] || @short_labels[0] || "").sub(/\A-+(\[no-\])?/, "")

    # Yields if the text is not a value of the option's type.
    def value(text, &)
      choices = @choices
      value = choices ? text && OptionType.choose(choices, text, &) : (@type || OptionType.new(@default_type)).convert(text, &)
      allowed = @allowed
      raise OptionParser::InvalidArgument, text if allowed && !allowed.__send__(:include?, value)

      value
    end

    def handle(value)
      handler = @handler or return value
      value.nil? && handler.arity <= 0 ? handler.call : handler.call(value)
    end

    # `shown` has the labels that later switches have taken over.
    def summary(shown, width, most, indent)
      shorts, longs = [@short_labels, @long_labels].map { |labels| labels.select { |label| shown.__add(label, true) } }
      return [] if shorts.nil? || longs.nil? || (shorts.empty? && longs.empty?)

      labels = label_lines(shorts, longs, most)
      notes = @description.dup
      lines = []
      until labels.empty? && notes.empty?
        is_crowded = labels.any? { |label| label.length > width }
        label = labels.shift || ""
        note = notes.shift unless is_crowded && label.length >= width
        lines << (note ? "#{indent}#{label.ljust(width)} #{note}" : "#{indent}#{label}")
        note = nil
      end
      lines
    end

    private

    def label_lines(shorts, longs, most)
      argument = @argument || ""
      lines = [shorts.join(", ")]
      longs.each do |label|
        length = lines.fetch(-1).length + label.length + (lines.length == 1 ? argument.length : 0)
        lines << "" unless length < most || shorts.empty?
        lines[-1] = "#{lines[-1]}#{lines.fetch(-1).empty? ? "    " : ", "}#{label}"
      end
      lines[0] = "#{lines[0]}#{lines.length > 1 && @argument ? "#{argument.sub(/\A(\[?)=/, '\1')}," : argument}"
      lines
    end

    def take(part)
      case part
      when String then take_text(part)
      when Proc then @handler = part
      when Method then @handler = part.to_proc
      when Hash then part.each { |name, value| add_choice(name, value) }
      when Array, Set then take_list(part.to_a)
      when Range then @allowed = part
      when Regexp, Module then take_type(type_of(part))
      else Primitive.refuse("#{part.__inspect} in the description of an option") unless part.nil?
      end
      nil
    end

    def type_of(part)
      return OptionType.new(part) if OptionType.built_in?(part)

      Regexp === part ? OptionType.new(nil, part) : raise(ArgumentError, "unsupported argument type: #{part}")
    end

    def take_type(type)
      Primitive.refuse("an option with a type after another type or a list") if @type || @choices
      @type = type
    end

    def take_list(items)
      Primitive.refuse("a list of pairs as an option's choices") if items.any?(Array)
      names, others = items.partition { |item| String === item || Symbol === item }
      names.each { |name| add_choice(name, name) }
      @allowed = others unless others.empty?
    end

    def add_choice(name, value) = (@choices ||= {})[name.to_s] = value

    def take_text(text)
      if (match = /\A--(\[no-\])?([^\[\]=\s]*)(.+)?/.match(text))
        take_long(match[1], match[2] || "", match[3])
      elsif (match = /\A-(.)(.+)?/.match(text))
        Primitive.refuse("a class of characters as an option") if text.match?(/\A-\[.*\]/)
        @shorts << (match[1] || "")
        @short_labels << "-#{match[1]}"
        take_argument(match[2], NilClass)
      elsif text.start_with?("=")
        take_argument(text, Object)
      elsif !text.empty?
        @description << text
      end
    end

    def take_long(negatable, name, argument)
      key = name.downcase.tr("_", "-")
      @longs << key
      @negations << "no-#{key}" if negatable
      @long_labels << "--#{negatable}#{name}"
      if name.start_with?("no-")
        Primitive.refuse("a `--no-` option with an argument") if argument
        @default_type = FalseClass if @style == :none
      end
      take_argument(argument, negatable ? Object : NilClass)
    end

    def take_argument(argument, type)
      return if argument.nil?

      @default_type = type if @argument.nil?
      @argument = argument
      @style = if argument.match?(/\A=?\[/) then :optional
               elsif argument.match?(/\A\s+\[/) then :placed
               else :required
               end
    end
  end
end
