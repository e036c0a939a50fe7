# frozen_string_literal: true

require "prism"

# The core methods that the prelude defines. Its definitions are all static, so reading them is enough.
class PreludeIndex
  # `kind` is :whole, :partial if it refuses some cases itself, or :refused if that is all it does.
  Method = Struct.new(:kind, :public)

  # CRuby has no names for the classes of these objects.
  NAMES = { "Internal::Environment" => "#ENV", "Internal::ArgumentFiles" => "ARGF.class", "#" => "#main" }.freeze
  REFUSALS = %i[unsupported refuse].freeze

  # The place in a class body that has been read up to.
  Body = Struct.new(:owner, :visibility)

  def initialize(folder)
    @owners = Hash.new { |owners, name| owners[name] = {} }
    core_files = Dir.glob("**/*.rb", base: folder).grep_v(%r{\Alib/})
    core_files.each { |file| read(Prism.parse_file(File.join(folder, file)).value.statements, "") }
  end

  # A singleton class is named "#Module".
  def own_method(owner, name) = @owners.fetch(owner, {})[name.to_sym]

  def declares?(name) = @owners.key?(name) || @owners.key?("##{name}")

  private

  def read(statements, owner)
    table(owner)
    body = Body.new(owner, :public)
    statements&.body&.each { |node| read_statement(node, body) }
  end

  def read_statement(node, body)
    case node
    when Prism::ClassNode, Prism::ModuleNode then read(node.body, [body.owner, node.constant_path.slice].reject(&:empty?).join("::"))
    when Prism::SingletonClassNode then read(node.body, "##{body.owner}")
    when Prism::DefNode then define(node.receiver ? Body.new("##{body.owner}", :public) : body, node.name, kind_of_method(node))
    when Prism::AliasMethodNode then read_alias(node, body)
    when Prism::CallNode then read_call(node, body)
    end
  end

  def read_alias(node, body)
    original = table(body.owner)[node.old_name.unescaped.to_sym]
    define(body, node.new_name.unescaped.to_sym, original&.kind || :whole)
  end

  def read_call(node, body)
    names = Array(node.arguments&.arguments).grep(Prism::SymbolNode).map { |symbol| symbol.unescaped.to_sym }
    case node.name
    when :attr_reader then names.each { |name| define(body, name, :whole) }
    when :attr_writer then names.each { |name| define(body, :"#{name}=", :whole) }
    when :attr_accessor then names.product(["", "="]) { |name, suffix| define(body, :"#{name}#{suffix}", :whole) }
    when :public, :private then body.visibility = node.name if names.empty?
    when :module_function
      body.visibility = node.name if names.empty?
      names.each { |name| table("##{body.owner}")[name] = table(body.owner)[name] }
    end
  end

  def define(body, name, kind)
    table(body.owner)[name] = Method.new(kind, body.visibility == :public)
    table("##{body.owner}")[name] = Method.new(kind, true) if body.visibility == :module_function
  end

  def table(owner) = @owners[NAMES.fetch(owner, owner)]

  def kind_of_method(definition)
    statements = definition.body.is_a?(Prism::StatementsNode) ? definition.body.body : []
    return :refused if statements.one? && refusal?(statements.first)

    definition.breadth_first_search { |node| refusal?(node) } ? :partial : :whole
  end

  def refusal?(node) = node.is_a?(Prism::CallNode) && REFUSALS.include?(node.name) && node.receiver&.slice == "Primitive"
end
