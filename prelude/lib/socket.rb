# The `socket` library. Every socket is non-blocking, so that a wait suspends only its own thread.
class SocketError < StandardError; end
class BasicSocket < IO; end
class Socket < BasicSocket; end

require_relative "socket/constants"
require_relative "socket/network"
require_relative "socket/addrinfo"
require_relative "socket/basic_socket"
require_relative "socket/socket"
require_relative "socket/protocols"
