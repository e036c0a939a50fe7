module Internal
  # Reads dates in the standards' formats. A pattern's groups are named as the fields that they give.
  module DateStandards
    FRACTION = '(?:[.,](?<sec_fraction>\d+))?'.freeze
    EXTENDED_CLOCK = '(?<hour>\d\d):(?<min>\d\d)'.freeze
    BASIC_CLOCK = '(?<hour>\d\d)(?<min>\d\d)'.freeze
    FULL_CLOCK = "#{EXTENDED_CLOCK}:(?<sec>\\d\\d)".freeze
    EXTENDED_ZONE = '(?<zone>z|[+-]\d\d(?::?\d\d)?)?'.freeze
    BASIC_ZONE = '(?<zone>z|[+-]\d\d(?:\d\d)?)?'.freeze
    XML_CLOCK = "#{FULL_CLOCK}(?:\\.(?<sec_fraction>\\d+))?".freeze
    XML_ZONE = '(?<zone>z|[+-]\d\d:\d\d)'.freeze
    WEEKDAY = "(?<wday>#{DateNames::DAY})".freeze
    MONTH = "(?<mon>#{DateNames::MONTH})".freeze

    EXTENDED_DATES = [
      '(?<year>[+-]?\d{2,})-(?<mon>\d\d)(?:-(?<mday>\d\d))?', '--(?<mon>\d\d)?(?:-(?<mday>\d\d))?',
      '(?<year>[+-]?\d{2,})?-(?<yday>\d{3})', '(?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)', '-w-(?<cwday>\d)'
    ].freeze
    BASIC_DATES = [
      '(?<year>[+-]?(?:\d{4}|\d\d))(?<mon>\d\d)(?<mday>\d\d)', '--(?:(?<mon>\d\d)|-)(?<mday>\d\d)',
      '(?:(?<year>[+-]?(?:\d{4}|\d\d))|-)(?<yday>\d{3})', '(?:(?<cwyear>\d{4}|\d\d)|-)w(?<cweek>\d\d)(?<cwday>\d)', '-w-(?<cwday>\d)'
    ].freeze

    ISO8601 = DateStandards.patterns(
      *EXTENDED_DATES.map { |date| "#{date}(?:t#{EXTENDED_CLOCK}(?::(?<sec>\\d\\d)#{FRACTION})?#{EXTENDED_ZONE})?" },
      *BASIC_DATES.map { |date| "#{date}(?:t?#{BASIC_CLOCK}(?:(?<sec>\\d\\d)#{FRACTION})?#{BASIC_ZONE})?" },
      "#{EXTENDED_CLOCK}(?::(?<sec>\\d\\d)#{FRACTION}#{EXTENDED_ZONE})?", "#{BASIC_CLOCK}(?:(?<sec>\\d\\d)#{FRACTION}#{BASIC_ZONE})?"
    )
    RFC3339 = DateStandards.patterns("(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{XML_CLOCK}#{XML_ZONE}")
    XML = DateStandards.patterns(
      "(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{XML_CLOCK})?#{XML_ZONE}?", "#{XML_CLOCK}#{XML_ZONE}?",
      "--(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?#{XML_ZONE}?", "---(?<mday>\\d\\d)#{XML_ZONE}?"
    )
    RFC2822 = DateStandards.patterns(
      "(?:#{WEEKDAY}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{MONTH}\\s+(?<year>-?\\d{2,})\\s+#{EXTENDED_CLOCK}(?::(?<sec>\\d\\d))?" \
      '\s*(?<zone>[+-]\d{4}|ut|gmt|[cemp][ds]t|[a-ik-z])'
    )
    HTTP = DateStandards.patterns(
      "#{WEEKDAY}\\s*,\\s+(?<mday>\\d\\d)\\s+#{MONTH}\\s+(?<year>-?\\d{4})\\s+#{FULL_CLOCK}\\s+(?<zone>gmt)",
      "(?<wday>#{DateNames::DAYS.join("|")})\\s*,\\s+(?<mday>\\d\\d)\\s*-\\s*#{MONTH}\\s*-\\s*(?<year>\\d\\d)\\s+#{FULL_CLOCK}\\s+(?<zone>gmt)",
      "#{WEEKDAY}\\s+#{MONTH}\\s+(?<mday>\\d\\d?)\\s+#{FULL_CLOCK}\\s+(?<year>\\d{4})"
    )
    JAPANESE = DateStandards.patterns(
      '(?<year>[hmrst]?\d\d)\.(?<mon>\d\d)\.(?<mday>\d\d)' \
      "(?:t(?:#{EXTENDED_CLOCK}(?::(?<sec>\\d\\d)(?:[.,](?<sec_fraction>\\d*))?)?#{EXTENDED_ZONE})?)?"
    )

    # Each comes with the names of its groups.
    def self.patterns(*sources)
      patterns = sources.map { |source| Regexp.new("\\A\\s*#{source}\\s*\\z", Regexp::IGNORECASE) }
      patterns.map { |pattern| [pattern, pattern.names.map(&:to_sym)] }
    end

    def self.iso8601(text) = read(text, ISO8601) { |year| short_year(year, 69) }
    def self.rfc3339(text) = read(text, RFC3339, &:to_i)
    def self.xmlschema(text) = read(text, XML, &:to_i)
    def self.rfc2822(text) = read(text, RFC2822) { |year| short_year(year, 50) }
    def self.httpdate(text) = read(text, HTTP) { |year| short_year(year, 69) }

    def self.jisx0301(text)
      fields = read(text, JAPANESE) { |year| DateNames.era_origin(year.length == 3 ? year[0].to_s : "H") + year[-2..].to_i }
      fields.empty? ? iso8601(text) : fields
    end

    def self.short_year(text, pivot) = text.length < 4 ? text.to_i + (text.to_i >= pivot ? 1900 : 2000) : text.to_i

    # The block reads a year.
    def self.read(text, patterns)
      fields = {}
      patterns.each do |pattern, names|
        found = pattern.match(text) or next
        names.each_with_index do |name, index|
          part = found[index + 1] or next
          fields[name] = name == :year || name == :cwyear ? yield(part) : value(name, part)
          fields[:offset] = DateNames.offset(part) if name == :zone
        end
        break
      end
      fields
    end

    def self.value(name, text)
      case name
      when :zone then text
      when :wday then DateNames.weekday(text)
      when :mon then text.length == 3 ? DateNames.month(text) : text.to_i
      when :sec_fraction then DateGuess.fraction(text)
      else text.to_i
      end
    end
  end
end
