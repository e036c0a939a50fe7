# Clocks and sleeping.
module Process
  CLOCK_REALTIME = 0
  CLOCK_MONOTONIC = 1
  CLOCK_PROCESS_CPUTIME_ID = 2
  CLOCK_THREAD_CPUTIME_ID = 3
  CLOCK_MONOTONIC_RAW = 4
  CLOCK_REALTIME_COARSE = 5
  CLOCK_MONOTONIC_COARSE = 6
  CLOCK_BOOTTIME = 7
  CLOCK_REALTIME_ALARM = 8
  CLOCK_BOOTTIME_ALARM = 9
  CLOCK_TAI = 11

  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  class << self
    def clock_gettime(clock, unit = :float_second)
      Primitive.static(:unit)
      __in_unit(Primitive.clock_read(__clock(clock)), unit, "clock_gettime", clock)
    end

    def clock_getres(clock, unit = :float_second)
      Primitive.static(:unit)
      nanoseconds = Primitive.clock_resolution(__clock(clock))
      Primitive.same?(unit, :hertz) && nanoseconds > 0 ? 1e9 / nanoseconds : __in_unit(nanoseconds, unit, "clock_getres", clock)
    end

    def times = Tms.new(__time_used(false, false), __time_used(false, true), __time_used(true, false), __time_used(true, true))

    def __time_used(by_children, in_kernel)
      microseconds = Primitive.process_time(by_children, in_kernel)
      (microseconds / 1_000_000) + (microseconds % 1_000_000 / 1e6)
    end

    def __clock(clock)
      return clock.__to_c_int unless Symbol === clock

      case clock
      when :CLOCK_REALTIME then CLOCK_REALTIME
      when :CLOCK_MONOTONIC then CLOCK_MONOTONIC
      when :CLOCK_PROCESS_CPUTIME_ID then CLOCK_PROCESS_CPUTIME_ID
      when :CLOCK_THREAD_CPUTIME_ID then CLOCK_THREAD_CPUTIME_ID
      else clock.name.include?("_BASED_CLOCK_") ? Primitive.refuse("the clock #{clock.inspect}") : 0x7fff_ffff
      end
    end

    def __in_unit(nanoseconds, unit, function, clock)
      Primitive.static(:unit)
      __no_clock(function, clock) if nanoseconds < 0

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

    def __no_clock(function, clock)
      Primitive.cold
      Errno::EINVAL.__fail(22, "#{function}(#{clock.__inspect})", nil)
    end
  end
end

module Kernel
  def sleep(duration = nil)
    started = Internal::Deadline.now
    deadline = Internal::Deadline.after(duration)
    if $threaded
      Internal::Task.current.doze(deadline, false)
    else
      Internal::Signals.uninterrupted { Primitive.clock_sleep(Internal::Deadline.left(deadline)) }
    end
    Internal::Deadline.seconds_since(started)
  end
  module_function :sleep
end

module Internal
  # When a wait ends, in nanoseconds of the monotonic clock.
  module Deadline
    def self.now = Primitive.clock_read(Process::CLOCK_MONOTONIC)
    def self.after(duration) = duration.nil? ? FIXNUM_MAX : now + interval(duration)
    def self.seconds_since(start) = (now - start + 500_000_000) / 1_000_000_000

    # Like `after`, for a limit that may be negative or infinite.
    def self.within(limit) = limit.nil? || limit > 1e9 ? FIXNUM_MAX : after(limit > 0 ? limit : 0)

    def self.left(deadline)
      nanoseconds = deadline - now
      nanoseconds < 0 ? 0 : nanoseconds.__saturated
    end

    def self.interval(duration)
      return divided(duration) unless Integer === duration || Float === duration
      raise ArgumentError, "time interval must not be negative" if duration < 0
      raise RangeError, "#{Kernel.format("%f", duration)} out of Time range" if Float === duration && !duration.finite?

      (duration * 1_000_000_000).ceil
    end

    def self.divided(duration)
      parts = duration.__send__(:divmod, 1) if Primitive.responds?(duration, :divmod)
      raise TypeError, "can't convert #{duration.__class_name} into time interval" unless Array === parts

      interval(parts[0].__to_int) + parts[1].__send__(:*, 1_000_000_000).__to_int
    end
  end
end
