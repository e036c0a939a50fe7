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
    return __ascii_text(utc? ? "%Y-%m-%dT%H:%M:%SZ" : "%Y-%m-%dT%H:%M:%S%:z") if digits <= 0

    __ascii_text("%Y-%m-%dT%H:%M:%S.%#{digits}N#{utc? ? "Z" : "%:z"}")
  end
  alias iso8601 xmlschema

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
