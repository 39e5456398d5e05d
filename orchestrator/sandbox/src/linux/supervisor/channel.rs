//! The socket between the referee and a supervisor, and the messages on it.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, SocketFlags, SocketType,
};

/// What the referee asks of a supervisor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    /// Start the bot, after killing what is left of its last run.
    Launch,
    /// Make a TCP socket in the bot's network.
    Socket(AddressFamily),
}

impl Request {
    /// A request is one byte: this, or else an address family.
    const LAUNCH: u8 = 0;

    /// Reads the next request. It is `None` once the referee has closed the channel.
    pub(super) fn receive(channel: BorrowedFd<'_>) -> Option<Request> {
        let mut byte = [0];
        let length = rustix::io::read(channel, &mut byte).ok()?;
        if length == 0 {
            return None;
        }
        Some(match byte {
            [Request::LAUNCH] => Request::Launch,
            [family] => Request::Socket(AddressFamily::from_raw(family.into())),
        })
    }

    fn to_byte(self) -> u8 {
        match self {
            Request::Launch => Request::LAUNCH,
            Request::Socket(family) => family.as_raw() as u8,
        }
    }
}

/// What a supervisor tells the referee.
#[derive(Debug)]
pub(crate) enum SupervisorReport {
    /// The sandbox is set up.
    Ready,
    /// The host failed.
    Failed { errno: i32 },
    /// The namespaces could not be set up.
    NoNamespaces { errno: i32 },
    /// The program could not be executed.
    NeverStarted { errno: i32 },
    /// The program ended.
    Ended { wait_status: i32 },
    /// The socket that was asked for.
    Socket(OwnedFd),
    /// The socket that was asked for could not be made.
    NoSocket { errno: i32 },
}

/// A report is sent as its kind and a number, each a native `i32`.
const REPORT_BYTES: usize = 8;
const READY: i32 = 0;
const FAILED: i32 = 1;
const NEVER_STARTED: i32 = 2;
const ENDED: i32 = 3;
const SOCKET: i32 = 4;
const NO_NAMESPACES: i32 = 5;

impl SupervisorReport {
    /// Sends the report, without allocating. A referee that has gone needs none, so an error is
    /// seldom of interest.
    pub(super) fn send(&self, channel: BorrowedFd<'_>) -> rustix::io::Result<()> {
        let (kind, number) = match *self {
            SupervisorReport::Ready => (READY, 0),
            SupervisorReport::Failed { errno } => (FAILED, errno),
            SupervisorReport::NoNamespaces { errno } => (NO_NAMESPACES, errno),
            SupervisorReport::NeverStarted { errno } => (NEVER_STARTED, errno),
            SupervisorReport::Ended { wait_status } => (ENDED, wait_status),
            SupervisorReport::Socket(_) => (SOCKET, 0),
            SupervisorReport::NoSocket { errno } => (SOCKET, errno),
        };
        let words = [kind.to_ne_bytes(), number.to_ne_bytes()];
        let data = [IoSlice::new(words.as_flattened())];

        let sockets;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if let SupervisorReport::Socket(socket) = self {
            sockets = [socket.as_fd()];
            ancillary.push(SendAncillaryMessage::ScmRights(&sockets));
        }
        rustix::net::sendmsg(channel, &data, &mut ancillary, SendFlags::NOSIGNAL)?;
        Ok(())
    }

    fn decode(kind: i32, number: i32, socket: Option<OwnedFd>) -> SupervisorReport {
        match kind {
            READY => SupervisorReport::Ready,
            NO_NAMESPACES => SupervisorReport::NoNamespaces { errno: number },
            NEVER_STARTED => SupervisorReport::NeverStarted { errno: number },
            ENDED => SupervisorReport::Ended {
                wait_status: number,
            },
            SOCKET => match socket {
                Some(socket) => SupervisorReport::Socket(socket),
                None => SupervisorReport::NoSocket { errno: number },
            },
            _ => SupervisorReport::Failed { errno: number },
        }
    }
}

/// The referee's end of its socket to a supervisor.
pub(crate) struct Channel {
    socket: OwnedFd,
}

impl Channel {
    /// A new channel, and the supervisor's end of it.
    pub fn new() -> io::Result<(Channel, OwnedFd)> {
        let (socket, supervisor_end) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Channel { socket }, supervisor_end))
    }

    pub fn send(&self, request: Request) -> io::Result<()> {
        rustix::net::send(&self.socket, &[request.to_byte()], SendFlags::NOSIGNAL)?;
        Ok(())
    }

    /// Waits for the next report.
    pub fn receive(&self) -> io::Result<SupervisorReport> {
        self.receive_with(RecvFlags::empty())
    }

    /// The next report, if one has come.
    pub fn try_receive(&self) -> io::Result<Option<SupervisorReport>> {
        match self.receive_with(RecvFlags::DONTWAIT) {
            Ok(report) => Ok(Some(report)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn receive_with(&self, flags: RecvFlags) -> io::Result<SupervisorReport> {
        let mut words = [[0u8; 4]; 2];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let received = rustix::io::retry_on_intr(|| {
            rustix::net::recvmsg(
                &self.socket,
                &mut [IoSliceMut::new(words.as_flattened_mut())],
                &mut ancillary,
                flags | RecvFlags::CMSG_CLOEXEC,
            )
        })?;
        if received.bytes != REPORT_BYTES {
            return Err(io::Error::other("its supervisor was killed"));
        }
        let socket = match ancillary.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(mut descriptors)) => descriptors.next(),
            _ => None,
        };
        let [kind, number] = words.map(i32::from_ne_bytes);
        Ok(SupervisorReport::decode(kind, number, socket))
    }

    /// Tells the supervisor to kill the bot and to end.
    pub fn shut_down(&self) {
        // Unlike closing the socket, this works even while a child that another thread is starting
        // holds a copy of it.
        _ = rustix::net::shutdown(&self.socket, Shutdown::Write);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
