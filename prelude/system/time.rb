# A time is an exact number of nanoseconds since 1970 and a zone. The number is an Integer unless the program gives it
# a Float or a Rational. Calendar fields are worked out when they are asked for, and so is the local zone's offset.
class Time
  include Comparable

  def to_i = @second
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

  def year = __date >> 9
  def month = (__date >> 5) & 15
  alias mon month

  def day = __date & 31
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

  def utc_offset = @offset || __localize
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def utc? = Primitive.same?(@zone, :utc)
  alias gmt? utc?

  def dst?
    utc_offset
    @summer
  end
  alias isdst dst?

  def zone
    zone = @zone
    return "UTC".__force(Internal::US_ASCII) if Symbol === zone
    return zone if Internal::Zone.object?(zone)

    utc_offset
    @zone_name&.__copy
  end

  def utc
    return self if utc?

    __check_frozen
    __setup(@nanoseconds, :utc)
  end
  alias gmtime utc

  def localtime(zone = nil)
    return self if zone.nil? && @zone.nil? && @offset

    __check_frozen unless zone.nil? && @zone.nil?
    __setup_in(@nanoseconds, zone).__settled
  end

  def getlocal(zone = nil) = Primitive.allocate(Primitive.class_of(self)).__setup_in(@nanoseconds, zone).__settled
  def getutc = Primitive.allocate(Primitive.class_of(self)).__setup(@nanoseconds, :utc)
  alias getgm getutc

  def +(other)
    raise TypeError, "time + time?" if Time === other

    Time.__new(@nanoseconds + (Internal::Calendar.exact(other) * 1_000_000_000), @zone)
  end

  def -(other)
    return __seconds(@nanoseconds - other.__nanoseconds) if Time === other

    Time.__new(@nanoseconds - (Internal::Calendar.exact(other) * 1_000_000_000), @zone)
  end

  def round(digits = 0) = __to_digits(digits) { |steps| (steps + Rational(1, 2)).floor }
  def floor(digits = 0) = __to_digits(digits, &:floor)
  def ceil(digits = 0) = __to_digits(digits, &:ceil)

  def <=>(other)
    return @nanoseconds <=> other.__nanoseconds if Time === other

    __guard_recursion(:time_compare, nil) do |recursive|
      order = other <=> self unless recursive
      order.nil? ? nil : -(Internal::Order.sign(order, self, other) <=> 0)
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
    keys ? fields.slice(*keys.take_while { |key| Symbol === key }) : fields
  end

  def initialize_copy(original)
    raise TypeError, "initialize_copy should take same class object" unless Time === original

    Primitive.same?(self, original) ? self : __copy_from(original)
  end
  private :initialize_copy

  def __nanoseconds = @nanoseconds
  def __zone = @zone

  def __shown
    Internal::Zone.check_leap_seconds
    offset = utc_offset
    Integer === offset ? to_i + offset : (to_r + offset).floor
  end

  def __days = __shown / 86_400
  def __date = @date ||= Internal::Calendar.date(__days)
  def __settled = utc_offset && self

  def __setup(nanoseconds, zone)
    offset = if Symbol === zone then 0
             elsif zone.nil? || Integer === zone || Rational === zone then zone
             else Internal::Zone.object_offset(zone, nanoseconds.floor / 1_000_000_000)
             end
    __place(nanoseconds, zone, offset)
  end

  def __place(nanoseconds, zone, offset)
    @nanoseconds = Rational.__simplify(nanoseconds)
    @second = nanoseconds.floor / 1_000_000_000
    @date = nil
    @zone = zone
    @offset = offset
    @zone_name = nil
    @summer = Primitive.responds?(zone, :dst?) && zone.__send__(:dst?, Internal::Zone.sample(to_i)) ? true : false
    self
  end

  def __copy_from(original)
    __check_frozen
    @nanoseconds = original.__nanoseconds
    @second = original.to_i
    @date = nil
    @zone = original.__zone
    @offset, @summer, @zone_name = original.__local_facts
    self
  end

  # A time that Marshal has loaded has a fixed offset, and yet a name for its zone.
  def __name_zone(name)
    @zone_name = name
    self
  end

  def __local_facts = [@offset, @summer, @zone_name]

  # As in CRuby, the local zone is the one in force when it is first needed.
  def __localize
    second = Internal::Zone.limit(to_i)
    @summer = Primitive.zone_is_summer(second)
    @zone_name = Primitive.zone_name(second)
    @offset = Primitive.zone_offset(second)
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
