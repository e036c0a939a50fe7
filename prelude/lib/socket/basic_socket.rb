class BasicSocket
  class << self
    def for_fd(descriptor) = Primitive.allocate(self).__open(descriptor.__to_c_int)
    def do_not_reverse_lookup = !$looks_up_addresses

    def do_not_reverse_lookup=(refrains)
      $looks_up_addresses = !refrains
    end
  end

  def do_not_reverse_lookup = !@looks_up

  def do_not_reverse_lookup=(refrains)
    @looks_up = !refrains
  end

  # The pieces go as one packet. A second small one would wait for the first to be acknowledged.
  def write(first = (none = true; nil), *rest)
    return 0 if none
    return __write(first.__to_string) if rest.empty?

    __write(rest.inject(first.__to_string.b) { |bytes, object| bytes.__append(object.__to_string.b) })
  end

  def puts(...)
    lines = Internal::Collector.new
    Internal::Printer.puts(lines, ...)
    Internal::Printer.write(self, lines.bytes)
  end

  def send(message, flags = 0, address = nil)
    message = message.__to_str
    target = address.nil? ? "" : Internal::Network.address(address)
    outcome = __when_ready(WRITABLE) { Primitive.socket_send(flush.fileno, message, (flags || 0).__to_c_int, target) }
    Internal::Network.check(outcome, address ? "sendto(2)" : "send(2)")
  end

  def recv(length, flags = nil, buffer = nil) = __receive(length, flags, buffer, true, true) { |bytes, _sender| bytes }

  def recv_nonblock(length, flags = nil, buffer = nil, exception: true)
    __receive(length, flags, buffer, false, exception) { |bytes, _sender| bytes }
  end

  def shutdown(how = nil)
    directions = Internal::Network.constant(how || Socket::SHUT_RDWR, Internal::Network::DIRECTIONS, "SHUT_")
    raise ArgumentError, "`how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless directions.between?(0, 2)

    Internal::Network.check(Primitive.socket_shut_down(fileno, directions), "shutdown(2)")
  end

  def close_read
    Primitive.socket_shut_down(fileno, Socket::SHUT_RD)
    return close unless @writable

    @readable = false
    nil
  end

  def close_write
    descriptor = fileno
    return close unless @readable

    Primitive.socket_shut_down(descriptor, Socket::SHUT_WR)
    @writable = false
    nil
  end

  def getsockname = __address_bytes(false)
  def getpeername = __address_bytes(true)
  def local_address = __addrinfo(getsockname)
  def remote_address = __addrinfo(getpeername)

  def connect_address
    own = local_address
    raise SocketError, "unbound #{own.unix? ? "Unix" : "IP"} socket" if own.unix? ? own.unix_path.empty? : own.ip_port == 0

    loopback = { "0.0.0.0" => "127.0.0.1", "::" => "::1" }[own.ip_address] if own.ip?
    loopback ? __addrinfo(Socket.sockaddr_in(own.ip_port, loopback)) : own
  end

  def getsockopt(level, name)
    level = Internal::Network.level(level)
    name = Internal::Network.option(level, name)
    bytes = String.__buffer(0, Internal::BINARY)
    Internal::Network.check(Primitive.socket_option(fileno, level, name, bytes), "getsockopt(2)")
    Socket::Option.new(getsockname.unpack1("S"), level, name, bytes)
  end

  def setsockopt(level, name = nil, value = nil)
    return setsockopt(level.level, level.optname, level.data) if Socket::Option === level

    level = Internal::Network.level(level)
    value = value ? 1 : 0 if TrueClass === value || FalseClass === value
    bytes = Integer === value ? [value.__to_c_int].pack("l") : value.__to_str
    Internal::Network.check(Primitive.socket_set_option(fileno, level, Internal::Network.option(level, name), bytes), "setsockopt(2)")
  end

  def __open(descriptor)
    __setup(descriptor, File::RDWR, nil).binmode
    self.sync = true
    @looks_up = $looks_up_addresses ? true : false
    self
  end

  def __check(outcome, function) = Internal::Network.check(outcome, nil, function)
  def __check_written(outcome, function) = __check(outcome, function)
  def __fail_to_read(errno, detail, function) = Internal::Network.fail_with(errno, detail, function)

  # Gives the block's outcome, once that is not that it would have to wait.
  def __when_ready(event)
    __events(event, nil) while (outcome = yield) == Internal::Network::WOULD_BLOCK
    outcome
  end

  # Closes the socket unless the block ends normally.
  def __preparing
    yield
    is_ready = true
    self
  ensure
    close unless is_ready
  end

  # Gives an outcome, or nil if the time is up.
  def __connect(address, timeout)
    outcome = Internal::Signals.uninterrupted { Primitive.socket_connect(fileno, address) }
    # The queue of a listener on this machine is full.
    return Kernel.sleep(0.001) && __connect(address, timeout) if outcome == Internal::Network::WOULD_BLOCK
    return outcome unless outcome == Internal::Network::IN_PROGRESS

    -getsockopt(Socket::SOL_SOCKET, Socket::SO_ERROR).int unless __events(WRITABLE, timeout) == 0
  end

  def __listen(backlog) = Internal::Network.check(Primitive.socket_listen(fileno, backlog.__to_c_int), "listen(2)")

  # Yields the new descriptor and the peer's address.
  def __accept(waits, raising)
    peer = String.__buffer(0, Internal::BINARY)
    outcome = waits ? __when_ready(READABLE) { Primitive.socket_accept(fileno, peer) } : Primitive.socket_accept(fileno, peer)
    return __not_ready("accept(2)", raising) if !waits && outcome == Internal::Network::WOULD_BLOCK

    yield Internal::Network.check(outcome, "accept(2)"), peer
  end

  # Yields the bytes and the sender's address, unless the stream has ended.
  def __receive(length, flags, buffer, waits, raising)
    limit = length.__to_c_int
    raise ArgumentError, "negative string size (or size too big)" if limit < 0

    flags = (flags || 0).__to_c_int
    Primitive.unsupported("`recv` with MSG_WAITALL", "use `read`") if flags & 0x100 != 0
    descriptor = __reader
    __unusable(waits ? "recv for buffered IO" : "recvfrom for buffered IO") if __holds_input?(descriptor)
    sender = String.__buffer(0, Internal::BINARY)
    bytes = String.__buffer(0, Internal::BINARY)
    outcome = if Primitive.stream_buffered(descriptor) > 0 then __receive_read_ahead(limit, flags, bytes)
              elsif waits then __when_ready(READABLE) { Primitive.socket_receive(fileno, limit, flags, sender, bytes) }
              else Primitive.socket_receive(descriptor, limit, flags, sender, bytes)
              end
    return __not_ready("recvfrom(2)", raising) if !waits && outcome == Internal::Network::WOULD_BLOCK

    count = Internal::Network.check(outcome, "recvfrom(2)")
    yield __into(buffer, bytes, buffer), sender unless count == 0 && __type != Socket::SOCK_DGRAM
  end

  # `read` takes more than it is asked for, which in CRuby would still be in the socket.
  def __receive_read_ahead(limit, flags, bytes)
    count = Primitive.stream_read_once(fileno, limit, false, bytes)
    Primitive.stream_unread(fileno, bytes) if flags & Socket::MSG_PEEK != 0
    count
  end

  def __not_ready(function, raising) = raising ? __would_block(EAGAINWaitReadable, function) : :wait_readable
  def __type = getsockopt(Socket::SOL_SOCKET, Socket::SO_TYPE).int
  def __addrinfo(bytes) = Addrinfo.__of(bytes, __type)

  def __address_bytes(is_peers)
    bytes = String.__buffer(0, Internal::BINARY)
    Internal::Network.check(Primitive.socket_address(fileno, is_peers, bytes), is_peers ? "getpeername(2)" : "getsockname(2)")
    bytes
  end
end
