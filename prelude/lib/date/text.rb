# Dates as text, and from it.
class Date
  class << self
    def _parse(text, completes = true, limit: 128) = Internal::DateGuess.new(__limited(text.__to_str, limit), completes).fields
    def _strptime(text, template = "%F") = Internal::DateTemplate.new(text.__to_str).fields(template.__to_str)
    def _iso8601(text, limit: 128) = Internal::DateStandards.iso8601(__limited(text, limit))
    def _rfc3339(text, limit: 128) = Internal::DateStandards.rfc3339(__limited(text, limit))
    def _xmlschema(text, limit: 128) = Internal::DateStandards.xmlschema(__limited(text, limit))
    def _rfc2822(text, limit: 128) = Internal::DateStandards.rfc2822(__limited(text, limit))
    def _httpdate(text, limit: 128) = Internal::DateStandards.httpdate(__limited(text, limit))
    def _jisx0301(text, limit: 128) = Internal::DateStandards.jisx0301(__limited(text, limit))
    alias _rfc822 _rfc2822

    def parse(text = "-4712-01-01", completes = true, start = ITALY, limit: 128) = __from(_parse(text, completes, limit:), start)
    def strptime(text = "-4712-01-01", template = "%F", start = ITALY) = __from(_strptime(text, template), start)
    def iso8601(text = "-4712-01-01", start = ITALY, limit: 128) = __from(_iso8601(text, limit:), start)
    def rfc3339(text = "-4712-01-01T00:00:00Z", start = ITALY, limit: 128) = __from(_rfc3339(text, limit:), start)
    def xmlschema(text = "-4712-01-01", start = ITALY, limit: 128) = __from(_xmlschema(text, limit:), start)
    def rfc2822(text = "1 Jan -4712 00:00 GMT", start = ITALY, limit: 128) = __from(_rfc2822(text, limit:), start)
    def httpdate(text = "Mon, 01 Jan -4712 00:00:00 GMT", start = ITALY, limit: 128) = __from(_httpdate(text, limit:), start)
    def jisx0301(text = "-4712-01-01", start = ITALY, limit: 128) = __from(_jisx0301(text, limit:), start)
    alias rfc822 rfc2822

    def __limited(text, limit)
      text = text.nil? ? "" : text.__to_str
      raise ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}" if limit && text.bytesize > limit

      text
    end

    def __from(fields, start)
      start = __start(start)
      __at(Internal::DateFields.new(fields || __invalid).day(start, false) || __invalid, 0, 0, start)
    end
  end

  def strftime(template = (usual = true; nil))
    return to_s if usual

    template = template.__to_str
    __format(template, Primitive.string_encoding(template))
  end

  def to_s = __day_text
  def iso8601 = __day_text
  alias xmlschema iso8601

  def rfc3339 = __ascii_text("%FT%T%:z")
  def rfc2822 = __ascii_text("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822

  def httpdate = Date.__marshal_blank.__place(__instant, 0, @start).__ascii_text("%a, %d %b %Y %T GMT")
  def asctime = __ascii_text("%c")
  alias ctime asctime

  def jisx0301
    letter = Internal::DateNames::ERAS.select { |_letter, era| era[1] <= @jd }.keys.last
    __ascii_text(letter ? "#{letter}#{(year - Internal::DateNames.era_origin(letter)).to_s.rjust(2, "0")}.%m.%d" : "%F")
  end

  def inspect
    day, second, nanosecond = __universal
    reform = @start.finite? ? @start.round : "#{"-" if @start < 0}Inf"
    "#<#{__class_name}: #{self} ((#{day}j,#{second}s,#{nanosecond.inspect}n),#{"+" if @offset >= 0}#{@offset}s,#{reform}j)>".__force(Internal::US_ASCII)
  end

  def __day_text = Kernel.format(year < 0 ? "%05d-%02d-%02d" : "%04d-%02d-%02d", year, month, day).__force(Internal::US_ASCII)
  def __ascii_text(template) = __format(template, Internal::US_ASCII)

  def __format(template, encoding)
    Primitive.unsupported("formatting a date more than a billion years away") unless year.abs < 1 << 30
    shown = ((@jd - Internal::Days::EPOCH) * 86_400) + __second
    nanoseconds = ((shown - @offset) * 1_000_000_000) + (@time % 1_000_000_000)
    has_week = %w[G V g].any? { |letter| template.__find(letter, 0) >= 0 }
    calendar = [year, month, day, yday, has_week ? cwyear : 0, has_week ? cweek : 0].pack("l6")
    zone = template.__find("Z", 0) >= 0 || template.__find("+", 0) >= 0 ? __ascii_text("%:z") : ""
    text = String.__buffer(32, encoding)
    outcome = Primitive.date_format(template, shown - @offset, shown, nanoseconds.numerator, nanoseconds.denominator, @offset, calendar, zone, text)
    outcome < 0 ? Primitive.unsupported("a field of `strftime` that is millions of characters wide") : text
  end
end
