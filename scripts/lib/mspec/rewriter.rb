# frozen_string_literal: true

require "prism"

module Mspec
  # Rewrites spec files so that the shim needs no `method_missing` or `eval`. Otherwise a gap in either would
  # hide every result. Each edit keeps the number of lines, so that messages point into the original.
  module Rewriter
    EXAMPLES = %i[it specify].freeze

    # Replaces the bytes from `start` up to `stop`.
    Edit = Struct.new(:start, :stop, :text)
    Part = Struct.new(:bytes, :lines, :example)

    module_function

    def simplify(source) = apply(source, simplifications(source))

    def simplifications(source)
      calls(source).flat_map do |call|
        case call.name
        when :evaluate then inline_evaluate(call)
        when :eval then inside_heredoc(call)
        else expectation(call)
        end
      end
    end

    # What can be taken out: the body of each example, and each statement that runs outside the examples.
    def parts(source, node = Prism.parse(source).value)
      case node
      when Prism::DefNode, Prism::LambdaNode then []
      when Prism::StatementsNode
        node.body.flat_map { |child| example?(child) ? [body_of(child.block)] : [statement(child), *parts(source, child)] }
      else node.compact_child_nodes.flat_map { |child| parts(source, child) }
      end
    end

    def example?(node)
      node.is_a?(Prism::CallNode) && EXAMPLES.include?(node.name) && !node.receiver && node.block.is_a?(Prism::BlockNode)
    end

    def body_of(block)
      bytes = block.opening_loc.end_offset...block.closing_loc.start_offset
      Part.new(bytes, block.location.start_line..block.location.end_line, true)
    end

    def statement(node)
      place = node.location
      Part.new(place.start_offset...place.end_offset, place.start_line..place.end_line, false)
    end

    # `texts` maps some of `parts(source)` to their replacements.
    def replace_parts(source, texts)
      outermost = texts.reject { |part, _| texts.each_key.any? { |other| other != part && other.bytes.cover?(part.bytes) } }
      apply(source, outermost.map { |part, text| Edit.new(part.bytes.begin, part.bytes.end, text) })
    end

    # `a.should == b` becomes `Spec.equal(true, (a), (b))`, and `a.should_not.empty?` `Spec.holds(false, (a.empty?))`.
    def expectation(call)
      should = call.receiver
      return [] unless should.is_a?(Prism::CallNode) && %i[should should_not].include?(should.name)
      return [] if should.arguments || should.receiver.nil?

      wanted = should.name == :should
      subject_end = should.receiver.location.end_offset
      if call.name == :raise
        [Edit.new(subject_end, call.message_loc.end_offset, ".#{should.name}_raise")]
      elsif call.name == :== && call.call_operator_loc.nil?
        [*wrap(call, "Spec.equal(#{wanted}, ("), Edit.new(subject_end, call.message_loc.end_offset, "), (")]
      else
        [*wrap(call, "Spec.holds(#{wanted}, ("), Edit.new(subject_end, should.location.end_offset, "")]
      end
    end

    def wrap(call, opening)
      start = call.location.start_offset
      stop = call.location.end_offset
      [Edit.new(start, start, opening), Edit.new(stop, stop, "))")]
    end

    # `evaluate <<-ruby do` becomes an example whose body starts with the heredoc's code.
    def inline_evaluate(call)
      code = heredoc_of(call)
      # Code for a later Ruby sits behind a guard, and must stay text.
      return [] unless code && call.block && Prism.parse_success?(code.content)

      [Edit.new(call.location.start_offset, code.location.end_offset, "it \"line #{call.location.start_line}\""),
       Edit.new(code.closing_loc.start_offset, code.closing_loc.end_offset, "")]
    end

    def inside_heredoc(call)
      content = heredoc_of(call)&.content_loc or return []
      offset = content.start_offset
      simplifications(content.slice).map { |edit| Edit.new(edit.start + offset, edit.stop + offset, edit.text) }
    end

    def heredoc_of(call)
      argument = call.arguments&.arguments&.first
      argument if argument.is_a?(Prism::StringNode) && argument.heredoc?
    end

    def calls(source)
      nodes = [Prism.parse(source).value]
      nodes.each { |node| nodes.concat(node.compact_child_nodes) }
      nodes.grep(Prism::CallNode)
    end

    def apply(source, edits)
      result = source.b
      edits.sort_by { |edit| [-edit.start, -edit.stop] }.each do |edit|
        range = edit.start...edit.stop
        result[range] = edit.text.b + ("\n" * result[range].count("\n"))
      end
      result
    end
  end
end
