# Queues between threads.
class Thread
  class Queue
    Primitive.container

    def initialize(items = (empty = true; nil))
      __setup
      return if empty

      Primitive.responds?(items, :to_a) or raise TypeError, "can't convert #{items.__class_name} into Array"
      @items.concat(items.__send__(:to_a))
    end

    def push(item)
      __closed if @is_closed
      @items.__push(item)
      @takers.wake_one
      self
    end
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil)
      deadline = __deadline(non_block, timeout)
      if @items.empty?
        raise ThreadError, "queue empty" if non_block

        @takers.wait_while(deadline) { @items.empty? && !@is_closed }
      end
      @givers.wake_one unless @items.empty?
      @items.shift
    end
    alias shift pop
    alias deq pop

    def close
      @is_closed = true
      @takers.wake_all
      @givers.wake_all
      self
    end

    def clear
      @items.clear
      @givers.wake_all
      self
    end

    def closed? = @is_closed
    def empty? = @items.empty?
    def length = @items.length
    alias size length
    def num_waiting = @takers.size + @givers.size
    def freeze = raise(TypeError, "cannot freeze #{__inspect}")
    def marshal_dump = raise(TypeError, "can't dump #{__class_name}")

    def __setup
      @items = []
      @is_closed = false
      @takers = Internal::WaitList.new
      @givers = Internal::WaitList.new
    end

    def __closed = raise(ClosedQueueError, "queue closed")

    def __deadline(non_block, timeout)
      raise ArgumentError, "can't set a timeout if non_block is enabled" if non_block && !timeout.nil?

      Internal::Deadline.within(timeout.nil? ? nil : timeout.__to_float)
    end
  end

  class SizedQueue < Queue
    Primitive.container

    def initialize(max)
      __setup
      self.max = max
    end

    attr_reader :max

    def max=(max)
      size = max.__to_index
      raise ArgumentError, "queue size must be positive" unless size > 0

      @max = size
      @givers.wake_all
    end

    def push(item, non_block = false, timeout: nil)
      deadline = __deadline(non_block, timeout)
      raise ThreadError, "queue full" if non_block && !@is_closed && length >= @max

      super(item) if @givers.wait_while(deadline) { length >= @max && !@is_closed }
    end
    alias << push
    alias enq push
  end
end

Queue = Thread::Queue
SizedQueue = Thread::SizedQueue
