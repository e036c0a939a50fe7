# Runs Conway's Game of Life on a torus.
# Stresses nested arrays rebuilt with map.with_index, and count with a destructuring block.

class Life
  OFFSETS = [-1, 0, 1].product([-1, 0, 1]) - [[0, 0]]

  attr_reader :cells

  def initialize(cells)
    @cells = cells
    @height = cells.size
    @width = cells.first.size
  end

  def step
    Life.new(cells.map.with_index do |row, y|
      row.map.with_index do |alive, x|
        count = neighbours(x, y)
        count == 3 || (alive && count == 2)
      end
    end)
  end

  def population = cells.sum { |row| row.count(true) }

  private

  def neighbours(x, y)
    OFFSETS.count { |dx, dy| cells[(y + dy) % @height][(x + dx) % @width] }
  end
end

generations = (ARGV[0] || 300).to_i
rng = Random.new(11)
life = Life.new(Array.new(80) { Array.new(100) { rng.rand(3).zero? } })
1.upto(generations) do |generation|
  life = life.step
  puts "generation #{generation}: #{life.population} alive" if generation % 50 == 0
end
puts life.cells.first.map { |alive| alive ? "#" : "." }.join
