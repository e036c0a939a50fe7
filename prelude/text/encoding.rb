# The three encodings that a string can have. A string holds its encoding's code: see abi/src/object.rs.
class Encoding
  class CompatibilityError < EncodingError; end
  class ConverterNotFoundError < EncodingError; end

  UTF_8 = Primitive.allocate(Encoding).__setup(0, "UTF-8")
  US_ASCII = Primitive.allocate(Encoding).__setup(1, "US-ASCII")
  BINARY = Primitive.allocate(Encoding).__setup(2, "ASCII-8BIT")
  CP65001 = UTF_8
  ASCII = US_ASCII
  ANSI_X3_4_1968 = US_ASCII
  ASCII_8BIT = BINARY

  class << self
    undef new

    def default_external = UTF_8
    def default_internal = $default_internal
    def locale_charmap = "UTF-8".__force(1)

    def default_external=(encoding)
      raise ArgumentError, "default external can not be nil" if encoding.nil?

      Primitive.unsupported("a default external encoding other than UTF-8") unless __code(encoding) == 0
    end

    def default_internal=(encoding)
      Primitive.unsupported("a default internal encoding") unless encoding.nil? || __code(encoding) == 0
      $default_internal = encoding.nil? ? nil : UTF_8
    end

    def find(name)
      return name if Encoding === name

      name = name.__to_str
      name.casecmp("internal") == 0 ? default_internal : __from_code(__code(name))
    end

    def compatible?(first, second)
      first = first.name if Symbol === first
      second = second.name if Symbol === second
      if String === first && String === second
        code = Primitive.string_common_encoding(first, second)
        return code < 0 ? nil : __from_code(code)
      end

      left = __of(first)
      right = __of(second)
      return unless left && right
      return left if Primitive.same?(left, right) || (String === second && second.empty?)
      return left if !(String === second) && right.__code == 1
      return right if !(String === first) && left.__code == 1
      return first.__ascii? ? right : nil if String === first

      # CRuby answers with the string's own encoding when the string comes second.
      right if String === second && second.__ascii?
    end

    def __of(object)
      case object
      when Encoding then object
      when String, Regexp then object.encoding
      end
    end

    def __from_code(code)
      return UTF_8 if code == 0

      code == 1 ? US_ASCII : BINARY
    end

    # The code of an Encoding or of its name.
    def __code(encoding)
      return encoding.__code if Encoding === encoding

      name = encoding.__to_str
      __code_named(name) or raise ArgumentError, "unknown encoding name - #{name}"
    end

    def __code_named(name)
      case name.upcase(:ascii)
      when "UTF-8", "CP65001", "LOCALE", "EXTERNAL", "FILESYSTEM" then 0
      when "US-ASCII", "ASCII", "ANSI_X3.4-1968", "646" then 1
      when "ASCII-8BIT", "BINARY" then 2
      else __refuse_if_foreign(name)
      end
    end

    def __refuse_if_foreign(name)
      Primitive.cold
      raise ArgumentError, "invalid encoding name (NUL byte)" if name.include?("\0")
      return unless Internal::FOREIGN_ENCODINGS.tr("\n", " ").include?(" #{name.upcase(:ascii)} ")

      Primitive.unsupported("an encoding other than UTF-8, US-ASCII and BINARY")
    end

    # How error messages name the encoding with this code.
    def __label(code)
      return "UTF-8" if Primitive.int_eq(code, 0)

      Primitive.int_eq(code, 1) ? "US-ASCII" : "BINARY (ASCII-8BIT)"
    end
  end

  attr_reader :name, :__code
  alias to_s name

  def ascii_compatible? = true
  def dummy? = false
  def inspect = "#<Encoding:#{Encoding.__label(@__code)}>".__force(1)
  def dup = raise(TypeError, "can't copy singleton #{@name}")
  def clone(**) = raise(TypeError, "can't clone singleton")

  def names
    aliases = case @__code
              when 0 then %w[CP65001 locale external filesystem]
              when 1 then %w[ASCII ANSI_X3.4-1968 646]
              else %w[BINARY]
              end
    [@name] + aliases.map { |name| name.__force(1).freeze }
  end

  def __setup(code, name)
    @__code = code
    @name = name.__force(1).freeze
    freeze
  end
end

module Internal
  # The other encodings that CRuby has. Naming one is refused; naming anything else is the program's error.
  FOREIGN_ENCODINGS = "
    BIG5 BIG5-HKSCS BIG5-HKSCS:2008 BIG5-UAO CESU-8 CP1250 CP1251 CP1252 CP1253 CP1254 CP1255 CP1256 CP1257 CP1258
    CP437 CP50220 CP50221 CP51932 CP65000 CP720 CP737 CP775 CP850 CP852 CP855 CP857 CP860 CP861 CP862 CP863 CP864
    CP865 CP866 CP869 CP874 CP878 CP932 CP936 CP949 CP950 CP951 CSWINDOWS31J EBCDIC-CP-US EMACS-MULE EUC-CN
    EUC-JIS-2004 EUC-JISX0213 EUC-JP EUC-JP-MS EUC-KR EUC-TW EUCCN EUCJP EUCJP-MS EUCKR EUCTW GB12345 GB18030 GB1988
    GB2312 GBK IBM037 IBM437 IBM720 IBM737 IBM775 IBM850 IBM852 IBM855 IBM857 IBM860 IBM861 IBM862 IBM863 IBM864
    IBM865 IBM866 IBM869 ISO-2022-JP ISO-2022-JP-2 ISO-2022-JP-KDDI ISO-8859-1 ISO-8859-10 ISO-8859-11 ISO-8859-13
    ISO-8859-14 ISO-8859-15 ISO-8859-16 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8
    ISO-8859-9 ISO2022-JP ISO2022-JP2 ISO8859-1 ISO8859-10 ISO8859-11 ISO8859-13 ISO8859-14 ISO8859-15 ISO8859-16
    ISO8859-2 ISO8859-3 ISO8859-4 ISO8859-5 ISO8859-6 ISO8859-7 ISO8859-8 ISO8859-9 KOI8-R KOI8-U MACCENTEURO
    MACCROATIAN MACCYRILLIC MACGREEK MACICELAND MACJAPAN MACJAPANESE MACROMAN MACROMANIA MACTHAI MACTURKISH
    MACUKRAINE PCK SHIFT_JIS SJIS SJIS-DOCOMO SJIS-KDDI SJIS-SOFTBANK STATELESS-ISO-2022-JP
    STATELESS-ISO-2022-JP-KDDI TIS-620 UCS-2BE UCS-4BE UCS-4LE UTF-16 UTF-16BE UTF-16LE UTF-32 UTF-32BE UTF-32LE
    UTF-7 UTF-8-HFS UTF-8-MAC UTF8-DOCOMO UTF8-KDDI UTF8-MAC UTF8-SOFTBANK WINDOWS-1250 WINDOWS-1251 WINDOWS-1252
    WINDOWS-1253 WINDOWS-1254 WINDOWS-1255 WINDOWS-1256 WINDOWS-1257 WINDOWS-1258 WINDOWS-31J WINDOWS-874
  "
end
