def attempt
  p yield
rescue NameError, TypeError => e
  puts "#{e.class}: #{e.message}"
end

def noisy
  puts "evaluated"
  "text"
end

local = 1
p [defined?(local), defined?(nil), defined?(self), defined?(true), defined?(@unset), defined?($unset), defined?(String)]
p [defined?(puts), defined?(missing), defined?([missing]), defined?(local = 2), defined?(yield_self.noisy), defined?(1 && x)]
p defined?(noisy.upcase.size), defined?(noisy.missing), defined?(String::Missing)
[1].each { |inner; shadow| p local_variables }

$original = 1
alias $copy $original
$copy += 1
p $original
attempt { $! = nil }
attempt { $, = 1 }
attempt { missing }
attempt { missing(1) }
attempt { nil.size }
attempt { 1.puts }
attempt { Comparable::Missing }

if /(?<word>[a-z]+)(?<digits>\d+)?/ =~ "12 abc!"
  p [word, digits, $~[0], $`, $', $1, $+]
end

def skip_line = DATA.gets
DATA.gets
skip_line
p $_, DATA.read

table = Hash.new(0)
table[:a] += 1
table[:b] ||= 2
table[:c] &&= 3
@memo ||= table
nothing = nil
nothing&.size += 1
p @memo, nothing&.size

autoload :Lazy, File.expand_path("files/lazy.rb", __dir__)
puts "registered"
p Lazy::VALUE
2.times { load File.expand_path("files/counter.rb", __dir__) }
p 2.times.map { "same".freeze.object_id }.uniq.size, <<~TEXT, ?a, %i[a b], 0b11, 1_0r, 2i, "a" 'b', __LINE__
  one #{local}
    two \
  three
TEXT
__END__
first
second
third
