class IO
  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2
  SEEK_DATA = 3
  SEEK_HOLE = 4
end

class File < IO
  # Linux's values.
  module Constants
    RDONLY = 0
    WRONLY = 1
    RDWR = 2
    CREAT = 0x40
    EXCL = 0x80
    NOCTTY = 0x100
    TRUNC = 0x200
    APPEND = 0x400
    NONBLOCK = 0x800
    DSYNC = 0x1000
    SYNC = 0x101000
    RSYNC = 0x101000
    DIRECT = 0x4000
    NOFOLLOW = 0x20000
    NOATIME = 0x40000
    TMPFILE = 0x410000
    BINARY = 0
    SHARE_DELETE = 0

    LOCK_SH = 1
    LOCK_EX = 2
    LOCK_NB = 4
    LOCK_UN = 8

    FNM_NOESCAPE = 1
    FNM_PATHNAME = 2
    FNM_DOTMATCH = 4
    FNM_CASEFOLD = 8
    FNM_EXTGLOB = 16
    FNM_SYSCASE = 0
    FNM_SHORTNAME = 0

    NULL = "/dev/null".freeze
  end
end

module Internal
  # How to open a file, from a mode such as "r+b:utf-8" or File::RDWR, and the options that go with it.
  class OpenMode
    # `encoding` is a code, or nil for the default.
    attr_reader :flags, :encoding, :binary, :text, :skips_mark

    def initialize(access, default_flags, mode: nil, flags: nil, encoding: nil, external_encoding: nil,
                   internal_encoding: nil, binmode: nil, textmode: nil, **options)
      Primitive.static(:access)
      raise ArgumentError, "mode specified twice" if access && mode

      OpenMode.check_conversions(**options)
      @flags = default_flags
      @encoding = nil
      @binary = false
      @text = false
      @skips_mark = false
      read_access(access) unless access.nil?
      read_access(mode) unless mode.nil?
      read_switches(binmode, textmode) unless binmode.nil? && textmode.nil?
      @flags |= flags.__to_c_int unless flags.nil?
      read_encoding_options(external_encoding || encoding, internal_encoding)
      @encoding ||= 2 if @binary
    end

    # Reading and writing never transcode, so the two encodings must be the same.
    def self.encoding_code(external, internal)
      external = external.__bytes(4, external.bytesize) if String === external && marked?(external)
      if String === external && (colon = external.__find(":", 0)) >= 0
        return encoding_code(external.__bytes(0, colon), external.__bytes(colon + 1, external.bytesize))
      end

      code = Encoding.__code(external)
      transcodes = internal && internal != "-" && code != 2 && Encoding.__code(internal) != code
      Primitive.refuse("transcoding between an IO's encodings") if transcodes
      code
    end

    def self.check_conversions(newline: nil, universal_newline: nil, crlf_newline: nil, cr_newline: nil, xml: nil, **)
      Primitive.unsupported("newline conversion") if newline || universal_newline || crlf_newline || cr_newline
      Primitive.unsupported("the `xml:` option of an IO") if xml
    end

    # Whether these first three bytes are UTF-8's.
    def self.byte_order_mark?(start)
      is_wide = start.b.start_with?("\xFF\xFE".b, "\xFE\xFF".b, "\0\0\xFE".b)
      Primitive.refuse("text that starts with the byte order mark of UTF-16 or UTF-32") if is_wide
      start.b == "\uFEFF".b
    end

    def self.marked?(encoding) = String === encoding && encoding.downcase(:ascii).start_with?("bom|")

    private

    def read_access(access)
      Primitive.static(:access)
      return @flags = access.__to_c_int if Integer === access

      text = access.__to_str
      colon = text.__find(":", 0)
      read_letters(text, colon < 0 ? text.bytesize : colon)
      read_encoding(text.__bytes(colon + 1, text.bytesize), nil) if colon >= 0
    end

    def read_letters(text, count)
      @flags = case text.getbyte(0)
               when 0x72 then File::RDONLY
               when 0x77 then File::WRONLY | File::CREAT | File::TRUNC
               when 0x61 then File::WRONLY | File::CREAT | File::APPEND
               else invalid(text)
               end
      index = 0
      read_modifier(text, index) while (index += 1) < count
    end

    def read_modifier(text, index)
      case Primitive.string_byte(text, index)
      when 0x2b then @flags = (@flags & ~File::WRONLY) | File::RDWR
      when 0x62 then @binary = !@text || invalid(text)
      when 0x74 then @text = !@binary || invalid(text)
      when 0x78 then @flags & File::TRUNC == 0 ? invalid(text) : @flags |= File::EXCL
      else invalid(text)
      end
    end

    def read_switches(binary, text)
      raise ArgumentError, "textmode specified twice" if @text && !text.nil?
      raise ArgumentError, "binmode specified twice" if @binary && !binary.nil? && text.nil?
      raise ArgumentError, "both textmode and binmode specified" if @text || @binary || (binary && text)

      @binary = binary ? true : false
      @text = text ? true : false
    end

    def read_encoding_options(external, internal)
      return if external.nil? && internal.nil?
      raise ArgumentError, "encoding specified twice" if @encoding

      read_encoding(external || Encoding::UTF_8, internal)
    end

    def read_encoding(external, internal)
      @skips_mark = OpenMode.marked?(external)
      @encoding = OpenMode.encoding_code(external, internal)
    end

    def invalid(text)
      Primitive.cold
      raise ArgumentError, "invalid access mode #{text}"
    end
  end
end
