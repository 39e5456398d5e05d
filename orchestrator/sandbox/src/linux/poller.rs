//! One match's epoll set.

use std::cell::Cell;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};

use rustix::event::epoll::{self, CreateFlags, Event, EventData, EventFlags};

/// The name under which one or more descriptors are reported ready. It is a single bit.
#[derive(Clone, Copy)]
pub(super) struct Token(u64);

impl Token {
    pub const TIMER: Token = Token(1 << 63);
    /// For all that only needs to end a wait.
    pub const WAKER: Token = Token(1 << 62);
}

/// An epoll set, and the tokens that its waits have found ready.
pub(super) struct Poller {
    epoll: OwnedFd,
    ready: Cell<u64>,
    next_token: Cell<Token>,
}

impl Poller {
    pub fn new() -> io::Result<Poller> {
        Ok(Poller {
            epoll: epoll::create(CreateFlags::CLOEXEC)?,
            ready: Cell::new(0),
            next_token: Cell::new(Token(1)),
        })
    }

    /// Watches for `source` to be readable, under a new token.
    pub fn watch_readable(&self, source: impl AsFd) -> io::Result<Token> {
        let token = self.next_token.get();
        if token.0 >= Token::WAKER.0 {
            return Err(io::Error::other("too many bots in one match"));
        }
        self.next_token.set(Token(token.0 << 1));
        self.watch(source, token, EventFlags::IN)?;
        Ok(token)
    }

    pub fn watch(
        &self,
        source: impl AsFd,
        token: Token,
        events: EventFlags,
    ) -> rustix::io::Result<()> {
        epoll::add(&self.epoll, source, EventData::new_u64(token.0), events)
    }

    /// Stops watching `source`, if it is watched.
    pub fn unwatch(&self, source: impl AsFd) {
        _ = epoll::delete(&self.epoll, source);
    }

    /// Sleeps until something is ready.
    pub fn wait(&self) {
        let mut buffer = [const { MaybeUninit::<Event>::uninit() }; 64];
        loop {
            // A signal or a stop interrupts the wait.
            let Ok((events, _)) = epoll::wait(&self.epoll, &mut buffer, None) else {
                continue;
            };
            let mut ready = self.ready.get();
            for event in events {
                let data = event.data;
                ready |= data.u64();
            }
            self.ready.set(ready);
            return;
        }
    }

    /// Whether a wait has found `token` ready since it was last taken.
    pub fn take_ready(&self, token: Token) -> bool {
        let ready = self.ready.get();
        self.ready.set(ready & !token.0);
        ready & token.0 != 0
    }
}
