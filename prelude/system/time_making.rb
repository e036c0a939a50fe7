# Making times: from the clock, a number, fields or text.
class Time
  class << self
    def now(**options)
      Primitive.optional_keywords
      Primitive.allocate(self).__setup_in(Primitive.clock_read(0), Internal::Zone.option(options))
    end

    def at(time, fraction = (whole = true; nil), unit = :microsecond, **options)
      Primitive.optional_keywords
      zone = Internal::Zone.option(options)
      if whole && Time === time
        copy = Primitive.allocate(self)
        return zone.nil? ? copy.__setup(time.__nanoseconds, time.__zone) : copy.__setup_in(time.__nanoseconds, zone)
      end

      nanoseconds = Internal::Calendar.exact(time) * 1_000_000_000
      nanoseconds += __nanoseconds_in(unit) * Internal::Calendar.exact(fraction) unless whole
      Primitive.allocate(self).__setup_in(nanoseconds, zone)
    end

    def utc(...) = __from_fields(:utc, ...)
    alias gm utc

    def local(...) = __from_fields(nil, ...)
    alias mktime local

    def __new(nanoseconds, zone) = Primitive.allocate(Time).__setup(nanoseconds, zone)

    # Ten fields are in the order of `to_a`. Of eight, the last two mean nothing.
    def __from_fields(zone, year = (none = true; nil), month = nil, day = nil, hour = nil, minute = nil, second = nil,
                      microsecond = nil, _eighth = (seven = true; nil), ninth = (eight = true; nil),
                      _tenth = (nine = true; nil), *rest)
      __arity_error(0, "1..8") if none
      __arity_error(nine ? 9 : 10 + rest.length, "1..8") if (nine && !eight) || !rest.empty?
      shown = if !nine then Internal::Calendar.nanoseconds(second, minute, hour, day, month, year)
              elsif microsecond.nil? || !seven then Internal::Calendar.nanoseconds(year, month, day, hour, minute, second)
              else
                whole = Internal::Calendar.integer(second || 0)
                Internal::Calendar.nanoseconds(year, month, day, hour, minute, whole) + __from_microseconds(microsecond)
              end
      Primitive.allocate(self).__show(shown, zone, ninth)
    end

    def __from_microseconds(count)
      count = Internal::Calendar.exact(String === count ? Integer(count, 10) : count)
      count < 0 || count >= 1_000_000 ? raise(ArgumentError, "subsecx out of range") : count * 1000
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

  def initialize(year = (now = true; nil), month = (alone = true; nil), day = nil, hour = nil, minute = nil,
                 second = nil, offset = nil, precision: 9, **options)
    Primitive.optional_keywords
    zone = Internal::Zone.option(options)
    raise ArgumentError, "timezone argument given as positional and keyword arguments" if zone && offset

    zone ||= offset
    if now
      __setup_in(Primitive.clock_read(0), zone)
    elsif alone && String === year
      text = Internal::TimeText.new(year, precision.nil? ? -1 : precision.__to_c_long)
      __show_in(text.shown, text.zone || zone)
    else
      __show_in(Internal::Calendar.nanoseconds(year, month, day, hour, minute, second), zone)
    end
  end

  def __setup_in(nanoseconds, zone)
    __setup(nanoseconds, Internal::Zone.of(zone, Primitive.class_of(self), :utc_to_local))
  end

  def __show_in(shown, zone)
    return __show(shown, nil, zone == :dst) if Symbol === zone && (zone == :dst || zone == :std)

    __show(shown, Internal::Zone.of(zone, Primitive.class_of(self), :local_to_utc), false)
  end

  # Sets this to the time at which the zone's clocks show what UTC's do at `shown`.
  def __show(shown, zone, summer)
    Internal::Zone.check_leap_seconds
    second = shown.floor / 1_000_000_000
    if zone.nil?
      __setup(shown - (Internal::Zone.local_offset_showing(second, summer) * 1_000_000_000), nil).__localize
    elsif Symbol === zone
      __setup(shown, zone)
    else
      offset = Internal::Zone.object?(zone) ? Internal::Zone.object_offset_showing(zone, second) : zone
      __place(shown - (offset * 1_000_000_000), zone, offset)
    end
    self
  end
end

module Internal
  # Reads the text that `Time.new` takes: a year, perhaps a date and a time, and perhaps a zone.
  class TimeText
    attr_reader :shown, :zone

    # Digits of the second beyond `precision` are dropped, unless that is negative.
    def initialize(text, precision)
      @text = text
      @position = 0
      @precision = precision
      @month = @day = @hour = @minute = @second = @zone = nil
      year = read_year
      read_date_and_zone if @position < text.bytesize
      @shown = Calendar.nanoseconds(year, @month, @day, @hour, @minute, @second)
    end

    private

    def read_year
      @position = 1 if at?("-") || at?("+")
      year = digits
      raise ArgumentError, "can't parse: #{@text.inspect}" if year.empty? || space?(@text.bytesize - 1)
      raise ArgumentError, "year must be 4 or more digits: #{year}" if year.bytesize < 4

      @text.getbyte(0) == 0x2d ? -year.to_i : year.to_i
    end

    def read_date_and_zone
      @month = two_digits("mon") if at?("-")
      @day = two_digits("mday") if at?("-")
      read_time if @day && (at?(" ") || at?("T")) && digit?(@position + 1)
      @position += 1 while space?(@position)
      start = @position
      @position += 1 until @position == @text.bytesize || space?(@position)
      raise ArgumentError, "can't parse at:#{part(@position, @text.bytesize)}" if @position < @text.bytesize
      raise ArgumentError, "no time information" if start == @position && !@hour

      @zone = part(start, @position) if start < @position
    end

    def read_time
      start = @position + 1
      @hour = two_digits("hour")
      @minute = next_field("hour", "min", start)
      @second = second = next_field("min", "sec", start)
      return unless at?(".")

      @position += 1
      complaint = "subsecond expected after dot: #{part(start, @position + 1)}"
      fraction = digits
      fraction = fraction.__bytes(0, @precision) if @precision.between?(0, fraction.bytesize)
      raise ArgumentError, complaint if fraction.empty?

      @second = second + Rational.__reduce(fraction.to_i, 10.__power(fraction.bytesize))
    end

    def next_field(previous, name, start)
      raise ArgumentError, "fraction #{previous} is not supported: #{part(start, @position + 1)}" if at?(".")
      raise ArgumentError, "missing #{name} part: #{part(start, @position + 1)}" unless at?(":")

      two_digits(name)
    end

    # They come after the separator at the current position.
    def two_digits(name)
      start = @position
      after = " after '#{part(start, start + 1)}'" if at?("-") || at?(":")
      @position += 1
      text = digits
      return text.to_i if text.bytesize == 2

      raise ArgumentError, "two digits #{name} is expected#{after}: #{part(start, start + 11)}"
    end

    def digits
      start = @position
      @position += 1 while digit?(@position)
      part(start, @position)
    end

    def part(from, to) = @text.__bytes(from, to.clamp(from, @text.bytesize))
    def at?(character) = @text.getbyte(@position) == character.getbyte(0)
    def digit?(index) = (@text.getbyte(index) || 0).between?(0x30, 0x39)

    def space?(index)
      byte = @text.getbyte(index) || 0
      byte == 0x20 || byte.between?(9, 13)
    end
  end
end
