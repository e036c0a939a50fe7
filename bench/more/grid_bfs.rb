# Explores random caves breadth first, and traces the path to the farthest cell of each.
# Stresses Sets and Hashes keyed by [x, y] pairs, and an Array used as a queue.

class Cave
  DIRECTIONS = [[1, 0], [0, 1], [-1, 0], [0, -1]].freeze

  def initialize(size, rng)
    @bounds = 0...size
    @walls = Set.new
    (size * size / 4).times { @walls << [rng.rand(size), rng.rand(size)] }
  end

  def longest_route(start)
    came_from = { start => nil }
    queue = [start]
    last = start
    until queue.empty?
      last = queue.shift
      neighbours(*last).each do |cell|
        next if came_from.key?(cell)

        came_from[cell] = last
        queue << cell
      end
    end

    route = [last]
    route << last while (last = came_from[last])
    [route.reverse, came_from.size]
  end

  private

  def neighbours(x, y)
    DIRECTIONS.map { |dx, dy| [x + dx, y + dy] }.select { |cell| open?(cell) }
  end

  def open?(cell) = cell.all? { |n| @bounds.cover?(n) } && !@walls.include?(cell)
end

rng = Random.new(23)
visited = 0
trodden = Set.new
(ARGV[0] || 16).to_i.times do
  route, reached = Cave.new(150, rng).longest_route([75, 75])
  visited += reached
  trodden.merge(route)
end
puts "visited #{visited} cells"
puts "#{trodden.size} on some route, from #{trodden.min.inspect} to #{trodden.max.inspect}"
