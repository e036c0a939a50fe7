module Internal
  # A thread as the scheduler sees it.
  class Task
    def self.current = Strand.current.root.task ||= Scheduler.adopt(Primitive.allocate(Task).setup(Strand.current))

    def setup(strand)
      @strand = strand
      @state = :running
      @thread = nil
      @interrupts = []
      @deadline = FIXNUM_MAX
      @requests = nil
      @alarm = -1
      @wait_list = nil
      @is_stuck = false
      @joiners = WaitList.new
      @mutexes = []
      @error = nil
      @is_dying = false
      @is_roused = false
      self
    end

    # `state` is :running (now or soon), :sleeping or :dead.
    attr_reader :state, :deadline, :requests, :joiners, :mutexes, :error
    # `strand` is where it last stopped.
    attr_accessor :thread, :strand
    # Its position among the alarms, or -1.
    attr_accessor :alarm
    attr_accessor :wait_list

    def current? = Primitive.same?(self, Task.current)
    def alive? = !Primitive.same?(@state, :dead)
    def sleeping? = Primitive.same?(@state, :sleeping)
    def dying? = @is_dying
    def interrupted? = !@interrupts.empty?

    # Whether only another thread could wake it.
    def awaits_threads? = @is_stuck

    # Sleeps until it is woken, the deadline passes or a request is met. `requests` are as `stream_wait` takes them.
    def sleep(deadline, requests, is_stuck)
      unless interrupted?
        @state = :sleeping
        @deadline = deadline
        @requests = requests
        @is_stuck = is_stuck
        Scheduler.suspend(self)
      end
      attend
    end

    # Like `sleep`, but goes on after a signal's handler has run.
    def doze(deadline, is_stuck)
      @is_roused = false
      sleep(deadline, nil, is_stuck) until @is_roused || Deadline.left(deadline) == 0
    end

    def rouse
      @is_roused = true
      wake
    end

    def wake
      return unless sleeping?

      @state = :running
      Scheduler.ready(self)
    end

    # Takes an exception to raise, :kill, or the number of a signal.
    def interrupt(interrupt)
      return unless alive?

      @interrupts.__push(interrupt)
      current? ? attend : wake
    end

    def post(interrupt)
      @interrupts.__push(interrupt)
      wake
    end

    def attend
      while (interrupt = @interrupts.shift)
        case interrupt
        when Integer then Signals.handle(interrupt)
        when Exception then interrupt.__throw
        else die
        end
      end
    end

    def kill
      return if @is_dying || !alive?

      @is_dying = true
      interrupt(:kill)
    end

    # Each fiber that was resumed on the way here unwinds in turn.
    def die
      strand = Strand.current
      link = strand.root
      while link && !Primitive.same?(link, strand)
        link.pending = :kill
        link = link.resumed
      end
      strand.unwind
    end

    # Gives the strand to run in its place.
    def finish(error)
      @error = error unless SystemExit === error
      @thread&.__report_failure(error) if @error && error
      @mutexes.last&.__release until @mutexes.empty?
      abandon
      Scheduler.retire(self)
    end

    def abandon
      @state = :dead
      @joiners.wake_all
    end
  end

  # The tasks that are waiting for one thing.
  class WaitList
    def initialize
      @tasks = []
    end

    def size = @tasks.length

    # Waits while the block is true. Says whether that ended before the deadline.
    def wait_while(deadline)
      while yield
        return false if deadline != FIXNUM_MAX && Deadline.left(deadline) == 0

        among { |task| task.sleep(deadline, nil, deadline == FIXNUM_MAX) }
      end
      true
    end

    def among
      task = Task.current
      @tasks.__push(task)
      task.wait_list = self
      begin
        yield task
        is_served = true
      ensure
        # A turn that an interrupted task cannot use goes to the next.
        was_chosen = !Primitive.same?(task.wait_list, self) || !Scheduler.remove(@tasks, task)
        task.wait_list = nil
        wake_one if was_chosen && !is_served
      end
    end

    def wake_one
      task = @tasks.shift or return
      task.wait_list = nil
      task.rouse
    end

    def wake_all
      wake_one until @tasks.empty?
    end
  end
end
