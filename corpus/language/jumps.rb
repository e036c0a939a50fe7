def step(name)
  yield
ensure
  puts "leaving #{name}, #{$!.inspect}"
end

def find_first
  step(:outer) { [1, 2, 3].each { |n| step(n) { return n if n == 2 } } }
  :none
end
p find_first
p(step(:break) { break 5 })
p(catch(:a) { catch(:b) { step(:throw) { throw :a, 1 } } + 1 })
p(catch { |tag| loop { throw tag, :found } })
p(loop { raise StopIteration })

tries = 0
begin
  tries += 1
  raise IOError, "try #{tries}" if tries < 3
rescue ArgumentError, *[EOFError, IOError] => e
  puts e.message
  retry
else
  puts "else"
ensure
  puts "ensure #{$!.inspect}"
end

def orphan = proc { return 1 }
[orphan, proc { break 2 }, -> { throw :nowhere }, -> { raise 3 }, -> { raise }].each do |action|
  action.call
rescue LocalJumpError => e
  p [e.message, e.reason, e.exit_value]
rescue => e
  p e
end

class Refused < StandardError
  def initialize(code: 0) = super("refused with #{code}")
end

begin
  begin
    step(:raise) { Integer("x") }
  rescue ArgumentError
    raise Refused.new(code: 7)
  end
rescue Refused => e
  p e, e.cause, e.backtrace, e.backtrace_locations.map(&:lineno)
end

def where = caller(0)
p [1].map { where }

again = true
[1, 2].each do |n|
  print n
  next if n == 2
  (again = false; redo) if again
end
puts
p((1..8).select { |n| true if (n == 2)..(n == 4) or (n == 6)...(n == 6) })
i = 0
begin i += 1 end while false
p i, (while true do break 3 end), (for j, k in [[1, 2], [3, 4]] do end), j, k

at_exit { puts "first registered, #{$!.inspect}" }
END { puts "last registered" }
BEGIN { puts "begin" }
exit

def fail_with(*arguments, **keywords) = raise(*arguments, **keywords)
begin
  fail_with("outer", cause: IOError.new("inner"))
rescue => e
  p e, (raise(e, cause: nil) rescue $!.cause)
end
