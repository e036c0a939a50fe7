# Making times, moving them between zones, and writing them out.
def show
  p yield
rescue ArgumentError, TypeError, FrozenError => e
  puts "#{e.class}: #{e.message}"
end

ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
p Time.at(0), Time.at(1.5).utc, Time.at(1r / 3, in: "+05:30"), Time.at(1, 2, :millisecond, in: "Z")
p Time.local(2021, 11, 7, 1, 30), Time.new(2021, 11, 7, 1, 30, 0, :dst), Time.local(2021, 3, 14, 2, 30)
p Time.local(0, 30, 1, 7, 11, 2021, nil, nil, true, nil).to_a, Time.utc("2000", "feb", "31", 24).to_a
p Time.utc(2000, 1, 1, 0, 0, 1.75, 2).nsec, Time.new(2000, 1, 1, 0, 0, 0, 3665), Time.new(2000, 1, 1, 0, 0, 0, 2.5).utc_offset
p Time.utc(2000) + 86_400.5, Time.utc(2001) - Time.utc(2000), (Time.utc(2000) + (1r / 3)).round(2), Time.utc(-1, 12).yday
p Time.utc(2000) <=> 1, Time.utc(2000) == Time.new(2000, 1, 1, 1, 0, 0, "A"), { Time.at(2) => 1 }[Time.at(2.0)]
show { Time.at(0).freeze.utc }
show { Time.at("1") }
show { Time.utc(2000, 13) }
show { Time.utc(*[1] * 9) }
show { Time.now(on: 1) }
["+24:00", "+01:60", "+01:0030", "J", "-00:00", "+0130", "utc"].each { |zone| show { Time.at(0, in: zone) } }
["2020", "2020-12-25 00:56:17.1234567891 +09:00", "2020-12-25T00:56:17Z", "2020-12-25", "2020-12-25 00:56 +09:00", " 2020",
 "021-12-25 00:00:00", "2020-2-25 00:56:17", "2020-12-25 00:56:17. Z", "2020-12-25 00:56:17 Z x"].each do |text|
  show { Time.new(text) }
end
p Time.new("2020-12-25 00:56:17.987 +09:00", precision: 1).subsec

class Ahead
  def utc_to_local(time) = time + 5400
  def local_to_utc(time) = time - 5400
  def abbr(_time) = "AHD"
  def dst?(time) = time.month == 7
end
ahead = Time.new(2020, 7, 1, 12, 0, 0, Ahead.new)
p ahead, ahead.dst?, (ahead + (86_400 * 40)).dst?, ahead.strftime("%Z"), ahead.zone.class, Time.at(0).getlocal(Ahead.new)

times = [Time.local(2021, 1, 3, 4, 5, 6.125r), Time.utc(-44, 3, 15, 12), Time.at(1.1, in: -1830), Time.utc(12_345, 12, 31, 23)]
times.each do |time|
  puts time.to_s, time.inspect, time.ctime, time.iso8601(3)
  ["", "-", "_", "^", "#", "012", "_12", "-12", "^12", "E", "O", ":", "::", ":::", "_12::"].each do |options|
    puts time.strftime([*"A".."Z", *"a".."z", "%", "+"].map { |letter| "%#{options}#{letter}" }.join("|")).inspect
  end
end
show { times[2].strftime("100%") }
puts times[2].strftime("%30N é")

case Time.utc(2022, 10, 5)
in { year: 2022, month: 10..12, wday: } then p wday
end

summer = Time.local(2021, 7, 1, 12)
bytes = Marshal.dump(summer)
[Marshal.load(bytes), Marshal.load(Marshal.dump(summer))].each do |loaded|
  p loaded, loaded.zone, (loaded + (86_400 * 180)).utc_offset, loaded.dup.zone, loaded.dst?
end
[Time.utc(33), Time.utc(9999, 12, 31, 23, 59, 59), Time.utc(10_000), Time.at(1e9, in: "-03:30"), Time.at(0, in: 0)].each do |time|
  puts time.xmlschema
end
