class Symbol
  include Comparable

  def ==(other) = Primitive.same?(self, other)
  alias === ==

  def <=>(other)
    Primitive.symbol_compare(self, other) if Symbol === other
  end

  def to_s = Primitive.symbol_name(self)
  alias id2name to_s

  def name = Internal::SYMBOL_NAMES[self] ||= __text.freeze

  def to_sym
    Primitive.static(:self)
    self
  end
  alias intern to_sym

  def inspect = Primitive.symbol_inspect(self)

  def length = __text.length
  alias size length

  def empty? = __text.empty?
  def encoding = __text.encoding

  def upcase(...) = __text.upcase(...).to_sym
  def downcase(...) = __text.downcase(...).to_sym
  def capitalize(...) = __text.capitalize(...).to_sym
  def swapcase(...) = __text.swapcase(...).to_sym
  def succ = __text.succ.to_sym
  alias next succ

  def casecmp(other)
    __text.casecmp(other.__text) if Symbol === other
  end

  def casecmp?(other)
    __text.casecmp?(other.__text) if Symbol === other
  end

  def [](index, count = (single = true; nil)) = __text.__aref(index, count, single, Primitive.match_cell)
  alias slice []

  def start_with?(*prefixes)
    cell = Primitive.match_cell
    prefixes.any? { |prefix| __text.__starts_with?(prefix, cell) }
  end

  def end_with?(...) = __text.end_with?(...)

  def =~(other) = Regexp === other ? other.__match_position(self, Primitive.match_cell) : __text =~ other

  def match(pattern, start = 0)
    match = pattern.__to_regexp.__match(self, start, Primitive.match_cell)
    match && block_given? ? yield(match) : match
  end

  def match?(...) = __text.match?(...)

  def __text = Primitive.symbol_name(self)

  # Whether a Hash shows this key as `name: value`, without quotes.
  def __label? = Primitive.symbol_is_label(self)
end

module Internal
  SYMBOL_NAMES = {}
end
