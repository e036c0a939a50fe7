module Internal
  # `Date._strptime`. Each step gives a falsy value if the text does not fit.
  class DateTemplate
    SHORTHANDS = {
      "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "F" => "%Y-%m-%d", "n" => " ", "R" => "%H:%M", "r" => "%I:%M:%S %p",
      "T" => "%H:%M:%S", "t" => " ", "v" => "%e-%b-%Y", "X" => "%H:%M:%S", "x" => "%m/%d/%y", "+" => "%a %b %e %H:%M:%S %Z %Y"
    }.freeze
    # The directives that each modifier may precede.
    MODIFIED = { "E" => "cCxXyY", "O" => "deHImMSuUVwWy" }.freeze
    NUMERIC = "CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy".freeze
    ZONE = /\A(?:#{DateNames::ZONE})/i
    PERCENT = 0x25

    def initialize(text)
      @text = text
      @at = 0
      @century = @half_day = nil
      @fields = {}
    end

    def fields(template)
      return unless follow(template)

      @fields[:leftover] = rest if @at < @text.bytesize
      adjust(:cwyear, @century) { |year, century| year + (century * 100) }
      adjust(:year, @century) { |year, century| year + (century * 100) }
      adjust(:hour, @half_day) { |hour, half| (hour % 12) + half }
      @fields
    end

    private

    def rest = @text.__bytes(@at, @text.bytesize)
    def digit?(byte) = byte&.between?(0x30, 0x39)
    def space?(byte) = byte == 0x20 || byte&.between?(9, 13)
    def skip(byte) = @text.getbyte(@at) == byte && @at += 1
    def among?(letters, byte) = byte && byte < 128 && letters.include?(byte.chr)

    def adjust(name, amount)
      value = @fields[name] if amount
      @fields[name] = yield(value, amount) if amount && Integer === value
    end

    def follow(template)
      index = 0
      while (byte = template.getbyte(index))
        index += 1
        if byte == PERCENT && index < template.bytesize
          index = past_modifiers(template, index) + 1
          return false unless directive(template.getbyte(index - 1).to_i.chr, template, index)
        elsif space?(byte) then @at += 1 while space?(@text.getbyte(@at))
        else return false unless skip(byte)
        end
      end
      true
    end

    def past_modifiers(template, index)
      case (modifier = template.getbyte(index).to_i.chr)
      when "E", "O" then among?(MODIFIED.fetch(modifier), template.getbyte(index + 1)) ? index + 1 : index
      when ":" then index + ([":z", "::z", ":::z"].find { |form| template.__find(form, index) == index }&.count(":") || 0)
      else index
      end
    end

    def directive(letter, template, following)
      case letter
      when "Y" then long_year(:year, signed(width(4, template, following)))
      when "m" then number(:mon, 2, 1, 12)
      when "d", "e" then padded(:mday, 1, 31)
      when "H", "k" then padded(:hour, 0, 24)
      when "M" then number(:min, 2, 0, 59)
      when "S" then number(:sec, 2, 0, 60)
      when "A", "a" then name(:wday, DateNames::DAYS, 0)
      when "B", "b", "h" then name(:mon, DateNames::MONTHS, 1)
      when "C" then @century = digits(width(2, template, following))
      when "G" then long_year(:cwyear, digits(width(4, template, following)))
      when "g", "y" then short_year(letter == "y" ? :year : :cwyear)
      when "I", "l" then padded(:hour, 1, 12)
      when "U", "W" then number(letter == "U" ? :wnum0 : :wnum1, 2, 0, 53)
      when "j" then number(:yday, 3, 1, 366)
      when "u" then number(:cwday, 1, 1, 7)
      when "V" then number(:cweek, 2, 1, 53)
      when "w" then number(:wday, 1, 0, 6)
      when "L", "N" then fraction(width(letter == "L" ? 3 : 9, template, following))
      when "P", "p" then half_day
      when "Q", "s" then epoch(letter == "Q")
      when "Z", "z" then zone
      when ":" then nil
      when "%" then skip(PERCENT)
      else SHORTHANDS[letter] ? follow(SHORTHANDS.fetch(letter)) : skip(PERCENT) && skip(letter.getbyte(0))
      end
    end

    # A number is as long as it likes unless another follows at once.
    def width(usual, template, index)
      return digit?(template.getbyte(index)) ? usual : @text.bytesize unless template.getbyte(index) == PERCENT

      among?(NUMERIC, template.getbyte(index + (among?("EO", template.getbyte(index + 1)) ? 2 : 1))) ? usual : @text.bytesize
    end

    def digits(most)
      start = @at
      value = 0
      while @at - start < most && digit?(byte = @text.getbyte(@at))
        value = (value * 10) + byte.to_i - 0x30
        @at += 1
      end
      value if @at > start
    end

    def sign
      return -1 if skip("-".ord)

      skip("+".ord)
      1
    end

    def signed(most)
      factor = sign
      digits(most)&.then { |value| value * factor }
    end

    def number(field, most, low, high)
      value = digits(most)
      @fields[field] = value if value&.between?(low, high)
    end

    def padded(field, low, high) = number(field, skip(0x20) ? 1 : 2, low, high)

    def long_year(field, year)
      @century = nil
      @fields[field] = year
    end

    def short_year(field) = number(field, 2, 0, 99)&.then { |year| @century ||= year >= 69 ? 19 : 20 }

    def fraction(most)
      factor = sign
      start = @at
      digits(most)&.then { |value| @fields[:sec_fraction] = Rational(value * factor, 10**(@at - start)) }
    end

    def epoch(in_milliseconds)
      count = signed(@text.bytesize) unless skip("+".ord)
      @fields[:seconds] = in_milliseconds ? Rational(count, 1000) : count if count
    end

    def word(text) = @text.byteslice(@at, text.bytesize).to_s.casecmp(text) == 0 && @at += text.bytesize

    def name(field, names, first)
      index = names.index { |full| word(full) } || names.index { |full| word(full[0, 3].to_s) }
      @fields[field] = index + first if index
    end

    def half_day
      index = %w[am pm a.m. p.m.].index { |text| word(text) }
      @half_day = index % 2 * 12 if index
    end

    def zone
      text = rest[ZONE] or return
      @at += text.bytesize
      @fields.update({ zone: text, offset: DateNames.offset(text) })
    end
  end
end
