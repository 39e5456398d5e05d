//! The seam between the referee and the operating system.
//!
//! A [`Reactor`] is one match's view of the host: it opens a [`Sandbox`] for each bot and waits for any of them. Linux
//! has a reactor with the fair clock and the sandbox. The portable one has neither.

mod cancellation;
mod copy;
pub mod file_watcher;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
mod portable;
mod program;
mod workspace;

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, io};

use socket2::{Domain, Socket};

pub use self::cancellation::Cancellation;
pub use self::copy::copy_folder;
pub use self::limits::{Breach, Limit, Limits, SandboxPolicy};
pub use self::program::Program;
use self::workspace::Workspace;
use crate::file_watcher::FileWatcher;

/// A reply quicker than this is charged its wall time, and a baseline this old is still used.
pub const QUICK: Duration = Duration::from_millis(1);

/// How often limits are checked, and so the longest that the referee sleeps.
pub const LIMIT_CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// How much of the end of a bot's stderr is kept.
const STDERR_BYTES: usize = 16 << 10;
/// A comma-separated list of what to do without: `linux`, `namespaces`, `network`, `cgroups`, `landlock`, `events`.
const WITHOUT: &str = "MAZEARENA_WITHOUT";

/// The host failed. No bot is to blame, and the match has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostFault(pub String);

impl HostFault {
    /// For `map_err`: says what could not be done, and why.
    pub fn cannot<E: fmt::Display>(action: &str) -> impl Fn(E) -> HostFault + '_ {
        move |error| HostFault(format!("can't {action}: {error}"))
    }
}

/// What all the matches of one process share.
pub struct Host {
    /// The `mazearena` binary, whose hidden commands are the helpers of a match.
    pub own_program: PathBuf,
    without: String,
    said: Mutex<BTreeSet<String>>,
    watcher: OnceLock<Option<FileWatcher>>,
    workspace: Workspace,
    #[cfg(target_os = "linux")]
    linux: linux::Shared,
}

fn descriptor_limit() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    None
}

impl Host {
    /// `own_program` is the `mazearena` binary.
    pub fn new(own_program: PathBuf) -> Host {
        Host {
            own_program,
            without: std::env::var(WITHOUT).unwrap_or_default(),
            said: Mutex::default(),
            watcher: OnceLock::new(),
            workspace: Workspace::default(),
            #[cfg(target_os = "linux")]
            linux: linux::Shared::new(),
        }
    }

    /// A new private folder that goes when it is dropped, or at the next start if this process is killed.
    pub fn temporary_folder(&self) -> Result<tempfile::TempDir, HostFault> {
        self.workspace
            .folder(false, 0)
            .map_err(HostFault::cannot("make a temporary folder"))
    }

    /// How many of `wanted` two-bot matches this process has the descriptors to play at once.
    pub fn room_for(&self, wanted: usize) -> usize {
        const PER_MATCH: u64 = 64;
        let room = descriptor_limit().map_or(wanted, |limit| {
            (limit / PER_MATCH).saturating_sub(1).max(1) as usize
        });
        if room < wanted {
            self.say_once(&format!(
                "the limit on open files allows {room} matches at once, not {wanted}; see `ulimit -n`"
            ));
        }
        room.min(wanted)
    }

    /// How many descriptors can be given to other uses than matches.
    pub fn spare_descriptors(&self) -> usize {
        descriptor_limit().map_or(usize::MAX, |limit| (limit / 2) as usize)
    }

    fn goes_without(&self, feature: &str) -> bool {
        self.without.split(',').any(|name| name.trim() == feature)
    }

    /// Warns, unless the same has been said before.
    pub fn say_once(&self, message: &str) {
        if self
            .said
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(message.into())
        {
            tracing::warn!("{message}");
        }
    }

    /// Applies the `sandbox` rule to a host that can't give the protections in `gap`.
    fn tolerate(&self, sandbox: SandboxPolicy, gap: &str) -> Result<(), HostFault> {
        match sandbox {
            SandboxPolicy::Require => {
                return Err(HostFault(format!(
                    "the rules require the sandbox, but {gap}"
                )));
            }
            SandboxPolicy::Auto => self.say_once(gap),
            SandboxPolicy::Off => {}
        }
        Ok(())
    }

    /// The one file watcher, since a user may have few. Without it, file bots are polled.
    pub fn watcher(&self) -> Option<&FileWatcher> {
        let start = || {
            let watcher = FileWatcher::start(hurry_this_thread);
            watcher
                .inspect_err(|error| {
                    tracing::warn!("no file events ({error}), so file bots are polled")
                })
                .ok()
        };
        self.watcher
            .get_or_init(|| {
                if self.goes_without("events") {
                    None
                } else {
                    start()
                }
            })
            .as_ref()
    }

    /// A reactor for the calling thread.
    pub fn reactor(&self) -> Result<Box<dyn Reactor<'_> + '_>, HostFault> {
        #[cfg(target_os = "linux")]
        if !self.goes_without("linux") {
            return Ok(Box::new(linux::Hall::new(self)?));
        }
        Ok(Box::new(portable::Hall::new(self)))
    }
}

fn hurry_this_thread() {
    #[cfg(target_os = "linux")]
    linux::hurry_this_thread();
}

/// Wakes a reactor from another thread.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// Has a reactor wake for a socket's news.
#[derive(Clone)]
pub struct SocketWatcher {
    waker: Waker,
    /// Absent where sockets must be polled.
    watch: Option<SocketWatch>,
}

type SocketWatch = Rc<dyn Fn(&Socket) -> io::Result<()>>;

impl SocketWatcher {
    /// Watches `socket` until it is closed.
    pub fn watch(&self, socket: &Socket) -> Result<(), HostFault> {
        self.watch
            .as_ref()
            .map_or(Ok(()), |watch| watch(socket))
            .map_err(HostFault::cannot("watch a socket"))
    }

    pub fn sees_sockets(&self) -> bool {
        self.watch.is_some()
    }

    pub fn ring(&self) {
        (self.waker)();
    }
}

/// One look at the bots, after a wait.
#[derive(Clone, Copy, Debug)]
pub struct Wakeup {
    pub now: Instant,
    /// When the referee would have looked, had the host not kept it waiting.
    pub due: Instant,
    /// The look before this one, which found nothing.
    pub previous: Instant,
    /// How long the referee was held in the wait without being in the queue for a core: stopped, or in a frozen machine.
    pub stall: Duration,
    /// How long it was held in that way at its work, between the previous look and the wait. `due` does not allow for it.
    pub stall_at_work: Duration,
}

impl Wakeup {
    /// A look with no delay.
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

/// One match's view of the host.
pub trait Reactor<'h> {
    /// Prepares a place for a bot. Nothing runs in it until it is launched.
    fn open(&mut self, plan: &SandboxConfig<'_>) -> Result<Box<dyn Sandbox + 'h>, HostFault>;
    /// Sleeps from `now` until a cell has news, the waker rings, or `until`. It may wake sooner.
    fn wait(&mut self, now: Instant, until: Instant) -> Wakeup;
    fn waker(&self) -> Waker;
    fn sockets(&self) -> SocketWatcher {
        SocketWatcher {
            waker: self.waker(),
            watch: None,
        }
    }
    /// A meter for bots that run on the match's own thread, where the fair clock is to be had.
    fn thread_meter(&self) -> Option<Box<dyn Meter>>;
}

/// What a program may do with the bot's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Read it. It writes to a scratch folder.
    Read,
    /// Work in a private copy of it.
    Copy,
    /// Write in the folder itself.
    Build,
}

/// What to run in a cell.
pub struct SandboxConfig<'a> {
    pub program: Program,
    pub folder: &'a Path,
    pub access: Access,
    /// Whether stdin and stdout carry messages. Otherwise stdin is empty, and stdout joins stderr.
    pub talks: bool,
    /// The one port on which it may listen.
    pub port: Option<u16>,
    pub sandbox: SandboxPolicy,
    pub limits: Limits,
}

impl SandboxConfig<'_> {
    /// The program's whole environment, given its writable folder.
    fn environment(&self, home: &Path) -> Vec<(OsString, OsString)> {
        let clean = [
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("LANG", "C.UTF-8"),
        ];
        let mut variables: std::collections::BTreeMap<OsString, OsString> = match self.sandbox {
            SandboxPolicy::Off => std::env::vars_os().collect(),
            _ => clean
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .chain([("HOME".into(), home.into())])
                .collect(),
        };
        variables.insert("TMPDIR".into(), home.into());
        variables.extend(
            self.program
                .environment
                .iter()
                .map(|(name, value)| (name.into(), value.clone())),
        );
        variables.into_iter().collect()
    }
}

/// Where one bot's processes live. Dropping it ends them all.
pub trait Sandbox {
    /// Starts the program, or starts it again after it has exited.
    fn launch(&mut self) -> Result<(), HostFault>;
    /// The bot's writable folder, by a path that the referee can use.
    fn home(&self) -> PathBuf;
    /// Writes to stdin. What does not fit now follows during later calls to `receive`.
    fn send(&mut self, bytes: &[u8]);
    /// Appends what has come on stdout, drains stderr, and notices an exit. It never blocks.
    fn receive(&mut self, out: &mut Vec<u8>);
    /// How the program ended, once all its output has been received.
    fn exit(&self) -> Option<&Exit>;
    /// What went wrong on the host's side, if anything has.
    fn failure(&self) -> Option<&HostFault> {
        None
    }
    fn close_input(&mut self);
    /// Whether it has a network of its own, in which any port is free.
    fn has_own_network(&self) -> bool {
        false
    }
    /// A new TCP socket in that network.
    fn inner_socket(&mut self, _domain: Domain) -> Option<io::Result<Socket>> {
        None
    }
    /// The limit that the bot has passed, if any.
    fn breach(&mut self) -> Option<Breach>;
    fn meter(&mut self) -> Option<&mut dyn Meter>;
    fn protections(&self) -> Vec<String>;
    /// Begins to end every process, without waiting.
    fn kill(&mut self);
    /// Ends every process, and returns the tail of stderr.
    fn close(&mut self) -> String;
}

/// What a bot has used since [`Meter::start`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Over all its threads and processes.
    pub cpu: Duration,
    /// Waits for a core that have ended, summed over its threads.
    pub waited: Duration,
    /// The most that any one thread waited.
    pub longest_wait: Duration,
    /// Whether a thread is on a core or in the queue for one, so that a wait may be under way.
    pub runnable: bool,
    /// How many threads have run.
    pub busy_threads: u32,
    /// Whether it is one thread that has not slept, unless it is in its first sleep now.
    pub unbroken: bool,
}

/// Measures and pauses a bot, for the fair clock.
pub trait Meter {
    /// Takes the baseline. Unless `exact`, a recent reading will do. The bot may be left paused.
    fn start(&mut self, now: Instant, exact: bool);
    fn read(&mut self) -> Usage;
    /// How often to read while the bot thinks, so that threads that come and go are seen.
    fn interval(&self, allowance: Duration) -> Duration;
    fn pause(&mut self);
    fn resume(&mut self);
}

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    NeverStarted(String),
}

/// The end of a stream.
#[derive(Default)]
struct Tail(VecDeque<u8>);

impl Tail {
    fn push(&mut self, bytes: &[u8]) {
        self.0
            .extend(&bytes[bytes.len().saturating_sub(STDERR_BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(STDERR_BYTES));
    }

    fn text(&mut self) -> String {
        String::from_utf8_lossy(self.0.make_contiguous()).into_owned()
    }
}
