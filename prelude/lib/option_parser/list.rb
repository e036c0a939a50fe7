module Internal
  # Switches by name, and in the order of the help with the text between them.
  class OptionList
    # A switch as one of its names finds it.
    class Use
      attr_reader :switch, :is_negated

      def initialize(switch, is_negated)
        @switch = switch
        @is_negated = is_negated
      end
    end

    attr_reader :shorts, :longs

    def initialize
      @shorts = {}
      @longs = {}
      @entries = []
    end

    def add_text(text) = @entries << text.to_s

    def add(switch, position)
      register(switch)
      switch.nameless? ? @entries.insert(position, *switch.description) : @entries.insert(position, switch)
    end

    def register(switch)
      plain = Use.new(switch, false)
      negated = Use.new(switch, true)
      switch.shorts.each { |name| @shorts[name] = plain }
      switch.longs.each { |name| @longs[name] = plain }
      switch.negations.each { |name| @longs[name] = negated }
    end

    def summary(shown, width, most, indent)
      used = (@shorts.values + @longs.values).map(&:switch)
      blocks = @entries.reverse.map do |entry|
        next entry.empty? ? [""] : entry.lines if String === entry

        used.include?(entry) ? entry.summary(shown, width, most, indent) : []
      end
      blocks.reverse.flat_map(&:itself)
    end
  end
end
