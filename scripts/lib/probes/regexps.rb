# frozen_string_literal: true

# Generates a pattern, which may be invalid, and matches it against a few subjects.

require_relative "probe"

module Patterns
  LETTERS = ["a", "a", "a", "b", "b", "c", "A", "B", "1", " ", "-", "_", "\n", "é", "É", "k", "s", "あ"].freeze
  ESCAPES = %w[. . \\d \\w \\s \\h \\D \\W \\S \\H \\n \\x61 \\u00e9 \\141 \\. \\- \\R \\X \\p{L} \\p{Alpha} \\P{Alpha}
               \\p{^Digit} \\p{Hiragana} \\p{Upper} \\p{Ll} \\cJ \\u{61\ 62} \\q].freeze
  ANCHORS = %w[^ $ \\A \\z \\Z \\b \\B \\G \\K].freeze
  MEMBERS = %w[a b c A é a-c A-Z b-é 0-9 \\d \\w \\W \\s \\S \\n \\- \\\] _ - ^ [:alpha:] [:^alpha:] [:upper:] [:lower:]
               [:space:] [:word:] [:punct:] \\p{L} \\P{L} \\p{Lu} &&].freeze
  COUNTS = %w[* * + + ? ? *? +? ?? *+ ++ ?+ {2} {0} {1,} {,2} {1,2} {0,3} {2,3}? {2}? {1,2}+ {,} {3,9} ** +* *+? +?* ?*].freeze
  OPENINGS = %w[( ( ( ( (?: (?: (?: (?> (?= (?! (?<= (?<! (?i: (?-i: (?m: (?x: (?a: (?u: (?~].freeze
  NAMED_OPENINGS = %w[(?<x> (?<y> (?'z'].freeze
  REFERENCES = %w[\\1 \\1 \\2 \\k<1> \\k<-1> \\k<1+0> \\g<1> \\g<2> \\g<0> \\g<-1>].freeze
  NAMED_REFERENCES = %w[\\k<x> \\k<y> \\g<x> \\g<y> \\k'z'].freeze
  STRAYS = ["(", ")", "[", "]", "{", "}", "*", "\\", "(?", "(?#c)", "#", "(?i)", "(?x)", "(?-m)", "|"].freeze

  module_function

  def pattern
    @named = Probe.one_in?(5)
    @groups = 0
    alternatives(3)
  end

  def alternatives(depth) = Probe.one_in?(4) ? "#{sequence(depth)}|#{alternatives(depth - 1)}" : sequence(depth)
  def sequence(depth) = Probe.one_in?(20) ? "" : term(depth) + Probe.several(2) { term(depth) }
  def term(depth) = Probe.one_in?(3) ? atom(depth) + Probe.pick(COUNTS) : atom(depth)

  def atom(depth)
    case Probe.below(depth > 0 ? 60 : 44)
    when 0..20 then Probe.pick(LETTERS)
    when 21..29 then Probe.pick(ESCAPES)
    when 30..35 then character_class(1)
    when 36..39 then Probe.pick(ANCHORS)
    when 40..42 then @groups > 0 ? Probe.pick(@named ? NAMED_REFERENCES : REFERENCES) : "a"
    when 43 then Probe.pick(STRAYS)
    when 44 then @groups > 0 ? "(?(#{@named ? "<x>" : 1})#{sequence(depth - 1)}|#{sequence(depth - 1)})" : "b"
    else group(depth)
    end
  end

  def group(depth)
    opening = Probe.pick(@named && Probe.one_in?(2) ? NAMED_OPENINGS : OPENINGS)
    @groups += 1 if opening == "(" || NAMED_OPENINGS.include?(opening)
    "#{opening}#{alternatives(depth - 1)})"
  end

  def character_class(depth)
    members = Probe.several(2) { depth > 0 && Probe.one_in?(6) ? character_class(depth - 1) : Probe.pick(MEMBERS) }
    "[#{"^" if Probe.one_in?(4)}#{Probe.pick(MEMBERS)}#{members}]"
  end

  # Ignoring case, CRuby lets any class that holds ß match "ss", and bars it from a look-behind. We do neither.
  def subject = Probe.several(7) { Probe.pick(LETTERS) }.squeeze("s")
  def known_difference?(source, options) = (options == 1 || source.include?("(?i")) && source.match?(/\(\?<[=!]/)

  def outcome(regexp, subject)
    match = regexp.match(subject, Probe.one_in?(4) ? 1 : 0)
    spans = match && Array.new(match.size) { |group| match.offset(group) }
    "#{subject.inspect} #{spans.inspect} #{subject.rindex(regexp).inspect if Probe.one_in?(8)}"
  end
end

Probe.run do
  source = Patterns.pattern
  options = Probe.pick([0, 0, 0, 0, 0, 1, 1, 2, 4])
  next "passed over" if Patterns.known_difference?(source, options)

  result = Probe.attempt do
    regexp = Regexp.new(source, options)
    linear = Regexp.linear_time?(regexp) if source.size < 12
    outcomes = Array.new(6) { Patterns.outcome(regexp, Patterns.subject) }
    "#{regexp.inspect.dump} #{regexp.to_s.dump} #{regexp.encoding} #{outcomes.join(" ")} #{linear}"
  end
  "#{source.inspect} #{options}: #{result}"
end
