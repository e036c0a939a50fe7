# Threads, their locks and queues, and the waits that suspend only one of them.
require "monitor"
require "timeout"

def attempt
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message.lines.first}"
end

Thread.report_on_exception = false
p Array.new(3) { |i| Thread.new(i, 1.5) { |a, b| a * b } }.map(&:value)
attempt { Thread.new { raise IOError, "inside" }.value }
attempt { Thread.current.join }
attempt { Queue.new.pop }
attempt { Mutex.new.lock.lock }
attempt { Mutex.new.unlock }

sleeper = Thread.new do
  sleep
  :woken
end
Thread.pass until sleeper.stop?
p sleeper.status, sleeper.join(0.01), sleeper.wakeup.value, sleeper.status

lock = Mutex.new
doomed = Thread.new do
  lock.lock
  sleep
rescue Exception
  puts "not reached"
ensure
  puts "killed"
end
Thread.pass until doomed.stop?
p lock.locked?, doomed.kill.join.alive?, lock.locked?

poked = Thread.new do
  Queue.new.pop
rescue ArgumentError => e
  e.message
end
Thread.pass until poked.stop?
poked.raise(ArgumentError, "poke")
p poked.value

# A busy thread is pre-empted.
done = false
spinner = Thread.new { nil until done }
Thread.new { done = true }
p spinner.value

count = 0
Array.new(4) { Thread.new { 50.times { lock.synchronize { seen = count; Thread.pass; count = seen + 1 } } } }.each(&:join)
p count

belt = SizedQueue.new(2)
taker = Thread.new { Array.new(6) { belt.pop } }
5.times { |i| belt << i }
p belt.close.closed?, taker.value, Queue.new.pop(timeout: 0.01), SizedQueue.new(1).push(1).push(2, timeout: 0)
attempt { belt << 9 }
attempt { Queue.new([1]).then { |queue| [queue.pop(true), queue.pop(true)] } }

changed = ConditionVariable.new
turn = 0
order = []
[2, 1, 0].map do |mine|
  Thread.new do
    lock.synchronize do
      changed.wait(lock) until turn == mine
      order << mine
      turn += 1
      changed.broadcast
    end
  end
end.each(&:join)
p order, lock.synchronize { changed.wait(lock, 0.01) }

monitor = Monitor.new
p monitor.synchronize { monitor.synchronize { Thread.new { monitor.try_enter }.value } }, monitor.mon_locked?

# More than a pipe holds.
reader, writer = IO.pipe
listener = Thread.new { [reader.gets, reader.read.size] }
writer.puts "hello"
writer.write "x" * 300_000
writer.close
p listener.value

events = []
child = Thread.new { events << `sleep 0.3; echo child` }
Thread.new { sleep 0.01; events << :sleeper }.join
child.join
p events

attempt { Timeout.timeout(0.02) { sleep } }
attempt { Timeout.timeout(0.02, IOError, "slow") { loop { count += 1 } } }
attempt { Timeout.timeout(0.02) { begin; sleep; rescue => e; e; end } }
attempt { Timeout.timeout(5) { |limit| limit } }

trap("USR1") { puts "handled by main: #{Thread.current == Thread.main}" }
Thread.new { Process.kill("USR1", Process.pid); sleep 0.05 }.join

last = Thread.new do
  sleep
ensure
  puts "killed at exit"
end
Thread.pass until last.stop?
at_exit { puts "at exit" }
