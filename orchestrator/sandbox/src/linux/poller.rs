//! One match's epoll set.

use std::cell::{Cell, RefCell};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::rc::Rc;

use rustix::event::epoll::{self, CreateFlags, Event, EventData, EventFlags};

use super::shared_memory::{RefereeEnd, sleep_unless_news};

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
    /// The shared memory on which a wait spins before it sleeps.
    spun_on: RefCell<Vec<Rc<RefereeEnd>>>,
}

impl Poller {
    pub fn new() -> io::Result<Poller> {
        Ok(Poller {
            epoll: epoll::create(CreateFlags::CLOEXEC)?,
            ready: Cell::new(0),
            next_token: Cell::new(Token(1)),
            spun_on: RefCell::default(),
        })
    }

    /// Watches for `source` to be readable, under a new token.
    pub fn watch_readable(&self, source: impl AsFd) -> io::Result<Token> {
        self.watch_under_new_token(source, EventFlags::IN)
    }

    pub fn watch_under_new_token(
        &self,
        source: impl AsFd,
        events: EventFlags,
    ) -> io::Result<Token> {
        let token = self.next_token.get();
        if token.0 >= Token::WAKER.0 {
            return Err(io::Error::other("too many bots in one match"));
        }
        self.next_token.set(Token(token.0 << 1));
        self.watch(source, token, events)?;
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

    /// Has waits spin on `memory`, and its program too, or else stops that.
    pub fn set_spinning(&self, memory: &Rc<RefereeEnd>, is_spinning: bool) {
        memory.allow_spinning(is_spinning);
        let mut spun_on = self.spun_on.borrow_mut();
        spun_on.retain(|other| !Rc::ptr_eq(other, memory));
        if is_spinning {
            spun_on.push(memory.clone());
        }
    }

    /// Waits until something is ready.
    pub fn wait(&self) {
        let spun_on = self.spun_on.borrow();
        if spun_on.is_empty() {
            self.sleep();
        } else {
            sleep_unless_news(&spun_on, || self.sleep());
        }
    }

    fn sleep(&self) {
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
