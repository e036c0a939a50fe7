# Solves random linear systems by LU decomposition with partial pivoting, and measures the residuals.
# Stresses Float arithmetic on nested arrays, with accumulators and matrices that start at the Integer 0.

class Decomposition
  def initialize(matrix)
    @size = matrix.size
    @lower = Array.new(@size) { Array.new(@size, 0) }
    @upper = matrix.map(&:dup)
    @order = (0...@size).to_a
    @size.times { |column| eliminate(column) }
  end

  def solve(values)
    y = []
    @order.each_with_index do |source, i|
      sum = 0
      i.times { |j| sum += @lower[i][j] * y[j] }
      y << values[source] - sum
    end

    x = Array.new(@size, 0)
    (@size - 1).downto(0) do |i|
      sum = 0
      (i + 1...@size).each { |j| sum += @upper[i][j] * x[j] }
      x[i] = (y[i] - sum) / @upper[i][i]
    end
    x
  end

  def log_determinant = (0...@size).sum { |i| Math.log(@upper[i][i].abs) }

  private

  def eliminate(k)
    pivot = (k...@size).max_by { |i| @upper[i][k].abs }
    [@lower, @upper, @order].each { |list| list[k], list[pivot] = list[pivot], list[k] }
    @lower[k][k] = 1
    (k + 1...@size).each do |i|
      factor = @lower[i][k] = @upper[i][k] / @upper[k][k]
      (k...@size).each { |j| @upper[i][j] -= factor * @upper[k][j] }
    end
  end
end

def dot(left, right) = left.zip(right).inject(0) { |sum, (a, b)| sum + a * b }

SIZE = 120
rng = Random.new(43)
worst = 0
total = 0
volume = 0
(ARGV[0] || 20).to_i.times do
  matrix = Array.new(SIZE) { Array.new(SIZE) { rng.rand * 2 - 1 } }
  decomposition = Decomposition.new(matrix)
  volume += decomposition.log_determinant
  10.times do
    values = Array.new(SIZE) { rng.rand }
    solution = decomposition.solve(values)
    total += solution.sum
    residual = matrix.zip(values).map { |row, value| (dot(row, solution) - value).abs }.max
    worst = residual if residual > worst
  end
end
puts format("solutions sum to %.6f, log determinants to %.6f", total, volume)
puts format("worst residual %.3e", worst)
