//! One match's event loop.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use socket2::Socket;

use crate::config::SandboxConfig;
use crate::fault::HostFault;
use crate::file_watcher::Subscription;
use crate::meter::Meter;
use crate::sandbox::Sandbox;
use crate::waker::Waker;

/// One match's event loop: it opens the bots' sandboxes, and waits for any of them.
pub trait Reactor<'h> {
    /// Prepares a sandbox for a bot. Nothing runs in it until it is launched.
    fn open(&mut self, config: &SandboxConfig<'_>) -> Result<Box<dyn Sandbox + 'h>, HostFault>;

    /// Sleeps from `now` until a sandbox has something to receive, the waker is called, or `until`.
    /// It may wake sooner.
    fn wait(&mut self, now: Instant, until: Instant) -> Wakeup;

    fn waker(&self) -> Waker;

    fn sockets(&self) -> SocketWatcher {
        SocketWatcher {
            waker: self.waker(),
            register: None,
        }
    }

    /// A watch of the reactor's own on `files`, if it can have one.
    fn watch_files(&self, _files: &[PathBuf]) -> Option<Subscription<'h>> {
        None
    }

    /// Keeps the calling thread and `sandboxes` to one core that no other match keeps to, and says
    /// whether there was one. If they `may_spin`, those that share memory get a core each instead,
    /// where the host has that many to spare.
    fn gather(&mut self, _sandboxes: &mut [&mut dyn Sandbox], _may_spin: bool) -> bool {
        false
    }

    /// Gives them all their cores back.
    fn scatter(&mut self, _sandboxes: &mut [&mut dyn Sandbox]) {}

    /// A meter for bots that run on the match's own thread, if this host has the fair clock.
    fn thread_meter(&self) -> Option<Box<dyn Meter>>;
}

/// The timing of one [`Reactor::wait`].
#[derive(Clone, Copy, Debug)]
pub struct Wakeup {
    /// When the wait ended.
    pub now: Instant,
    /// When it would have ended, had the host not delayed the referee.
    pub due: Instant,
    /// When the wait before it ended. What this one found had not come by then.
    pub previous: Instant,
    /// How long the referee was held in the wait without being in the queue for a core: stopped, or
    /// in a frozen machine.
    pub stall: Duration,
    /// How long it was held in that way at its work, between the two waits. `due` does not allow
    /// for it.
    pub stall_at_work: Duration,
}

impl Wakeup {
    /// A wakeup with no delay.
    pub fn at(now: Instant) -> Wakeup {
        Wakeup {
            now,
            due: now,
            previous: now,
            stall: Duration::ZERO,
            stall_at_work: Duration::ZERO,
        }
    }
}

type RegisterSocket = Rc<dyn Fn(&Socket) -> io::Result<()>>;

/// A handle that makes a reactor wake when a socket can be read or written.
#[derive(Clone)]
pub struct SocketWatcher {
    pub(crate) waker: Waker,
    /// Absent where sockets must be polled.
    pub(crate) register: Option<RegisterSocket>,
}

impl SocketWatcher {
    /// Watches `socket` until it is closed.
    pub fn watch(&self, socket: &Socket) -> Result<(), HostFault> {
        match &self.register {
            Some(register) => register(socket).map_err(HostFault::cannot("watch a socket")),
            None => Ok(()),
        }
    }

    /// Whether watching works here. If not, the caller must poll its sockets.
    pub fn sees_sockets(&self) -> bool {
        self.register.is_some()
    }

    /// Wakes the reactor.
    pub fn wake(&self) {
        (self.waker)();
    }
}
