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
