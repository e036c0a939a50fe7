# The `zlib` library.
module Zlib
  ZLIB_VERSION = Primitive.zlib_version

  BINARY = 0
  ASCII = 1
  TEXT = 1
  UNKNOWN = 2

  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1

  DEFAULT_STRATEGY = 0
  FILTERED = 1
  HUFFMAN_ONLY = 2
  RLE = 3
  FIXED = 4

  MAX_WBITS = 15
  DEF_MEM_LEVEL = 8
  MAX_MEM_LEVEL = 9

  NO_FLUSH = 0
  SYNC_FLUSH = 2
  FULL_FLUSH = 3
  FINISH = 4

  OS_MSDOS = 0
  OS_AMIGA = 1
  OS_VMS = 2
  OS_UNIX = 3
  OS_VMCMS = 4
  OS_ATARI = 5
  OS_OS2 = 6
  OS_MACOS = 7
  OS_ZSYSTEM = 8
  OS_CPM = 9
  OS_TOPS20 = 10
  OS_WIN32 = 11
  OS_QDOS = 12
  OS_RISCOS = 13
  OS_UNKNOWN = 255
  OS_CODE = OS_UNIX

  class Error < StandardError; end
  class StreamEnd < Error; end
  class NeedDict < Error; end
  class DataError < Error; end
  class StreamError < Error; end
  class MemError < Error; end
  class BufError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  class << self
    def deflate(text, level = nil, &block) = Deflate.deflate(text, level, &block)
    def inflate(bytes, &block) = Inflate.inflate(bytes, &block)

    def gzip(text, level: nil, strategy: nil)
      sink = Internal::Collector.new
      writer = GzipWriter.new(sink, level, strategy)
      writer.write(text.__to_str)
      writer.finish
      sink.bytes
    end

    def gunzip(bytes)
      raise GzipFile::Error, "unexpected end of string" if bytes.__to_str.bytesize < 10

      reader = Primitive.allocate(GzipReader).__start(nil, bytes.__to_str.b, Internal::BINARY)
      text = reader.read
      reader.__check_footer
      text
    end

    def __checksum(is_crc, source, sum)
      sum = sum.nil? ? (is_crc ? 0 : 1) : sum.__to_int & 0xffff_ffff
      return is_crc ? 0 : 1 if source.nil?

      Primitive.zlib_checksum(is_crc, sum, IO === source ? source.read : source.__to_str)
    end

    def __join(is_crc, first, second, length)
      length = length.__to_c_long
      Primitive.unsupported("combining checksums with a negative length") if length < 0
      Primitive.zlib_join_checksums(is_crc, first.__to_int & 0xffff_ffff, second.__to_int & 0xffff_ffff, length)
    end
  end

  module_function

  def zlib_version = Primitive.zlib_version
  def crc32(source = nil, sum = nil) = Zlib.__checksum(true, source, sum)
  def adler32(source = nil, sum = nil) = Zlib.__checksum(false, source, sum)
  def crc32_combine(first, second, length) = Zlib.__join(true, first, second, length)
  def adler32_combine(first, second, length) = Zlib.__join(false, first, second, length)
  def crc_table = Array.new(256) { |byte| Primitive.zlib_checksum(true, 0xffff_ffff, byte.chr) ^ 0xffff_ffff }
end

require_relative "zlib/streams"
require_relative "zlib/gzip"
require_relative "zlib/gzip_reader"
