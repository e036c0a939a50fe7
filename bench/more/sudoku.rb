# Digs random holes in shuffled Sudoku grids, and counts each puzzle's solutions by backtracking.
# Stresses bit masks, min_by over a shrinking list and recursion through blocks.

class Sudoku
  ALL = 0b11_1111_1110
  BIT_COUNTS = (0..ALL).map { |mask| mask.to_s(2).count("1") }.freeze

  attr_reader :guesses

  def initialize(digits)
    @rows, @columns, @boxes = Array.new(3) { [0] * 9 }
    @empty = digits.each_index.select { |cell| digits[cell].zero? }
    @guesses = 0
    digits.each_with_index { |digit, cell| toggle(cell, digit) unless digit.zero? }
  end

  def count_solutions(empty = @empty)
    return 1 if empty.empty?

    cell = empty.min_by { |candidate| BIT_COUNTS[options(candidate)] }
    mask = options(cell)
    rest = empty - [cell]
    (1..9).sum do |digit|
      next 0 if mask[digit].zero?

      @guesses += 1
      toggle(cell, digit)
      count_solutions(rest).tap { toggle(cell, digit) }
    end
  end

  private

  def box(row, column) = row / 3 * 3 + column / 3

  def options(cell)
    row, column = cell.divmod(9)
    ALL & ~(@rows[row] | @columns[column] | @boxes[box(row, column)])
  end

  def toggle(cell, digit)
    row, column = cell.divmod(9)
    bit = 1 << digit
    @rows[row] ^= bit
    @columns[column] ^= bit
    @boxes[box(row, column)] ^= bit
  end
end

def random_puzzle(rng)
  labels = (1..9).to_a.shuffle(random: rng)
  digits = (0...9).flat_map { |row| labels.rotate(row * 3 + row / 3) }
  (0...81).to_a.shuffle(random: rng).first(52).each { |cell| digits[cell] = 0 }
  digits
end

rng = Random.new(5)
puzzles = Array.new((ARGV[0] || 120).to_i) { Sudoku.new(random_puzzle(rng)) }
counts = puzzles.map(&:count_solutions)
puts "#{counts.sum} solutions, at most #{counts.max}, #{counts.count(1)} proper puzzles"
puts "#{puzzles.sum(&:guesses)} guesses"
