# Reinterpreting, converting and repairing the bytes of a string.
class String
  def encoding = Encoding.__from_code(Primitive.string_encoding(self))
  def ascii_only? = __ascii?
  def valid_encoding? = !__broken?
  def b = __copy.__force(2)

  def force_encoding(encoding)
    __check_frozen
    return __force(Encoding.default_internal ? 0 : 2) if String === encoding && encoding.casecmp("internal") == 0

    __force(Encoding.__code(encoding))
  end

  def scrub(replacement = nil)
    raise ArgumentError, "both of block and replacement given" if block_given? && !replacement.nil?
    return __copy unless __broken?

    text = __copy
    result = __blank
    from = 0
    while (bad = Primitive.string_find_invalid(text, from)) >= 0
      result.__append_bytes(text, from, bad)
      from = Primitive.string_invalid_end(text, bad)
      patch = block_given? ? yield(text.__bytes(bad, from)) : replacement || __replacement_char
      result.__append(__checked_replacement(patch.__to_str))
    end
    result.__append_bytes(text, from, text.bytesize)
  end

  def scrub!(replacement = nil, &block)
    __broken? ? replace(scrub(replacement, &block)) : self
  end

  def encode(target = (default = true; nil), source = (own = true; nil), invalid: nil, replace: nil, **options)
    undefined = options[:undef]
    if options.size > (options.key?(:undef) ? 1 : 0)
      Primitive.unsupported("String#encode with options other than invalid:, undef: and replace:")
    end
    if default
      target = Encoding.default_internal
      return invalid.nil? ? __copy : scrub(replace) if target.nil?

      invalid = undefined = :replace
    end
    raise ArgumentError, "unknown value for invalid byte sequence" unless invalid.nil? || invalid == :replace
    raise ArgumentError, "unknown value for undefined character" unless undefined.nil? || undefined == :replace

    __encode(target, own ? encoding : source, invalid, undefined, replace&.__to_str)
  end

  def encode!(...)
    __check_frozen
    replace(encode(...))
  end

  def unicode_normalize(form = :nfc)
    return __copy if Primitive.string_encoding(self) == 1

    if Primitive.string_encoding(self) == 2
      raise Encoding::CompatibilityError, "Unicode Normalization not appropriate for ASCII-8BIT"
    end

    unless form == :nfc || form == :nfd || form == :nfkc || form == :nfkd
      raise ArgumentError, "Invalid normalization form #{form}."
    end

    Primitive.string_normalize(__check_valid, form == :nfc || form == :nfkc, form == :nfkc || form == :nfkd)
  end

  def unicode_normalize!(form = :nfc) = replace(unicode_normalize(form))
  def unicode_normalized?(form = :nfc) = __equal?(unicode_normalize(form))

  def __replacement_char = Primitive.string_encoding(self) == 0 ? "\uFFFD" : "?"

  def __checked_replacement(patch)
    raise ArgumentError, "replacement must be valid byte sequence '#{patch.inspect}'" if patch.__broken?

    __incompatible(patch) unless patch.__ascii? || Primitive.string_encoding(patch) == Primitive.string_encoding(self)
    patch
  end

  def __encode(target, source, invalid, undefined, replacement)
    target = target.__to_str unless Encoding === target
    source = source.__to_str unless Encoding === source
    to = Encoding === target ? target.__code : Encoding.__code_named(target)
    from = Encoding === source ? source.__code : Encoding.__code_named(source)
    raise Encoding::ConverterNotFoundError, "code converter not found (#{source} to #{target})" unless from && to

    text = __copy.__force(from)
    return invalid ? text.scrub(replacement) : text if from == to
    return text.__force(to) if text.__ascii?

    text.__transcode(Primitive.string_new(bytesize, to), invalid, undefined, replacement)
  end

  # These encodings have only ASCII in common, so every other character is replaced or is an error.
  def __transcode(result, invalid, undefined, replacement)
    replacement = replacement ? replacement.encode(result.encoding) : result.__replacement_char
    from = 0
    while from < bytesize
      byte = Primitive.string_byte(self, from)
      valid = Primitive.string_codepoint(self, from) >= 0
      to = valid ? Primitive.string_advance(self, from, 1) : Primitive.string_invalid_end(self, from)
      __unconvertible(from, to, valid, result.encoding) unless byte < 128 || (valid ? undefined : invalid)
      byte < 128 ? result.__append_codepoint(byte) : result.__append(replacement)
      from = to
    end
    result
  end

  def __unconvertible(from, to, valid, target)
    Primitive.cold
    bytes = __bytes(from, to).b.inspect
    raise Encoding::UndefinedConversionError, __undefined_conversion(from, bytes, target) if valid

    if encoding.__code == 0 && getbyte(from).between?(0xC2, 0xF4)
      bytes = to == bytesize ? "incomplete #{bytes}" : "#{bytes} followed by #{__bytes(to, to + 1).b.inspect}"
    end
    raise Encoding::InvalidByteSequenceError, "#{bytes} on #{encoding}"
  end

  def __undefined_conversion(offset, bytes, target)
    return "U+#{__codepoint(offset).to_s(16).upcase.rjust(4, "0")} from UTF-8 to #{target}" if encoding.__code == 0
    return "#{bytes} from ASCII-8BIT to UTF-8" if target.__code == 0

    "#{bytes} to UTF-8 in conversion from ASCII-8BIT to UTF-8 to #{target}"
  end
end
