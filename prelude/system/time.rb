# A time is an exact number of nanoseconds since 1970 and a zone. The number is an Integer unless the program gives it
# a Float or a Rational. Calendar fields are worked out when they are asked for.
class Time
  include Comparable

  class << self
    def now(**options) = Primitive.allocate(self).__setup(Primitive.clock_read(0), __zone_option(**options))

    def at(time, fraction = nil, unit = :microsecond, **options)
      zone = __zone_option(**options)
      return Primitive.allocate(self).__setup(time.__nanoseconds, zone || time.__zone) if Time === time && fraction.nil?

      nanoseconds = Internal::Calendar.exact(time) * 1_000_000_000
      nanoseconds += Internal::Calendar.exact(fraction) * __nanoseconds_in(unit) unless fraction.nil?
      Primitive.allocate(self).__setup(nanoseconds, zone)
    end

    def utc(...) = __from_fields(:utc, ...)
    alias gm utc

    def local(...) = __from_fields(nil, ...)
    alias mktime local

    def __new(nanoseconds, zone) = Primitive.allocate(Time).__setup(nanoseconds, zone)

    def __from_fields(zone, year, month = nil, day = nil, hour = nil, minute = nil, second = nil, microsecond = nil)
      second = Internal::Calendar.integer(second || 0) if microsecond
      shown = Internal::Calendar.nanoseconds(year, month, day, hour, minute, second)
      if microsecond
        microsecond = Internal::Calendar.exact(String === microsecond ? Integer(microsecond, 10) : microsecond)
        raise ArgumentError, "subsecx out of range" if microsecond < 0 || microsecond >= 1_000_000

        shown += microsecond * 1000
      end
      Primitive.allocate(self).__show(shown, zone)
    end

    # `in` is a reserved word, so it cannot be read as a parameter.
    def __zone_option(**options)
      return if options.empty?

      options.each_key { |key| raise ArgumentError, "unknown keyword: #{key.__inspect}" unless key == :in }
      Internal::Zone.parse(options[:in])
    end

    def __nanoseconds_in(unit)
      case unit
      when :millisecond then 1_000_000
      when :usec, :microsecond then 1000
      when :nsec, :nanosecond then 1
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end
  end

  def initialize(year = (now = true; nil), month = nil, day = nil, hour = nil, minute = nil, second = nil, offset = nil,
                 **options)
    zone = Time.__zone_option(**options)
    raise ArgumentError, "timezone argument given as positional and keyword arguments" if zone && offset

    zone ||= Internal::Zone.parse(offset)
    if now then __setup(Primitive.clock_read(0), zone)
    elsif String === year && month.nil? then __parse(year, zone)
    else __show(Internal::Calendar.nanoseconds(year, month, day, hour, minute, second), zone)
    end
  end

  def to_i = @nanoseconds.floor / 1_000_000_000
  alias tv_sec to_i

  def to_f = __seconds(@nanoseconds)
  def to_r = Rational(@nanoseconds, 1_000_000_000)
  def nsec = @nanoseconds.floor % 1_000_000_000
  alias tv_nsec nsec

  def usec = nsec / 1000
  alias tv_usec usec

  def subsec
    fraction = @nanoseconds % 1_000_000_000
    fraction == 0 ? 0 : Rational(fraction, 1_000_000_000)
  end

  def year = __date[0]
  def month = __date[1]
  alias mon month

  def day = __date[2]
  alias mday day

  def hour = __shown / 3600 % 24
  def min = __shown / 60 % 60
  def sec = __shown % 60
  def wday = (__days + 4) % 7
  def yday = __days - Internal::Calendar.days(year, 1, 1) + 1

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def utc_offset = @offset
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def utc? = Primitive.same?(@zone, :utc)
  alias gmt? utc?

  def dst? = @zone.nil? && Primitive.zone_is_summer(Internal::Zone.limit(to_i))
  alias isdst dst?

  def zone
    return "UTC".__force(1) if utc?

    Primitive.zone_name(Internal::Zone.limit(to_i)) if @zone.nil?
  end

  def utc = __move(:utc)
  alias gmtime utc

  def localtime(offset = nil) = __move(Internal::Zone.parse(offset))
  def getlocal(offset = nil) = __like(@nanoseconds, Internal::Zone.parse(offset))
  def getutc = __like(@nanoseconds, :utc)
  alias getgm getutc

  def +(other)
    raise TypeError, "time + time?" if Time === other

    Time.__new(@nanoseconds + Internal::Calendar.exact(other) * 1_000_000_000, @zone)
  end

  def -(other)
    return __seconds(@nanoseconds - other.__nanoseconds) if Time === other

    Time.__new(@nanoseconds - Internal::Calendar.exact(other) * 1_000_000_000, @zone)
  end

  def round(digits = 0) = __to_digits(digits) { |steps| (steps + Rational(1, 2)).floor }
  def floor(digits = 0) = __to_digits(digits, &:floor)
  def ceil(digits = 0) = __to_digits(digits, &:ceil)

  def <=>(other)
    return @nanoseconds <=> other.__nanoseconds if Time === other

    __guard_recursion(:time_compare, nil) do |recursive|
      order = other <=> self unless recursive
      order.nil? ? nil : 0 <=> order
    end
  end

  def eql?(other) = Time === other && @nanoseconds == other.__nanoseconds
  def hash = @nanoseconds.floor.hash
  def to_a = [sec, min, hour, day, month, year, wday, yday, dst?, zone]

  def deconstruct_keys(keys)
    unless keys.nil? || Array === keys
      raise TypeError, "wrong argument type #{keys.__class_name} (expected Array or nil)"
    end

    fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys ? fields.update(mon: month).slice(*keys) : fields
  end

  def __nanoseconds = @nanoseconds
  def __zone = @zone
  def __shown = to_i + @offset
  def __days = __shown / 86_400
  def __date = Internal::Calendar.date(__days)
  def __like(nanoseconds, zone) = Primitive.allocate(Primitive.class_of(self)).__setup(nanoseconds, zone)

  def __setup(nanoseconds, zone)
    @nanoseconds = nanoseconds
    @zone = zone
    @offset = Internal::Zone.offset(zone, to_i)
    self
  end

  # Sets this to the time at which the zone's clocks show what UTC's do at `shown`.
  def __show(shown, zone)
    __setup(shown - Internal::Zone.offset_when_showing(zone, shown.floor / 1_000_000_000) * 1_000_000_000, zone)
  end

  def __move(zone)
    return self if Primitive.same?(zone, @zone) && !(Integer === zone)

    __check_frozen
    __setup(@nanoseconds, zone)
  end

  def __parse(text, zone)
    fields = /\A(-?\d{4,})(?:-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d)(?:\.(\d{1,9})\d*)?\s*(\S+)?)?\z/.match(text)
    raise ArgumentError, __parse_problem(text) unless fields

    shown = Internal::Calendar.nanoseconds(fields[1], fields[2], fields[3], fields[4], fields[5], fields[6])
    __show(shown + fields[7].to_s.ljust(9, "0").to_i, Internal::Zone.parse(fields[8]) || zone)
  end

  def __parse_problem(text)
    return "year must be 4 or more digits: #{text[/\d+/]}" if /\A\d{1,3}(?!\d)/.match?(text)
    return "no time information" if /\A\d+-\d\d(?:-\d\d)?\z/.match?(text)

    clock = text[/\A\d+-\d\d-\d\d[ T](\d\d(?::\d\d)?)(?![:\d])/, 1]
    clock ? "missing #{clock.size == 2 ? "min" : "sec"} part: #{clock}" : "can't parse: #{text.inspect}"
  end

  # Divides as CRuby does, which for a whole number of nanoseconds rounds twice.
  def __seconds(nanoseconds)
    return (nanoseconds / 1_000_000_000).to_f if nanoseconds % 1_000_000_000 == 0 || nanoseconds.denominator != 1

    nanoseconds.to_f / 1e9
  end

  def __to_digits(digits)
    digits = digits.nil? ? 0 : digits.__to_int
    raise ArgumentError, "negative ndigits given" if digits < 0

    step = Rational(1_000_000_000, 10**digits)
    Time.__new(yield(@nanoseconds / step) * step, @zone)
  end
end
