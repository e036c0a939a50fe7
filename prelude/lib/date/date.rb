# A date is a Julian day in its own zone, the nanoseconds since that day began, the zone's seconds east of UTC, and the
# start of the Gregorian calendar. Its year, month and day are worked out when they are asked for.
class Date
  attr_reader :jd, :start

  def mjd = @jd - 2_400_001
  def ld = @jd - 2_299_160
  def ajd = Rational.__simplify(Rational(__instant, Internal::Days::NANOSECONDS) - Rational(1, 2))
  def amjd = Rational(__instant, Internal::Days::NANOSECONDS) - 2_400_001
  def day_fraction = @time == 0 && !(DateTime === self) ? 0 : Rational(@time, Internal::Days::NANOSECONDS)

  def year = __date >> 9
  def month = (__date >> 5) & 15
  alias mon month

  def day = __date & 31
  alias mday day

  def yday = @jd - Internal::Days.first_of_year(year, @start) + 1
  def wday = (@jd + 1) % 7
  def cwday = (@jd % 7) + 1
  def cweek = ((@jd - Internal::Days.first_monday(cwyear, @start)) / 7) + 1

  def cwyear
    candidate = year + 1
    candidate -= 1 while Internal::Days.first_monday(candidate, @start) > @jd
    candidate
  end

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def julian? = @jd < @start
  def gregorian? = !julian?
  def leap? = gregorian? ? Date.gregorian_leap?(year) : Internal::Days.date(Internal::Days.unchecked(year, 3, 1, @start) - 1, @start) & 31 == 29
  def infinite? = false

  def new_start(start = ITALY) = Primitive.copy(self).__setup(@jd, @time, @offset, Date.__start(start))
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(other)
    return Primitive.class_of(self).__at(@jd + other, @time, @offset, @start) if Integer === other

    days, time = (@time + Date.__nanoseconds(Date.__numeric(other))).divmod(Internal::Days::NANOSECONDS)
    Primitive.class_of(self).__at(@jd + days, time, @offset, @start)
  end

  def -(other)
    return self + -Date.__numeric(other) unless Date === other

    @time == other.__time && @offset == other.__offset ? (@jd - other.jd).to_r : Rational(__instant - other.__instant, Internal::Days::NANOSECONDS)
  end

  def >>(other)
    months = ((year * 12) + month - 1 + other).floor
    self + ((Internal::Days.clamped(months / 12, (months % 12) + 1, day, @start) || Date.__invalid) - @jd)
  end

  def <<(other) = self >> -Date.__numeric(other)
  def next_day(count = 1) = self + count
  def prev_day(count = 1) = self - count
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> (count * 12)
  def prev_year(count = 1) = self << (count * 12)
  def succ = self + 1
  alias next succ

  def step(limit, stride = 1)
    return to_enum(:step, limit, stride) unless block_given?

    direction = stride.__compare(0) <=> 0
    date = self
    until direction != 0 && date.__compare(limit) * direction > 0
      yield date
      date += stride
    end
    self
  end

  def upto(last, &block) = block ? step(last, 1, &block) : to_enum(:upto, last)
  def downto(first, &block) = block ? step(first, -1, &block) : to_enum(:downto, first)

  def <=>(other)
    return ajd <=> other if Numeric === other
    return __coerced(other, :<=>) unless Date === other
    return __instant <=> other.__instant unless @offset == other.__offset

    @jd == other.jd ? @time <=> other.__time : @jd <=> other.jd
  end

  def ===(other)
    return @jd == other.jd if Date === other

    Numeric === other ? @jd == other : __coerced(other, :==)
  end

  def eql?(other) = Date === other && self == other
  def hash = ((@jd * 86_400) + __second - @offset).hash

  def to_date = self
  def to_datetime = DateTime.__at(@jd, 0, 0, @start)

  def to_time
    date = Internal::Calendar.date(@jd - Internal::Days::EPOCH)
    Time.local(date >> 9, (date >> 5) & 15, date & 31)
  end

  def deconstruct_keys(keys)
    raise TypeError, "wrong argument type #{keys.__class_name} (expected Array or nil)" unless keys.nil? || Array === keys

    keys ? __fields.slice(*keys.take_while { |key| Symbol === key }) : __fields
  end

  # CRuby splits the day into periods of this many.
  def marshal_dump
    day, second, nanosecond = __universal
    [day / 213_447_717, day % 213_447_717, second, nanosecond, @offset, @start]
  end

  def marshal_load(fields)
    Primitive.refuse("loading a Date that Ruby 1.9 dumped") unless Array === fields && fields.length == 6
    Primitive.refuse("loading a Date that is finer than a nanosecond") unless Integer === fields[3]
    period, day, second, nanosecond, offset = fields.first(5).map { |field| Integer === field ? field : Date.__invalid }
    start = fields[5]
    instant = (((period.to_i * 213_447_717) + day.to_i) * Internal::Days::NANOSECONDS) + (second.to_i * 1_000_000_000) + nanosecond.to_i
    __place(instant, offset.to_i, Float === start ? start : Date.__invalid)
  end

  def self._load(_bytes) = Primitive.refuse("loading a Date that Ruby 1.8 dumped")
  def self.__marshal_blank = __at(0, 0, 0, ITALY.to_f)
  def self.__at(day, time, offset, start) = Primitive.allocate(self).__setup(day, time, offset, start)
  def self.__numeric(value) = Numeric === value ? value : raise(TypeError, "expected numeric")

  # In that many days. A Float's are rounded as CRuby does.
  def self.__nanoseconds(days)
    return days.to_r * Internal::Days::NANOSECONDS unless Float === days

    size = days.abs
    seconds = (size - size.floor) * 86_400
    total = (size.floor * Internal::Days::NANOSECONDS) + (seconds.floor * 1_000_000_000) + ((seconds - seconds.floor) * 1_000_000_000).round
    days < 0 ? -total : total
  end

  def __setup(day, time, offset, start)
    @jd = day
    @time = Rational.__simplify(time)
    @offset = offset
    @start = start
    @date = nil
    self
  end

  def __place(instant, offset, start)
    day, time = (instant + (offset * 1_000_000_000)).divmod(Internal::Days::NANOSECONDS)
    __setup(day, time, offset, start)
  end

  def __time = @time
  def __offset = @offset
  def __date = @date ||= Internal::Days.date(@jd, @start)
  def __second = @time.floor / 1_000_000_000
  def __fields = { year:, month:, day:, yday:, wday: }

  # In nanoseconds since day 0 began in UTC.
  def __instant = (@jd * Internal::Days::NANOSECONDS) + @time - (@offset * 1_000_000_000)

  # The day, second and nanosecond in UTC.
  def __universal
    second = __second - @offset
    [@jd + (second / 86_400), second % 86_400, Rational.__simplify(@time % 1_000_000_000)]
  end

  def __coerced(other, operator)
    Primitive.static(:operator)
    return unless Primitive.responds?(other, :coerce)

    left, right = other.__send__(:coerce, self)
    left.__send__(operator, right)
  end

  private

  def initialize_copy(original) = __setup(original.jd, original.__time, original.__offset, original.start)
  def hour = __second / 3600
  def min = __second / 60 % 60
  def minute = min
  def sec = __second % 60
  def second = sec
end
