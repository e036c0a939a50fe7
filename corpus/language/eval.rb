# `eval` of literal text: its scope, its place in backtraces, and its syntax errors.
def syntax
  yield
rescue SyntaxError => e
  p e.class
end

x = 4
p eval("x -1")
eval("x += 1; inner = 2")
p x, defined?(inner), eval("later").inspect
later = 1
p eval("local_variables").sort

def leaves
  [1, 2].each { |n| eval("return n * 10 if n == 2") }
  :never
end
def yields = eval("yield 3")
p leaves, yields { _1 + 1 }

eval <<~RUBY, binding, "made.rb", 40
  def made = [__FILE__, __LINE__, caller(0, 1)]
  class Made; def name = "made"; end
RUBY
p made, Made.new.name
p eval("__FILE__"), eval("[1].map { caller(0, 3) }")
p eval("# frozen_string_literal: true\n'a'").frozen?, eval("'a'").frozen?

code = "[x, later]"
p eval(code)

syntax { eval("puts :never; 1 +") }
syntax { [1].each { eval("break") } }
syntax { eval("puts :never; /(/") }
syntax { eval("proc { |a| it }") }
syntax { eval("h = {}; h[k: 1] = 2") }
syntax { eval("def m(*) = proc { |*| p(*) }") }
syntax { eval("1 in a | b") }

def reserved(if:, class: "none") = [binding.local_variable_get(:if), binding.local_variable_get(:class)]
p reserved(if: true), binding.local_variable_defined?(:x), binding.local_variable_defined?(:y)

class Host
  LIMIT = 3
  class_eval "def limit = LIMIT"
  def initialize = @state = :ready
end
module Other; LIMIT = 4; end
Host.class_eval <<~RUBY, __FILE__, __LINE__ + 1
  EXTRA = LIMIT + x
  def line = __LINE__
RUBY
p Host.new.limit, Host::EXTRA, Host.new.line, Host.new.instance_eval("@state"), Host.new.instance_eval("LIMIT + x")
[Other].each { |mod| p mod.module_eval("LIMIT") }
p 5.instance_eval("self + Integer.sqrt(x)")
