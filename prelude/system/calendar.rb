module Internal
  # The proleptic Gregorian calendar, in days since 1970. Years are counted from March, which puts the leap day last.
  module Calendar
    DAYS_IN_400_YEARS = 146_097
    DAYS_FROM_YEAR_0_TO_1970 = 719_468
    MONTHS = %w[January February March April May June July August September October November December]
    WEEKDAYS = %w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday]

    def self.days(year, month, day)
      year -= 1 if month < 3
      march_first(year) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1
    end

    def self.date(days)
      year = (days + DAYS_FROM_YEAR_0_TO_1970) * 400 / DAYS_IN_400_YEARS + 1
      year -= 1 while march_first(year) > days
      day_of_year = days - march_first(year)
      months = (5 * day_of_year + 2) / 153
      [months < 10 ? year : year + 1, (months + 2) % 12 + 1, day_of_year - (153 * months + 2) / 5 + 1]
    end

    def self.march_first(year) = year * 365 + year / 4 - year / 100 + year / 400 - DAYS_FROM_YEAR_0_TO_1970

    # The nanoseconds since 1970 at which a clock in UTC shows these fields, which are as a program gives them.
    def self.nanoseconds(year, month, day, hour, minute, second)
      hour = field(hour, 0, 24, "hour")
      minute = field(minute, 0, hour == 24 ? 0 : 59, "min")
      second = second.nil? ? 0 : exact(String === second ? Integer(second, 10) : second)
      field(second.floor, 0, hour == 24 ? 0 : 60, "sec")
      days = days(integer(year), month_number(month), field(day, 1, 31, "mday"))
      (((days * 24 + hour) * 60 + minute) * 60 + second) * 1_000_000_000
    end

    def self.month_number(month)
      named = MONTHS.index { |name| name[0, 3].casecmp?(month) } if String === month
      named ? named + 1 : field(month, 1, 12, "mon")
    end

    # CRuby names the field only if the value fits the bits that it has for it.
    def self.field(value, first, last, name)
      return first if value.nil?

      value = integer(value)
      return value if value >= first && value <= last

      fits = value >= 0 && value.bit_length <= last.bit_length
      raise ArgumentError, "#{fits || (last == 0 && value > 0) ? name : "argument"} out of range"
    end

    def self.integer(value) = String === value ? Integer(value, 10) : value.__to_int

    def self.exact(number)
      return number if Integer === number || Rational === number
      return number.to_r if Numeric === number
      return number.__to_int if Primitive.responds?(number, :to_int)

      raise TypeError, "can't convert #{number.__describe} into an exact number"
    end
  end

  # A time's zone is nil for the local one, :utc, or a fixed number of seconds east of UTC.
  module Zone
    def self.parse(zone)
      return if zone.nil?
      return parse_text(zone) if String === zone
      return check(zone) if Integer === zone

      Primitive.unsupported("a time zone that is not a String or an Integer")
    end

    def self.parse_text(text)
      return :utc if text == "UTC" || text == "Z" || text == "-00:00" || text == "-0000" || text == "-00"

      military = "YXWVUTSRQPONZABCDEFGHIKLM".index(text) if text.size == 1
      return (military - 12) * 3600 if military

      digits = text[1..]&.delete(":") || ""
      pairs = [digits[0, 2], digits[2, 2], digits[4, 2]].compact.reject(&:empty?)
      well_formed = text.start_with?("+", "-") && digits.count("^0-9") == 0 && digits.size == pairs.size * 2
      invalid(text) unless well_formed && !pairs.empty? && (text[1..] == digits || text[1..] == pairs.join(":"))
      invalid(text) if pairs[1].to_i > 59 || pairs[2].to_i > 59
      seconds = check(pairs[0].to_i * 3600 + pairs[1].to_i * 60 + pairs[2].to_i)
      text.start_with?("-") ? -seconds : seconds
    end

    def self.check(seconds)
      raise ArgumentError, "utc_offset out of range" unless seconds.abs < 86_400

      seconds
    end

    def self.invalid(text)
      raise ArgumentError, %("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: #{text})
    end

    def self.offset(zone, second)
      return zone if Integer === zone

      zone ? 0 : Primitive.zone_offset(limit(second))
    end

    # The offset when the zone's clocks show `second`. A time that is shown twice is taken as the second, and one
    # that is skipped is read by the clocks from before the change.
    def self.offset_when_showing(zone, second)
      after = offset(zone, second + 86_400)
      offset(zone, second - after) == after ? after : offset(zone, second - 86_400)
    end

    def self.limit(second) = second.clamp(-0x3fff_ffff_ffff_ffff, 0x3fff_ffff_ffff_ffff)
  end
end
