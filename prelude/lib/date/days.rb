module Internal
  # Julian days, in a calendar that is Julian before the day `start` and Gregorian from then on.
  #
  # Each way to name a day gives nil if there is no such day. A negative number counts from the end.
  module Days
    EPOCH = 2_440_588
    NANOSECONDS = 86_400_000_000_000
    # The day before 1 March of the Julian year 0.
    JULIAN_ORIGIN = 1_721_117

    # The year, above four bits of the month and five of the day.
    def self.date(day, start)
      return Calendar.date(day - EPOCH) unless day < start

      year = ((4 * (day - JULIAN_ORIGIN)) - 1) / 1461
      # A Gregorian leap year has every month and day.
      within = Calendar.date(Calendar.march_first(-1) + day - julian_march_first(year))
      ((year + 1) * 512) + within
    end

    def self.julian_march_first(year) = JULIAN_ORIGIN + 1 + (year * 365) + (year / 4)

    def self.unchecked(year, month, day, start)
      gregorian = Calendar.days(year, month, day) + EPOCH
      return gregorian unless gregorian < start

      year -= 1 if month < 3
      gregorian - EPOCH - Calendar.march_first(year) + julian_march_first(year)
    end

    def self.civil(year, month, day, start)
      month += 13 if month < 0
      return unless month.between?(1, 12) && day.between?(-31, 31)

      found = day < 0 ? last_of_month(year, month, start) + day + 1 : unchecked(year, month, day, start)
      fields = date(found, start)
      found if fields >> 5 == (year * 16) + month && (day < 0 || fields & 31 == day)
    end

    def self.ordinal(year, day, start)
      found = day < 0 ? last_of_month(year, 12, start) + day + 1 : first_of_year(year, start) + day - 1
      found if date(found, start) >> 9 == year
    end

    def self.commercial(year, week, weekday, start)
      weekday += 8 if weekday < 0
      first = first_monday(year, start)
      weeks = (first_monday(year + 1, start) - first) / 7
      week += weeks + 1 if week < 0
      first + ((week - 1) * 7) + weekday - 1 if week.between?(1, weeks) && weekday.between?(1, 7)
    end

    # Weeks begin on the day `first`, which is 0 for Sunday, and the days before the year's first such are week 0.
    def self.in_numbered_week(year, week, weekday, first, start)
      found = week_one(year, first, start) + ((week - 1) * 7) + weekday
      found if date(found, start) >> 9 == year
    end

    def self.week_one(year, first, start)
      seventh = first_of_year(year, start) + 6
      seventh - ((seventh + 1 - first) % 7)
    end

    # Of ISO's week 1, which has the year's fourth day.
    def self.first_monday(year, start)
      fourth = first_of_year(year, start) + 3
      fourth - (fourth % 7)
    end

    # The reform may have skipped the usual one.
    def self.first_of_year(year, start) = civil(year, 1, 1, start) || start.to_i

    def self.last_of_month(year, month, start) = clamped(year, month, 31, start) || start.to_i

    # That day of the month, or the last before it that exists.
    def self.clamped(year, month, day, start)
      day -= 1 until day == 0 || (found = civil(year, month, day, start))
      found
    end
  end
end
