# A socket's address, with the family, type and protocol to use it with.
class Addrinfo
  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      Primitive.unsupported("a time limit on looking up a name") if timeout
      answers = Internal::Network.resolve(host, service, Internal::Network.family(family), Internal::Network.type(type),
                                          (protocol || 0).__to_c_int, (flags || 0).__to_c_int)
      answers.each { |answer| answer.__asked_as(host, service) }
    end

    def foreach(*arguments, &block) = getaddrinfo(*arguments).each(&block)
    def tcp(host, port) = getaddrinfo(host, port, nil, Socket::SOCK_STREAM, Socket::IPPROTO_TCP).__at(0)
    def udp(host, port) = getaddrinfo(host, port, nil, Socket::SOCK_DGRAM, Socket::IPPROTO_UDP).__at(0)
    def ip(host) = __of(getaddrinfo(host, nil).__at(0).to_sockaddr, 0).__asked_as(host, nil)
    def unix(path, type = Socket::SOCK_STREAM) = __of(Internal::Network.unix_address(path), Internal::Network.type(type))

    def __new(bytes, family, type, protocol) = Primitive.allocate(Addrinfo).__setup(bytes, family, type, protocol)
    def __of(bytes, type) = __new(bytes, bytes.unpack1("S") || 0, type, 0)
  end

  attr_reader :pfamily, :socktype, :protocol

  def initialize(address, family = nil, type = nil, protocol = nil)
    Primitive.unsupported("`Addrinfo.new` of an Array", "use `Addrinfo.tcp`") if Array === address
    __setup(address.__to_str.b, Internal::Network.family(family), Internal::Network.type(type), (protocol || 0).__to_c_int)
  end

  def to_sockaddr = @bytes.__copy
  alias to_s to_sockaddr

  def afamily = @bytes.unpack1("S") || Socket::AF_UNSPEC
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def ip? = ipv4? || ipv6?
  def unix? = afamily == Socket::AF_UNIX
  def ipv4_loopback? = ipv4? && @bytes.getbyte(4) == 127
  def ipv4_multicast? = ipv4? && __ipv4 >> 28 == 0xe
  def ipv4_private? = ipv4? && (__ipv4 >> 24 == 10 || __ipv4 >> 20 == 0xac1 || __ipv4 >> 16 == 0xc0a8)
  def ipv6_loopback? = ipv6? && ip_address == "::1"
  def ip_address = Internal::Network.names(__ip_bytes, Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV).__at(0)
  def ip_port = __ip_bytes.unpack1("n", offset: 2) || 0
  def ip_unpack = [ip_address, ip_port]
  def getnameinfo(flags = nil) = Internal::Network.names(@bytes, (flags || 0).__to_c_int)

  def unix_path
    raise SocketError, "need AF_UNIX address" unless unix?

    path = @bytes.__bytes(2, @bytes.bytesize)
    path.chop! while path.end_with?("\0")
    path
  end

  def inspect_sockaddr
    return "empty-sockaddr" if @bytes.empty?
    return __unix_text if unix?

    Primitive.unsupported("inspecting an address of this family") unless ip?
    return ip_address if ip_port == 0

    ipv4? ? "#{ip_address}:#{ip_port}" : "[#{ip_address}]:#{ip_port}"
  end

  def inspect
    family = "PF_#{Internal::Network::FAMILIES.key(@pfamily)}" unless @pfamily == 0 || @pfamily == afamily
    "#<#{__class_name}: #{[inspect_sockaddr, family, __kind_text, @asked_as && "(#{@asked_as})"].compact.join(" ")}>"
  end

  def connect(timeout: nil, &block) = Socket.__connected(self, nil, timeout).__closing(&block)

  def __setup(bytes, family, type, protocol)
    @bytes = bytes
    @pfamily = family
    @socktype = type
    @protocol = protocol
    @asked_as = nil
    self
  end

  # Keeps for `inspect` whichever of the two was not a number.
  def __asked_as(host, service)
    host = nil unless String === host && host != ip_address
    service = nil unless String === service && service != ip_port.to_s
    @asked_as = service ? "#{host}:#{service}" : host
    self
  end

  # As IPSocket's methods give an address.
  def __to_a(looks_up)
    return ["AF_UNIX", unix_path] if unix?

    [ipv4? ? "AF_INET" : "AF_INET6", ip_port, looks_up ? getnameinfo(Socket::NI_NUMERICSERV).__at(0) : ip_address, ip_address]
  end

  def __ip_bytes = ip? ? @bytes : raise(SocketError, "need IPv4 or IPv6 address")
  def __ipv4 = @bytes.unpack1("N", offset: 4) || 0

  def __unix_text
    path = unix_path
    return "empty-path-AF_UNIX-sockaddr" if path.empty?
    return "UNIX #{path.bytesize} bytes for #{path.unpack1("H*").to_s.chars.each_slice(2).map(&:join).join(":")}" if path.count("^!-~") > 0

    path.start_with?("/") ? path : "UNIX #{path}"
  end

  def __kind_text
    is_internet = @pfamily == Socket::PF_INET || @pfamily == Socket::PF_INET6
    return "TCP" if is_internet && @socktype == Socket::SOCK_STREAM && [0, Socket::IPPROTO_TCP].include?(@protocol)
    return "UDP" if is_internet && @socktype == Socket::SOCK_DGRAM && [0, Socket::IPPROTO_UDP].include?(@protocol)

    Primitive.unsupported("inspecting an address with this protocol") unless @protocol == 0
    "SOCK_#{Internal::Network::TYPES.key(@socktype) || @socktype}" unless @socktype == 0
  end
end
