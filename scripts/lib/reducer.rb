# frozen_string_literal: true

# Shrinks a program that is indented by two spaces a level, for as long as it stays interesting.
class Reducer
  CLAUSE = /\A *(else|elsif|when|rescue|ensure|end)\b/

  def initialize(source, &interesting)
    @lines = source.lines
    @interesting = interesting
  end

  def reduce
    loop do
      before = @lines
      # Outer statements first, because each takes many lines with it; later ones first, because they use
      # what earlier ones define.
      (0..@lines.map { |line| indentation(line) }.max).step(2) { |level| sweep(level) }
      return @lines.join if @lines == before
    end
  end

  private

  def sweep(level)
    (@lines.size - 1).downto(0) do |first|
      next if @lines[first].nil? || indentation(@lines[first]) != level || @lines[first].match?(CLAUSE)

      last = end_of_statement(first)
      candidates = [[], *bodies(@lines[first..last])].map { |rest| @lines[0...first] + rest + @lines[(last + 1)..] }
      @lines = candidates.find { |candidate| @interesting.call(candidate.join) } || @lines
    end
  end

  def end_of_statement(first)
    level = indentation(@lines[first])
    inside = @lines.drop(first + 1).take_while do |line|
      indentation(line) > level || (indentation(line) == level && line.match?(CLAUSE))
    end
    first + inside.size
  end

  # The body of each of a compound statement's clauses, which might do in its place.
  def bodies(statement)
    level = indentation(statement.first)
    chunks = statement.chunk { |line| indentation(line) > level || nil }
    chunks.map { |_, lines| lines.map { |line| line.delete_prefix("  ") } }
  end

  def indentation(line) = line[/\A */].size
end
