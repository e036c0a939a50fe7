module Internal
  # A time's zone is nil for the local one, :utc, an exact number of seconds east of UTC, or the program's own object.
  module Zone
    MILITARY = "YXWVUTSRQPONZABCDEFGHIKLM"

    # `in` is a reserved word, so it cannot be read as a parameter.
    def self.option(options)
      return unless options

      options.each_key { |key| raise ArgumentError, "unknown keyword: #{key.__inspect}" unless key == :in }
      options[:in]
    end

    # The zone that an argument stands for. An object has to have the `conversion` that is about to be needed.
    def self.of(argument, time_class, conversion)
      Primitive.static(:conversion)
      return argument if argument.nil? || Primitive.responds_privately?(argument, conversion)
      return check(Calendar.exact(argument)) unless Primitive.responds?(argument, :to_str)

      text = argument.__to_str
      parse(text) || find(text, time_class, conversion)
    end

    def self.object?(zone) = !(zone.nil? || Symbol === zone || Integer === zone || Rational === zone)

    def self.find(text, time_class, conversion)
      Primitive.static(:conversion)
      zone = time_class.__send__(:find_timezone, text) if Primitive.responds_privately?(time_class, :find_timezone)
      return zone if Primitive.responds_privately?(zone, conversion)

      raise ArgumentError, %("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: #{text})
    end

    # Nil if the text is not an offset.
    def self.parse(text)
      return :utc if text == "Z" || (text.bytesize == 3 && text.b.upcase == "UTC")
      return MILITARY.index(text)&.then { |index| (index - 12) * 3600 } if text.bytesize == 1

      sign = text.getbyte(0)
      seconds = magnitude(text) if sign == 0x2b || sign == 0x2d
      return unless seconds
      return check(seconds) if sign == 0x2b

      seconds == 0 ? :utc : check(-seconds)
    end

    # Hours, then perhaps minutes and seconds, with colons between all of them or none.
    def self.magnitude(text)
      stride = text.getbyte(3) == 0x3a ? 3 : 2
      more = text.bytesize - 3
      return unless more == 0 || more == stride || (more == 2 * stride && (stride == 2 || text.getbyte(6) == 0x3a))

      hours = two_digits(text, 1)
      minutes = more > 0 ? two_digits(text, 1 + stride) : 0
      seconds = more > stride ? two_digits(text, 1 + (2 * stride)) : 0
      (hours * 3600) + (minutes * 60) + seconds if hours && minutes && seconds && minutes < 60 && seconds < 60
    end

    def self.two_digits(text, at)
      tens = Primitive.string_byte(text, at) - 0x30
      units = Primitive.string_byte(text, at + 1) - 0x30
      (tens * 10) + units if Primitive.index_within?(tens, 10) && Primitive.index_within?(units, 10)
    end

    def self.check(seconds) = seconds.abs < 86_400 ? seconds : raise(ArgumentError, "utc_offset out of range")

    # The local offset when the clocks show `second`. A time that is shown twice is taken as the second unless it is
    # `summer` time, and one that is skipped is read by the clocks from before the change.
    def self.local_offset_showing(second, summer)
      before = local_offset(second - 86_400)
      after = local_offset(second + 86_400)
      return before if summer && local_offset(second - before) == before

      local_offset(second - after) == after ? after : before
    end

    # They would change the calendar in every zone.
    def self.check_leap_seconds
      Primitive.unsupported("a local time zone that counts leap seconds") if Primitive.zone_counts_leap_seconds
    end

    def self.local_offset(second) = Primitive.zone_offset(limit(second))

    def self.limit(second)
      return second if Primitive.fixnum?(second)

      second < 0 ? -FIXNUM_MAX : FIXNUM_MAX
    end

    # What the program's zones are given.
    def self.sample(second) = Time.__new(second * 1_000_000_000, :utc)

    def self.object_offset(zone, second) = check(shown_by(zone.__send__(:utc_to_local, sample(second))) - second)

    def self.object_offset_showing(zone, second)
      check(second - Calendar.exact(zone.__send__(:local_to_utc, sample(second)).__send__(:to_i)))
    end

    # The second at which a clock in UTC shows the same as this.
    def self.shown_by(local)
      return local if Integer === local
      return local.__shown if Time === local

      Calendar.nanoseconds(local.__send__(:year), local.__send__(:mon), local.__send__(:mday), local.__send__(:hour),
                           local.__send__(:min), local.__send__(:sec)).floor / 1_000_000_000
    end

    def self.abbreviation(zone, second)
      if Primitive.responds?(zone, :abbr) then zone.__send__(:abbr, sample(second))
      elsif Primitive.responds?(zone, :strftime) then zone.__send__(:strftime, "%Z", sample(second))
      elsif Primitive.responds?(zone, :name) then zone.__send__(:name)
      end.__to_string
    end
  end
end
