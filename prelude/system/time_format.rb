# Times as text.
class Time
  def strftime(template)
    template = template.__to_str
    __format(template, String.__buffer(32, Primitive.string_encoding(template)), template.__find("Z", 0) < 0 ? "" : __abbreviation)
  end

  def to_s = __ascii_text(utc? ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S %z")
  def asctime = __ascii_text("%c")
  alias ctime asctime

  def inspect
    text = __ascii_text("%Y-%m-%d %H:%M:%S")
    if !(Integer === @nanoseconds)
      text.__append(" #{subsec}")
    elsif nsec != 0
      __format(".%N", text, "")
      text.chop! while text.end_with?("0")
    end
    __format(utc? ? " UTC" : " %z", text, "")
    seconds = utc_offset.round.abs % 60
    seconds == 0 ? text : text.__append(seconds.to_s.rjust(2, "0"))
  end

  def xmlschema(digits = 0)
    digits = digits.__to_c_int
    Primitive.unsupported("`xmlschema` with an offset that is not whole seconds") unless Integer === utc_offset
    return __usual_xmlschema if digits <= 0 && Primitive.index_within?(year, 10_000)

    __ascii_text("%Y-%m-%dT%H:%M:%S#{".%#{digits}N" if digits > 0}#{utc? ? "Z" : "%:z"}")
  end
  alias iso8601 xmlschema

  # Filling in a form is several times quicker than reading a template.
  def __usual_xmlschema
    offset = utc_offset.to_i
    text = (utc? ? "0000-00-00T00:00:00Z" : "0000-00-00T00:00:00+00:00").__copy.__force(Internal::US_ASCII)
    __fill_in(text, 0, year / 100)
    __fill_in(text, 2, year % 100)
    __fill_in(text, 5, month)
    __fill_in(text, 8, day)
    __fill_in(text, 11, hour)
    __fill_in(text, 14, min)
    __fill_in(text, 17, sec)
    return text if offset == 0

    Primitive.string_set_byte(text, 19, 0x2d) if offset < 0
    __fill_in(text, 20, offset.abs / 3600)
    __fill_in(text, 23, offset.abs / 60 % 60)
    text
  end

  def __fill_in(text, at, two_digits)
    Primitive.string_set_byte(text, at, 0x30 + (two_digits / 10))
    Primitive.string_set_byte(text, at + 1, 0x30 + (two_digits % 10))
  end

  def __ascii_text(template) = __format(template, String.__buffer(32, Internal::US_ASCII), "")

  def __abbreviation
    name = zone
    String === name ? name : Internal::Zone.abbreviation(name, to_i)
  end

  def __format(template, text, zone_name)
    shown = __shown
    Primitive.unsupported("formatting a time more than a billion years away") unless shown.abs < 1 << 55
    outcome = Primitive.time_format(template, to_i, shown, @nanoseconds.numerator, @nanoseconds.denominator,
                                    utc_offset.round, utc?, zone_name, text)
    Primitive.unsupported("a field of `strftime` that is millions of characters wide") if outcome == -34
    outcome < 0 ? raise(ArgumentError, "invalid format: #{template}") : text
  end
end
