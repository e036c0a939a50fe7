module Internal
  class Deadlock < Exception
    Primitive.named("fatal")
  end

  # Runs tasks in turn. `$threaded` is nil in a program that never starts a thread, so tests of it cost that nothing.
  module Scheduler
    TICK = 26 # SIGVTALRM
    # Every live task, the main one first.
    TASKS = []
    READY = []
    # The sleeping tasks that a deadline or a stream can wake.
    WATCHING = []

    def self.main = TASKS.first || Task.current

    def self.adopt(task)
      TASKS.__push(task)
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
      remove(WATCHING, task)
      READY.__push(task)
    end

    def self.remove(tasks, task) = tasks.reject! { |other| Primitive.same?(other, task) }

    def self.pass
      task = Task.current
      watch(0) unless WATCHING.empty?
      unless READY.empty?
        READY.__push(task)
        switch(task)
      end
      task.attend
    end

    def self.suspend(task)
      WATCHING.__push(task) unless task.stuck?
      switch(task)
    end

    def self.switch(task)
      strand = task.strand = Strand.current
      strand.pass_to(following.strand, :running)
    end

    def self.retire(task)
      remove(TASKS, task)
      following.strand
    end

    def self.following
      until (task = READY.shift)
        next watch(WATCHING.map(&:deadline).min || 0) unless WATCHING.empty?
        # A handler could yet wake someone.
        next watch(FIXNUM_MAX) if $traps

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
      now = Deadline.now
      position = 0
      woken = WATCHING.select do |task|
        first = position
        position += (task.requests&.bytesize || 0) / 8
        task.deadline <= now || (first...position).any? { |request| answers.getbyte(request) == 1 }
      end
      woken.each(&:wake)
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

      Task.current.sleep(limit < 0 ? FIXNUM_MAX : (Deadline.now + limit).clamp(0, FIXNUM_MAX), requests, false)
    end

    # In a new process, where only the forking thread goes on.
    def self.restart
      task = Task.current
      TASKS.each { |other| other.abandon unless Primitive.same?(other, task) }
      [TASKS, READY, WATCHING].each(&:clear)
      TASKS.__push(task)
      share
    end

    def self.shut_down
      TASKS.drop(1).each(&:kill)
      while (task = TASKS[1])
        task.kill
        task.joiners.wait_while(FIXNUM_MAX) { task.alive? }
      end
    rescue Exception # rubocop:disable Lint/RescueException
      nil
    end
  end
end
