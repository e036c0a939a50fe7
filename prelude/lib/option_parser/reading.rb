module Internal
  # One pass over a command line, which loses each option as it is read.
  class OptionReading
    def initialize(lists, arguments, exact, raises_unknown, store)
      @lists = lists
      @arguments = arguments
      @exact = exact
      @raises_unknown = raises_unknown
      @store = store
    end

    # Without a block it stops at the first operand.
    def run
      unread = catch(:terminate) do
        while (word = @arguments.shift&.__to_str) && word != "--"
          if word.start_with?("--") then long(word)
          elsif word.match?(/\A-./m) then short(word)
          elsif block_given? then catch(:prune) { yield word }
          else throw :terminate, word
          end
        end
      end
      @arguments.unshift(unread) if String === unread
      @arguments
    end

    private

    def long(word)
      name, equals, joined = word.delete_prefix("--").partition("=")
      use = find(word, name.tr("_", "-"), true)
      blaming(word, !equals.empty?) { apply(use, equals.empty? ? nil : joined, true) }
    end

    def short(word)
      letter = word[1] || ""
      joined = word[2..] if word.length > 2
      own = @lists.filter_map { |list| list.shorts[letter] }.first
      is_strict = joined ? joined.start_with?("=") : own.nil?
      use = own || find(word, letter, false)
      blaming(word, !joined.nil?) { apply(use, joined, is_strict) }
    end

    # The long option that the name stands for.
    def find(word, name, is_long)
      use = @lists.filter_map { |list| list.longs[name] }.first
      return use if use && (is_long || !@exact)

      found = @lists.filter_map { |list| OptionType.complete(list.longs, name, is_long) }.first unless @exact
      found&.first || reject(word, name, found ? OptionParser::AmbiguousOption : OptionParser::InvalidOption)
    end

    def reject(word, name, error_class)
      throw :terminate, word unless @raises_unknown
      raise error_class.new(name, additional: @exact ? nil : proc { suggestion(name) }).set_option(word, true)
    end

    def suggestion(name)
      names = @lists.flat_map { |list| list.longs.keys }
      checker = DidYouMean::SpellChecker.__send__(:new, dictionary: names)
      DidYouMean::Formatter.message_for(names & checker.__send__(:correct, name))
    end

    def blaming(word, is_joined)
      yield
    rescue OptionParser::ParseError => e
      raise e.set_option(word, is_joined)
    end

    # Unless it is strict, joined text that is no argument is taken as more short options.
    def apply(use, joined, is_strict)
      switch = use.switch
      style = use.is_negated ? :none : switch.style
      if style == :none && joined
        raise OptionParser::NeedlessArgument, joined if is_strict

        more_options(joined)
      end
      value = use.is_negated ? false : argument(switch, style, joined, is_strict)
      @store.call(switch.name, switch.handle(value))
    end

    def argument(switch, style, joined, is_strict)
      raise OptionParser::MissingArgument if style == :required && joined.nil? && @arguments.empty?

      takes_next = joined.nil? && (style == :required || (style == :placed && !@arguments[0].to_s.match?(/\A-./)))
      text = takes_next ? @arguments.shift&.__to_str : (joined unless style == :none)
      switch.value(text) do
        raise OptionParser::InvalidArgument, text if is_strict || style == :required

        @arguments.unshift(text) if takes_next && text
        more_options(joined) if style == :optional && joined
        switch.value(nil) { nil }
      end
    end

    def more_options(letters)
      word = letters.sub(/\A-*/, "-")
      @arguments.unshift(word) unless word == "-"
    end
  end
end
