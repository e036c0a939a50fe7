# Children, pipes, clocks and the environment.
print "before "
p system("echo child"), $?.exitstatus
p system("exit 3"), $?.exitstatus, system("no-such-program-here"), $?.exitstatus
p `printf '%s' "a b"`, $?.success?
p system({ "GREETING" => "hi" }, "sh", "-c", "echo $GREETING $0", "name", chdir: "/")
p system(["sh", "other-name"], "-c", "echo $0 >&2", err: :out)
begin
  system("false", exception: true)
rescue RuntimeError => e
  p e.message
end
p((`no-such-program-here` rescue $!))

p(IO.popen(%w[tr a-z A-Z], "r+") { |pipe| pipe.puts("quiet") || pipe.close_write || pipe.read })
p IO.popen({ "X" => "1" }, ["sh", "-c", "echo $X >&2", { err: %i[child out] }], &:read)

reader, writer = IO.pipe
p IO.select([reader], nil, nil, 0), reader.wait_readable(0.01), reader.read_nonblock(1, exception: false)
p((reader.read_nonblock(1) rescue [$!.class, $!.message, IO::WaitReadable === $!]))
p writer.write_nonblock("abcdef"), IO.select([reader], [writer]).map(&:size), reader.readpartial(2), reader.sysread(2)
pid = spawn("echo", "spawned", out: writer)
writer.close
p Process.wait2(pid).last.exitstatus, reader.read, reader.read_nonblock(1, exception: false), reader.close_on_exec?

reader, writer = IO.pipe
reader.close
p((writer.puts("nobody") rescue $!))

print "once "
pid = fork { puts "in the child" }
p Process.wait(pid) == pid
Process.wait(fork { exit!(4) })
p $?.exitstatus
pid = spawn("sleep", "10")
Process.kill("KILL", pid)
p Process::Status.wait(pid).then { |status| [status.signaled?, status.termsig, status.success?] }
pid = spawn("exit 5")
p Process.detach(pid).then { |waiter| [waiter.class, waiter.pid == pid, waiter.value.exitstatus] }, Process.detach(pid).value
reader, writer = IO.pipe
Process.wait(fork { Process.daemon && writer.puts(Dir.pwd, Process.getsid == Process.pid) || puts("never seen") })
writer.close
p reader.read
p((Process.wait rescue $!))

started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
p sleep(0.02), sleep(1r / 100), Process.clock_gettime(Process::CLOCK_MONOTONIC) - started >= 0.03
p Process.clock_gettime(Process::CLOCK_REALTIME, :millisecond).class, Process.times.utime.class, Process.times.to_a.size
p((sleep(-1) rescue $!), (sleep("1") rescue $!), (Process.clock_gettime(99) rescue $!))
Process.setrlimit(:CORE, 0)
p Process.getrlimit(Process::RLIMIT_CORE)

ENV["CORPUS_VALUE"] = "set"
p `echo $CORPUS_VALUE`, ENV.fetch("CORPUS_VALUE"), ENV.delete("CORPUS_VALUE"), ENV.key?("CORPUS_VALUE")
collections = GC.stat(:count)
GC.start
p GC.stat[:count] > collections

$stdout.flush
exec "echo", "replaced"
