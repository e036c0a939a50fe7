//! Sockets, by the conventions of [`super::system`]. An address is the bytes of a `sockaddr`.
//!
//! Every socket is non-blocking, so the prelude does the waiting.

primitives! {
    /// Takes a family, a type and a protocol, and gives a descriptor.
    socket_open(Int, Int, Int) -> Int, External;
    /// The same, but gives one descriptor above 31 bits of the other.
    socket_pair(Int, Int, Int) -> Int, External;
    socket_bind(Int, Str) -> Int, External;
    socket_listen(Int, Int) -> Int, External;
    socket_connect(Int, Str) -> Int, External;
    /// Gives a descriptor, and appends the peer's address.
    socket_accept(Int, Str) -> Int, Writes;
    socket_shut_down(Int, Int) -> Int, External;
    /// Appends the peer's address if true, else the socket's own.
    socket_address(Int, Bool, Str) -> Int, Writes;
    /// Takes a level and a name.
    socket_option(Int, Int, Int, Str) -> Int, Writes;
    socket_set_option(Int, Int, Int, Str) -> Int, External;
    /// Takes flags, and an address or nothing. Gives the count.
    socket_send(Int, Str, Int, Str) -> Int, External;
    /// Takes a limit, flags, and empty strings for the sender's address and the bytes.
    socket_receive(Int, Int, Int, Str, Str) -> Int, Writes;

    // These two give zero, or an error of `getaddrinfo`.
    /// Takes a host and a service, either of which may be nothing, then a family, a type, a protocol and flags.
    /// For each answer it appends the family, type, protocol and address's size in 32 bits each, then the address.
    address_resolve(Str, Str, Int, Int, Int, Int, Str) -> Int, Writes;
    /// Takes `getnameinfo`'s flags, and appends a list of the host and the service.
    address_names(Str, Int, Str) -> Int, Writes;
    address_error_text(Int) -> Str, Reads;
}
