# A lock that its owner may take again.
class Monitor
  def initialize
    @mutex = Thread::Mutex.new
    @depth = 0
  end

  def enter
    @mutex.lock unless @mutex.owned?
    @depth += 1
    nil
  end
  alias mon_enter enter

  def try_enter
    return false unless @mutex.owned? || @mutex.try_lock

    @depth += 1
    true
  end
  alias try_mon_enter try_enter
  alias mon_try_enter try_enter

  def exit
    mon_check_owner
    @mutex.unlock if (@depth -= 1) == 0
    nil
  end
  alias mon_exit exit

  def synchronize
    enter
    begin
      yield
    ensure
      self.exit
    end
  end
  alias mon_synchronize synchronize

  def mon_locked? = @mutex.locked?
  def mon_owned? = @mutex.owned?
  def new_cond = MonitorMixin::ConditionVariable.new(self)

  def mon_check_owner
    raise ThreadError, "current fiber not owner" unless @mutex.owned?
  end

  def wait_for_cond(condition, timeout)
    depth = @depth
    @depth = 0
    condition.wait(@mutex, timeout) ? true : false
  ensure
    @depth = depth || 0
  end
end

module MonitorMixin
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @condition = Thread::ConditionVariable.new
    end

    def wait(timeout = nil)
      @monitor.mon_check_owner
      @monitor.wait_for_cond(@condition, timeout)
    end

    def wait_while
      wait while yield
    end

    def wait_until
      wait until yield
    end

    def signal
      @monitor.mon_check_owner
      @condition.signal
    end

    def broadcast
      @monitor.mon_check_owner
      @condition.broadcast
    end
  end

  def mon_enter = __monitor.enter
  def mon_exit = __monitor.exit
  def mon_try_enter = __monitor.try_enter
  alias try_mon_enter mon_try_enter
  def mon_locked? = __monitor.mon_locked?
  def mon_owned? = __monitor.mon_owned?
  def mon_synchronize(&block) = __monitor.synchronize(&block)
  alias synchronize mon_synchronize
  def new_cond = __monitor.new_cond
  def __monitor = @monitor ||= Monitor.new

  private

  def mon_initialize = __monitor
  def mon_check_owner = __monitor.mon_check_owner
end
