# The lines of core methods in a backtrace, where one calls another.
def show
  yield
rescue StandardError => e
  puts e.backtrace.map { |line| File.basename(line[/\A[^:]*/]) + line[/:.*/] }, ""
end

class Fragile
  def ==(_other) = raise("compared")
  def inspect = raise("inspected")
end

show { (1..2).map { |number| number / 0 } }
show { [1].each_with_index { raise "inside" } }
show { [[Fragile.new]].include?([1]) }
show { [[Fragile.new]].inspect }
show { [1].each.with_index { {}.fetch(:key) } }
show { 2.times { loop { Integer("z") } } }
