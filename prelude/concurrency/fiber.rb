# A strand with the values that pass into and out of it. Each direction has its own type.
class Fiber
  Primitive.container

  class << self
    def current = Internal::Strand.current.fiber || Primitive.allocate(Fiber).__adopt(Internal::Strand.current, true)
    def yield(*values) = current.__yield(values.__packed)
    def blocking? = current.blocking? && 1
    def blocking(&block) = current.__while_blocking(&block)
    # There is never a scheduler, since `set_scheduler` is refused.
    def scheduler = nil
    def current_scheduler = nil
    def schedule(*) = Kernel.raise("No scheduler is available!")

    def [](key)
      symbol = __key(key)
      Internal::Strand.current.storage&.[](symbol)
    end

    def []=(key, value)
      strand = Internal::Strand.current
      storage = strand.storage ||= {}
      value.nil? ? storage.delete(__key(key)) : storage[__key(key)] = value
      value
    end

    def __key(key)
      return key if Symbol === key

      String.try_convert(key)&.to_sym or raise TypeError, "wrong argument type #{key.__class_name} (expected Symbol)"
    end
  end

  def initialize(blocking: false, storage: true, &block)
    Kernel.raise ArgumentError, "tried to create Proc object without a block" unless block

    @place = block.source_location
    strand = Internal::Strand.beside do
      arguments = @arguments
      __finish(Primitive.call(block, *arguments)) if arguments
    end
    strand.own_match_of(block)
    strand.storage = __checked_storage(storage) unless TrueClass === storage
    __adopt(strand, blocking ? true : false)
  end

  def resume(*values)
    __send(values) { |value| @received = value }
    __resume
  end

  def transfer(*values)
    __send(values) { |value| @transferred = value }
    __transfer
  end

  def raise(...)
    error = Internal::Strand.error(...)
    Kernel.raise FiberError, "cannot raise exception on unborn fiber" if __strand.created?
    Kernel.raise FiberError, "dead fiber called" unless alive?

    __interrupt(error)
  end

  def kill
    return false if @is_killed

    @is_killed = true
    if __strand.created? then __strand.discard
    elsif alive? then __interrupt(:kill)
    end
    self
  end

  def alive? = __strand.alive?
  def blocking? = @blocking
  def storage = __own_strand.storage&.dup || {}

  def storage=(storage)
    __own_strand.storage = __checked_storage(storage)
  end

  def to_s
    strand = __strand
    state = if strand.running? then "resumed"
            elsif strand.resumed then "suspended by resuming"
            elsif strand.yielding? then "suspended"
            else strand.state.name
            end
    "#<#{__class_name}:#{__address}#{" #{@place.join(":")}" if @place} (#{state})>"
  end
  alias inspect to_s

  def __adopt(strand, blocking)
    @strand = strand
    @blocking = blocking
    strand.fiber = self
  end

  def __strand = @strand || Kernel.raise(FiberError, "uninitialized Fiber")
  def __transferred = @transferred
  def __hand(value) = @transferred = value

  def __while_blocking
    before = @blocking
    @blocking = true
    yield self
  ensure
    @blocking = before
  end

  def __own_strand
    __strand.running? ? __strand : Kernel.raise(ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to")
  end

  # The first values are the block's arguments.
  def __send(values)
    __strand.created? ? @arguments = values : yield(values.__packed)
  end

  def __resume
    __strand.resume
    @given
  end

  def __transfer
    from = Fiber.current
    __strand.transfer
    from.__transferred
  end

  def __yield(value)
    @given = value
    __strand.yield_back
    @received
  end

  def __finish(value)
    __strand.resumer ? @given = value : __strand.root.innermost.fiber&.__hand(value)
    nil
  end

  def __interrupt(pending)
    strand = __strand.innermost
    Kernel.raise FiberError, "fiber called across threads" unless Primitive.same?(strand.root, Internal::Strand.current.root)

    strand.pending = pending
    fiber = strand.fiber || self
    strand.yielding? ? fiber.__resume : fiber.__transfer
  end

  def __checked_storage(storage)
    return if storage.nil?

    Kernel.raise TypeError, "storage must be a hash" unless Hash === storage
    Kernel.raise FrozenError, "storage must not be frozen" if storage.frozen?
    storage.each_key { |key| Kernel.raise TypeError, "wrong argument type #{key.__class_name} (expected Symbol)" unless Symbol === key }
    storage.dup
  end
end
