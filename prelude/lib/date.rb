# The `date` library.
class Date
  include Comparable

  class Error < ArgumentError; end

  # The Julian day on which the Gregorian calendar starts.
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  MONTHNAMES = [nil, *Internal::DateNames.constant(Internal::DateNames::MONTHS, 9)].freeze
  ABBR_MONTHNAMES = [nil, *Internal::DateNames.constant(Internal::DateNames::MONTHS, 3)].freeze
  DAYNAMES = Internal::DateNames.constant(Internal::DateNames::DAYS, 9).freeze
  ABBR_DAYNAMES = Internal::DateNames.constant(Internal::DateNames::DAYS, 3).freeze
end

class DateTime < Date; end

require_relative "date/days"
require_relative "date/names"
require_relative "date/date"
require_relative "date/making"
require_relative "date/text"
require_relative "date/date_time"
require_relative "date/fields"
require_relative "date/guess"
require_relative "date/standards"
require_relative "date/template"

class Time
  def to_time = self
  def to_date = Date.__at(__days + Internal::Days::EPOCH, 0, 0, Date::ITALY.to_f)

  def to_datetime
    DateTime.__at(__days + Internal::Days::EPOCH, (__shown % 86_400 * 1_000_000_000) + nsec, utc_offset.round, Date::ITALY.to_f)
  end
end

module Internal
  class MarshalReader
    def carried(path) = [Date, DateTime].find { |klass| klass.__name == path }
  end
end
