module Internal
  # The proleptic Gregorian calendar, in days since 1970. Years are counted from March, which puts the leap day last.
  module Calendar
    DAYS_IN_400_YEARS = 146_097
    DAYS_FROM_YEAR_0_TO_1970 = 719_468
    MONTHS = %w[jan feb mar apr may jun jul aug sep oct nov dec]

    def self.days(year, month, day)
      year -= 1 if month < 3
      march_first(year) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1
    end

    # The year, above four bits of the month and five of the day.
    def self.date(days)
      year = (days + DAYS_FROM_YEAR_0_TO_1970) * 400 / DAYS_IN_400_YEARS + 1
      year -= 1 while march_first(year) > days
      day_of_year = days - march_first(year)
      months = (5 * day_of_year + 2) / 153
      (months < 10 ? year : year + 1) * 512 + ((months + 2) % 12 + 1) * 32 + day_of_year - (153 * months + 2) / 5 + 1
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
      month = month.__to_str if Primitive.responds?(month, :to_str)
      named = MONTHS.index(month.downcase(:ascii)) if String === month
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

    # An Integer or a Rational. Other objects must have `to_int`, which keeps out strings and times.
    def self.exact(number)
      return number if Integer === number

      if number.__responds?(:to_int, true)
        value = number.__responds?(:to_r, true) ? number.__send__(:to_r) : number.__try_int
        return Rational.__simplify(value) if Integer === value || Rational === value
      end
      raise TypeError, "can't convert #{number.__class_name} into an exact number"
    end
  end
end
