# Times as text.
class Time
  def strftime(template) = Internal::TimeFormat.new(self).expand(template.__to_str)
  def to_s = strftime(utc? ? "%F %T UTC" : "%F %T %z").__force(1)
  def ctime = strftime("%c").__force(1)
  alias asctime ctime

  def inspect
    zone = utc? ? "UTC" : strftime(@offset % 60 == 0 ? "%z" : "%::z").delete(":")
    "#{strftime("%F %T")}#{__inspect_fraction} #{zone}".__force(1)
  end

  def xmlschema(digits = 0)
    digits = digits.__to_c_int
    strftime("%FT%T#{".%#{digits}N" if digits > 0}#{utc? ? "Z" : "%:z"}")
  end
  alias iso8601 xmlschema

  def __inspect_fraction
    return " #{subsec}" unless @nanoseconds.denominator == 1
    return "" if nsec == 0

    digits = strftime(".%N")
    digits.chop! while digits.end_with?("0")
    digits
  end
end

module Internal
  # `strftime`. A directive is a percent sign, flags, a width, colons or a modifier, and a letter.
  class TimeFormat
    def initialize(time)
      @time = time
      @padding = ""
      @unpadded = false
      @upcase = false
      @swapcase = false
      @width = nil
      @colons = 0
    end

    def expand(template)
      output = template.__blank
      from = 0
      while (percent = template.__find("%", from)) >= 0
        letter = read_options(template, percent + 1)
        raise ArgumentError, "invalid format: #{template}" if letter == template.bytesize && @colons == 0

        text = convert(character(template, letter))
        output << template.__bytes(from, percent) << (text || template.__bytes(percent, letter))
        from = text ? letter + 1 : letter
      end
      output << template.__bytes(from, template.bytesize)
    end

    private

    def character(template, offset) = offset < template.bytesize ? template.__bytes(offset, offset + 1) : ""

    # Gives the offset of the directive's letter.
    def read_options(template, offset)
      initialize(@time)
      offset += 1 while read_option(character(template, offset))
      while character(template, offset) == ":"
        @colons += 1
        offset += 1
      end
      modified = case character(template, offset)
                 when "E" then "cCxXyY"
                 when "O" then "deHkIlmMSuUVwWy"
                 end
      letter = character(template, offset + 1)
      modified && !letter.empty? && modified.__find(letter, 0) >= 0 ? offset + 1 : offset
    end

    def read_option(option)
      case option
      when "^" then @upcase = true
      when "#" then @swapcase = true
      when "-" then @unpadded = true
      when "_" then @padding = option
      when "0" then @width ? @width *= 10 : @padding = option
      when "1", "2", "3", "4", "5", "6", "7", "8", "9" then @width = (@width || 0) * 10 + option.to_i
      else return false
      end
      true
    end

    def convert(letter)
      return offset if letter == "z"

      date_part(letter) || time_part(letter) || name(letter) || combination(letter) if @colons == 0
    end

    def date_part(letter)
      case letter
      when "Y" then full_year(@time.year)
      when "C" then number(@time.year / 100, 2)
      when "y" then number(@time.year % 100, 2)
      when "m" then number(@time.month, 2)
      when "d" then number(@time.day, 2)
      when "e" then number(@time.day, 2, "_")
      when "j" then number(@time.yday, 3)
      when "u" then number((@time.wday + 6) % 7 + 1, 1)
      when "w" then number(@time.wday, 1)
      when "U" then number((@time.yday + 6 - @time.wday) / 7, 2)
      when "W" then number((@time.yday + 6 - (@time.wday + 6) % 7) / 7, 2)
      when "G" then full_year(week_year)
      when "g" then number(week_year % 100, 2)
      when "V" then number((thursday - Calendar.days(week_year, 1, 1)) / 7 + 1, 2)
      end
    end

    def time_part(letter)
      case letter
      when "H" then number(@time.hour, 2)
      when "k" then number(@time.hour, 2, "_")
      when "I" then number((@time.hour + 11) % 12 + 1, 2)
      when "l" then number((@time.hour + 11) % 12 + 1, 2, "_")
      when "M" then number(@time.min, 2)
      when "S" then number(@time.sec, 2)
      when "s" then number(@time.to_i, 1)
      when "L" then fraction(@width || 3)
      when "N" then fraction(@width || 9)
      end
    end

    def name(letter)
      case letter
      when "A" then word(Calendar::WEEKDAYS[@time.wday])
      when "a" then word(Calendar::WEEKDAYS[@time.wday].__bytes(0, 3))
      when "B" then word(Calendar::MONTHS[@time.month - 1])
      when "b", "h" then word(Calendar::MONTHS[@time.month - 1].__bytes(0, 3))
      when "P" then word(@time.hour < 12 ? "am" : "pm")
      when "p" then capitals(@time.hour < 12 ? "AM" : "PM")
      when "Z" then capitals(@time.zone || "")
      when "n" then pad("\n")
      when "t" then pad("\t")
      when "%" then pad("%")
      end
    end

    def combination(letter)
      template = case letter
                 when "c" then "%a %b %e %H:%M:%S %Y"
                 when "D", "x" then "%m/%d/%y"
                 when "F" then "%Y-%m-%d"
                 when "T", "X" then "%H:%M:%S"
                 when "R" then "%H:%M"
                 when "r" then "%I:%M:%S %p"
                 when "v" then "%e-%^b-%4Y"
                 end
      return unless template

      text = TimeFormat.new(@time).expand(template)
      (@upcase ? text.upcase : text).rjust(@width || 0, @padding == "0" ? "0" : " ")
    end

    def offset
      return if @colons > 3

      seconds = @time.utc_offset.abs
      rest = offset_fields(seconds / 60 % 60, seconds % 60)
      sign = @time.utc_offset < 0 || (@time.utc? && @unpadded) ? "-" : "+"
      hours = (seconds / 3600).to_s
      width = [(@width || 0) - rest.size - 1, 2].max
      (@padding == "_" ? "#{sign}#{hours}".rjust(width + 1) : sign + hours.rjust(width, "0")) + rest
    end

    # Three colons ask for only as many fields as are not zero.
    def offset_fields(minutes, seconds)
      fields = "#{":" if @colons > 0}#{minutes.to_s.rjust(2, "0")}"
      return "#{fields}:#{seconds.to_s.rjust(2, "0")}" if @colons == 2 || (@colons == 3 && seconds != 0)

      @colons == 3 && minutes == 0 ? "" : fields
    end

    # An ISO week belongs to the year of its Thursday.
    def thursday = @time.__days - (@time.wday + 6) % 7 + 3
    def week_year = Calendar.date(thursday)[0]
    def full_year(year) = number(year, year < 0 ? 5 : 4)

    def fraction(digits)
      scaled = @time.__nanoseconds % 1_000_000_000 * "1#{"0" * digits}".to_i
      (scaled.floor / 1_000_000_000).to_s.rjust(digits, "0")
    end

    def number(value, default_width, default_padding = "0")
      width = @width || default_width
      return value.to_s if @unpadded
      return value.to_s.rjust(width) if (@padding.empty? ? default_padding : @padding) == "_"

      value < 0 ? "-#{value.abs.to_s.rjust(width - 1, "0")}" : value.to_s.rjust(width, "0")
    end

    def word(text) = pad(@upcase || @swapcase ? text.upcase : text)
    def capitals(text) = pad(@swapcase ? text.downcase : text)
    def pad(text) = @unpadded || text.empty? ? text : text.rjust(@width || 0, @padding == "0" ? "0" : " ")
  end
end
