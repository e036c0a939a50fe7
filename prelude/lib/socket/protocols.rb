# The classes that each stand for one family and type of socket.

class IPSocket < BasicSocket
  def self.getaddress(host) = Addrinfo.ip(host).ip_address

  def addr(looks_up = nil) = __describe_address(getsockname, looks_up)
  def peeraddr(looks_up = nil) = __describe_address(getpeername, looks_up)

  def recvfrom(length, flags = nil, buffer = nil)
    __receive(length, flags, buffer, true, true) { |bytes, sender| [bytes, __describe_address(sender, nil)] }
  end

  def inspect
    return super if closed?

    family, port, host = addr(false)
    "#{super.chop}, #{family}, #{host}, #{port}>"
  end

  def __describe_address(bytes, looks_up) = bytes.empty? ? nil : Addrinfo.__of(bytes, 0).__to_a(Socket.__looks_up?(looks_up, @looks_up))

  # Tries each address in turn, until the block gives an outcome that is no error. Gives the last outcome.
  def __open_first(addresses)
    outcome = 0
    addresses.each do |address|
      outcome = Primitive.socket_open(address.pfamily, address.socktype, address.protocol)
      next if outcome < 0

      __open(outcome).__preparing { outcome = yield address }
      break if outcome >= 0

      close
    end
    outcome
  end

  def __check_at(outcome, function, host, port)
    outcome < 0 ? Internal::Network.check(outcome, "#{function} for #{host.__inspect} port #{port}") : 0
  end
end

class TCPSocket < IPSocket
  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil,
                 open_timeout: nil, fast_fallback: true) # rubocop:disable Lint/UnusedMethodArgument
    Primitive.unsupported("a time limit on looking up a name") if resolv_timeout
    remotes = Internal::Network.resolve(host, port, 0, Socket::SOCK_STREAM, 0, 0)
    outcome = __open_first(remotes) do |remote|
      __bind_locally(local_host, local_port, remote.afamily) if local_host || local_port
      __connect(remote.to_sockaddr, connect_timeout || open_timeout) or raise IO::TimeoutError, "user specified timeout for #{host}:#{port}"
    end
    __check_at(outcome, "connect(2)", host, port)
  end

  def __bind_locally(host, port, family)
    address = Internal::Network.resolve(host, port, family, Socket::SOCK_STREAM, 0, 0).__at(0)
    __check_at(Primitive.socket_bind(fileno, address.to_sockaddr), "bind(2)", host, port)
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port = (only_port = true; nil))
    name, service = only_port ? [nil, host] : [host, port]
    wanted = service.nil? || (String === service && service.empty?) ? 0 : service
    outcome = __open_first(Internal::Network.resolve(name, wanted, 0, Socket::SOCK_STREAM, 0, Socket::AI_PASSIVE)) do |local|
      setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1)
      Primitive.socket_bind(fileno, local.to_sockaddr)
    end
    __check_at(outcome, "bind(2)", name, service)
    __preparing { __listen(Socket::SOMAXCONN) }
  end

  def listen(backlog) = __listen(backlog)
  def accept = __accept(true, true) { |descriptor, _peer| TCPSocket.for_fd(descriptor) }
  def accept_nonblock(exception: true) = __accept(false, exception) { |descriptor, _peer| TCPSocket.for_fd(descriptor) }
  def sysaccept = __accept(true, true) { |descriptor, _peer| descriptor }

  # These would first wait for a client.
  def __read(_limit, _encoding) = __fail_to_read(Errno::ENOTCONN::Errno, nil, nil)
  def __next_line(_separator, _limit, _chomp) = __fail_to_read(Errno::ENOTCONN::Errno, "fd:#{fileno} ", "io_fillbuf")
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET)
    @family = Internal::Network.family(family)
    __open(Internal::Network.open(@family, Socket::SOCK_DGRAM, 0))
  end

  def bind(host, port) = __check_at(Primitive.socket_bind(fileno, __resolve(host, port)), "bind(2)", host, port)
  def connect(host, port) = __check_at(Primitive.socket_connect(fileno, __resolve(host, port)), "connect(2)", host, port)

  def send(message, flags = 0, host = nil, port = (no_port = true; nil))
    super(message, flags, no_port ? host : __resolve(host, port))
  end

  def recvfrom_nonblock(length, flags = nil, buffer = nil, exception: true)
    __receive(length, flags, buffer, false, exception) { |bytes, sender| [bytes, __describe_address(sender, nil)] }
  end

  def __resolve(host, port) = Internal::Network.resolve(host, port, @family || 0, Socket::SOCK_DGRAM, 0, 0).__at(0).to_sockaddr
end

class UNIXSocket < BasicSocket
  def self.pair(type = Socket::SOCK_STREAM, protocol = 0, &block)
    Internal::Network.pair(self, Socket::AF_UNIX, Internal::Network.type(type), protocol.__to_c_int, &block)
  end

  def self.socketpair(...) = pair(...)

  def initialize(path) = __open_at(path) { |address| __connect(address, nil) || 0 }

  def path = (@path ||= local_address.unix_path).__copy
  def addr = local_address.__to_a(false)
  def peeraddr = remote_address.__to_a(false)

  def __open_at(path)
    name = String === path ? path : File.path(path)
    address = Internal::Network.unix_address(name)
    __open(Internal::Network.open(Socket::AF_UNIX, Socket::SOCK_STREAM, 0))
    __preparing { Internal::Network.check(yield(address), "connect(2) for #{name}") }
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    __open_at(path) { |address| Primitive.socket_bind(fileno, address) }
    __preparing { __listen(Socket::SOMAXCONN) }
    @path = local_address.unix_path
  end

  def listen(backlog) = __listen(backlog)
  def accept = __accept(true, true) { |descriptor, _peer| UNIXSocket.for_fd(descriptor) }
  def accept_nonblock(exception: true) = __accept(false, exception) { |descriptor, _peer| UNIXSocket.for_fd(descriptor) }
  def sysaccept = __accept(true, true) { |descriptor, _peer| descriptor }
end
