# frozen_string_literal: true

require_relative "edges"

class Generator
  # Programs whose types stay exact, so that the optimiser has ranges to prove, loops to version and objects to
  # take apart. A `step` has a fixed bound. An `index` can be bounded by an array's size, so nothing stores past one.
  module Numbers
    VARIABLE_KINDS = %i[int word float ints floats pair any].freeze
    RESULT_KINDS = %i[int int word float ints pair].freeze

    LITERALS = {
      small: %w[0 1 2 3 5 7 -1 -2 -3],
      edge: EDGES.map(&:to_s),
      int: %w[$small $small $small $edge 255 1000000007 ARGV.size],
      word: %w[0 1 88172645463325252 0x9e3779b97f4a7c15 0xcbf29ce484222325 0xffffffffffffffff 0x8000000000000000],
      mask: %w[0xff 0xffffffff 0x7fffffff 0x3fffffffffffffff 0x7fffffffffffffff 0xffffffffffffffff 0xffffffffffffffff],
      modulus: %w[7 -7 1000000007 4294967296 2305843009213693951 4611686018427387847 18446744073709551557],
      shift: %w[0 1 5 7 13 31 32 33 61 62 63 64],
      length: %w[0 1 7 8 16 17 19 20],
      index: %w[0 1 2],
      step: %w[0 1 3],
      float: %w[0.0 -0.0 0.1 0.5 -1.5 2.5 3.0 1e15 1e-5 1e308],
      bool: %w[true false ARGV.empty?],
      scalar: %w[nil $int],
      any: %w[nil $int $float],
      ints: [
        "Array.new(20) { |at| at * $small }", "Array.new(20, $int)", "(1..20).to_a", "Array.new($length) { |at| at + $int }",
        "Array.new(20) { |at| at == 11 ? $edge : at }", "[$int, $small, $small, $int]"
      ],
      floats: ["Array.new(20) { |at| at * $float }", "Array.new(20, $float)", "Array.new($length) { |at| at + 0.25 }"],
      pair: ["Pair_ID.new($int, $float)"]
    }.freeze

    EXPRESSIONS = {
      int: [
        "($int + $int)", "($int - $int)", "($int + $small)", "($int * $small)", "($int * ($int & $mask))",
        "($int * $int % $modulus)", "($word * $word % $modulus)", "(($int * $int + $int) % $modulus)",
        "($int * ($int % $modulus) / $modulus)", "($int / $modulus)", "($int % $modulus)", "($int / ($index + 1))",
        "($int % ($int | 1))", "($int & $int)", "($int | $int)", "($int ^ $int)", "($int & $mask)", "(~$int)",
        "(-($int))", "(($int & $mask) << $shift)", "($int >> $shift)", "($int >> $index)", "(1 << $index)", "($int).abs",
        "($int)[$index]", "($int).bit_length", "$word", "$index", "$step", "($index * $step)", "($index * $edge)",
        "$ints_var[$index]", "$ints_var[$index]", "$ints_var[$step]", "$ints_var[$index - 1]", "$ints_var[$step + 1]",
        "($ints_var[$int & 31] || $small)", "$ints_var.size", "$ints_var.sum", "$pair.whole", "($bool ? $int : $int)",
        "[$int, $int].min", "($int).clamp(0, $mask)", "($int <=> $int)", "descend_ID($int & 7, $int)", "($int).divmod($modulus)[1]"
      ],
      word: [
        "(($word + $word) & $mask)", "(($word - $int) & $mask)", "(($word * $word) & $mask)", "($word ^ $word)",
        "(($word * 6364136223846793005 + $index) & $mask)", "(($word_var ^ ($same << $shift)) & $mask)",
        "($word_var ^ ($same >> $shift))", "((($word_var << 13) | ($same >> 51)) & $mask)", "($word >> $shift)",
        "(~$word & $mask)", "($int & $mask)", "(($word * $word >> $shift) & $mask)", "($word % 18446744073709551616)",
        "((($word + $word) >> 1) & $mask)", "(($word + $word) / 3 & $mask)"
      ],
      float: [
        "($float + $float)", "($float - $float)", "($float * $float)", "($float / $float)", "($float * $index)",
        "($int).to_f", "($word).to_f", "($float).abs", "$floats_var[$index]", "$floats_var[$index]", "$floats_var[$step + 1]",
        "$pair.part", "$pair.dot($pair)", "($bool ? $float : $float)"
      ],
      bool: [
        "($int < $int)", "($int <= $small)", "($int >= $int)", "($int == $int)", "($word > $word)", "($word < $int)",
        "($index < $step)", "($index == $small)", "($float < $float)", "($int < $float)", "($int).odd?", "($int).zero?",
        "($word & 1 == 0)", "($bool && $bool)", "($bool || $bool)", "$any_var.nil?", "$pair_var.equal?($pair)"
      ],
      scalar: ["$int", "($int if $bool)"],
      any: ["$int", "$float", "$word", "$ints_var[$int]", "$floats_var[$small]", "($int if $bool)"],
      ints: [
        "$ints.dup", "$ints.map { |item| item ^ $int }", "($bool ? $ints : $ints)", "$ints.reverse",
        "Array.new(20) { |at| at * $int % $modulus }"
      ],
      floats: ["$floats.map { |item| item * $float }", "($bool ? $floats : $floats)", "$ints.map(&:to_f)"],
      pair: [
        "Pair_ID.new($int, $float)", "($pair + $pair)", "($pair + $pair)", "$pair.scaled($small)", "($bool ? $pair : $pair)",
        "$pair.keep", "(Pair_ID::KEPT[0] || $pair)", "$pair.dup"
      ]
    }.freeze

    STATEMENTS = [
      "$int_var = $int", "$int_var += $int", "$int_var += $int", "$int_var -= $small", "$int_var ^= $int",
      "$int_var = $same * $int % $modulus", "$word_var = $word", "$word_var = $word", "$float_var += $float",
      "$float_var = $float", "$any_var = $any", "$ints_var[$index] = $int", "$ints_var[$index] += $int",
      "$ints_var[$step + 1] = $ints_var[$step] + $int", "$ints_var[$index - 1] = $word",
      "$ints_var[$index], $same[0] = $same[0], $int", "$floats_var[$index] += $float", "$floats_var[$step] = $float",
      "$ints_var << $int if $same.size < 24", "$ints_var.pop if $bool", "$ints_var = $ints", "$floats_var = $floats",
      "$pair_var = $pair", "$pair_var += $pair", "$pair_var.whole += $int", "$pair.part = $float",
      "$int_var, $float_var = $pair.to_a", "$int_var, $int_var = $int, $int", "p($int)", "p($word)", "p($float, $any)",
      "raise Trouble_ID if $bool && $bool && $bool"
    ].freeze

    COMPOUND_STATEMENTS = [
      "if $bool\n$block\nend",
      "if $bool\n$block\nelse\n$block\nend",
      "case $int & 3\nwhen 0\n$block\nwhen 1, 2\n$block\nend",
      "begin\n$block\nrescue => e\n  p e\nend",
      "begin\n$block\nensure\n$block\nend",
      "$length.times do |turn|\n  $ints_var[turn] = $ints_var[turn] + $int\nend",
      "$floats_var.each_index do |turn|\n  $same[turn] += $floats_var[turn] * $float\nend",
      "$ints_var.each do |item|\n  $word_var = (($same ^ item) * 0x100000001b3) & $mask\nend"
    ].freeze

    MOST_TURNS = 20
    # What follows `...` ends the body.
    LOOPS = {
      "$length.times do |@1|" => %i[step],
      "1.upto($length) do |@1|" => %i[step],
      "($length - 1).downto(0) do |@1|" => %i[step],
      "0.step($length, 3) do |@1|" => %i[step],
      "(0...($int & 15)).each do |@1|" => %i[step],
      "@1 = 0\nwhile @1 < $length\n...\n  @1 += 1" => %i[step],
      "@1 = $length\nwhile @1 >= -2\n...\n  @1 -= 2" => %i[step],
      "@1 = 0\nwhile @1 < $ints_var.size\n...\n  @1 += 1" => %i[index],
      "@1 = $floats_var.size - 1\nuntil @1 < 0\n...\n  @1 -= 1" => %i[index],
      "$ints_var.size.times do |@1|" => %i[index],
      "$floats_var.each_index do |@1|" => %i[index],
      "$ints_var.each_with_index do |@1, @2|" => %i[int index],
      "$floats_var.each do |@1|" => %i[float],
      "(4611686018427387901..4611686018427387906).each do |@1|" => %i[int]
    }.freeze

    PREAMBLE = <<~'RUBY'
      class Trouble_ID < StandardError; end
      class Pair_ID
        KEPT = []
        attr_accessor :whole, :part
        def initialize(whole, part) = (@whole, @part = whole, part)
        def +(other) = Pair_ID.new(@whole + other.whole, @part + other.part)
        def scaled(factor) = Pair_ID.new(@whole * factor, @part * factor)
        def dot(other) = @part * other.part + @whole
        def keep = KEPT[0] = self
        def to_a = [@whole, @part]
        def inspect = "(#{@whole.inspect}, #{@part.inspect})"
      end
      def descend_ID(depth, total) = depth < 2 ? total : descend_ID(depth - 1, total + depth) - descend_ID(depth - 2, 1)
    RUBY
  end
end
