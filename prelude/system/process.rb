# This process, its clocks, and waiting for its children.
module Process
  CLOCK_REALTIME = 0
  CLOCK_MONOTONIC = 1
  CLOCK_PROCESS_CPUTIME_ID = 2
  CLOCK_THREAD_CPUTIME_ID = 3
  CLOCK_MONOTONIC_RAW = 4
  CLOCK_REALTIME_COARSE = 5
  CLOCK_MONOTONIC_COARSE = 6
  CLOCK_BOOTTIME = 7
  WNOHANG = 1
  WUNTRACED = 2

  class << self
    def pid = Primitive.process_id(0)
    def ppid = Primitive.process_id(1)
    def uid = Primitive.process_id(2)
    def euid = Primitive.process_id(3)
    def gid = Primitive.process_id(4)
    def egid = Primitive.process_id(5)
    def last_status = $child_status
    def exit(...) = Kernel.exit(...)
    def abort(...) = Kernel.abort(...)
    def spawn(...) = Kernel.spawn(...)

    def clock_gettime(clock, unit = :float_second)
      Primitive.static(:unit)
      __in_unit(Primitive.clock_read(__clock(clock)), unit, "clock_gettime")
    end

    def clock_getres(clock, unit = :float_second)
      Primitive.static(:unit)
      __in_unit(Primitive.clock_resolution(__clock(clock)), unit, "clock_getres")
    end

    def wait(pid = -1, flags = 0) = __wait(pid.__to_c_int, flags.nil? ? 0 : flags.__to_c_int)&.pid
    alias waitpid wait

    def wait2(...) = (pid = wait(...)) && [pid, $child_status]
    alias waitpid2 wait2

    def kill(signal, pid, *others)
      number = Integer === signal ? signal : Signal.__number(signal)
      [pid, *others].__each do |target|
        target = target.__to_c_int
        Primitive.refuse("sending a signal to the program's own process") if number != 0 && target == Process.pid
        Internal::System.check(Primitive.process_signal(number < 0 ? -target : target, number.abs.__to_c_int))
      end
      others.length + 1
    end

    def __wait(pid, flags)
      outcome = Internal::System.check(Primitive.process_wait(pid, flags))
      $child_status = outcome >> 16 == 0 ? nil : Status.__new(outcome >> 16, outcome & 0xffff)
    end

    def __clock(clock)
      case clock
      when :CLOCK_REALTIME then CLOCK_REALTIME
      when :CLOCK_MONOTONIC then CLOCK_MONOTONIC
      when :CLOCK_PROCESS_CPUTIME_ID then CLOCK_PROCESS_CPUTIME_ID
      when :CLOCK_THREAD_CPUTIME_ID then CLOCK_THREAD_CPUTIME_ID
      else clock.__to_c_int
      end
    end

    def __in_unit(nanoseconds, unit, function)
      Primitive.static(:unit)
      raise Errno::EINVAL, function if nanoseconds < 0

      if unit.nil? || Primitive.same?(unit, :float_second) then nanoseconds / 1e9
      elsif Primitive.same?(unit, :float_millisecond) then nanoseconds / 1e6
      elsif Primitive.same?(unit, :float_microsecond) then nanoseconds / 1e3
      elsif Primitive.same?(unit, :second) then nanoseconds / 1_000_000_000
      elsif Primitive.same?(unit, :millisecond) then nanoseconds / 1_000_000
      elsif Primitive.same?(unit, :microsecond) then nanoseconds / 1000
      elsif Primitive.same?(unit, :nanosecond) then nanoseconds
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end
  end

  class Status
    class << self
      undef new

      def __new(pid, status) = Primitive.allocate(Status).__setup(pid, status)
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
      self
    end
  end
end

module Signal
  def self.signame(number)
    number = number.__to_c_int
    number < 0 ? nil : Internal::SIGNAL_NAMES[number]&.dup
  end

  def self.list = Internal::SIGNAL_NAMES.each_with_index.to_h.update("IOT" => 6, "CLD" => 17, "POLL" => 29)

  # A leading minus names the process group, and gives a negative number.
  def self.__number(signal)
    name = Symbol === signal ? signal.name : String.try_convert(signal)
    raise ArgumentError, "bad signal type: '#{signal.__class_name}'" unless name

    bare = name.delete_prefix("-").delete_prefix("SIG")
    number = list[bare] or raise ArgumentError, "unsupported signal 'SIG#{bare}'"
    name.start_with?("-") ? -number : number
  end
end

module Internal
  # By Linux's numbers.
  SIGNAL_NAMES = %w[
    EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG
    XCPU XFSZ VTALRM PROF WINCH IO PWR SYS
  ]
end

module Kernel
  def sleep(duration = nil)
    started = Primitive.clock_read(Process::CLOCK_MONOTONIC)
    Primitive.clock_sleep(duration.nil? ? 0x3fff_ffff_ffff_ffff : __interval(duration))
    (Primitive.clock_read(Process::CLOCK_MONOTONIC) - started + 500_000_000) / 1_000_000_000
  end
  module_function :sleep

  # In nanoseconds.
  def __interval(duration)
    unless Numeric === duration
      raise TypeError, "can't convert #{duration.__class_name} into time interval"
    end
    raise ArgumentError, "time interval must not be negative" if duration < 0

    (duration * 1_000_000_000).ceil.clamp(0, 0x3fff_ffff_ffff_ffff)
  end
end
