module Internal
  # A Time is two words of bit fields, in UTC and to the microsecond, and hidden fields for the rest.
  module MarshalTime
    FIRST_YEAR = 1900
    LAST_YEAR = FIRST_YEAR + 0xffff

    def self.bytes(time)
      utc = time.getutc
      year = utc.year.clamp(FIRST_YEAR, LAST_YEAR)
      date = (year - FIRST_YEAR) << 14 | (utc.month - 1) << 10 | utc.day << 5 | utc.hour
      bytes = [1 << 31 | (time.utc? ? 1 << 30 : 0) | date, utc.min << 26 | utc.sec << 20 | utc.usec].pack("VV")
      return bytes if year == utc.year

      beyond = MarshalOutput.new
      beyond.run((utc.year - year).abs.digits(256).pack("C*"))
      bytes << beyond.bytes
    end

    def self.fields(time)
      fields = {}
      nanoseconds = (time.subsec * 1_000_000_000 % 1000).to_r
      fields.update(nano_num: nanoseconds.numerator, nano_den: nanoseconds.denominator) if nanoseconds != 0
      fields[:submicro] = ["%03d0" % nanoseconds.floor].pack("H*").delete_suffix("\0") if nanoseconds >= 1
      fields[:offset] = time.utc_offset unless time.utc?
      fields[:zone] = zone_name(time)
      fields
    end

    def self.zone_name(time)
      zone = time.zone
      zone.nil? || String === zone ? zone&.dedup : zone.__send__(:name)
    end

    # Gives a copy of a time the zone that a load would.
    def self.settle(time)
      in_zone(time, time.utc_offset, zone_name(time)) unless time.utc?
      true
    end

    def self.load(klass, bytes, fields)
      raise TypeError, "marshaled time format differ" if bytes.bytesize < 8

      date = bytes.unpack1("V") || 0
      clock = bytes.unpack1("V", offset: 4) || 0
      return klass.at(date, clock) if date >> 31 == 0

      time = klass.utc(year(date >> 14 & 0xffff, bytes), (date >> 10 & 15) + 1, date >> 5 & 31, date & 31, clock >> 26,
                       clock >> 20 & 63, (clock & 0xfffff) + nanoseconds(fields) / 1000)
      date >> 30 & 1 == 1 ? time : in_zone(time, fields[:offset], fields[:zone])
    end

    def self.year(field, bytes)
      return FIRST_YEAR + field if bytes.bytesize == 8

      beyond = MarshalInput.new(bytes.byteslice(8..)).run.reverse.unpack1("H*").to_i(16)
      field == 0 ? FIRST_YEAR - beyond : LAST_YEAR + beyond
    end

    def self.nanoseconds(fields)
      top = fields[:nano_num]
      bottom = fields[:nano_den]
      Integer === top && Integer === bottom ? Rational(top, bottom) : Rational(0, 1)
    end

    def self.in_zone(time, offset, zone)
      return time.localtime unless Integer === offset || Rational === offset

      time.localtime(offset)
      return time unless String === zone

      klass = Primitive.class_of(time)
      found = __or_nil { klass.__send__(:find_timezone, zone) } if Primitive.responds?(klass, :find_timezone)
      found ? time.localtime(found) : time.__name_zone(zone)
    end
  end
end
