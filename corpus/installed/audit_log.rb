# An audit trail on `logger`, `time` and `securerandom`, all compiled from the installed Ruby.
require "logger"
require "securerandom"
require "time"
require "tmpdir"

ENV["TZ"] = "UTC"

STAMPS = [
  "2021-02-27T23:40:00.25-05:00", "Sat, 27 Feb 2021 10:00:00 GMT", "27 February 2021 5:06 pm +0930", "2021-058 12:00 EST", "sometime"
].freeze

log = Logger.new($stdout, level: :info, progname: "audit")
log.formatter = proc { |severity, _time, name, message| "#{severity.ljust(5)} #{name}: #{message}\n" }
STAMPS.each do |stamp|
  time = Time.parse(stamp)
  log.debug { raise "never formatted" }
  log.info { "#{time.iso8601(2)} | #{time.httpdate} | #{time.rfc2822}" }
rescue ArgumentError => e
  log.error(e.message)
end
log.with_level(:debug) { log.debug("clock") { Time.strptime("03/02/01 +0100", "%d/%m/%y %z").utc.inspect } }
log.warn [Time.iso8601(STAMPS[0]), Time.httpdate(STAMPS[1]), Time.rfc2822(STAMPS[1])].map(&:to_f)

Dir.mktmpdir do |folder|
  file = Logger.new(File.join(folder, "audit.log"), 3, 300, datetime_format: "at noon")
  20.times { |number| file.info("entry #{number} #{"." * 40}") }
  file.fatal(RuntimeError.new("stopped"))
  file.close
  p Dir.children(folder).sort
  puts File.readlines(File.join(folder, "audit.log")).last(2).join.sub(/#\d+/, "#PID")
end

p SecureRandom.uuid.match?(/\A\h{8}-\h{4}-4\h{3}-[89ab]\h{3}-\h{12}\z/), SecureRandom.hex(5).size, SecureRandom.base64(6).size
p SecureRandom.alphanumeric(30).match?(/\A[a-z\d]{30}\z/i), SecureRandom.bytes(3).encoding, SecureRandom.uuid_v7[14]
p Array.new(300) { SecureRandom.random_number(3) }.uniq.sort, (0...1).cover?(SecureRandom.rand)

class Replay
  include Random::Formatter

  def initialize = @source = Random.new(3)
  def bytes(count) = @source.bytes(count)
end
replay = Replay.new
p replay.uuid, replay.alphanumeric(9), replay.rand, replay.rand(1.0..2.0), [1, 5, 600, 10**12, 10**30, 3..9].map { replay.random_number(_1) }
p RbConfig::CONFIG["host_os"].start_with?("linux")
