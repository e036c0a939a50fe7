# Sorts numbers and records with a merge sort, a quicksort and the core library's sorts.
# Stresses slicing, shift, partition, splats, Comparable and sort_by with array keys.

def merge_sort(list)
  return list if list.size <= 1

  middle = list.size / 2
  left = merge_sort(list[...middle])
  right = merge_sort(list[middle..])
  merged = []
  merged << (left.first <= right.first ? left.shift : right.shift) until left.empty? || right.empty?
  merged + left + right
end

def quicksort(list)
  return list if list.size <= 1

  pivot, *rest = list
  smaller, larger = rest.partition { |item| item < pivot }
  [*quicksort(smaller), pivot, *quicksort(larger)]
end

class Employee
  include Comparable

  attr_reader :name, :team, :salary

  def initialize(name, team, salary)
    @name = name
    @team = team
    @salary = salary
  end

  def <=>(other) = (salary <=> other.salary).nonzero? || name <=> other.name
  def to_s = "#{name} (#{team}, #{salary})"
end

count = (ARGV[0] || 200_000).to_i
rng = Random.new(29)
numbers = Array.new(count) { rng.rand(1_000_000) }
teams = %w[sales design support platform research]
staff = Array.new(count / 4) { |i| Employee.new("e#{i}", teams[rng.rand(teams.size)], rng.rand(300..900) * 100) }

[numbers, staff].each do |list|
  sorted = list.sort
  puts "median #{sorted[list.size / 2]}, merge #{merge_sort(list) == sorted}, quick #{quicksort(list) == sorted}"
end
puts staff.sort_by { |employee| [employee.team, -employee.salary, employee.name] }.first(2).join(", ")
puts numbers.sort { |a, b| b <=> a }.each_cons(2).map { |a, b| a - b }.max
