# The names that reflection takes. A literal Symbol stays one throughout, which keeps the calls that use it exact.

module Internal
  # The arguments of `private`, `attr_reader` and the like.
  module NameList
    # Calls the action with each name as a Symbol.
    def self.each(action, ...)
      first(action, ...) if any?(...)
    end

    def self.first(action, name, ...)
      Primitive.call(action, name.__to_name)
      self.each(action, ...)
    end

    def self.any?(*names) = Primitive.fixnum_lt(0, Primitive.array_length(names))
    def self.all(*names) = names
  end

  module Identifier
    def self.affixed(prefix, name, suffix)
      Primitive.static(:prefix, :name, :suffix)
      return Primitive.affixed(name, prefix, suffix) if Primitive.literal?(name)

      Primitive.symbol_intern("#{prefix.__text}#{name.__text}#{suffix.__text}")
    end

    # Whether the name is so many `@`, and then an identifier.
    def self.variable?(name, sigils)
      text = name.__text
      return false unless text.bytesize > sigils

      at = 0
      while at < text.bytesize
        byte = Primitive.string_byte(text, at)
        return false unless at < sigils ? Primitive.int_eq(byte, 0x40) : letter?(byte) || (at > sigils && digit?(byte))

        at += 1
      end
      true
    end

    def self.constant?(name)
      return false unless variable?(name, 0)

      byte = Primitive.string_byte(name.__text, 0)
      return Primitive.index_within?(byte - 0x41, 26) if byte < 0x80

      initial = Primitive.string_slice(name.__text, 0, Primitive.string_advance(name.__text, 0, 1))
      !Primitive.string_equal(Primitive.string_map_case(initial, 1, 0), initial)
    end

    def self.letter?(byte) = Primitive.index_within?((byte | 0x20) - 0x61, 26) || Primitive.int_eq(byte, 0x5f) || byte > 0x7f
    def self.digit?(byte) = Primitive.index_within?(byte - 0x30, 10)
  end
end
