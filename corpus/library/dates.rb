# A billing calendar on the `date` library, then the edges of its arithmetic, formats and parsers.
require "date"

def try
  p yield
rescue ArgumentError, TypeError => e
  puts "#{e.class}: #{e.message}"
end

HOLIDAYS = { Date.new(2024, 4, 1) => "Easter Monday", Date.parse("May 31st, 2024") => "Audit day" }.freeze

def working_day(date)
  date += 1 while date.saturday? || date.sunday? || HOLIDAYS.key?(date)
  date
end

signed = Date.iso8601("2024-01-31")
invoices = (0..5).map { |month| working_day(signed >> month) }
invoices.each_cons(2) { |from, to| puts "#{from.strftime("%a %-d %b")} to #{to.strftime("%A %e %B %Y")}: #{(to - from).to_i} days" }
p (signed..Date.new(2024, 2, -1)).group_by(&:cweek).transform_values(&:size)
p invoices.minmax.map(&:to_s), invoices.reverse.sort == invoices, (signed..invoices.last).cover?(Date.new(2024, 3, 3))
p signed.step(signed + 20, 7).map(&:day), signed.downto(signed - 2).map(&:yday), signed.prev_year.next_month(13)
invoices[2] => { month: 4, wday: }
puts "April, on day #{wday}"

puts "calendars"
[Date.new(1582, 10, 4), Date.new(1582, 10, 4) + 1, Date.new(1752, 9, 2, Date::ENGLAND).succ, Date.new(1500, 2, 29),
 Date.new(-44, 3, 15).gregorian, Date.commercial(2020, -1, -1), Date.ordinal(2023, -1), Date.jd(2_451_944.5), Date.new].each do |date|
  puts "#{date.inspect} #{[date.yday, date.cwyear, date.cweek, date.cwday, date.mjd, date.ajd, date.leap?, date.julian?]}"
end
p Date.valid_date?(2023, 2, 29), Date.valid_date?("1", 1, 1), Date.valid_commercial?(2020, 53, 7), Date.leap?(1900)
p Date::MONTHNAMES[5], Date::ABBR_DAYNAMES, Date.today == Time.now.to_date || Date.today == Time.now.to_date
try { Date.new(1582, 10, 10) }
try { Date.new("2001") }
try { signed + "1" }
try { signed < "2001" }

puts "times"
launch = DateTime.new(2001, 2, 3, 4, 5, 6.25, "+09:00")
p launch, launch.new_offset("-03:30"), launch + Rational(1, 3), launch - 0.1, launch - signed, launch.to_date, launch.to_time
p launch.zone, launch.offset, launch.sec_fraction, launch.day_fraction, launch.iso8601(3), launch.jisx0301, launch.httpdate
p launch == launch.new_offset(0), launch === Date.new(2001, 2, 3), launch.deconstruct_keys(%i[hour zone])
p DateTime.new(2001, 2, 3, 24), DateTime.jd(2_451_944, -1, 30.5), Time.new(2020, 1, 2, 3, 4, 5, "-08:00").to_datetime
p Marshal.load(Marshal.dump([launch, signed]))
try { DateTime.new(2001, 2, 3.5, 4) }
try { DateTime.new(2001, 2, 3, 25) }

puts "formats"
puts launch.strftime("%+ | %Q %s %L %6N | %C %y %j %G %g %V %U %W %u %w | %v %D %r %P | %z %::z %-z %_10z %Z | %^a %#p %010d %-10T %")
puts Date.new(-5, 1, 1).strftime("%F %v %c %G-%V"), signed.rfc2822, signed.rfc3339, signed.ctime, signed.jisx0301

puts "parsing"
["Sat Aug 28 21:45:09 JST 1999", "3rd Feb 01 5:06 p.m. Eastern Daylight Time", "2001-02-03T04:05:06.789-0330", "20010203040506",
 "2001-W05-6", "2001-034", "H13.02.03", "3/2/2001 10h30m", "15 March 44 BC", "03-feb-2001 gmt+5.5", "--02-03", "nothing"].each do |text|
  p Date._parse(text)
end
p DateTime.parse("2001-02-03 04:05:06.5 +0100"), Date.strptime("2001 04 6", "%Y %U %w"), DateTime.strptime("981173106 +0900", "%s %z")
p DateTime.strptime("12:05 am 3.2.01", "%I:%M %p %d.%m.%y"), Date._strptime("20010203 rest", "%Y%m%d"), Date._strptime("x", "%Y")
p DateTime.rfc2822("Sat, 3 Feb 01 04:05 EST"), DateTime.httpdate("Saturday, 03-Feb-01 04:05:06 GMT"), Date.jisx0301("R01.05.01")
p DateTime.rfc3339("2001-02-03T04:05:06.25Z"), Date.xmlschema("2001-02"), Date.iso8601("2001W056"), DateTime.iso8601("20010203T0405+07")
try { Date.parse("2023-02-29") }
try { Date.iso8601("3 Feb") }
try { Date.parse("x" * 129) }
