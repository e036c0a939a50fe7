# `eval`, and what parsing has to say when text is loaded.

class BasicObject
  # The modules in which the text of an `instance_eval` looks for constants, before those that it is written in.
  def __evaluation_class = Primitive.class_of(self)
  def __evaluation_singleton = ::Numeric === self || ::Symbol === self ? __evaluation_class : __singleton
end

module Kernel
  def __check_evaluated(text, expected)
    __computed_eval unless String === text && text.__eql?(expected) && Primitive.same?(text.encoding, expected.encoding)
  end

  def __computed_eval = Primitive.unsupported("`eval` of computed text", "write the text as a string literal")
  def __syntax_error(message, path) = SyntaxError.new(message).__with_path(path).__throw

  def __bad_regexp_literal(error, path)
    error = SyntaxError.new("#{Internal::Backtraces.place}: #{error.message}").__with_path(path) if RegexpError === error
    error.__with_cause(nil).__throw
  end

  def __syntax_warning(text) = $silent || Warning.__issue(text, nil)
  def __verbose_syntax_warning(text) = $verbose && Warning.__issue(text, nil)

  module_function

  # Literal text arrives compiled, as the block, with a first argument that user code cannot name.
  def eval(text, _binding = nil, _file = nil, _line = nil)
    Primitive.same?(text, Internal) ? yield : __computed_eval
  end
end
