# Evaluates arithmetic with a parser built from combinators.
# Stresses lambdas that capture lambdas, splats, and [value, position] results that may be nil.

module Combinators
  module_function

  def satisfy(&test)
    ->(text, at) { [text[at], at + 1] if at < text.size && test.call(text[at]) }
  end

  def one_of(characters) = satisfy { |character| characters.include?(character) }

  def sequence(*parsers)
    lambda do |text, at|
      values = parsers.map do |parser|
        result = parser.call(text, at) or return nil
        value, at = result
        value
      end
      [values, at]
    end
  end

  def either(*parsers)
    parsers.reduce { |first, second| ->(text, at) { first.(text, at) || second.(text, at) } }
  end

  def many(parser)
    lambda do |text, at|
      values = []
      while (result = parser.call(text, at))
        value, at = result
        values << value
      end
      [values, at]
    end
  end

  def transform(parser, &block)
    lambda do |text, at|
      value, rest = parser.call(text, at)
      [block.call(value), rest] if rest
    end
  end

  def token(parser) = transform(sequence(parser, many(one_of(" "))), &:first)
end

include Combinators

MODULUS = 1_000_003
OPERATIONS = { "+" => ->(a, b) { a + b }, "-" => ->(a, b) { a - b }, "*" => ->(a, b) { a * b } }.freeze

def chain(operand, operators)
  transform(sequence(operand, many(sequence(token(one_of(operators)), operand)))) do |first, rest|
    rest.inject(first) { |total, (operator, value)| OPERATIONS[operator].call(total, value) % MODULUS }
  end
end

def random_source(rng, depth)
  return rng.rand(1000).to_s if depth.zero? || rng.rand(6).zero?

  source = "#{random_source(rng, depth - 1)} #{OPERATIONS.keys[rng.rand(3)]} #{random_source(rng, depth - 1)}"
  rng.rand(2).zero? ? "(#{source})" : source
end

expression = nil
digit = satisfy { |character| character.between?("0", "9") }
number = token(transform(sequence(digit, many(digit))) { |first, rest| [first, *rest].join.to_i })
nested = ->(text, at) { expression.call(text, at) }
group = transform(sequence(token(one_of("(")), nested, token(one_of(")")))) { |_, value, _| value }
expression = chain(chain(either(number, group), "*"), "+-")

rng = Random.new(13)
sources = Array.new((ARGV[0] || 3000).to_i) { random_source(rng, 7) }
values, lengths = sources.map { |source| expression.call(source, 0) }.transpose
puts "parsed #{lengths.sum} of #{sources.sum(&:size)} characters"
puts "sum #{values.sum}, largest #{values.max}"
