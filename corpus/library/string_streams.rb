require "stringio"
require "strscan"

def attempt
  p yield
rescue IOError, SystemCallError, IndexError, StringScanner::Error => e
  puts "#{e.class}: #{e.message}"
end

log = StringIO.new
log.puts "one", [2, :three]
log.printf("%03d", 4)
log << "é" << 5
log.putc(10)
p log.string, log.pos, log.size
log.rewind
p log.gets, log.gets(chomp: true), log.lineno, log.read(2), log.getc, log.gets("e", 5), log.readline, log.read, log.eof?
log.seek(2, IO::SEEK_END)
log.write("x")
log.pos = 0
log.write("ONE")
log.ungetc("zero ")
p log.string, log.each_char.first(3), log.pread(3, 1), log.truncate(4), log.string
p StringIO.new("\n\na\nb\n\n\nc\r\n").readlines(""), StringIO.new("a\r\nb--c").each_line(chomp: true).to_a
p StringIO.new("éé").gets(1), StringIO.new(+"tail", "a").tap { it.write("!") }.string
attempt { StringIO.new("text".freeze).write("x") }
attempt { StringIO.new("text".freeze, "w") }
attempt { StringIO.new.readchar }
attempt { StringIO.new.tap(&:close).read }
attempt { StringIO.new.seek(-1) }

original, $stdout = $stdout, StringIO.new
puts "captured"
p 1
captured, $stdout = $stdout.string, original
p captured

scanner = StringScanner.new("let größe = 0x1F + -12 # note\nnext")
tokens = []
until scanner.eos?
  next if scanner.skip(/\s+|#.*/)

  tokens << if scanner.scan(/(?<word>\p{L}+)/) then [scanner[:word], scanner.charpos, scanner.pos]
            elsif scanner.match?("0x") then scanner.scan_integer(base: 16)
            else scanner.scan_integer || scanner.getch
            end
end
p tokens, scanner
scanner.reset
p scanner.scan_until(/(=) (x)?/), scanner.pre_match, scanner.captures, scanner.post_match.size, scanner, scanner.peek(2)
p scanner.unscan.pos, scanner.exist?("#"), scanner.check_until(/$/), scanner.skip_until("\n"), scanner.bol?, scanner.rest
attempt { scanner[:word] }
attempt { scanner.reset.unscan }
[false, true].each do |fixed_anchor|
  scanner = StringScanner.new("ab", fixed_anchor:)
  p [scanner.get_byte, scanner.check(/\Ab/), scanner.check(/(?<=a)b/), scanner.check(/\bb/), scanner.check(/(?~c)/)]
end
