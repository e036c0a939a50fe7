# frozen_string_literal: true

# Calls one of String's methods, `format` or `pack` with generated arguments, in any encoding, valid or not.

require_relative "probe"

# Each method makes an argument, and notes it for the report.
module Arguments
  PLAIN = ["a", "a", "b", "c", "z", "Z", "A", "0", "9", " ", " ", "\n", "\r", "\t", "\0", "-", "^", "\\", ".", "#", "\""].freeze
  WIDE = (PLAIN + ["é", "é", "É", "ß", "あ", "あ", "😀", "\u0301", "\u00a0", "ǅ"]).freeze
  BROKEN = (WIDE + ["\xff", "\xe3\x81", "\x81", "\xc3"]).freeze
  REGEXPS = [//, /a/, /./, /(a)|(b)/, /\s+/, /\b/, /(?<x>\w)(?<y>\d)?/, /é/, /a*/, /^/, /$/, /(?=a)/, /\W/, /\xff/n].freeze
  REPLACEMENTS = ["\\0", "\\1", "\\2", "\\&", "\\`", "\\'", "\\\\", "\\", "\\k<x>", "\\k<", "\\q", "x", "é"].freeze
  NUMBERS = [0, 1, -1, 7, 65, 255, -256, 233, 12_354, 2**31, -(2**63), (2**64) + 5, 0.0, -0.0, 1.5, -2.5, 1e20, 1.0e-7,
             123_456.789, Float::INFINITY, Float::NAN].freeze

  class << self
    attr_accessor :noted

    def note(value)
      @noted << show(value)
      value
    end

    def show(value)
      case value
      when String then "#{value.b.inspect}#{value.encoding.name[0, 2]}#{"!" unless value.valid_encoding?}#{value.size}"
      when Array then "[#{value.map { |element| show(element) }.join(", ")}]"
      else value.inspect.b.inspect
      end
    end

    def text(most = 7)
      pieces = Probe.pick([PLAIN, PLAIN, WIDE, WIDE, WIDE, BROKEN])
      encoding = Probe.one_in?(5) ? Probe.pick([Encoding::BINARY, Encoding::US_ASCII]) : Encoding::UTF_8
      pieces = PLAIN if encoding == Encoding::US_ASCII
      note(Probe.several(most) { Probe.pick(pieces) }.force_encoding(encoding))
    end

    def utf8(text) = text.force_encoding(Encoding::UTF_8)
    def word = text(2)
    def selector = text(4)
    def int = note(Probe.below(15) - 6)
    def range = note(Range.new(Probe.one_in?(8) ? nil : int, Probe.one_in?(8) ? nil : int, Probe.one_in?(2)))
    def regexp = note(Probe.pick(REGEXPS))
    def pattern = Probe.one_in?(2) ? regexp : word
    def replacement = note(Probe.several(3) { Probe.pick(REPLACEMENTS) })
    def encoding = note(Probe.pick([Encoding::UTF_8, Encoding::BINARY, Encoding::US_ASCII]))
    def casing = note(Probe.pick([[], [], [:ascii], [:turkic], [:fold], [:lithuanian]]))
    def values = Array.new(Probe.below(4) + 1) { Probe.one_in?(4) ? text : note(Probe.pick(NUMBERS)) }
    def numeral = note(Probe.several(7) { Probe.pick(%w[0 0 1 1 7 9 _ _ . e - + x b o f / i r @] + [" "]) })

    def format_template
      flags = Probe.several(2) { Probe.pick(["-", "+", "0", " ", "#"]) }
      size = Probe.pick(["", "", "1", "6", "12", "*", "1$"]) + Probe.pick(["", "", "", ".", ".0", ".2", ".9"])
      note("#{Probe.pick(["", "", "é"])}%#{flags}#{size}#{Probe.pick("dddiuxXobBffeEgGaAsspc%y".chars)}")
    end

    def pack_template
      letters = "aAZbBhHcCsSlLqQnNvVUwdfegGmMuxX@".chars
      note(Probe.several(3) { Probe.pick(letters) + Probe.pick(["", "", "", "*", "*", "0", "2", "5", ">"]) })
    end
  end
end

A = Arguments

CALLS = {
  at: ->(s) { [s[A.int], s[A.int, A.int], s[A.range], s.chr, s.getbyte(A.int)] },
  at_pattern: ->(s) { [s[A.pattern], s[A.regexp, A.int]] },
  assign: ->(s) { s[A.int] = A.word },
  assign_span: ->(s) { s[A.int, A.int] = A.word },
  assign_range: ->(s) { s[A.range] = A.word },
  assign_pattern: ->(s) { s[A.pattern] = A.word },
  assign_group: ->(s) { s[A.regexp, A.int] = A.word },
  slice!: ->(s) { [s.slice!(A.int), s.slice!(A.int, A.int), s.slice!(A.range)] },
  slice_pattern!: ->(s) { s.slice!(A.pattern) },
  byteslice: ->(s) { [s.byteslice(A.int), s.byteslice(A.int, A.int), s.byteslice(A.range)] },
  bytesplice: ->(s) { Probe.one_in?(2) ? s.bytesplice(A.int, A.int, A.word) : s.bytesplice(A.range, A.text, A.range) },
  setbyte: ->(s) { s.setbyte(A.int, A.int * 40) },
  insert: ->(s) { s.insert(A.int, A.word) },
  append: ->(s) { s << A.word << (A.int * 60) },
  concat: ->(s) { [s.concat(A.word, A.word).dup, s.prepend(A.word)] },
  append_as_bytes: ->(s) { s.append_as_bytes(A.word, A.int) },
  plus: ->(s) { [s + A.word, s * A.int] },
  interpolate: ->(s) { ["#{s}#{A.word}", "#{A.word}", "#{A.int}#{s}.", [s, A.word].join(A.word)] },
  compare: ->(_) { A.word.then { |s| A.word.then { |t| [s <=> t, s == t, { s => 1 }[t], Encoding.compatible?(s, t)] } } },
  casecmp: ->(_) { [A.word.casecmp(A.word), A.word.casecmp?(A.word)] },
  index: ->(s) { [s.index(A.pattern, A.int), $~] },
  rindex: ->(s) { [s.rindex(A.pattern, A.int), $~] },
  byteindex: ->(s) { s.byteindex(A.pattern, A.int) },
  byterindex: ->(s) { s.byterindex(A.pattern, A.int) },
  include?: ->(s) { s.include?(A.word) },
  start_with?: ->(s) { s.start_with?(A.pattern) },
  end_with?: ->(s) { s.end_with?(A.word) },
  partition: ->(s) { s.partition(A.pattern) },
  rpartition: ->(s) { s.rpartition(A.pattern) },
  match: ->(s) { s.match(A.pattern, A.int)&.then { |m| [m, m.pre_match, m.post_match, m.offset(0), m.named_captures] } },
  split: ->(s) { s.split(A.pattern, A.int) },
  words: ->(s) { [s.split, s.split(" ", A.int)] },
  lines: ->(s) { [s.lines, s.lines(chomp: true), s.lines(A.word, chomp: A.int > 0)] },
  chars: ->(s) { [s.chars, s.bytes, s.scrub.grapheme_clusters, s.reverse, s.sum] },
  codepoints: ->(s) { [s.codepoints, s.ord] },
  scan: ->(s) { [s.scan(A.pattern), $~] },
  sub: ->(s) { [s.sub(A.pattern, A.replacement), s.sub!(A.pattern, A.word)] },
  gsub: ->(s) { [s.gsub(A.pattern, A.replacement), s.gsub!(A.pattern, A.word)] },
  gsub_block: ->(s) { s.gsub(A.pattern) { |matched| "<#{matched}#{$~.begin(0)}>" } },
  lstrip: ->(s) { [s.lstrip, s.lstrip!] },
  rstrip: ->(s) { [s.rstrip, s.rstrip!] },
  strip: ->(s) { [s.strip, s.strip(A.selector)] },
  chomp: ->(s) { [s.chomp, s.chop, s.chomp(A.word), s.chomp!, s.chop!] },
  delete_affix: ->(s) { [s.delete_prefix(A.word), s.delete_suffix(A.word)] },
  justify: ->(s) { [s.center(A.int + 6), s.ljust(A.int + 6, A.word), s.rjust(A.int + 6, A.word)] },
  count: ->(s) { Probe.one_in?(2) ? s.count(A.selector) : s.count(A.selector, A.selector) },
  delete: ->(s) { s.delete!(A.selector) },
  squeeze: ->(s) { Probe.one_in?(2) ? s.squeeze : s.squeeze!(A.selector) },
  tr: ->(s) { A.utf8(s).tr!(A.utf8(A.selector), A.utf8(A.selector)) },
  tr_s: ->(s) { A.utf8(s).tr_s!(A.utf8(A.selector), A.utf8(A.selector)) },
  upcase: ->(s) { s.upcase!(*A.casing) },
  downcase: ->(s) { s.downcase(*A.casing) },
  capitalize: ->(s) { s.capitalize(*A.casing) },
  swapcase: ->(s) { s.swapcase(*A.casing) },
  succ: ->(s) { [s.succ, A.word.succ, A.numeral.succ] },
  upto: ->(_) { A.word.upto(A.word, A.int > 0).first(4) },
  inspect: ->(s) { [s.inspect, s.dump, s.dump.undump, Regexp.escape(s)] },
  undump: ->(s) { "\"#{s}\"".undump },
  symbol: ->(_) { A.text(3).to_sym.then { |symbol| [symbol.inspect, symbol.to_s, { symbol => 1 }.inspect.b] } },
  scrub: ->(s) { [s.scrub, s.scrub { |bytes| bytes.unpack1("H*") }, s.scrub(A.word)] },
  encode: ->(s) { s.encode(A.encoding) },
  encode_replacing: ->(s) { s.dup.encode(A.encoding, A.encoding, invalid: :replace, undef: :replace) },
  encode_decorating: ->(s) { "a#{s.scrub}".encode(A.encoding, xml: A.note(Probe.pick(%i[text attr])), newline: :crlf) },
  normalize: ->(s) { s.unicode_normalize(A.note(Probe.pick(%i[nfc nfd nfkc nfkd]))) },
  to_number: ->(_) { A.numeral.then { |s| [s.to_i, s.to_i(16), s.to_f, s.hex, s.oct] } },
  regexp: ->(s) { Regexp.new(s).then { |regexp| [regexp.inspect, regexp.to_s, regexp.source, regexp.options] } },
  union: ->(_) { Regexp.union(A.pattern, A.pattern).then { |regexp| [regexp.source, regexp.options] } },
  format: ->(_) { format(A.format_template, A.int, *A.values) },
  format_value: ->(_) { A.format_template.delete("*") % A.values },
  pack: ->(_) { A.values.pack(A.pack_template) },
  unpack: ->(_) { A.text(16).unpack(A.pack_template) }
}.freeze

Probe.run do
  A.noted = []
  name = Probe.pick(CALLS.keys)
  subject = A.text
  result = Probe.attempt { "#{A.show(CALLS.fetch(name).call(subject))} leaving #{A.show(subject)}" }
  "#{name} #{A.noted.join(" ")}: #{result}"
end
