# frozen_string_literal: true

require_relative "edges"

class Generator
  # Programs whose variables change type. Kinds are only likely: an `int` can turn out to be nil or a Float, and
  # the error is part of the output.
  module Mixed
    VARIABLE_KINDS = %i[int float str ints list hash box any].freeze
    RESULT_KINDS = %i[int int float str ints any].freeze

    LITERALS = {
      small: %w[0 1 2 3 5 7 -1 -2 -3],
      edge: EDGES.map(&:to_s),
      int: %w[$small $small $small $edge 255 1000000007 ARGV.size],
      float: %w[0.0 -0.0 0.1 0.5 -1.5 2.5 3.0 1e15 1e16 1e-5 1e308 5e-324 9007199254740992.0],
      str: ['+""', '+"a"', '+"ruby"', '+"42"', '+"héé"', '+"x y"'],
      bool: %w[true false ARGV.empty?],
      key: [":a", ":b", "1", "2", '"a"', "1.0", "nil"],
      scalar: %w[nil nil :a $int $float $str $bool],
      ints: ["[]", "[$int]", "[$int, $int]", "[$small, $small, $int, $small]"],
      list: ["[]", "[$float, $float]", "[$int, $str]", "[$scalar, $scalar, $ints]"],
      hash: ["{}", "{ a: $int, b: $int }", "{ $key => $scalar }", "Hash.new(0)"],
      box: ["Box_ID.new($int)", "Crate_ID.new($int)"],
      any: %w[$scalar $scalar $scalar $ints $list $box],
      error: %w[ArgumentError ZeroDivisionError TypeError Trouble_ID StandardError]
    }.freeze

    EXPRESSIONS = {
      int: [
        "($int + $int)", "($int - $int)", "($int + $small)", "($int * $small)", "($int * $edge)",
        "($int * ($int % $edge))", "($int * $int % 1000000007)", "($int / $int)", "($int % $int)", "($int / $small)",
        "($int & $int)", "($int | $int)", "($int ^ $int)", "($int & 0xffffffffffffffff)", "(~$int)", "(0 - $int)",
        "($int << ($int & 63))", "($int >> $small)", "(($int % $edge)**2)", "($int).abs", "($float).to_i",
        "($float).floor", "($float).round", "$ints.size", "$ints.sum", "($ints[$small] || $int)", "$ints_var[0]",
        "$str.size", "$str.to_i", "$hash_var.size", "$box.count", "$box.bump($int)", "($bool ? $int : $int)",
        "[$int, $int].max", "(Integer === $any_var ? $same : $int)", "($int_var += $small)",
        "$ints.first(4).inject($int) { |sum, item| sum * 31 + item }", "($int <=> $int)"
      ],
      float: [
        "($float + $float)", "($float - $int)", "($int - $float)", "($float * $float)", "($float / $float)",
        "($float % $float)", "($int).to_f", "($float).abs", "Math.sqrt(($float).abs)", "($bool ? $float : $float)",
        "[$float, $float, $float].sum", "(Float === $any_var ? $same : $float)"
      ],
      str: [
        "\"\#{$any}\"[0, 12]", "\"\#{$int}/\#{$float}\"[0, 30]", "($int).to_s[0, 24]", "($str + $str[0, 3])",
        "$str.upcase", "$str.reverse", "$str.dup", "($str[$small] || $str)", "($any).inspect[0, 12]",
        "($any).class.name.dup"
      ],
      bool: [
        "($int < $int)", "($int >= $int)", "($int == $int)", "($float < $float)", "($int == $float)", "($int < $float)",
        "($int).even?", "($any_var == $scalar)", "$any_var.nil?", "$any_var.is_a?(Numeric)", "(!$any_var)",
        "($bool && $bool)", "($bool || $bool)", "$ints.empty?", "$ints.include?($int)", "$ints_var.equal?($ints_var)",
        "($str < $str)", "$hash_var.key?($key)", "(($int & 3) != 0)"
      ],
      scalar: [
        "$int", "$float", "$str", "$bool", "($int if $bool)", "($bool ? $int : $float)", "$ints[$small]",
        "$ints_var.pop", "$ints_var.shift", "$ints.min", "$hash_var[$key]", "$hash_var.delete($key)", "$box.label",
        "($bool && $int)", "$ints.find { |item| item > $small }"
      ],
      ints: [
        "[$int, $int, $int]", "$ints.dup", "$ints.reverse", "($ints + $ints.first(2))", "$ints.sort",
        "$ints.first(4).map { |item| item + $int }", "$ints.select { |item| item > $small }",
        "($ints[$small, 2] || [])", "Array.new($int & 3) { |index| index * $edge }", "($small..$small).to_a",
        "($int).divmod($int)", "$box.items", "($bool ? $ints : $ints)", "[*$ints, $int]"
      ],
      list: [
        "[$scalar, $ints]", "$ints.map { |item| item * 0.5 }", "$ints.map(&:to_s)", "$list.compact", "$hash_var.values"
      ],
      hash: ["{ $key => $scalar, c: $scalar }", "$hash.dup", "$hash.merge($hash)"],
      box: ["Box_ID.new($int)", "Crate_ID.new($int)", "$box.dup", "($bool ? $box : $box)"],
      any: [
        "$scalar", "$scalar", "$ints", "$list", "$hash", "$box", "$list[$small]", "($any_var || $any)",
        "$any_var&.to_s&.size", "($any_var + $small)", "($int - $any_var)", "($any_var && $any)",
        "(case $any_var when Integer then $same + 1 when Float then $same * 2 when String, Array then $same.size end)",
        "(case $int when 0 then $scalar when 1..5 then $scalar else $any end)", "($int rescue $any)",
        "(case $any; in [Integer => first, *] then first; in { a: } then a; in Float | nil then $int; else $any; end)",
        "later_ID { $any }.call", "[$int, $int].map { |item| -> { item += $small } }.map(&:call)"
      ]
    }.freeze

    STATEMENTS = [
      "$int_var = $int", "$int_var = $int", "$int_var += $int", "$int_var ^= $int", "$float_var = $float",
      "$float_var *= $float", "$str_var = $str", "$str_var << $str[0, 3]", "$any_var = $any", "$any_var = $any",
      "$any_var ||= $any", "$any_var &&= $any", "$ints_var = $ints", "$ints_var << $int", "$ints_var[$small] = $int",
      "$ints_var[$int & 1] += $int", "$ints_var.unshift($int)", "$list_var << $scalar", "$list_var[$int & 3] = $ints",
      "$hash_var[$key] = $scalar", "$hash_var[$key] ||= $int", "$box_var = $box", "$box_var.label = $scalar",
      "$box_var.count += $int", "$box_var.items = $ints", "$int_var, $int_var = $int, $int",
      "$any_var, $any_var = $any", "$any_var, *$list_var = $list", "$any_var << $float if Array === $same",
      "$any_var.freeze if $bool && $bool", "p($any)", "p($int)", "p($int, $float)", "p($any_var)",
      "raise $error, $str if $bool && $bool"
    ].freeze

    COMPOUND_STATEMENTS = [
      "if $bool\n$block\nend",
      "if $any_var\n$block\nelse\n$block\nend",
      "$any_var = if $bool\n$block\n  $any\nelsif $bool\n  $any\nend",
      "case $any_var\nwhen Integer, nil\n$block\nwhen String\n$block\nend",
      "begin\n$block\nrescue $error => e\n  p e\n$block\nend",
      "begin\n$block\nensure\n$block\nend",
      "$any_var = begin\n$block\n  $any\nrescue $error\n  $any\nelse\n  $any\nensure\n$block\nend"
    ].freeze

    MOST_TURNS = 4
    LOOPS = {
      "3.times do |@1|" => %i[int],
      "($int & 3).downto(1) do |@1|" => %i[int],
      "(1..3).each do |@1|" => %i[int],
      "for @1 in 0..2" => %i[int],
      "@1 = 0\nwhile (@1 += 1) < 4" => %i[counter],
      "@1 = 0\nloop do\n  break if (@1 += 1) > 3" => %i[counter],
      "$ints.first(4).each do |@1|" => %i[int],
      "$list.first(4).each_with_index do |@1, @2|" => %i[any int],
      "$hash_var.first(4).each do |@1, @2|" => %i[any any],
      "[[1, 2.5], [$int]].each do |@1, @2|" => %i[int any],
      "$any_var = $ints.first(4).map do |@1|" => %i[int],
      "twice_ID($int) do |@1|" => %i[int]
    }.freeze

    PREAMBLE = <<~'RUBY'
      class Trouble_ID < StandardError; end
      class Box_ID
        attr_accessor :count, :label, :items
        def initialize(count) = (@count, @items = count, [])
        def bump(amount) = @count += amount
        def inspect = "#{self.class}(#{@count.inspect}, #{@label.inspect}, #{@items})"
        def to_s = inspect
      end
      class Crate_ID < Box_ID
        def bump(amount) = super(amount * 2) - 1
      end
      def later_ID(&block) = block
      def twice_ID(start)
        yield start
        yield start + 1
      ensure
        puts "twice"
      end
    RUBY
  end
end
