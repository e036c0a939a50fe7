module Internal
  # A stack and the block that runs on it. It passes no values, so one type serves every fiber, thread and cursor.
  class Strand
    def self.current = $strand || first

    def self.first
      Primitive.rare
      $strand = Primitive.allocate(Strand).setup(nil, nil).on_first_stack
    end

    # One that belongs to the running thread, and starts with a copy of the running one's storage.
    def self.beside(&body) = Primitive.allocate(Strand).setup(current.root, body).inherit
    def self.for_thread(&body) = Primitive.allocate(Strand).setup(nil, body).inherit

    # What `Fiber#raise` and `Thread#raise` make of their arguments. Its cause is the caller's error.
    def self.error(...) = __error_to_raise(...).__caused_here

    def setup(root, body)
      @root = root
      @body = body
      @stack = -1
      @state = :created
      @resumer = nil
      @resumed = nil
      @pending = nil
      @exit = nil
      @fiber = nil
      @task = nil
      @locals = nil
      @storage = nil
      @match_cell = nil
      @match = nil
      self
    end

    def on_first_stack
      @stack = 0
      @state = :running
      self
    end

    def inherit
      @storage = Strand.current.storage&.dup
      self
    end

    # The method in which this block is written gets a `$~` of its own while this strand runs.
    def own_match_of(block) = @match_cell = Primitive.captured(block, :"%match")

    def swap_match
      cell = @match_cell
      cell.value, @match = @match, cell.value if cell
    end

    # `state` is :created, :running, :yielding, :suspended or :terminated.
    attr_reader :state, :resumer, :resumed
    # `pending` is an exception to raise, or :kill, for when it next runs.
    attr_accessor :pending, :fiber, :task, :storage

    # The first strand of its thread.
    def root = @root || self
    def locals = @locals ||= {}
    def alive? = !Primitive.same?(@state, :terminated)
    def running? = Primitive.same?(@state, :running)
    def created? = Primitive.same?(@state, :created)
    def yielding? = Primitive.same?(@state, :yielding)

    def resume
      from = Strand.current
      refuse_resume(from) unless (yielding? || created?) && Primitive.same?(root, from.root)
      @resumer = from
      from.resuming(self)
      from.pass_to(self, :suspended)
    end

    def transfer
      from = Strand.current
      raise FiberError, "attempt to transfer to a resuming fiber" if @resumed
      raise FiberError, "attempt to transfer to a yielding fiber" if yielding?
      raise FiberError, "fiber called across threads" unless Primitive.same?(root, from.root)
      raise FiberError, "dead fiber called" unless alive?

      from.pass_to(self, :suspended)
    end

    # Goes back to the strand that resumed this running one.
    def yield_back = pass_to(release_resumer || raise(FiberError, "attempt to yield on a not resumed fiber"), :yielding)

    def resuming(strand) = @resumed = strand

    def release_resumer
      resumer = @resumer
      @resumer = nil
      resumer&.resuming(nil)
      resumer
    end

    # The strand that is waiting at the end of this one's chain of resumptions.
    def innermost
      strand = self
      while (resumed = strand.resumed)
        strand = resumed
      end
      strand
    end

    # Leaves this running strand, and returns when it runs again.
    def pass_to(other, state)
      unless Primitive.same?(self, other)
        other.prepare
        @state = state
        # Each strand is inside its own `rescue`s, `catch`es and recursive walks.
        error = $current_error
        catcher = $catcher
        walks = $walks
        other.enter(false)
        $current_error = error
        $catcher = catcher
        $walks = walks
      end
      attend if @pending
    end

    def prepare
      make_stack if Primitive.fixnum_lt(@stack, 0)
    end

    def make_stack
      Primitive.rare
      @stack = run
      raise FiberError, "can't allocate machine stack to fiber" if Primitive.fixnum_lt(@stack, 0)
    end

    def enter(is_last)
      $strand&.swap_match
      swap_match
      $strand = self
      @state = :running
      Primitive.stack_switch(@stack, is_last)
    end

    def attend
      Primitive.cold
      pending = @pending
      @pending = nil
      Exception === pending ? pending.__throw : unwind
    end

    # Ends this running strand. Its `ensure` clauses run, and no `rescue` can stop that.
    def unwind
      exit = @exit
      exit ? Primitive.call(exit) : Kernel.exit
    end

    def discard = @state = :terminated

    def run
      Primitive.own_stack
      $current_error = $catcher = $walks = nil
      begin
        error = attempt
        is_settled = true
      ensure
        finish(is_settled ? error : LocalJumpError.new("break from proc-closure"))
      end
      Primitive.identity(self)
    end

    # The exception that ends the body, or nil.
    def attempt
      keep_exit { return }
      attend if @pending
      body = @body
      Primitive.call(body) if body
      nil
    rescue Exception => e # rubocop:disable Lint/RescueException
      e
    end

    def keep_exit(&exit) = @exit = exit

    def finish(error)
      task = @task
      following = task ? task.finish(error) : release_resumer || root.innermost
      following.pending = error if error && !task
      @state = :terminated
      @body = @exit = nil
      following.prepare
      following.enter(true)
    end

    def refuse_resume(from)
      Primitive.cold
      raise FiberError, "attempt to resume a terminated fiber" unless alive?
      raise FiberError, "attempt to resume the current fiber" if Primitive.same?(self, from)
      raise FiberError, "attempt to resume a resumed fiber (double resume)" if @resumer
      raise FiberError, "attempt to resume a resuming fiber" if @resumed
      raise FiberError, "attempt to resume a transferring fiber" unless yielding? || created?

      raise FiberError, "fiber called across threads"
    end
  end
end
