class Socket
  class ResolutionError < SocketError
    def error_code = @error_code

    def self.__fail(function, code) = new("#{function}: #{Primitive.address_error_text(code)}").__with_code(code).__throw

    def __with_code(code)
      @error_code = code
      self
    end
  end
end

module Internal
  # What all kinds of socket share: errors, the names of constants, and looking addresses up.
  module Network
    WOULD_BLOCK = -11
    IN_PROGRESS = -115

    FAMILIES = { "UNSPEC" => Socket::AF_UNSPEC, "UNIX" => Socket::AF_UNIX, "INET" => Socket::AF_INET, "INET6" => Socket::AF_INET6 }.freeze
    TYPES = { "STREAM" => Socket::SOCK_STREAM, "DGRAM" => Socket::SOCK_DGRAM, "RAW" => Socket::SOCK_RAW, "SEQPACKET" => Socket::SOCK_SEQPACKET }.freeze
    DIRECTIONS = { "RD" => Socket::SHUT_RD, "WR" => Socket::SHUT_WR, "RDWR" => Socket::SHUT_RDWR }.freeze
    LEVELS = { "SOCKET" => Socket::SOL_SOCKET, "IP" => Socket::IPPROTO_IP, "TCP" => Socket::IPPROTO_TCP, "IPV6" => Socket::IPPROTO_IPV6 }.freeze
    OPTIONS = {
      Socket::SOL_SOCKET => {
        "REUSEADDR" => Socket::SO_REUSEADDR, "TYPE" => Socket::SO_TYPE, "ERROR" => Socket::SO_ERROR, "BROADCAST" => Socket::SO_BROADCAST,
        "SNDBUF" => Socket::SO_SNDBUF, "RCVBUF" => Socket::SO_RCVBUF, "KEEPALIVE" => Socket::SO_KEEPALIVE, "LINGER" => Socket::SO_LINGER,
        "REUSEPORT" => Socket::SO_REUSEPORT, "ACCEPTCONN" => Socket::SO_ACCEPTCONN
      },
      Socket::IPPROTO_TCP => {
        "NODELAY" => Socket::TCP_NODELAY, "CORK" => Socket::TCP_CORK, "KEEPIDLE" => Socket::TCP_KEEPIDLE,
        "KEEPINTVL" => Socket::TCP_KEEPINTVL, "KEEPCNT" => Socket::TCP_KEEPCNT, "QUICKACK" => Socket::TCP_QUICKACK
      },
      Socket::IPPROTO_IP => { "TTL" => Socket::IP_TTL },
      Socket::IPPROTO_IPV6 => { "V6ONLY" => Socket::IPV6_V6ONLY }
    }.freeze

    def self.check(outcome, detail, function = nil) = outcome < 0 ? fail_with(-outcome, detail, function) : outcome

    def self.fail_with(errno, detail, function)
      Primitive.cold
      case errno
      when 88 then Errno::ENOTSOCK.__fail(errno, detail, function)
      when 89 then Errno::EDESTADDRREQ.__fail(errno, detail, function)
      when 90 then Errno::EMSGSIZE.__fail(errno, detail, function)
      when 92 then Errno::ENOPROTOOPT.__fail(errno, detail, function)
      when 95 then Errno::EOPNOTSUPP.__fail(errno, detail, function)
      when 97 then Errno::EAFNOSUPPORT.__fail(errno, detail, function)
      when 98 then Errno::EADDRINUSE.__fail(errno, detail, function)
      when 99 then Errno::EADDRNOTAVAIL.__fail(errno, detail, function)
      when 101 then Errno::ENETUNREACH.__fail(errno, detail, function)
      when 103 then Errno::ECONNABORTED.__fail(errno, detail, function)
      when 104 then Errno::ECONNRESET.__fail(errno, detail, function)
      when 106 then Errno::EISCONN.__fail(errno, detail, function)
      when 107 then Errno::ENOTCONN.__fail(errno, detail, function)
      when 110 then Errno::ETIMEDOUT.__fail(errno, detail, function)
      when 111 then Errno::ECONNREFUSED.__fail(errno, detail, function)
      when 113 then Errno::EHOSTUNREACH.__fail(errno, detail, function)
      when 114 then Errno::EALREADY.__fail(errno, detail, function)
      else System.fail_with(errno, detail, function)
      end
    end

    def self.family(value) = value.nil? ? 0 : constant(value, FAMILIES, "AF_", "PF_")
    def self.type(value) = value.nil? ? 0 : constant(value, TYPES, "SOCK_")
    def self.level(value) = constant(value, LEVELS, "SOL_", "IPPROTO_")
    def self.option(level, value) = constant(value, OPTIONS[level] || {}, "SO_", "TCP_", "IP_", "IPV6_")

    # A constant may be given by its name, with or without the prefix.
    def self.constant(value, table, *prefixes)
      return value.__to_c_int unless Symbol === value || String === value

      name = prefixes.inject(value.to_s) { |text, prefix| text.delete_prefix(prefix) }
      table[name] || Primitive.refuse("the socket constant #{value} by name")
    end

    def self.resolve(host, service, family, type, protocol, flags)
      name = host_name(host)
      port = service.nil? || Integer === service ? service.to_s : System.c_string(service)
      list = String.__buffer(0, BINARY)
      code = Primitive.address_resolve(name, port, family, type, protocol, flags, list)
      Socket::ResolutionError.__fail("getaddrinfo", code) unless code == 0
      answers = []
      until list.empty?
        header = list.slice!(0, 16).to_s.unpack("l4").__map(&:to_i)
        answers.__push(Addrinfo.__new(list.slice!(0, header.__at(3)).to_s, header.__at(0), header.__at(1), header.__at(2)))
      end
      answers
    end

    def self.host_name(host)
      return "" if host.nil?
      return [host].pack("N").bytes.join(".") if Integer === host

      name = System.c_string(host)
      return "0.0.0.0" if name.empty? || name == "<any>"

      name == "<broadcast>" ? "255.255.255.255" : name
    end

    # The host and the service.
    def self.names(address, flags)
      list = String.__buffer(0, BINARY)
      code = Primitive.address_names(address, flags, list)
      code == 0 ? System.items(list) : Socket::ResolutionError.__fail("getnameinfo", code)
    end

    def self.address(value) = Addrinfo === value ? value.to_sockaddr : value.__to_str

    def self.unix_address(path)
      path = path.__to_str.b
      raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but 108 bytes max)" if path.bytesize > 108

      [Socket::AF_UNIX].pack("S") + (path.start_with?("\0") || path.empty? ? path : path.ljust(108, "\0"))
    end

    def self.open(family, type, protocol) = check(Primitive.socket_open(family, type, protocol), "socket(2)")

    def self.pair(socket_class, family, type, protocol)
      both = check(Primitive.socket_pair(family, type, protocol), "socketpair(2)")
      pair = [socket_class.for_fd(both >> 31), socket_class.for_fd(both & 0x7fff_ffff)]
      return pair unless block_given?

      begin
        yield pair
      ensure
        pair.each(&:close)
      end
    end
  end
end
