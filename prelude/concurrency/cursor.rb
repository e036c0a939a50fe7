# External enumeration.
class Enumerator
  def next = __cursor.take.__packed
  def next_values = __cursor.take
  def peek = peek_values.__packed
  def peek_values = __cursor.look.__copy

  def feed(value)
    __cursor.feed(value)
    nil
  end

  def __cursor
    __check_frozen
    @cursor ||= Primitive.allocate(Internal::Cursor).setup(self)
  end
end

module Internal
  # Runs an `each` on a strand of its own, one `yield` at a time.
  class Cursor
    Primitive.container

    def setup(source)
      @source = source
      @strand = nil
      @ahead = nil
      @fed = nil
      @ending = nil
      self
    end

    # The values of the next `yield`, which stay next.
    def look = advance || stop

    def take
      values = look
      @ahead = nil
      values
    end

    # The next element, or nil at the end. It serves as a column of `zip`, which asks for each index in order.
    def __at(_index) = advance && take.__packed

    def feed(value)
      raise TypeError, "feed value already set" if @fed

      @fed = [value]
    end

    def advance
      return @ahead if @ahead || @ending

      strand = @strand
      # An error ends the strand, and the next call starts again.
      strand = @strand = Strand.beside { walk } unless strand&.alive?
      strand.resume
      @ahead
    end

    def walk
      strand = Strand.current
      result = @source.each do |*values|
        @ahead = values
        strand.yield_back
        fed = @fed
        @fed = nil
        fed&.first
      end
      @ending = [result]
      nil
    end

    def stop
      Primitive.cold
      StopIteration.new("iteration reached an end").__with_result(@ending&.first).__throw
    end
  end
end
