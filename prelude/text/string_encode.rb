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

  def encode(target = (default = true; nil), source = (own = true; nil), **options)
    Primitive.optional_keywords
    converter = Internal::Converter.new(options)
    return converter.convert(self, target, own ? encoding : source) unless default

    internal = Encoding.default_internal
    internal ? converter.replacing.convert(self, internal, encoding) : converter.convert(self, encoding, encoding)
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
end
