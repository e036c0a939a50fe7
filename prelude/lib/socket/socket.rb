# A socket of any family, whose methods are the system's calls.
class Socket
  class Option
    def self.int(family, level, name, number) = new(family, level, name, [number.__to_c_int].pack("l"))
    def self.bool(family, level, name, flag) = int(family, level, name, flag ? 1 : 0)
    def self.linger(on, seconds) = new(0, :SOCKET, :LINGER, [Integer === on ? on : (on ? 1 : 0), seconds].pack("l2"))

    attr_reader :family, :level, :optname, :data
    alias to_s data

    def initialize(family, level, name, data)
      @family = Internal::Network.family(family)
      @level = Internal::Network.level(level)
      @optname = Internal::Network.option(@level, name)
      @data = data.__to_str
    end

    def int
      raise TypeError, "size differ.  expected as sizeof(int)=4 but #{@data.bytesize}" unless @data.bytesize == 4

      @data.unpack1("l") || 0
    end

    def bool = int != 0
    def unpack(template) = @data.unpack(template)
  end

  class << self
    def gethostname = Internal::System.items(Primitive.machine_names).__at(1).b
    def sockaddr_in(port, host) = Internal::Network.resolve(host, port, 0, 0, 0, 0).__at(0).to_sockaddr
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path) = Internal::Network.unix_address(path)
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      info = Addrinfo.__of(Internal::Network.address(address), 0)
      info.ip? ? [info.ip_port, info.ip_address] : raise(ArgumentError, "not an AF_INET/AF_INET6 sockaddr")
    end

    def unpack_sockaddr_un(address)
      info = Addrinfo.__of(Internal::Network.address(address), 0)
      info.unix? ? info.unix_path : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, looks_up = nil)
      Addrinfo.getaddrinfo(host, service, family, type, protocol, flags).map do |info|
        info.__to_a(__looks_up?(looks_up, $looks_up_addresses)) + [info.pfamily, info.socktype, info.protocol]
      end
    end

    def pair(family, type, protocol = nil, &block)
      Internal::Network.pair(self, Internal::Network.family(family), Internal::Network.type(type), (protocol || 0).__to_c_int, &block)
    end
    alias socketpair pair

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil, open_timeout: nil,
            fast_fallback: true, &block) # rubocop:disable Lint/UnusedMethodArgument
      Primitive.unsupported("a time limit on looking up a name") if resolv_timeout
      remotes = Addrinfo.getaddrinfo(host, port, nil, SOCK_STREAM)
      locals = Addrinfo.getaddrinfo(local_host, local_port, nil, SOCK_STREAM) if local_host || local_port
      __first_connected(remotes, locals, connect_timeout || open_timeout).__closing(&block)
    end

    def unix(path, &block) = Addrinfo.unix(path).connect(&block)

    def __first_connected(remotes, locals, timeout)
      remote = remotes.shift or raise SocketError, "no appropriate local address"
      local = locals&.find { |candidate| candidate.afamily == remote.afamily }
      return __first_connected(remotes, locals, timeout) if locals && !local

      begin
        __connected(remote, local, timeout)
      rescue SystemCallError => e
        remotes.empty? ? e.__throw : __first_connected(remotes, locals, timeout)
      end
    end

    def __connected(remote, local, timeout)
      socket = Socket.new(remote.pfamily, remote.socktype, remote.protocol)
      socket.__preparing do
        socket.bind(local) if local
        outcome = socket.__connect(remote.to_sockaddr, timeout) or raise IO::TimeoutError, "user specified timeout for #{remote.inspect_sockaddr}"
        socket.__check_at(outcome, "connect(2)", remote)
      end
    end

    def __looks_up?(choice, usual)
      case choice
      when nil then usual
      when true, :hostname then true
      when false, :numeric then false
      else raise ArgumentError, "invalid reverse_lookup flag: #{choice.__inspect}"
      end
    end
  end

  def initialize(family, type, protocol = nil)
    __open(Internal::Network.open(Internal::Network.family(family), Internal::Network.type(type), (protocol || 0).__to_c_int))
  end

  def bind(address) = __check_at(Primitive.socket_bind(fileno, Internal::Network.address(address)), "bind(2)", address)
  def listen(backlog) = __listen(backlog)
  def connect(address) = __check_at(__connect(Internal::Network.address(address), nil) || 0, "connect(2)", address)
  def accept = __accept(true, true) { |descriptor, peer| [Socket.for_fd(descriptor), __addrinfo(peer)] }
  def sysaccept = __accept(true, true) { |descriptor, peer| [descriptor, __addrinfo(peer)] }
  def recvfrom(length, flags = nil) = __receive(length, flags, nil, true, true) { |bytes, sender| [bytes, __addrinfo(sender)] }
  def ipv6only! = setsockopt(IPPROTO_IPV6, IPV6_V6ONLY, 1)

  def accept_nonblock(exception: true)
    __accept(false, exception) { |descriptor, peer| [Socket.for_fd(descriptor), __addrinfo(peer)] }
  end

  def connect_nonblock(address, exception: true)
    outcome = Primitive.socket_connect(fileno, Internal::Network.address(address))
    if outcome == Internal::Network::IN_PROGRESS
      return exception ? EINPROGRESSWaitWritable.__fail(-outcome, "connect(2) would block", nil) : :wait_writable
    end

    !exception && outcome == -Errno::EISCONN::Errno ? 0 : __check_at(outcome, "connect(2)", address)
  end

  def __check_at(outcome, function, address)
    return 0 if outcome >= 0

    Internal::Network.check(outcome, "#{function} for #{Addrinfo.__of(Internal::Network.address(address), 0).inspect_sockaddr}")
  end
end
