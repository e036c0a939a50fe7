# Reads the text in which the compiler lists what the source declares. A row is known by its offset.

module Internal
  module Catalogue
    def self.text = Primitive.catalogue(nil)
    def self.find(wanted, from) = Primitive.string_find_bytes(text, wanted, from)
    def self.row(tag, number) = find("\x1e#{tag}\x1f#{Primitive.big_text(number, 10)}\x1f", 0)
    def self.lists?(tag, name) = Primitive.fixnum_le(0, find("\x1e#{tag}\x1f#{Primitive.symbol_name(name)}\x1f", 0))
    def self.users?(row) = Primitive.fixnum_le(0, row) && Primitive.fixnum_lt(byte(Primitive.fixnum_add(row, 1)), 0x61)
    def self.byte(offset) = Primitive.string_byte(text, offset)

    # The rows of a module, which start with its own.
    def self.section(row) = Primitive.string_slice(text, row, section_end(row))

    def self.section_end(row)
      stop = find("\x1ec\x1f", Primitive.fixnum_add(row, 1))
      Primitive.fixnum_lt(stop, 0) ? Primitive.string_bytesize(text) : stop
    end

    def self.field(row, position)
      stop = find("\x1f", row)
      return Primitive.string_slice(text, row, stop) if Primitive.int_eq(position, 0)

      field(Primitive.fixnum_add(stop, 1), Primitive.fixnum_sub(position, 1))
    end

    def self.symbol(row, position) = Primitive.symbol_intern(field(row, position))

    # -1 if the field is empty or negative.
    def self.number(row, position)
      digits = field(row, position)
      value = -1
      at = 0
      while Primitive.fixnum_lt(at, Primitive.string_bytesize(digits))
        digit = Primitive.fixnum_sub(Primitive.string_byte(digits, at), 0x30)
        return -1 if Primitive.fixnum_lt(digit, 0)

        value = Primitive.int_eq(at, 0) ? digit : Primitive.fixnum_add(Primitive.fixnum_mul(value, 10), digit)
        at = Primitive.fixnum_add(at, 1)
      end
      value
    end
  end
end

# What the compiler calls as each declaration runs.
module Kernel
  def __note_method(row) = Internal::Behaviour.owning(row).methods.put_row(row)
  def __note_constant(row) = Internal::Behaviour.owning(row).constants.put_row(row)

  def __note_mixin(target, mixin, prepended)
    Internal::Behaviour.numbered(target).mix(Internal::Behaviour.numbered(mixin), Primitive.int_eq(prepended, 1))
  end

  def __note_autoload(owner, name) = owner.__behaviour.constants.mark(name, :autoload, :public)
  def __note_subclass(number) = Internal::Behaviour.numbered(number).enrol

  def __note_opening(row)
    entry = Internal::Behaviour.owning(row).constants.find(Internal::Catalogue.symbol(row, 2))
    return if Primitive.same?(entry.kind, :absent) || Primitive.same?(entry.kind, :autoload) || Primitive.int_eq(entry.row, row)

    Primitive.unsupported("a `class` or `module` statement for a constant that was set or removed under a computed name")
  end
end
