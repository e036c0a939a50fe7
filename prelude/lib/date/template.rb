module Internal
  # `Date._strptime`. Each step gives a falsy value if the text does not fit.
  class DateTemplate
    SHORTHANDS = {
      "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "F" => "%Y-%m-%d", "n" => " ", "R" => "%H:%M", "r" => "%I:%M:%S %p",
      "T" => "%H:%M:%S", "t" => " ", "v" => "%e-%b-%Y", "X" => "%H:%M:%S", "x" => "%m/%d/%y", "+" => "%a %b %e %H:%M:%S %Z %Y"
    }.freeze
    # A directive, with its letter captured, or any other character.
    ITEM = /%(?:E(?=[cCxXyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?(.)|./m
    NUMBER_NEXT = /\A(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/
    ZONE = /\A(?:#{DateNames::ZONE})/i

    def initialize(text)
      @rest = text.dup
      @century = @half_day = nil
      @fields = {}
    end

    def fields(template)
      return unless follow(template)

      @fields[:leftover] = @rest unless @rest.empty?
      adjust(:cwyear, @century) { |year, century| year + (century * 100) }
      adjust(:year, @century) { |year, century| year + (century * 100) }
      adjust(:hour, @half_day) { |hour, half| (hour % 12) + half }
      @fields
    end

    private

    def adjust(name, amount)
      value = @fields[name]
      @fields[name] = yield(value, amount) if amount && Integer === value
    end

    def follow(template)
      while (item = ITEM.match(template))
        template = item.post_match
        letter = item[1]
        return false unless letter ? directive(letter, template) : literal(item.to_s)
      end
      true
    end

    def literal(text) = " \t\n\v\f\r".include?(text) ? @rest = @rest.lstrip(" \t-\r") : @rest.delete_prefix!(text)

    def directive(letter, following)
      case letter
      when "A", "a" then name(:wday, DateNames::DAYS, 0)
      when "B", "b", "h" then name(:mon, DateNames::MONTHS, 1)
      when "C" then @century = digits(width(2, following))&.to_i
      when "G" then long_year(:cwyear, digits(width(4, following))&.to_i)
      when "Y" then long_year(:year, signed(width(4, following)))
      when "g", "y" then short_year(letter == "y" ? :year : :cwyear)
      when "d", "e" then padded(:mday, 1, 31)
      when "H", "k" then padded(:hour, 0, 24)
      when "I", "l" then padded(:hour, 1, 12)
      when "U", "W" then padded(letter == "U" ? :wnum0 : :wnum1, 0, 53)
      when "j" then number(:yday, 3, 1, 366)
      when "m" then number(:mon, 2, 1, 12)
      when "M" then number(:min, 2, 0, 59)
      when "S" then number(:sec, 2, 0, 60)
      when "u" then number(:cwday, 1, 1, 7)
      when "V" then number(:cweek, 2, 1, 53)
      when "w" then number(:wday, 1, 0, 6)
      when "L", "N" then fraction(width(letter == "L" ? 3 : 9, following))
      when "P", "p" then half_day
      when "Q", "s" then epoch(letter == "Q")
      when "Z", "z" then zone
      when ":" then nil
      when "%" then @rest.delete_prefix!("%")
      else SHORTHANDS[letter] ? follow(SHORTHANDS.fetch(letter)) : @rest.delete_prefix!("%#{letter}")
      end
    end

    # A number is as long as it likes unless another follows at once.
    def width(usual, following) = following.match?(NUMBER_NEXT) ? usual : @rest.length

    def digits(most)
      count = 0
      count += 1 while count < most && @rest.getbyte(count)&.between?(0x30, 0x39)
      @rest.slice!(0, count) if count > 0
    end

    def sign = @rest.delete_prefix!("-") ? -1 : (@rest.delete_prefix!("+"); 1)

    def signed(most)
      factor = sign
      digits(most)&.then { |text| text.to_i * factor }
    end

    def number(field, most, low, high)
      value = digits(most)&.to_i
      @fields[field] = value if value&.between?(low, high)
    end

    def padded(field, low, high) = number(field, @rest.delete_prefix!(" ") ? 1 : 2, low, high)

    def long_year(field, year)
      @century = nil
      @fields[field] = year
    end

    def short_year(field) = number(field, 2, 0, 99)&.then { |year| @century ||= year >= 69 ? 19 : 20 }

    def fraction(most)
      factor = sign
      digits(most)&.then { |text| @fields[:sec_fraction] = DateGuess.fraction(text) * factor }
    end

    def epoch(in_milliseconds)
      count = signed(@rest.length) unless @rest.start_with?("+")
      @fields[:seconds] = in_milliseconds ? Rational(count, 1000) : count if count
    end

    def word(text) = @rest[0, text.length].to_s.casecmp(text) == 0 && @rest.slice!(0, text.length)

    def name(field, names, first)
      index = names.index { |full| word(full) } || names.index { |full| word(full[0, 3].to_s) }
      @fields[field] = index + first if index
    end

    def half_day
      index = %w[am pm a.m. p.m.].index { |text| word(text) }
      @half_day = index % 2 * 12 if index
    end

    def zone
      text = @rest.slice!(ZONE) or return
      @fields.update({ zone: text, offset: DateNames.offset(text) })
    end
  end
end
