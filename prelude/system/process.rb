# This process, and waiting for its children.
module Process
  WNOHANG = 1
  WUNTRACED = 2

  RLIMIT_CPU = 0
  RLIMIT_FSIZE = 1
  RLIMIT_DATA = 2
  RLIMIT_STACK = 3
  RLIMIT_CORE = 4
  RLIMIT_RSS = 5
  RLIMIT_NPROC = 6
  RLIMIT_NOFILE = 7
  RLIMIT_MEMLOCK = 8
  RLIMIT_AS = 9
  RLIMIT_SIGPENDING = 11
  RLIMIT_MSGQUEUE = 12
  RLIMIT_NICE = 13
  RLIMIT_RTPRIO = 14
  RLIMIT_RTTIME = 15
  RLIM_INFINITY = 0xffff_ffff_ffff_ffff
  RLIM_SAVED_CUR = RLIM_INFINITY
  RLIM_SAVED_MAX = RLIM_INFINITY

  class << self
    def pid = Primitive.process_id(0)
    def ppid = Primitive.process_id(1)
    def uid = Primitive.process_id(2)
    def euid = Primitive.process_id(3)
    def gid = Primitive.process_id(4)
    def egid = Primitive.process_id(5)
    def getpgid(pid) = Internal::System.check(Primitive.process_group(pid.__to_c_int))
    def getpgrp = getpgid(0)
    def setpgid(pid, group) = Internal::System.check(Primitive.process_set_group(pid.__to_c_int, group.__to_c_int))
    def setpgrp = setpgid(0, 0)
    def getsid(pid = nil) = Internal::System.check(Primitive.process_session(pid.nil? ? 0 : pid.__to_c_int))
    def setsid = Internal::System.check(Primitive.process_start_session)
    def argv0 = $original_program_name ||= Primitive.program_name.freeze
    def last_status = $child_status
    def exit(...) = Kernel.exit(...)
    def exit!(...) = Kernel.exit!(...)
    def abort(...) = Kernel.abort(...)
    def spawn(...) = Kernel.spawn(...)
    def exec(...) = Kernel.exec(...)
    def fork(&block) = Kernel.fork(&block)

    def _fork
      Internal::Printer.flush_standard_output
      pid = Internal::System.check(Primitive.process_fork, "fork(2)")
      Primitive.random_reseed(Primitive.random_new_seed) if pid == 0
      Internal::Scheduler.restart if $threaded && pid == 0
      pid
    end

    def daemon(stay = nil, keep_streams = nil)
      stay&.__to_flag("nochdir")
      keep_streams&.__to_flag("noclose")
      Primitive.process_exit(0) unless _fork == 0
      setsid
      Dir.chdir("/") unless stay
      unless keep_streams
        File.open(File::NULL, "r+") { |null| 3.times { |stream| Primitive.stream_redirect(stream, null.fileno) } }
      end
      0
    end

    def detach(pid) = Waiter.__for(pid.__to_c_int)

    def warmup
      GC.start
      true
    end

    def groups
      groups = []
      while (group = Primitive.process_other_group(groups.length)) >= 0
        groups.__push(group)
      end
      groups
    end

    def getrlimit(resource)
      resource = __resource(resource)
      soft = Primitive.process_limit(resource, false)
      Internal::System.check(soft, "getrlimit") if soft < 0
      [soft, Primitive.process_limit(resource, true)]
    end

    def setrlimit(resource, soft, hard = nil)
      outcome = Primitive.process_set_limit(__resource(resource), __limit(soft), __limit(hard.nil? ? soft : hard))
      Internal::System.check(outcome, "setrlimit")
      nil
    end

    def wait(pid = -1, flags = 0) = __wait(pid.__to_c_int, flags.nil? ? 0 : flags.__to_c_int)&.pid
    alias waitpid wait

    def wait2(...) = (pid = wait(...)) && [pid, $child_status]
    alias waitpid2 wait2

    def waitall
      ended = []
      $child_status = nil
      while (outcome = __wait_outcome(-1, 0)) != -10
        status = $child_status = Status.__from(Internal::System.check(outcome))
        ended.__push([status.pid, status]) if status
      end
      ended
    end

    def kill(signal, pid, *others)
      number = Integer === signal ? signal.__to_c_int : Signal.__number(signal)
      [pid, *others].__each do |target|
        target = number < 0 ? -target.__to_c_int : target.__to_c_int
        Internal::System.check(Internal::Signals.uninterrupted { Primitive.process_signal(target, number.abs) })
        __poll
      end
      others.length + 1
    end

    def __wait(pid, flags) = $child_status = Status.__from(Internal::System.check(__wait_outcome(pid, flags)))

    def __wait_outcome(pid, flags)
      outcome = Internal::Signals.uninterrupted { Primitive.process_wait(pid, flags) }
      __poll
      outcome
    end

    def __resource(resource)
      name = __name_given(resource)
      return resource.__to_c_int unless name

      Internal::RESOURCES.index(name) or raise ArgumentError, "invalid resource name: #{name}"
    end

    def __limit(limit)
      name = __name_given(limit)
      return limit.__to_int unless name
      return RLIM_INFINITY if name == "INFINITY" || name == "SAVED_CUR" || name == "SAVED_MAX"

      raise ArgumentError, "invalid resource value: #{name}"
    end

    def __name_given(value) = Symbol === value ? value.name : String.try_convert(value)
  end

  # The thread that `detach` gives.
  class Waiter < Thread
    class << self
      undef new

      def __for(pid)
        waiter = start { Status.__from(Process.__wait_outcome(pid, 0).clamp(0..)) }
        waiter[:pid] = pid
        waiter
      end
    end

    def pid = self[:pid]
  end

  class Status
    class << self
      undef new

      def wait(pid = -1, flags = 0)
        outcome = Process.__wait_outcome(pid.__to_c_int, flags.nil? ? 0 : flags.__to_c_int)
        outcome < 0 ? __new(-1, 0) : __from(outcome)
      end

      def __new(pid, status) = Primitive.allocate(Status).__setup(pid, status)
      def __from(outcome) = outcome >> 16 == 0 ? nil : __new(outcome >> 16, outcome & 0xffff)
    end

    attr_reader :pid

    def to_i = @status
    def ==(other) = @status == (Status === other ? other.to_i : other)
    def exited? = @status & 0x7f == 0
    def stopped? = @status & 0xff == 0x7f
    def signaled? = !exited? && !stopped?
    def coredump? = signaled? && @status & 0x80 != 0
    def exitstatus = exited? ? @status >> 8 : nil
    def stopsig = stopped? ? @status >> 8 : nil
    def termsig = signaled? ? @status & 0x7f : nil
    def success? = exited? ? @status == 0 : nil
    def to_s = "pid #{@pid} #{__outcome}"
    def inspect = "#<Process::Status: #{self}>"

    def __outcome
      signal = termsig || stopsig
      return "exit #{exitstatus}" unless signal

      name = Signal.signame(signal)
      description = name ? "SIG#{name} (signal #{signal})" : "signal #{signal}"
      "#{"stopped " if stopped?}#{description}#{" (core dumped)" if coredump?}"
    end

    def __setup(pid, status)
      @pid = pid
      @status = status
      Primitive.freeze(self)
      self
    end
  end
end

module Kernel
  def fork(&block)
    pid = Process.__send__(:_fork).__to_c_int
    return pid unless pid == 0

    Primitive.process_exit(__run_program(&block)) if block
    nil
  end
  module_function :fork
end

module Internal
  # By Linux's numbers.
  RESOURCES = %w[CPU FSIZE DATA STACK CORE RSS NPROC NOFILE MEMLOCK AS LOCKS SIGPENDING MSGQUEUE NICE RTPRIO RTTIME]
end
