module Internal
  # `Exception#full_message`, with the options that the report of an uncaught error can do without.
  class StyledReport
    def self.highlight?(flag)
      return flag if TrueClass === flag || FalseClass === flag

      flag.nil? ? false : raise(ArgumentError, "expected true or false as highlight: #{flag.__inspect}")
    end

    def self.underlined(text) = "\e[1;4m#{text}\e[m"

    # Like `Report.detail`, in bold.
    def self.detail(message, class_name, is_runtime_error)
      return underlined(is_runtime_error ? "unhandled exception" : class_name) if message.empty?

      first, *others = message.split("\n", -1)
      first = "#{first} (#{underlined(class_name)}\e[1m)" unless class_name.start_with?("#")
      [first, *others].map { |line| line.nil? || line.empty? ? "" : "\e[1m#{line}\e[m" }.join("\n")
    end

    def initialize(highlight, reversed, options)
      @highlight = highlight
      @reversed = reversed
      @options = options
    end

    def of(error)
      entries = []
      while error
        entries << entry(error.backtrace || [], detail_of(error))
        error = error.cause
      end
      entries = entries.map { |text| text.end_with?("\n") ? text : "#{text}\n" } if entries.length > 1
      return entries.join unless @reversed

      "#{@highlight ? "\e[1mTraceback\e[m" : "Traceback"} (most recent call last):\n#{entries.reverse.join}"
    end

    def detail_of(error)
      if error.__responds?(:detailed_message, true)
        text = String.try_convert(error.detailed_message(**@options, highlight: @highlight))
      end
      return text if text && !text.empty?

      @highlight ? StyledReport.underlined(error.__class_name) : error.__class_name
    end

    def entry(lines, detail)
      place = lines.first || "#{Backtraces.place || Primitive.program_name}:in 'full_message'"
      head = "#{place}: #{detail}#{"\n" unless detail.end_with?("\n")}"
      callers = lines.drop(1)
      return head + callers.map { |line| "\tfrom #{line}\n" }.join unless @reversed

      width = callers.length.to_s.length
      callers.each_index.map { |at| "\t#{(at + 1).to_s.rjust(width)}: from #{callers[at]}\n" }.reverse.join + head
    end
  end
end
