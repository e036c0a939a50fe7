class OptionParser
  DecimalInteger = /\A[-+]?\d+(?:_\d+)*\z/i
  OctalInteger = /\A[-+]?(?:[0-7]+(?:_[0-7]+)*|0b[01]+(?:_[01]+)*|0x\h+(?:_\h+)*)\z/i
end

module Internal
  # The types that `OptionParser.accept` has added for every parser.
  OPTION_TYPES = {}

  # Turns an option's argument into a value. Each method yields if the text is not one, and takes nil for no argument.
  class OptionType
    INTEGER = /\A[-+]?(?:0b[01]+(?:_[01]+)*|0x\h+(?:_\h+)*|\d+(?:_\d+)*)\z/i
    FLOAT = /\A[-+]?(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+(?:_\d+)*)(?:e[-+]?\d+(?:_\d+)*)?\z/i
    ANSWERS = { "-" => false, "no" => false, "false" => false, "+" => true, "yes" => true, "true" => true, "nil" => false }

    def self.built_in?(type)
      [Object, NilClass, String, Integer, Float, Numeric, TrueClass, FalseClass, Array, Regexp].include?(type) ||
        Primitive.same?(type, OptionParser::DecimalInteger) || Primitive.same?(type, OptionParser::OctalInteger)
    end

    # The value of the name that the text abbreviates, in an Array. Nil if there is none, and empty if it is ambiguous.
    def self.complete(table, text, ignores_case)
      pattern = Regexp.new("\\A#{Regexp.escape(text).gsub(/\w+/) { |word| "#{word}\\w*" }}", ignores_case)
      names = table.keys.select { |name| pattern.match?(name) }
      best = table.key?(text) ? text : names.min_by(&:length) or return
      is_clear = best == text || names.all? { |name| name.start_with?(best) || table[name] == table[best] }
      is_clear ? [table.fetch(best)] : []
    end

    def self.choose(table, text)
      found = complete(table, text, false) or return yield
      found.empty? ? raise(OptionParser::AmbiguousArgument, text) : found.fetch(0)
    end

    def initialize(type, pattern = nil, converter = nil)
      Primitive.refuse("an option's pattern that is not a Regexp") unless pattern.nil? || Regexp === pattern
      @type = type
      @pattern = Regexp === pattern ? pattern : nil
      @converter = converter
    end

    def convert(text, &)
      pattern = @pattern
      return matched(pattern, text, &) if pattern
      return is?(Object) || is?(TrueClass) ? true : (false if is?(FalseClass)) if text.nil?

      if is?(String) then text.empty? ? yield : text
      elsif is?(Array) then text.split(",").map { |item| item unless item.empty? }
      elsif is?(TrueClass) || is?(FalseClass) then OptionType.choose(ANSWERS, text, &)
      elsif is?(Regexp) then regexp(text)
      elsif is?(Object) || is?(NilClass) then text
      else number(text) || yield
      end
    end

    private

    def is?(type) = Primitive.same?(@type, type)

    def matched(pattern, text)
      match = text && pattern.match(text)
      return yield if text && match&.to_s != text

      parts = match ? match.to_a : []
      converter = @converter
      return converter.call(*parts) if converter

      parts.length > 1 && @type.nil? ? parts : text
    end

    def number(text)
      type = @type
      return (Integer(text, is?(OptionParser::OctalInteger) ? 8 : 10) if type.match?(text)) if Regexp === type
      return (text.to_f if FLOAT.match?(text)) if is?(Float)
      return Integer(text, exception: false) if INTEGER.match?(text)
      return if is?(Integer)

      Primitive.refuse("a fraction as the argument of a Numeric option") if text.include?("/")
      text.to_f if FLOAT.match?(text)
    end

    def regexp(text)
      match = %r{\A/(.*)/([[:alpha:]]+)?\z}.match(text) or return Regexp.new(text)
      flags = match[2] || ""
      Primitive.refuse("a Regexp option with flags other than i, m and x") if flags.match?(/[^imx]/)
      Regexp.new(match[1] || "", flags)
    end
  end
end
