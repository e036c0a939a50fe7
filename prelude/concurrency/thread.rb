# A task with its value and its settings.
class Thread
  Primitive.container

  class << self
    def start(*arguments, &block) = Primitive.allocate(self).__start(arguments, block || __no_block)
    alias fork start

    def current = __of(Internal::Task.current)
    def main = __of(Internal::Scheduler.main)
    def list = (Internal::Task.current && Internal::Scheduler::TASKS).keys.map { |task| __of(task) }
    def exit = current.kill
    def kill(thread) = thread.kill
    def abort_on_exception = $threads_abort ? true : false
    def report_on_exception = !$threads_are_quiet

    def abort_on_exception=(value)
      $threads_abort = value ? true : false
    end

    def report_on_exception=(value)
      $threads_are_quiet = !value
    end

    def pass
      Internal::Scheduler.pass if $threaded
      nil
    end

    def stop
      Kernel.raise ThreadError, "stopping only thread\n\tnote: use sleep to stop forever" if list.length == 1

      Internal::Task.current.doze(Internal::FIXNUM_MAX, true)
      nil
    end

    def __of(task) = task.thread || Primitive.allocate(Thread).__adopt(task)
    def __no_block = Kernel.raise(ArgumentError, "tried to create Proc object without a block")
  end

  def initialize(*arguments, &block)
    Kernel.raise ThreadError, "must be called with a block" unless block
    Kernel.raise ThreadError, "already initialized thread - #{@place&.join(":")}" if @task

    __start(arguments, block)
  end

  def join(limit = nil)
    task = __task
    Kernel.raise ThreadError, "Target thread must not be current thread" if task.current?
    Kernel.raise ThreadError, "Target thread must not be main thread" if Primitive.same?(task, Internal::Scheduler.main)
    Kernel.raise TypeError, "timeout must be non-negative Float or Integer: #{limit.__class_name}" unless limit.nil? || Numeric === limit

    deadline = Internal::Deadline.within(limit)
    return unless task.joiners.wait_while(deadline) { task.alive? }

    task.error&.__throw
    self
  end

  def value
    join
    @value
  end

  def status
    task = __task
    return task.error ? nil : false unless task.alive?
    return "sleep" if task.sleeping?

    task.dying? ? "aborting" : "run"
  end

  def alive? = __task.alive?
  def stop? = !alive? || __task.sleeping?

  def kill
    __task.kill
    self
  end
  alias terminate kill
  alias exit kill

  def raise(...)
    return unless alive?

    __task.interrupt(Internal::Strand.error(...))
    Thread.pass
  end

  def wakeup
    Kernel.raise ThreadError, "killed thread" unless alive?

    __task.rouse
    self
  end

  def run
    wakeup
    Thread.pass
    self
  end

  attr_reader :name

  def name=(name)
    text = name&.__to_str
    Kernel.raise ArgumentError, "string contains null byte" if text&.include?("\0")

    @name = text&.__copy.freeze
  end

  def priority = @priority || 0
  def report_on_exception = !@is_quiet
  def abort_on_exception = @aborts ? true : false

  def priority=(priority)
    @priority = priority.__to_c_int.clamp(-3, 3)
  end

  def report_on_exception=(value)
    @is_quiet = !value
  end

  def abort_on_exception=(value)
    @aborts = value ? true : false
  end

  def [](key) = __locals[key.__to_name]
  def key?(key) = __locals.key?(key.__to_name)
  def keys = __locals.keys

  def []=(key, value)
    __store(__locals, key, value)
  end

  def fetch(key, default = (no_default = true; nil))
    __default_unused if block_given? && !no_default
    __locals.fetch(key.__to_name) do
      next yield key if block_given?

      no_default ? Kernel.raise(KeyError.new("key not found: #{key.__inspect}", receiver: self, key: key)) : default
    end
  end

  def thread_variable_get(key) = __variables[key.__to_name]
  def thread_variable_set(key, value) = __store(__variables, key, value)
  def thread_variable?(key) = __variables.key?(key.__to_name)
  def thread_variables = __variables.keys

  def to_s
    task = __task
    state = task.sleeping? && task.deadline == Internal::FIXNUM_MAX ? "sleep_forever" : status || "dead"
    "#<#{__class_name}:#{__address}#{"@#{@name}" if @name}#{" #{@place.join(":")}" if @place} #{state}>"
  end
  alias inspect to_s

  def __task = @task || Kernel.raise(ThreadError, "uninitialized thread - check '#{__class_name}#initialize'")
  def __locals = (__task.current? ? Internal::Strand.current : __task.strand).locals
  def __variables = @variables ||= {}

  def __adopt(task)
    @task = task
    task.thread = self
  end

  def __start(arguments, block)
    @place = block.source_location
    @is_quiet = $threads_are_quiet
    @priority = Thread.current.priority
    strand = Internal::Strand.for_thread do
      __task.attend
      @value = Primitive.call(block, *arguments)
      nil
    end
    strand.own_match_of(block)
    __adopt(strand.task = Primitive.allocate(Internal::Task).setup(strand))
    Internal::Scheduler.start(__task)
    self
  end

  def __store(table, key, value)
    __check_frozen
    value.nil? ? table.delete(key.__to_name) : table[key.__to_name] = value
    value
  end

  def __report_failure(error)
    Primitive.cold
    unless @is_quiet
      __write_error("#{self} terminated with exception (report_on_exception is true):\n#{Internal::Report.with_causes(error)}")
    end
    Internal::Scheduler.main.post(error) if @aborts || $threads_abort
  end
end
