# A key-value server and its clients, as threads of one program that talk over loopback.
require "socket"
require "timeout"

HOST = "127.0.0.1"

def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message.gsub(/\d{4,5}/, "PORT")}"
end

def serve(client, table)
  while (line = client.gets(chomp: true))
    case line.split
    in ["put", key, size] then client.puts((table[key] = client.read(size.to_i)).bytesize)
    in ["get", key] then client.write(table.fetch(key, "").bytesize, "\n", table[key])
    else client.puts "what?"
    end
  end
ensure
  client.close
end

server = TCPServer.new(HOST, 0)
port = server.addr[1]
table = {}
acceptor = Thread.new do
  loop { Thread.new(server.accept) { |client| serve(client, table) } }
rescue IOError => e
  e.message
end

clients = [10, 70_000, 6_000_000].map do |size|
  Thread.new do
    TCPSocket.open(HOST, port) do |socket|
      value = "#{size % 7}" * size
      socket.print "put k#{size} #{size}\n", value
      stored = socket.gets.to_i
      socket << "get k#{size}\n"
      [stored, socket.read(socket.gets.to_i) == value]
    end
  end
end
p clients.map(&:value), table.keys.sort

socket = TCPSocket.new(HOST, port, connect_timeout: 5)
socket.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, true)
p socket.getsockopt(:TCP, :NODELAY).bool, socket.peeraddr == ["AF_INET", port, HOST, HOST], socket.sync, socket.external_encoding
puts socket.remote_address.inspect.sub(port.to_s, "PORT"), socket.inspect.gsub(/ \d+\b(?!\.)/, " N")
try { Timeout.timeout(0.02) { socket.gets } }
p socket.wait_readable(0.01), socket.read_nonblock(5, exception: false), socket.recv_nonblock(5, exception: false)
p socket.send("hello\n", 0), socket.recv(2, Socket::MSG_PEEK), socket.recv(100)
socket.close_write
p socket.recv(1), socket.read, socket.eof?
try { socket.write("late") }
socket.close
p Socket.tcp(HOST, port) { |other| other.puts("get none") || other.gets }

puts "failures"
try { TCPServer.new(HOST, port) }
server.close
p acceptor.value
# A socket that is bound and not listening keeps the port ours.
idle = Socket.new(:INET, :STREAM)
idle.bind(Addrinfo.tcp(HOST, 0))
port = idle.local_address.ip_port
try { TCPSocket.new(HOST, port) }
try { Socket.tcp(HOST, port) }
try { Addrinfo.getaddrinfo("not a number", 80, nil, :STREAM, nil, Socket::AI_NUMERICHOST) }

idle.listen(5)
try { idle.accept_nonblock }
caller = Socket.new(Socket::AF_INET, Socket::SOCK_STREAM)
caller.connect(Socket.sockaddr_in(port, HOST))
p IO.select([idle], nil, nil, 5)[0] == [idle]
callee, address = idle.accept
p address.ip_unpack == Socket.unpack_sockaddr_in(caller.getsockname).reverse, address.ipv4_loopback?
callee.setsockopt(Socket::Option.linger(true, 0))
callee.close
try { caller.read }
try { caller.write("gone") }

puts "other kinds"
left, right = UNIXSocket.pair
left.puts "over", "and out"
left.close
p right.readlines, right.addr
inbox = UDPSocket.new
inbox.bind(HOST, 0)
listener = Thread.new { inbox.recvfrom(100) }
UDPSocket.new.send("datagram", 0, HOST, inbox.addr[1])
p listener.value[0], listener.value[1].values_at(0, 3), Addrinfo.ip("::1"), Addrinfo.unix("/tmp/x"), Addrinfo.udp(HOST, 53)
