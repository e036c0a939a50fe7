require "base64"
require "benchmark"
require "English"
require "shellwords"
require "singleton"
require "tsort"

token = Base64.strict_encode64("user:pässword")
puts token, Base64.strict_decode64(token).force_encoding("UTF-8"), Base64.encode64("x" * 70)
p Base64.urlsafe_encode64("\xFB\xFF?", padding: false), Base64.urlsafe_decode64("-_8_"), Base64.decode64("aGk=\n")
begin
  Base64.strict_decode64("a b")
rescue ArgumentError
  puts "#{$ERROR_INFO.class}: #{$ERROR_INFO.message}"
end

"release-4.0.6.tar" =~ /(\d+)\.(\d+)/
p [$PREMATCH, $MATCH, $POSTMATCH, $LAST_PAREN_MATCH, $LAST_MATCH_INFO[1], $PID == Process.pid, $INPUT_RECORD_SEPARATOR]

words = Shellwords.split(%(grep -e "two words" it\\'s 'a "b"'))
p words, "a b".shellsplit, "it's $5".shellescape
puts words.shelljoin, Shellwords.escape("")
begin
  Shellwords.split("echo 'open")
rescue ArgumentError => e
  puts e.message
end

class Plan
  include Singleton
  include TSort

  def initialize = @needs = Hash.new { |needs, name| needs[name] = [] }
  def rule(name, *needs) = @needs[name].concat(needs.each { |need| @needs[need] })
  def tsort_each_node(&) = @needs.each_key(&)
  def tsort_each_child(name, &) = @needs[name].each(&)
end
Plan.instance.rule(:link, :compile, :assets)
Plan.instance.rule(:compile, :configure)
p Plan.instance.tsort, Plan.instance.equal?(Plan.instance)
Plan.instance.rule(:configure, :link)
p Plan.instance.strongly_connected_components
[-> { Plan.instance.tsort }, -> { Plan.new }, -> { Plan.instance.dup }].each do |attempt|
  attempt.call
rescue TSort::Cyclic, NoMethodError, TypeError => e
  puts "#{e.class}: #{e.message}"
end
graph = { 1 => [2, 3], 2 => [3], 3 => [] }
p TSort.tsort(->(&block) { graph.each_key(&block) }, ->(node, &block) { graph[node].each(&block) })

times = Benchmark.measure("sum") { (1..1000).sum }
p times.label, times.real >= 0, Benchmark.realtime { sleep 0.01 } >= 0.01, times.to_s.gsub(/\d/, "0")
puts (Benchmark::Tms.new(1.0, 0.5, 0.0, 0.0, 2.0, "fixed") * 2).format("%n %u %y %t %r\n")
