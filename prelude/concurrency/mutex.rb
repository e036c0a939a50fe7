# Locks, and waiting under one.
class Thread
  # A fiber owns it, as in CRuby.
  class Mutex
    def initialize
      @owner = nil
      @waiting = Internal::WaitList.new
    end

    def locked? = !@owner.nil?
    def owned? = Primitive.same?(@owner, Internal::Strand.current)

    def try_lock
      return false if @owner

      @owner = Internal::Strand.current
      Internal::Task.current.mutexes.__push(self)
      true
    end

    def lock
      __contend unless try_lock
      self
    end

    def unlock
      __not_owned unless owned?
      __release
      self
    end

    def synchronize
      raise ThreadError, "must be called with a block" unless block_given?

      lock
      begin
        yield
      ensure
        unlock
      end
    end

    def sleep(duration = nil)
      started = Internal::Deadline.now
      deadline = Internal::Deadline.after(duration)
      unlock
      begin
        Internal::Task.current.doze(deadline, duration.nil?)
      ensure
        lock
      end
      Internal::Deadline.seconds_since(started) unless Internal::Deadline.left(deadline) == 0
    end

    def __contend
      Primitive.rare
      raise ThreadError, "deadlock; recursive locking" if owned?
      if Primitive.same?(@owner&.root, Internal::Strand.current.root)
        raise ThreadError, "deadlock; lock already owned by another fiber belonging to the same thread"
      end

      @waiting.wait_while(Internal::FIXNUM_MAX) { !try_lock }
    end

    def __release
      held = Internal::Task.current.mutexes
      Primitive.same?(held.last, self) ? held.pop : Internal::Scheduler.remove(held, self)
      @owner = nil
      @waiting.wake_one
      nil
    end

    def __not_owned
      Primitive.cold
      raise ThreadError, "Attempt to unlock a mutex which is #{@owner ? "locked by another thread/fiber" : "not locked"}"
    end
  end

  class ConditionVariable
    def initialize
      @waiting = Internal::WaitList.new
    end

    def wait(mutex, timeout = nil)
      slept = nil
      @waiting.among { slept = mutex.__send__(:sleep, timeout) }
      slept
    end

    def signal
      @waiting.wake_one
      self
    end

    def broadcast
      @waiting.wake_all
      self
    end

    def marshal_dump = raise(TypeError, "can't dump #{__class_name}")
  end
end

Mutex = Thread::Mutex
ConditionVariable = Thread::ConditionVariable
