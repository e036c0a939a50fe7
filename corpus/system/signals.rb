# Handlers run in waits and in busy loops, and signals without one raise.
def signal_soon(name)
  parent = Process.pid
  fork do
    sleep 0.05
    Process.kill(name, parent)
  end
end

def spin(depth) = depth.zero? ? 0 : spin(depth - 1) + spin(depth - 1)

seen = []
puts trap("USR1") { |number| seen << Signal.signame(number) }
Process.kill(:USR1, Process.pid)
p seen

signal_soon(:USR1)
turns = 0
turns += 1 while seen.size < 2
p seen

reader, writer = IO.pipe
trap("USR2") { writer.puts "from the handler" }
signal_soon(:USR2)
p reader.gets

trap("HUP") { throw :stop, :thrown }
signal_soon(:HUP)
p(catch(:stop) { spin(60) })

# A shell starts a background job with SIGINT ignored.
trap("INT", "DEFAULT")
%w[INT TERM].each do |name|
  signal_soon(name)
  sleep
rescue SignalException => e
  p e.class, e.message, e.signo
ensure
  puts "ensure after #{name}"
end

p trap("USR1", "IGNORE").class, trap("USR1", nil), trap("USR1", "EXIT"), trap("USR1", "DEFAULT"), trap("WINCH", "DEFAULT")
["KILL", "SEGV", "NOPE", 300, nil, "-HUP"].each do |signal|
  trap(signal) { nil }
rescue ArgumentError, Errno::EINVAL => e
  puts e.message
end
p Process.waitall.map { |_, status| status.success? }

at_exit { puts "at_exit" }
trap("EXIT") { puts "EXIT" }
trap("TERM") { exit 3 }
Process.kill("TERM", $$)
puts "not reached"
