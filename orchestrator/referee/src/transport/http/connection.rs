//! One non-blocking connection to an HTTP bot.

use std::io::{self, ErrorKind, Read, Write};
use std::mem::MaybeUninit;
use std::net::SocketAddr;

use mazearena_sandbox::HostFault;
use socket2::Socket;

use super::response::{self, MAX_BYTES, Response};

/// Why a request came to nothing.
pub(super) enum RequestError {
    /// The request did not reach the bot: it could not be connected to, or it closed the connection
    /// without reading.
    Undelivered(io::Error),
    /// The bot read the request, and closed the connection without a byte.
    Unanswered,
    /// What came back was this.
    Malformed(String),
    Host(HostFault),
}

pub(super) struct HttpConnection {
    socket: Socket,
    is_connected: bool,
    /// Why connecting failed. The system reports that only once.
    error_code: Option<i32>,
    /// How much of the request has been sent.
    sent: usize,
    received: Vec<u8>,
}

fn is_in_progress(error: &io::Error) -> bool {
    #[cfg(unix)]
    return error.raw_os_error() == Some(libc::EINPROGRESS);
    #[cfg(not(unix))]
    return error.kind() == ErrorKind::WouldBlock;
}

impl HttpConnection {
    /// Begins to connect.
    pub fn open(socket: Socket, address: SocketAddr) -> io::Result<HttpConnection> {
        socket.set_nonblocking(true)?;
        socket.set_tcp_nodelay(true)?;
        match socket.connect(&address.into()) {
            Err(error) if !is_in_progress(&error) => Err(error),
            _ => Ok(HttpConnection {
                socket,
                is_connected: false,
                error_code: None,
                sent: 0,
                received: Vec::new(),
            }),
        }
    }

    pub fn socket(&self) -> &Socket {
        &self.socket
    }

    /// Whether it has connected by now.
    pub fn is_connected(&mut self) -> io::Result<bool> {
        if self.is_connected {
            return Ok(true);
        }
        let new_code = self
            .socket
            .take_error()?
            .and_then(|error| error.raw_os_error());
        self.error_code = self.error_code.or(new_code);
        if let Some(code) = self.error_code {
            return Err(io::Error::from_raw_os_error(code));
        }
        let Ok(peer) = self.socket.peer_addr() else {
            return Ok(false);
        };
        // A socket that tries a port where nobody listens can, rarely, connect to itself.
        if self.socket.local_addr().is_ok_and(|local| local == peer) {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        self.is_connected = true;
        Ok(true)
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

    /// Goes on with sending `request`, and returns the response once it is whole.
    pub fn exchange(&mut self, request: &[u8]) -> Result<Option<Response>, RequestError> {
        let sent = self.send(request);
        // A server may answer, and close, before it has read the whole request.
        let response = self.receive()?;
        if response.is_none() {
            sent.map_err(RequestError::Undelivered)?;
        }
        Ok(response)
    }

    /// Whether the bot has closed it since its last reply.
    pub fn is_closed(&self) -> bool {
        match self.socket.peek(&mut [MaybeUninit::uninit()]) {
            Ok(length) => length == 0,
            Err(error) => error.kind() != ErrorKind::WouldBlock,
        }
    }

    /// A request that comes to a closed socket is answered with a reset. One that was read is not.
    fn cause_of_close(&self) -> RequestError {
        match self.socket.take_error() {
            Ok(Some(reset)) => RequestError::Undelivered(reset),
            Ok(None) if self.sent == 0 => RequestError::Undelivered(ErrorKind::BrokenPipe.into()),
            Ok(None) | Err(_) => RequestError::Unanswered,
        }
    }

    fn receive(&mut self) -> Result<Option<Response>, RequestError> {
        let mut buffer = [0; 4096];
        while self.is_connected {
            let length = match self.socket.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if self.received.is_empty() => {
                    return Err(RequestError::Undelivered(error));
                }
                Ok(0) if self.received.is_empty() => return Err(self.cause_of_close()),
                Err(_) => 0,
                Ok(length) => length,
            };
            self.received.extend_from_slice(&buffer[..length]);
            let is_closed = length == 0;
            let response =
                response::parse(&self.received, is_closed).map_err(RequestError::Malformed)?;
            if response.is_some() {
                self.sent = 0;
                self.received.clear();
                self.received.shrink_to(MAX_BYTES / 64);
                return Ok(response);
            }
            // Many servers write the head and the body apart, and hold the body for 40 ms unless
            // the head is acknowledged.
            #[cfg(target_os = "linux")]
            let _ = self.socket.set_tcp_quickack(true);
        }
        Ok(None)
    }
}
