module Internal
  class Deadlock < Exception
    Primitive.named("fatal")
  end

  # Runs tasks in turn. `$threaded` is nil in a program that never starts a thread, so tests of it cost that nothing.
  module Scheduler
    TICK = 26 # SIGVTALRM
    # Every live task is a key, the main one first.
    TASKS = {}.compare_by_identity
    READY = []
    # The sleeping tasks that a stream can wake.
    WATCHING = []
    ALARMS = Alarms.new

    def self.main = $main_task || Task.current

    def self.adopt(task)
      $main_task ||= task
      TASKS[task] = true
      task
    end

    def self.start(task)
      Task.current
      share unless $threaded
      READY.__push(adopt(task))
    end

    def self.share
      System.check(Primitive.sharing_start_timer)
      Primitive.sharing_set(true)
      $threaded = true
    end

    def self.ready(task)
      remove(WATCHING, task) if task.requests
      ALARMS.cancel(task)
      $sleepers = sleepers - 1 unless task.awaits_threads?
      READY.__push(task)
    end

    # Raises in each task that is waiting for a descriptor which is about to be closed.
    def self.close_stream(descriptor)
      waiting = WATCHING.select { |task| task.requests&.unpack("q*")&.any? { |request| request >> 3 == descriptor } }
      waiting.each { |task| task.post(IOError.new("stream closed in another thread")) }
    end

    def self.remove(tasks, task) = tasks.reject! { |other| Primitive.same?(other, task) }

    # How many tasks are waiting for something other than each other.
    def self.sleepers = $sleepers || 0

    def self.pass
      task = Task.current
      watch(0) unless WATCHING.empty? && ALARMS.empty?
      unless READY.empty?
        READY.__push(task)
        switch(task)
      end
      task.attend
    end

    def self.suspend(task)
      WATCHING.__push(task) if task.requests
      ALARMS.set(task) unless task.deadline == FIXNUM_MAX
      $sleepers = sleepers + 1 unless task.awaits_threads?
      switch(task)
    end

    def self.switch(task)
      strand = task.strand = Strand.current
      strand.pass_to(following.strand, :running)
    end

    def self.retire(task)
      TASKS.delete(task)
      following.strand
    end

    def self.following
      until (task = READY.shift)
        # A signal's handler could yet wake someone.
        next watch(ALARMS.first&.deadline || FIXNUM_MAX) if sleepers > 0 || $traps

        main.post(Deadlock.new("No live threads left. Deadlock?"))
      end
      task
    end

    # Waits, until the deadline at most, and wakes the tasks whose wishes have come true.
    def self.watch(deadline)
      answers = String.__buffer(0, BINARY)
      Primitive.sharing_set(false)
      outcome = Primitive.stream_wait(WATCHING.map { |task| task.requests || "" }.join.b, Deadline.left(deadline), answers)
      Primitive.sharing_set($threaded ? true : false)
      return take_signals if outcome == -4

      System.check(outcome)
      position = 0
      woken = WATCHING.select do |task|
        first = position
        position += (task.requests&.bytesize || 0) / 8
        (first...position).any? { |request| answers.getbyte(request) == 1 }
      end
      woken.each(&:wake)
      now = Deadline.now
      while (task = ALARMS.first) && task.deadline <= now
        task.wake
      end
    end

    # Signals are the main thread's to handle. Says whether a time slice has ended.
    def self.take_signals
      has_ticked = false
      while Primitive.signal_is_waiting
        number = Primitive.signal_take
        number == TICK ? has_ticked = true : main.post(number)
      end
      has_ticked
    end

    def self.deliver = take_signals || (main.interrupted? && !main.current?) ? pass : Task.current.attend

    # Follows a primitive that failed with EINTR.
    def self.wait_as_asked
      requests = String.__buffer(0, BINARY)
      limit = Primitive.sharing_take_wanted(requests)
      return deliver if limit == 0

      Task.current.sleep(limit < 0 ? FIXNUM_MAX : (Deadline.now + limit).clamp(0, FIXNUM_MAX), (requests unless requests.empty?), false)
    end

    # In a new process, where only the forking thread goes on.
    def self.restart
      task = Task.current
      TASKS.each_key { |other| other.abandon unless Primitive.same?(other, task) }
      TASKS.clear
      [READY, WATCHING].each(&:clear)
      ALARMS.clear
      $sleepers = $main_task = nil
      adopt(task)
      share
    end

    def self.shut_down
      until (others = TASKS.keys.drop(1)).empty?
        others.each(&:kill)
        others.each { |task| task.joiners.wait_while(FIXNUM_MAX) { task.alive? } }
      end
    rescue Exception # rubocop:disable Lint/RescueException
      nil
    end
  end
end
