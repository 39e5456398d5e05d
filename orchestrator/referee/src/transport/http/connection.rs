//! One non-blocking connection to an HTTP bot.

use std::io;
use std::io::{ErrorKind, Read, Write};
use std::net::SocketAddr;

use socket2::Socket;

use super::response;
use super::response::{MAX_BYTES, Response};

/// Why a request came to nothing.
pub(super) enum Failure {
    /// Not a byte came back.
    Unanswered(io::Error),
    /// What came back was this.
    Malformed(String),
}

pub(super) struct Connection {
    socket: Socket,
    is_connected: bool,
    failure: Option<i32>,
    sent: usize,
    received: Vec<u8>,
}

impl Connection {
    /// Begins to connect.
    pub fn open(socket: Socket, address: SocketAddr) -> io::Result<Connection> {
        socket.set_nonblocking(true)?;
        socket.set_tcp_nodelay(true)?;
        #[cfg(unix)]
        let is_under_way = |error: &io::Error| error.raw_os_error() == Some(libc::EINPROGRESS);
        #[cfg(not(unix))]
        let is_under_way = |error: &io::Error| error.kind() == ErrorKind::WouldBlock;
        socket.connect(&address.into()).or_else(|error| {
            if is_under_way(&error) {
                Ok(())
            } else {
                Err(error)
            }
        })?;
        Ok(Connection {
            socket,
            is_connected: false,
            failure: None,
            sent: 0,
            received: Vec::new(),
        })
    }

    pub fn socket(&self) -> &Socket {
        &self.socket
    }

    /// Whether it has connected by now.
    pub fn is_connected(&mut self) -> io::Result<bool> {
        if !self.is_connected {
            // The system reports a failure only once.
            self.failure = self.failure.or(self
                .socket
                .take_error()?
                .and_then(|error| error.raw_os_error()));
            self.failure
                .map_or(Ok(()), |code| Err(io::Error::from_raw_os_error(code)))?;
            // A socket that tries a port where nobody listens can, rarely, connect to itself.
            let peer = self.socket.peer_addr().ok();
            if peer.is_some() && peer == self.socket.local_addr().ok() {
                return Err(ErrorKind::ConnectionRefused.into());
            }
            self.is_connected = peer.is_some();
        }
        Ok(self.is_connected)
    }

    /// Sends as much of `request` as has not been sent and can be.
    pub fn send(&mut self, request: &[u8]) -> io::Result<()> {
        while self.sent < request.len() && self.is_connected()? {
            match self.socket.write(&request[self.sent..]) {
                Ok(length) => self.sent += length,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Takes what has come, and returns the response once it is whole.
    pub fn receive(&mut self) -> Result<Option<Response>, Failure> {
        let mut buffer = [0; 4096];
        while self.is_connected {
            let read = self.socket.read(&mut buffer);
            let length = match read {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if self.received.is_empty() => return Err(Failure::Unanswered(error)),
                Ok(0) if self.received.is_empty() => {
                    return Err(Failure::Unanswered(ErrorKind::ConnectionAborted.into()));
                }
                read => read.unwrap_or(0),
            };
            self.received.extend_from_slice(&buffer[..length]);
            if let Some(response) =
                response::parse(&self.received, length == 0).map_err(Failure::Malformed)?
            {
                self.sent = 0;
                self.received.clear();
                self.received.shrink_to(MAX_BYTES / 64);
                return Ok(Some(response));
            }
            // Many servers write the head and the body apart, and hold the body for 40 ms unless the head is acknowledged.
            #[cfg(target_os = "linux")]
            let _ = self.socket.set_tcp_quickack(true);
        }
        Ok(None)
    }
}
