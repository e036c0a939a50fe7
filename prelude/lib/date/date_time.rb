class DateTime
  class << self
    def civil(...) = Primitive.allocate(self).__on_civil(...)

    def jd(day = 0, hour = false, minute = false, second = false, offset = 0, start = Date::ITALY)
      __at(__whole(day, "jd"), 0, __offset(offset), __start(start)).__set_clock(day, hour, minute, second)
    end

    def ordinal(year = -4712, day = 1, hour = false, minute = false, second = false, offset = 0, start = Date::ITALY)
      start = __start(start)
      __at(__ordinal(year, day, start), 0, __offset(offset), start).__set_clock(day, hour, minute, second)
    end

    def commercial(year = -4712, week = 1, day = 1, hour = false, minute = false, second = false, offset = 0, start = Date::ITALY)
      start = __start(start)
      __at(__commercial(year, week, day, start), 0, __offset(offset), start).__set_clock(day, hour, minute, second)
    end

    def now(start = Date::ITALY)
      now = Time.now.to_datetime
      __at(now.jd, now.__time, now.__offset, __start(start))
    end

    undef today

    def _strptime(text, template = "%FT%T%z") = super
    def strptime(text = "-4712-01-01T00:00:00Z", template = "%FT%T%z", start = Date::ITALY) = super

    def __from(found, start)
      start = __start(start)
      fields = Internal::DateFields.new(found || __invalid)
      day = fields.day(start, true) || __invalid
      offset = fields.offset.abs > 86_400 ? __ignored("offset", 0) : fields.offset
      date = __at(day, 0, offset, start).__set_clock(0, fields[:hour] || 0, fields[:min] || 0, [fields[:sec] || 0, 59].min)
      date.__setup(date.jd, date.__time + (fields.fraction * 1_000_000_000), offset, start)
    end

    # In seconds, from text or a fraction of a day.
    def __offset(offset)
      seconds = String === offset ? Internal::DateNames.offset(offset) : (__numeric(offset) * 86_400).round
      Integer === seconds && seconds.abs <= 86_400 ? seconds : __ignored("offset", 0)
    end

    def __clock_field(value, name, count)
      number = FalseClass === value ? 0 : __whole(value, name).__to_c_int
      number < 0 ? number + count : number
    end
  end

  def initialize(...) = __on_civil(...)

  public :hour, :min, :minute, :sec, :second

  def sec_fraction = Rational(@time % 1_000_000_000, 1_000_000_000)
  alias second_fraction sec_fraction

  def offset = Rational(@offset, 86_400)
  def zone = __ascii_text("%:z")
  def new_offset(offset = 0) = Primitive.copy(self).__place(__instant, DateTime.__offset(offset), @start)

  def to_s = rfc3339
  def iso8601(digits = 0) = __day_text.__append(__clock_text(digits))
  alias xmlschema iso8601
  alias rfc3339 iso8601

  def jisx0301(digits = 0) = super().__append(__clock_text(digits))

  def to_date = Date.__at(@jd, 0, 0, @start)
  def to_datetime = self
  def to_time = Time.__new(__instant - (Internal::Days::EPOCH * Internal::Days::NANOSECONDS), Internal::Zone.check(@offset))

  def __fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, sec_fraction:, zone: }
  def __clock_text(digits) = __ascii_text(digits.__to_c_long > 0 ? "T%T.%#{digits.__to_c_long}N%:z" : "T%T%:z")

  def __on_civil(year = -4712, month = 1, day = 1, hour = false, minute = false, second = false, offset = 0, start = Date::ITALY)
    start = Date.__start(start)
    __setup(Date.__civil(year, month, day, start), 0, DateTime.__offset(offset), start).__set_clock(day, hour, minute, second)
  end

  # Only the last of these that is given may have a fraction. One that is left out is false.
  def __set_clock(day, hour, minute, second)
    seconds = DateTime.__clock_field(second, "second", 60)
    minutes = DateTime.__clock_field(minute, "minute", 60)
    hours = DateTime.__clock_field(hour, "hour", 24)
    Date.__invalid("fraction") if (hour && __fractional?(day)) || (minute && __fractional?(hour)) || (second && __fractional?(minute))
    total = (((hours * 60) + minutes) * 60) + seconds
    Date.__invalid unless hours >= 0 && minutes.between?(0, 59) && seconds.between?(0, 59) && total <= 86_400
    __setup(@jd + (total / 86_400), total % 86_400 * 1_000_000_000, @offset, @start)
    __plus_fraction(day, 1).__plus_fraction(hour, 24).__plus_fraction(minute, 1440).__plus_fraction(second, 86_400)
  end

  def __fractional?(count) = Numeric === count && !(Integer === count) && count % 1 != 0
end
