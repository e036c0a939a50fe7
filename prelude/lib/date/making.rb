# Making dates from numbers.
class Date
  class << self
    def civil(year = -4712, month = 1, day = 1, start = ITALY)
      start = __start(start)
      __at(__civil(year, month, day, start), 0, 0, start)
    end

    def jd(day = 0, start = ITALY) = __at(__whole(day, "jd"), 0, 0, __start(start)).__plus_fraction(day, 1)

    def ordinal(year = -4712, day = 1, start = ITALY)
      start = __start(start)
      __at(__ordinal(year, day, start), 0, 0, start).__plus_fraction(day, 1)
    end

    def commercial(year = -4712, week = 1, day = 1, start = ITALY)
      start = __start(start)
      __at(__commercial(year, week, day, start), 0, 0, start).__plus_fraction(day, 1)
    end

    def today(start = ITALY) = __at(Time.now.__days + Internal::Days::EPOCH, 0, 0, __start(start))

    def valid_jd?(day, _start = ITALY) = __number?(day)

    def valid_civil?(year, month, day, start = ITALY)
      __number?(year) && __number?(month) && __number?(day) &&
        !Internal::Days.civil(year.__to_int, month.__to_c_int, day.__to_c_int, __start(start)).nil?
    end
    alias valid_date? valid_civil?

    def valid_ordinal?(year, day, start = ITALY)
      __number?(year) && __number?(day) && !Internal::Days.ordinal(year.__to_int, day.__to_c_int, __start(start)).nil?
    end

    def valid_commercial?(year, week, day, start = ITALY)
      __number?(year) && __number?(week) && __number?(day) &&
        !Internal::Days.commercial(year.__to_int, week.__to_c_int, day.__to_c_int, __start(start)).nil?
    end

    def julian_leap?(year) = __whole(year, "year") % 4 == 0
    def gregorian_leap?(year) = julian_leap?(year) && (year.floor % 100 != 0 || year.floor % 400 == 0)
    alias leap? gregorian_leap?

    def __civil(year, month, day, start)
      day = __whole(day, "day").__to_c_int
      month = __whole(month, "month").__to_c_int
      Internal::Days.civil(__whole(year, "year"), month, day, start) || __invalid
    end

    def __ordinal(year, day, start)
      day = __whole(day, "yday").__to_c_int
      Internal::Days.ordinal(__whole(year, "year"), day, start) || __invalid
    end

    def __commercial(year, week, day, start)
      day = __whole(day, "cwday").__to_c_int
      week = __whole(week, "cweek").__to_c_int
      Internal::Days.commercial(__whole(year, "year"), week, day, start) || __invalid
    end

    def __number?(value) = Primitive.responds?(value, :to_int)
    def __whole(value, name) = Numeric === value ? value.floor : raise(TypeError, "invalid #{name} (not numeric)")

    # A reform is between 1582 and 1930, or never.
    def __start(start)
      day = start.__to_float
      Primitive.unsupported("a calendar reform in the first days of 1582") if day.between?(2_298_874.0, 2_298_883.0)
      day.infinite? || day.between?(2_298_874.0, 2_426_355.0) ? day : __ignored("start", ITALY.to_f)
    end

    def __ignored(name, default)
      __warning("invalid #{name} is ignored") if $verbose
      default
    end

    def __invalid(what = "date")
      Primitive.cold
      raise Error, "invalid #{what}"
    end
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    start = Date.__start(start)
    __setup(Date.__civil(year, month, day, start), 0, 0, start)
  end

  # Adds the fraction of a count of units, of which a day has so many.
  def __plus_fraction(count, units)
    return self if Integer === count || !(Numeric === count)

    later = self + (count % 1).quo(units)
    __setup(later.jd, later.__time, @offset, @start)
  end
end
