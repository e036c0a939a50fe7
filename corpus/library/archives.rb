# A content-addressed store of compressed blobs, on `digest` and `zlib`.
require "digest"
require "digest/sha2"
require "zlib"

def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

class Tape
  attr_reader :bytes

  def initialize(bytes = "".b) = @bytes = bytes.dup
  def write(more) = (@bytes << more) && more.bytesize
  def read(count) = @bytes.empty? ? nil : @bytes.slice!(0, count)
end

class Fletcher < Digest::Class
  def initialize = reset
  def reset = (@low = @high = 0; self)
  def update(text) = text.each_byte { @high = (@high + (@low = (@low + _1) % 255)) % 255 } && self
  def finish = [@high, @low].pack("C2")
end

def fingerprint(bytes) = "#{bytes.bytesize} bytes, #{Digest::MD5.hexdigest(bytes)[0, 12]}"

random = Random.new(7)
words = %w[oak ash elm yew fir birch rowan héron]
text = Array.new(1500) { Array.new(8) { words.sample(random:) }.join(" ") << "\n" }.join

store = ["", "hello\n", text].to_h { |blob| [Digest::SHA1.hexdigest("blob #{blob.bytesize}\0#{blob}"), Zlib.deflate(blob)] }
store.each { |name, packed| puts "#{name} #{fingerprint(packed)} #{Zlib.inflate(packed).bytesize}" }

puts "digests"
[Digest::MD5, Digest::RMD160, Digest::SHA1, Digest::SHA256, Digest::SHA384, Digest::SHA512].each do |algorithm|
  digest = algorithm.new << text[0, 100]
  fork = digest.dup.update(text[100..])
  puts "#{digest.block_length} #{digest.size} #{fork == algorithm.hexdigest(text)} #{digest.base64digest} #{digest.hexdigest! == digest.to_s}"
end
p Digest::SHA2.new(384) << "a", Digest::MD5.new, Digest::SHA256.digest("a").encoding, Digest("MD5").hexdigest("a").encoding
p Fletcher.hexdigest("abcde"), Fletcher.new.update("abcdef").base64digest, Digest::SHA1.file(__FILE__) == Digest::SHA1.hexdigest(File.read(__FILE__))
try { Digest::MD5.hexdigest(1) }
try { Digest::SHA2.new(1) }
p Zlib.crc32(text), Zlib.adler32("b", Zlib.adler32("a")), Zlib.crc32_combine(Zlib.crc32("ab"), Zlib.crc32("c"), 1), Zlib.crc32, Zlib.crc_table[1]

puts "streams"
[0, 1, 9].each { |level| puts fingerprint(Zlib.deflate(text, level)) }
deflater = Zlib::Deflate.new(Zlib::BEST_SPEED, -Zlib::MAX_WBITS, 9, Zlib::FILTERED)
packed = deflater.deflate(text[0, 5000], Zlib::SYNC_FLUSH)
twin = deflater.dup
(deflater << text[5000, 50]).params(9, Zlib::DEFAULT_STRATEGY)
packed << (deflater << text[5050..]).finish
puts fingerprint(packed), fingerprint(twin.finish)
p deflater.finished?, deflater.total_in, deflater.close, deflater.closed?
try { deflater << "more" }
inflater = Zlib::Inflate.new(-15)
p (packed + "tail").bytes.each_slice(700).map { inflater.inflate(_1.pack("C*")) }.join == text.b, inflater.flush_next_out
sizes = []
p Zlib.inflate(store.values.last) { sizes << _1.bytesize }, sizes
deflater = Zlib::Deflate.new
deflater.set_dictionary(words.join)
packed = deflater.deflate("birchrowan", Zlib::FINISH)
try { Zlib.inflate(packed) }
p Zlib::Inflate.new.tap { _1.add_dictionary(words.join) }.inflate(packed)
try { Zlib.inflate("not compressed") }
try { Zlib.inflate(store.values.last[0, 99]) }
try { Zlib::Deflate.new(42) }

puts "gzip"
tape = Tape.new
Zlib::GzipWriter.wrap(tape, 9) do |gzip|
  gzip.mtime = Time.at(1_000_000)
  gzip.orig_name = "trees.txt"
  gzip.comment = "a list"
  gzip.puts "first", "second"
  gzip.flush << text
  try { gzip.comment = "late" }
end
puts fingerprint(tape.bytes), fingerprint(Zlib.gzip(text)[8..]), Zlib.gunzip(tape.bytes).bytesize
reader = Zlib::GzipReader.new(Tape.new(tape.bytes + "after"))
p [reader.orig_name, reader.comment, reader.mtime.to_i, reader.level, reader.os_code]
p reader.gets, reader.getc, reader.read(3), reader.ungetc("é"), reader.gets, reader.lineno, reader.pos
p reader.each_line.count { _1.include?("héron") }, reader.eof?, reader.read, reader.read(1), reader.unused
try { reader.readline }
reader.close
try { reader.read }
damaged = Zlib.gzip("hello").tap { _1.setbyte(-6, 0) }
try { Zlib.gunzip(damaged) }
try { Zlib.gunzip(tape.bytes[0, 200]) }
try { Zlib::GzipReader.new(Tape.new("plain text, not gzip")) }
