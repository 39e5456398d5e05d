//! Ports that no other test can take.

use std::net::{Ipv4Addr, SocketAddr};

use socket2::{Domain, Socket, Type};

/// A loopback port that is bound, but not listened on, until this is dropped.
///
/// The kernel hands it to nobody who asks for a free port, and refuses connections to it. A server
/// that is given its number can still listen there, since servers set `SO_REUSEADDR`.
pub struct ReservedPort {
    pub number: u16,
    _socket: Socket,
}

impl ReservedPort {
    pub fn new() -> ReservedPort {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_reuse_address(true).unwrap();
        let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        socket.bind(&any_port.into()).unwrap();
        let address = socket.local_addr().unwrap().as_socket().unwrap();
        ReservedPort {
            number: address.port(),
            _socket: socket,
        }
    }
}
