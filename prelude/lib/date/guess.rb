module Internal
  # `Date._parse`. It takes a weekday and a time out of the text, and then the first kind of date that it can find.
  # An apostrophe marks a year.
  class DateGuess
    WHOLE = '(?<!\d)\d+'.freeze
    MONTH = "(#{DateNames::MONTH})".freeze
    HALF_DAY = '[ap](?:m\b|\.m\.)'.freeze
    ERA = '(ce|c\.e\.|bce|b\.c\.e\.|ad|a\.d\.|bc|b\.c\.)'.freeze
    SUFFIX = '(?:st|nd|rd|th)\b'.freeze
    AFTER_HOUR = ':\s*\d+(?:\s*:\s*\d+(?:[.,]\d*)?)?|h(?:\s*\d+m?(?:\s*\d+s?)?)?'.freeze

    WEEKDAY = %r{\b(#{DateNames::DAY})[^\d\s/-]*}i
    TIME = /(#{WHOLE}\s*(?:(?:#{AFTER_HOUR})(?:\s*#{HALF_DAY})?|#{HALF_DAY}))(?:\s*(#{DateNames::ZONE}))?/i
    CLOCK = /\A(\d+)h?(?:\s*:?\s*(\d+)m?(?:\s*:?\s*(\d+)(?:[.,](\d+))?s?)?)?(?:\s*(#{HALF_DAY}))?/i
    DAY_FIRST = /('?#{WHOLE})[^\d\s-]*\s*#{MONTH}[^\d\s'-]*(?:\s*(?:\b#{ERA}(?!(?<!\.)[a-z]))?\s*('?-?\d+(?:#{SUFFIX})?))?/i
    MONTH_FIRST = /\b#{MONTH}[^\d\s'-]*\s*('?\d+)[^\d\s'-]*(?:\s*+,?\s*+#{ERA}?\s*('?-?\d+))?/i
    DASHED = /('?[+-]?#{WHOLE})-(\d+)-('?-?\d+)/
    JAPANESE = /\b([hmrst])(\d+)\.(\d+)\.(\d+)/i
    DASHED_DAY_FIRST = %r{('?-?#{WHOLE})-#{MONTH}[^./-]*-('?-?\d+)}i
    DASHED_MONTH_FIRST = %r{\b#{MONTH}[^./-]*-('?-?\d+)(?:-('?-?\d+))?}i
    SLASHED = %r{('?-?#{WHOLE})/\s*('?\d+)(?:\D\s*('?-?\d+))?}
    DOTTED = /('?-?#{WHOLE})\.\s*('?\d+)\.\s*('?-?\d+)/
    DIGITS = /([+-]?)((?<!\d)\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[.,](\d*))?)?(?:\s*(z\b|[+-]\d{1,4}\b|\[[+-]?\d[^\]]*\]))?/i

    # The fields in a run of digits of each length, with their widths.
    RUNS = {
      2 => { mday: 2 }, 3 => { yday: 3 }, 4 => { mon: 2, mday: 2 }, 5 => { year: 2, yday: 3 },
      6 => { year: 2, mon: 2, mday: 2 }, 7 => { year: 4, yday: 3 }
    }.freeze
    LONG_RUN = { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }.freeze
    CLOCK_RUN = { hour: 2, min: 2, sec: 2 }.freeze

    def self.fraction(digits) = Rational(digits.to_i, 10**digits.length)
    def self.full_year(year) = year + (year >= 69 ? 1900 : 2000)

    def initialize(text, completes)
      @text = text.gsub(%r{[^[:alnum:]'+,./:@\[\]-]+}, " ")
      @completes = completes ? true : false
      @is_bc = false
      @fields = {}
    end

    def fields
      take(WEEKDAY) { |found| @fields[:wday] = DateNames.weekday(found[1].to_s) }
      take(TIME) { |found| read_time(found[1].to_s, found[2]) }
      named_month || separated || week_or_part || lone_field || take(DIGITS) { |found| read_digits(found) }
      take(/\b(?:bce?\b|b\.c\.)/i) { @is_bc = true }
      take(/\A\s*(\d\d?)\s*\z/) { |found| read_leftover(found[1].to_i) }
      %i[cwyear year].each { |name| settle_year(name) }
      zone = @fields[:zone]
      @fields[:offset] ||= DateNames.offset(zone) if String === zone
      @fields
    end

    private

    # Cuts the first match out of the text and yields it. Says whether there was one.
    def take(pattern)
      found = pattern.match(@text) or return false
      @text = "#{found.pre_match} #{found.post_match}"
      yield found
      true
    end

    def take_numbers(pattern, *names)
      take(pattern) { |found| names.zip(found.captures) { |name, digits| @fields[name] = digits.to_i if digits } }
    end

    def read_time(text, zone)
      @fields[:zone] = zone if zone
      hour, minute, second, fraction, half = CLOCK.match(text)&.captures
      @fields[:hour] = half ? (hour.to_i % 12) + (half.start_with?("p", "P") ? 12 : 0) : hour.to_i
      @fields[:min] = minute.to_i if minute
      @fields[:sec] = second.to_i if second
      @fields[:sec_fraction] = DateGuess.fraction(fraction) if fraction
    end

    def named_month
      take(DAY_FIRST) { |found| arrange(found[4], month(found[2]), found[1], found[3]) } ||
        take(MONTH_FIRST) { |found| arrange(found[4], month(found[1]), found[2], found[3]) }
    end

    def separated
      take(DASHED) { |found| arrange(found[1], found[2], found[3], nil) } ||
        take(JAPANESE) { |found| @fields.update({ year: DateNames.era_origin(found[1].to_s) + found[2].to_i, mon: found[3].to_i, mday: found[4].to_i }) } ||
        take(DASHED_DAY_FIRST) { |found| arrange(found[3], month(found[2]), found[1], nil) } ||
        take(DASHED_MONTH_FIRST) { |found| arrange(found[3], month(found[1]), found[2], nil) } ||
        take(SLASHED) { |found| arrange(found[1], found[2], found[3], nil) } ||
        take(DOTTED) { |found| arrange(found[1], found[2], found[3], nil) }
    end

    # ISO 8601's forms other than a whole calendar date.
    def week_or_part
      take_numbers(/\b(\d\d|\d{4})?-?w(\d\d)(?:-?(\d))?\b/i, :cwyear, :cweek, :cwday) ||
        take_numbers(/-w-(\d)\b/i, :cwday) ||
        take_numbers(/--(\d\d)?-(\d\d)\b/, :mon, :mday) ||
        take_numbers(/--(\d\d)(\d\d)?\b/, :mon, :mday) ||
        (!@text.match?(/[.,](?:\d\d|\d{4})-\d{3}\b/) && take_numbers(/\b(\d\d|\d{4})-(\d{3})\b/, :year, :yday)) ||
        (!@text.match?(/\d-\d{3}\b/) && take_numbers(/\b-(\d{3})\b/, :yday))
    end

    def lone_field
      take_numbers(/'(\d+)\b/, :year) ||
        take(/\b#{MONTH}\S*/io) { |found| @fields[:mon] = DateNames.month(found[1].to_s) } ||
        take_numbers(/(#{WHOLE})#{SUFFIX}/io, :mday)
    end

    def month(name) = DateNames.month(name.to_s).to_s
    def year?(text) = text && (text.length > 2 || text.start_with?("'"))

    # The three may be in another order, which shows by which of them can only be a year.
    def arrange(year, month, day, era)
      year, month, day = nil, year, month if year && !day
      year, day = day, nil if !year && year?(day)
      year, day = day, year.delete("'a-zA-Z") if year && year.count("a-zA-Z") > 0
      year, month, day = month, day, year if year?(month)
      year, day = day, year if year?(day)
      if year
        @completes = false if year.count("+-") > 0 || year.count("0-9") > 2
        @fields[:year] = year.delete("'").to_i
      end
      @is_bc = true if era&.start_with?("b", "B")
      @fields[:mon] = month.delete("^0-9").to_i if month
      @fields[:mday] = day.delete("^0-9").to_i if day
    end

    # Before a fraction, digits are read from the seconds backwards.
    def read_digits(found)
      sign, digits, clock, fraction, zone = found[1], found[2].to_s, found[3], found[4], found[5]
      is_backwards = fraction && !clock
      if digits.length < 8 || digits.length.even?
        is_backwards ? read_backwards(digits) : read_forwards(digits, RUNS[digits.length] || LONG_RUN)
        year = @fields[:year]
        @fields[:year] = -year if sign == "-" && Integer === year
        @completes = false if digits.length >= (is_backwards ? 14 : 8)
      end
      fraction ? read_backwards(clock) : read_forwards(clock, CLOCK_RUN) if clock&.length&.even?
      @fields[:sec_fraction] = DateGuess.fraction(fraction) if fraction
      read_zone(zone) if zone
    end

    def read_forwards(digits, widths)
      rest = digits.dup
      widths.each { |name, width| @fields[name] = rest.slice!(0, width).to_i unless rest.empty? }
    end

    def read_backwards(digits)
      rest = digits.reverse
      LONG_RUN.reverse_each { |name, width| @fields[name] = rest.slice!(0, width).to_s.reverse.to_i unless rest.empty? }
    end

    # In brackets, an offset may be followed by a name.
    def read_zone(zone)
      return @fields[:zone] = zone unless zone.start_with?("[")

      offset, colon, name = zone[1..-2].to_s.partition(":")
      @fields[:zone] = colon.empty? ? offset : name
      @fields[:offset] = DateNames.offset(offset.start_with?("+", "-") ? offset : "+#{offset}")
    end

    def read_leftover(number)
      @fields[:mday] ||= number if @fields[:hour] && number.between?(1, 31)
      @fields[:hour] ||= number if @fields[:mday] && number <= 24
    end

    def settle_year(name)
      year = @fields[name]
      return unless Integer === year

      year = 1 - year if @is_bc
      @fields[name] = @completes && year.between?(0, 99) ? DateGuess.full_year(year) : year
    end
  end
end
