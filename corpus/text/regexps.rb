# Patterns that PCRE2 would match differently, or only after exponential work.

def show(regexp, subject) = puts("#{regexp.inspect} #{regexp.match(subject).inspect}")

show(%r{/\*(?~\*/)\*/}, "a /* one */ b /* two */")
show(/\A(?~ab)\z/, "cabc")
show(/\A(?~ab)\z/, "cbac")
show(/(?:(\w*),?)*/, "ab,c,")
show(/(a|\2b|())*/, "aaabbb")
show(/(a|\2b|()){2,4}/, "aaabbb")
show(/(|a)*/, "aaa")
show(/(a*?)+b/, "aab")
show(/(a\1?){2}/, "aaaa")
show(/(?<pair>\((?<inside>[^()]*)\g<pair>?\))/, "x(a(b(é)))")
show(/\A(?<mirror>(?:(?<edge>.)\g<mirror>\k<edge+0>)?)\z/, "abccba")
show(/\A(?<mirror>(?:(?<edge>.)\g<mirror>\k<edge+0>)?)\z/, "abccbd")
show(/(?<word>[a-z]+) \g<word> \k<word>/i, "one two TWO")
p(/\Aa{70000}\z/.match?("a" * 70_000))
p "hello".rindex(/l\G/, 4), "hello".rindex(/\Gl/, 3)

p(/^(a|aa)+$/ =~ "#{"a" * 3000}!")
p(/^(\w+\s?)*$|\?/ =~ "#{"word " * 200}?")
p Regexp.linear_time?(/(a|b)*c/), Regexp.linear_time?(/(a)\1/)

['(?<a>\g<a>)', "a{3,2}", "(?<=a*)"].each do |source|
  Regexp.new(source)
rescue RegexpError => e
  puts e.message
end

p(/\cJ\C-a/.source, /\cJ/ =~ "a\n")
p "key=value".send(:=~, /=(.*)/), $1
$_ = "last line"
p(~/line/)
begin
  Regexp.allocate.match("a")
rescue TypeError => e
  p e
end
