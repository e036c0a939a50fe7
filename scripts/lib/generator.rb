# frozen_string_literal: true

require_relative "generator/mixed"
require_relative "generator/numbers"

# Makes a small Ruby program from a seed. It ends quickly, and prints the same on every run.
#
# Loops are bounded, and a method or lambda calls only those made before it. Each has an estimated cost in
# statements, and a call is left out where the loops around it would make that too high.
#
# A grammar is a module of templates. In one, `$int` is an expression of that kind, `$int_var` is a variable of
# that kind, `$same` repeats the latest such variable, and `$block` is an indented list of statements. `_ID` ends
# each global name and becomes the seed, so that several programs can run in one process. `LOOPS` maps the start
# of a loop to the kinds of its variables, `@1` and `@2`; a body never assigns an `index`, `step` or `counter`.
#
# No production may double a value's size, or a loop would exhaust memory: one side of every product and
# concatenation is bounded, and containers nest only two deep.
class Generator
  GRAMMARS = [Mixed, Numbers].freeze
  DEEPEST_STATEMENT = 3
  COST_LIMIT = 1000

  Callable = Struct.new(:template, :kind, :cost)
  # `jumps` are the templates that may leave from here; `repeats` is how often loops run this code.
  Scope = Struct.new(:variables, :callables, :jumps, :repeats, :depth, keyword_init: true)

  def self.program(seed) = new(seed).program

  def initialize(seed)
    @seed = seed
    @random = Random.new(seed)
    @grammar = GRAMMARS[seed % GRAMMARS.size]
    @scope = Scope.new(variables: {}, callables: [], jumps: [], repeats: 1, depth: 0)
    @names = 0
    @cost = 0
  end

  def program
    parts = [@grammar::PREAMBLE.chomp] + Array.new(@random.rand(1..2)) { method_definition }
    parts += (@grammar::VARIABLE_KINDS + %i[int ints any]).map { |kind| declaration(kind) }
    @random.rand(3..5).times do
      parts << lambda_definition if chance(4)
      parts << "begin\n#{block}\nrescue => e\n  p e\nend"
    end
    parts += @scope.callables.map { |callable| "p((#{expand(callable.template, 1)} rescue $!))" }
    [*parts, "p(#{@scope.variables.keys.join(", ")})\n"].join("\n").gsub("_ID", @seed.to_s)
  end

  private

  def method_definition
    name = fresh_name("method_ID_")
    parameters = variables_of(Array.new(2) { pick(@grammar::VARIABLE_KINDS) })
    first, second = parameters.keys
    one, other = parameters.values.map { |kind| "$#{kind}" }
    default = literal(parameters[second])
    signature, calls = pick([
      ["#{first}, #{second}", ["#{one}, #{other}"]],
      ["#{first}, #{second} = #{default}", [one, "#{one}, #{other}"]],
      ["#{first}, #{second}: #{default}", [one, "#{one}, #{second}: #{other}"]]
    ])
    body = callable_body(calls.map { |arguments| "#{name}(#{arguments})" }, parameters) do
      (@grammar::VARIABLE_KINDS - parameters.values).map { |kind| indent(declaration(kind)) }
    end
    "def #{name}(#{signature})\n#{body}\nend"
  end

  def lambda_definition
    name = fresh_name("lambda")
    kind = pick(@grammar::VARIABLE_KINDS)
    parameters = variables_of([kind])
    body = callable_body(["#{name}.call($#{kind})"], parameters) { [] }
    "#{name} = lambda do |#{parameters.keys.first}|\n#{body}\nend"
  end

  # The block gives the body's first lines. From here on, the templates in `calls` may be used.
  def callable_body(calls, parameters)
    kind = pick(@grammar::RESULT_KINDS)
    cost_before = @cost
    lines = nested(parameters, jumps: ["return $#{kind}"], repeats: 1) { [*yield, block, indent(expression(kind, 2))] }
    @scope.callables += calls.map { |template| Callable.new(template, kind, @cost - cost_before) }
    lines.join("\n")
  end

  def declaration(kind)
    value = literal(kind)
    name = fresh_name(kind)
    @scope.variables = @scope.variables.merge(name => kind)
    "#{name} = #{value}"
  end

  def block(variables = {}, **changes)
    nested(variables, **changes) { indent(Array.new(@random.rand(1..3)) { statement }.join("\n")) }
  end

  def statement
    @cost += @scope.repeats
    return "#{expand(pick(@scope.jumps), 1)} if #{expression(:bool, 2)}" if @scope.jumps.any? && chance(6)
    return expand(pick(@grammar::STATEMENTS), 2) if @scope.depth >= DEEPEST_STATEMENT || chance(2)

    case @random.rand(12)
    when 0..3 then expand(pick(@grammar::COMPOUND_STATEMENTS), 1)
    when 4..8 then iteration
    when 9 then retry_loop
    when 10 then catch_block
    else "#{lambda_definition}\np(#{call(@scope.callables.last, 1) || "nil"})"
    end
  end

  def iteration
    repeats = @scope.repeats * @grammar::MOST_TURNS
    return expand(pick(@grammar::STATEMENTS), 2) if repeats > COST_LIMIT

    template, kinds = pick(@grammar::LOOPS.to_a)
    variables = variables_of(kinds)
    header, advance = expand(template, 1).gsub(/@(\d)/) { variables.keys[Regexp.last_match(1).to_i - 1] }.split("\n...\n")
    # `next` would skip what advances the loop.
    jumps = (@scope.jumps - ["next $scalar"]) | ["break $scalar", *("next $scalar" unless advance)]
    [header, block(variables, jumps:, repeats:), *advance, "end"].join("\n")
  end

  def retry_loop
    counter = fresh_name("tries")
    body = block(repeats: @scope.repeats * 3)
    failure = "raise Trouble_ID if #{expression(:bool, 1)}"
    "#{counter} = 0\nbegin\n#{body}\n  #{failure}\nrescue\n  retry if (#{counter} += 1) < 3\nend"
  end

  def catch_block
    tag = fresh_name(":tag")
    body = block(jumps: @scope.jumps | ["throw #{tag}, $any"])
    "#{variable(:any)} = catch(#{tag}) do\n#{body}\n  #{expression(:any, 1)}\nend"
  end

  def expression(kind, depth)
    if depth.positive? && @grammar::EXPRESSIONS.key?(kind) && !chance(4)
      callable = pick(@scope.callables.select { |candidate| kind == :any || candidate.kind == kind }) if chance(4)
      (callable && call(callable, depth - 1)) || expand(pick(@grammar::EXPRESSIONS[kind]), depth - 1)
    elsif @scope.variables.value?(kind) && !chance(4)
      variable(kind)
    else
      literal(kind)
    end
  end

  def call(callable, depth)
    cost = callable.cost * @scope.repeats
    return if cost > COST_LIMIT

    @cost += cost
    expand(callable.template, depth)
  end

  def literal(kind)
    text = pick(@grammar::LITERALS.fetch(kind)).gsub(/\$(\w+)/) { literal(Regexp.last_match(1).to_sym) }
    text.start_with?("-", "+", "{") ? "(#{text})" : text
  end

  def expand(template, depth)
    latest = nil
    template.gsub(/\$\w+/) do |hole|
      case hole
      when "$block" then block
      when "$same" then latest
      when /\A\$(\w+)_var\z/ then latest = variable(Regexp.last_match(1).to_sym)
      else expression(hole.delete("$").to_sym, depth)
      end
    end
  end

  def nested(variables, **changes)
    outer = @scope
    @scope = Scope.new(**outer.to_h, variables: outer.variables.merge(variables), depth: outer.depth + 1, **changes)
    yield
  ensure
    @scope = outer
  end

  def variable(kind) = pick(@scope.variables.filter_map { |name, its_kind| name if its_kind == kind })
  def variables_of(kinds) = kinds.to_h { |kind| [fresh_name(kind), kind] }
  def fresh_name(stem) = "#{stem}#{@names += 1}"
  def indent(text) = text.gsub(/^/, "  ")
  def pick(choices) = choices.empty? ? nil : choices[@random.rand(choices.size)]
  def chance(one_in) = @random.rand(one_in).zero?
end
