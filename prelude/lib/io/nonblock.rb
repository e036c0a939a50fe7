# The `io/nonblock` library.
class IO
  def nonblock? = fcntl(Internal::GET_STATUS_FLAGS) & NONBLOCK != 0

  def nonblock=(nonblocking)
    flags = fcntl(Internal::GET_STATUS_FLAGS)
    fcntl(Internal::SET_STATUS_FLAGS, nonblocking ? flags | NONBLOCK : flags & ~NONBLOCK)
  end

  def nonblock(nonblocking = true)
    raise ArgumentError, "called without block" unless block_given?

    previous = nonblock?
    begin
      self.nonblock = nonblocking
      yield self
    ensure
      self.nonblock = previous
    end
  end
end
