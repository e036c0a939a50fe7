# The block of a thread or a fiber has its own `$~`, though it shares the method's variables.

"main" =~ /(ai)/
threads = %w[one two].map do |word|
  Thread.new do
    before = $~
    word =~ /(.)\z/
    Thread.pass
    [before, $1]
  end
end
p threads.map(&:value), $1

fiber = Fiber.new do
  "fiber" =~ /(b.)/
  Fiber.yield $1
  [1].map { $1 }
end
p fiber.resume, $1
"again" =~ /(ga)/
p fiber.resume, $1

# A block from another method shares that method's, wherever it runs.
def elsewhere(&block) = Thread.new { block.call }.join
elsewhere { "shared" =~ /(sh)/ }
p $1
