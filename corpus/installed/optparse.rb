require "optparse"
options = { tags: [] }
parser = OptionParser.new do |opts|
  opts.banner = "Usage: tool [options] FILE"
  opts.separator "Options:"
  opts.on("-p", "--priority LEVEL", %w[high normal low], "How urgent") { |v| options[:priority] = v }
  opts.on("-t", "--tags A,B", Array, "Tags") { |v| options[:tags] |= v }
  opts.on("-e", "--estimate HOURS", Float, "Effort") { |v| options[:estimate] = v }
  opts.on("-n", "--count [N]", Integer, "How many") { |v| options[:count] = v }
  opts.on("-v", "--[no-]verbose", "Say more") { |v| options[:verbose] = v }
  opts.on_tail("-h", "--help", "Show this text") { puts opts }
end
p parser.parse(%w[-vp hi a.txt --tags=x,y --est 1.5 -n 0x10 -- -z]), options
parser.parse(%w[--help --no-verbose])
[%w[--priority urgent], %w[-e], %w[-e x], %w[-q], %w[--verbos=1], %w[--colour]].each do |arguments|
  parser.parse(arguments)
rescue OptionParser::ParseError => e
  puts "#{e.class}: #{e.message}"
end
found = {}
p OptionParser.new { |opts| opts.on("--size N", Integer); opts.on("-q") }.parse!(%w[--size 3 -q rest], into: found), found

seen = {}
wide = OptionParser.new("usage: wide", 24, "  ") do |opts|
  opts.accept(Symbol, /(\w+):(\w+)/) { |_, key, value| [key.to_sym, value] }
  opts.on("-l", "--level [N]", Integer, "First line", "second line")
  opts.on("-o[FILE]", "--a-very-long-output-name[=FILE]", "Where to write")
  opts.on("--mode=MODE", %i[text table binary])
  opts.on("--unit UNIT", { "kilo" => 1000, "mega" => 10**6 }, "Scale")
  opts.separator ""
  opts.on("--pair PAIR", Symbol)
  opts.on("--time HH:MM", /(\d\d):(\d\d)/)
  opts.on("--no-cache")
  opts.on("--dry_run FLAG", TrueClass)
  opts.on("-x", "--ratio=R", Numeric)
  opts.on_head("-q", "Quiet")
end
wide.program_name = "wide"
wide.version = "1.2"
puts wide, wide.ver
["-ql x", "-l 3 -qo", "-oout --mode=b --unit k", "--mode t", "--pair a:b --time 10:30 --no-c", "--time 1", "--dry-run no -x1.5", "--level x",
 "-qz", "-q=1", "--m", "--uint 1", "a -x 7 - -- -q", "-u mega", "--mode"].each do |line|
  p [wide.parse(line.split, into: seen.clear), seen]
rescue OptionParser::ParseError => e
  p e, e.message
end
p wide.order(%w[-q a -q]), OptionParser.new.getopts(%w[-a -b 1 --size 2], "ab:c", "size:", "fast")

ARGV.replace(%w[-k 3 file --loud])
ARGV.options do |opts|
  opts.on("-k N", Integer) { |n| p n }
  opts.on("--loud") { |v| p v }
end
p ARGV.parse!, ARGV
begin
  %w[-k].parse!
rescue NoMethodError => e
  puts e.message
end
ARGV.replace(%w[-a -b 1 rest])
p ARGV.getopts("ab:"), ARGV
