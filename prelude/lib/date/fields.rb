module Internal
  # Finds the day that parsed fields stand for. What they leave out is today's if it is coarser than what they give,
  # and otherwise the first.
  class DateFields
    # The ways to name a day. The one with the most fields present is completed.
    WAYS = [
      [], %i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday],
      %i[cwyear cweek wday], %i[year wnum0 cwday], %i[year wnum1 cwday]
    ].freeze
    # Those after these are taken only as they stand.
    COMPLETED_WAYS = 7

    attr_reader :offset, :fraction

    def initialize(found)
      @numbers = {}
      found.each { |name, value| @numbers[name] = value if Integer === value }
      @offset = exact(found[:offset]).to_i
      @fraction = exact(found[:sec_fraction])
      split_epoch(exact(found[:seconds]) + @offset) if found[:seconds]
    end

    def [](name) = @numbers[name]

    def day(start, may_be_today)
      complete(may_be_today)
      self[:jd] || by_ordinal(start) || by_civil(start) || by_commercial(start) || by_week(0, start) || by_week(1, start)
    end

    private

    def exact(value) = Integer === value || Rational === value ? value : 0

    def split_epoch(seconds)
      whole = seconds.floor
      @fraction = seconds - whole
      @numbers.update({ jd: Days::EPOCH + (whole / 86_400), hour: whole / 3600 % 24, min: whole / 60 % 60, sec: whole % 60 })
    end

    def complete(may_be_today)
      return if self[:jd] || (@numbers.length == 3 && self[:year] && self[:mon] && self[:mday])

      counts = WAYS.map { |names| names.count { |name| self[name] } }
      best = counts.index(counts.max) || 0
      names = WAYS.fetch(best)
      if names.empty? then @numbers[:jd] = Date.today.jd if may_be_today && (self[:hour] || self[:min] || self[:sec])
      elsif names == [:wday]
        # CRuby finds nothing to complete if the time is whole.
        @numbers[:jd] = Date.today.then { |today| today.jd - today.wday + (self[:wday] || 0) } unless self[:hour] && self[:min] && self[:sec]
      elsif best < COMPLETED_WAYS
        names.take_while { |name| !self[name] }.each { |name| @numbers[name] = todays(name, Date.today) }
        names.each { |name| @numbers[name] ||= name == :wnum0 || name == :wnum1 || (name == :wday && names[1] == :wnum0) ? 0 : 1 }
      end
    end

    def todays(name, today)
      case name
      when :year then today.year
      when :mon then today.month
      when :cwyear then today.cwyear
      when :cweek then today.cweek
      else ((today.jd - Days.week_one(today.year, name == :wnum0 ? 0 : 1, today.start)) / 7) + 1
      end
    end

    def by_ordinal(start)
      year, day = self[:year], self[:yday]
      Days.ordinal(year, day, start) if year && day
    end

    def by_civil(start)
      year, month, day = self[:year], self[:mon], self[:mday]
      Days.civil(year, month, day, start) if year && month && day
    end

    def by_commercial(start)
      year, week, day = self[:cwyear], self[:cweek], self[:cwday] || self[:wday]&.then { |number| number == 0 ? 7 : number }
      Days.commercial(year, week, day, start) if year && week && day
    end

    def by_week(first, start)
      year, week, day = self[:year], self[first == 0 ? :wnum0 : :wnum1], self[:wday] || self[:cwday]
      Days.in_numbered_week(year, week, (day - first) % 7, first, start) if year && week && day
    end
  end
end
