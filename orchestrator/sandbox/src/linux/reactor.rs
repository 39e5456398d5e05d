//! The Linux event loop. Beside waiting, it measures how far the host has delayed the referee, so
//! that no bot is charged for that.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::epoll::EventFlags;
use rustix::event::{EventfdFlags, eventfd};
use rustix::time::{
    Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create,
    timerfd_settime,
};
use socket2::Socket;

use super::diagnosis;
use super::gathering::Gathering;
use super::poller::{Poller, Token};
use super::procfs::{ProcFile, SchedStat};
use super::scheduling::request_short_time_slice;
use super::setup::SandboxSetup;
use super::state::LinuxState;
use super::thread_meter::{ThreadMeter, thread_cpu};
use crate::config::{Access, Messages, SandboxConfig};
use crate::context::HostContext;
use crate::fault::HostFault;
use crate::file_watcher::Subscription;
use crate::limits::{Limits, SandboxPolicy};
use crate::meter::{Meter, QUICK_REPLY};
use crate::missing::MissingProtection;
use crate::program::Program;
use crate::reactor::{Reactor, SocketWatcher, Wakeup};
use crate::sandbox::Sandbox;
use crate::waker::Waker;

/// A sleep shorter than this was no sleep: something was ready already.
const NO_SLEEP: Duration = Duration::from_micros(30);
/// A delay shorter than this is not worth accounting for.
const NEGLIGIBLE: Duration = QUICK_REPLY.checked_div(4).unwrap();
/// A timer that is later than this, with no wait for a core to show for it, was held up by a stall.
const TIMER_SLACK: Duration = Duration::from_micros(500);

/// A reactor on epoll, whose sandboxes are contained and metered.
pub(crate) struct LinuxReactor<'h> {
    context: &'h HostContext,
    state: &'h LinuxState,
    poller: Rc<Poller>,
    waker: Arc<OwnedFd>,
    /// It is left running between waits, because setting it for each costs a good part of a round
    /// trip to a bot.
    timer: OwnedFd,
    timer_due: Option<Instant>,
    counters: OwnCounters,
    previous_wakeup: Instant,
    gathering: Option<Gathering>,
}

/// The scheduler's counters for the reactor's own thread.
struct OwnCounters {
    file: ProcFile,
    /// Absent until they are needed, which they never are in a match between house bots.
    last: Option<SchedStat>,
    read_at: Instant,
}

impl OwnCounters {
    fn new(now: Instant) -> OwnCounters {
        OwnCounters {
            file: ProcFile::new("/proc/thread-self/schedstat".into(), true),
            last: None,
            read_at: now,
        }
    }

    /// Takes the first reading, unless that has been done.
    fn start(&mut self) {
        if self.last.is_none() {
            self.refresh(Instant::now());
        }
    }

    /// Reads them again, and returns how long the thread has waited for a core since the last time.
    fn refresh(&mut self, now: Instant) -> Duration {
        self.read_at = now;
        let Some(reading) = self.file.schedstat(&mut Vec::new()) else {
            return Duration::ZERO;
        };
        let before = self.last.replace(reading).unwrap_or(reading);
        reading.waited.saturating_sub(before.waited)
    }
}

/// The end of the referee's work between two waits.
struct EndOfWork {
    at: Instant,
    /// How much of the time since the last wait was neither work nor a wait for a core.
    stall: Duration,
}

impl<'h> LinuxReactor<'h> {
    pub fn new(
        context: &'h HostContext,
        state: &'h LinuxState,
    ) -> Result<LinuxReactor<'h>, HostFault> {
        request_short_time_slice();
        LinuxReactor::create(context, state).map_err(HostFault::cannot("set up a match"))
    }

    fn create(context: &'h HostContext, state: &'h LinuxState) -> io::Result<LinuxReactor<'h>> {
        let poller = Poller::new()?;
        let waker = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let timer = timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC)?;
        // Edge-triggered, so that neither has to be read.
        poller.watch(&waker, Token::WAKER, EventFlags::IN | EventFlags::ET)?;
        poller.watch(&timer, Token::TIMER, EventFlags::IN | EventFlags::ET)?;
        state.reactors.fetch_add(1, Ordering::Relaxed);
        let now = Instant::now();
        Ok(LinuxReactor {
            context,
            state,
            poller: Rc::new(poller),
            waker: Arc::new(waker),
            timer,
            timer_due: None,
            counters: OwnCounters::new(now),
            previous_wakeup: now,
            gathering: None,
        })
    }

    /// Sets up the sandbox of a server, which wants every protection, and sees what it gets.
    pub fn missing_protections(&self) -> Result<Vec<MissingProtection>, HostFault> {
        let folder = self.context.temporary_folder()?;
        let config = SandboxConfig {
            program: Program::default(),
            folder: folder.path(),
            access: Access::Read,
            messages: Messages::None,
            port: Some(u16::MAX),
            sandbox: SandboxPolicy::Auto,
            limits: Limits {
                memory: 1 << 30,
                processes: 1,
                disk: 1 << 20,
            },
        };
        let setup = self.setup(&config);
        let had = setup.open_strongest()?.protections;
        Ok(diagnosis::missing_protections(
            self.context,
            had,
            setup.landlock(),
        ))
    }

    fn setup<'a>(&'a self, config: &'a SandboxConfig<'a>) -> SandboxSetup<'a, 'h> {
        SandboxSetup {
            context: self.context,
            state: self.state,
            poller: &self.poller,
            config,
        }
    }

    /// Whether every match of this process could have `cores` to itself.
    fn has_cores_to_spare(&self, cores: usize) -> bool {
        let matches = self.state.reactors.load(Ordering::Relaxed);
        std::thread::available_parallelism().is_ok_and(|all| matches * cores <= all.get())
    }

    /// Brings the counters up to date before a wait.
    fn account_for_work(&mut self, mut now: Instant) -> EndOfWork {
        self.counters.start();
        let cpu_before = self.counters.last.unwrap_or_default().cpu;
        let mut waited = Duration::ZERO;
        // The thread may lose its core in the first reading.
        for _ in 0..2 {
            if now - self.counters.read_at > QUICK_REPLY {
                waited += self.counters.refresh(now);
                now = Instant::now();
            }
        }
        let not_queued = (now - self.previous_wakeup).saturating_sub(waited);
        let stall = if not_queued > QUICK_REPLY {
            let worked = thread_cpu().saturating_sub(cpu_before);
            not_queued.saturating_sub(worked)
        } else {
            Duration::ZERO
        };
        EndOfWork { at: now, stall }
    }

    /// Sets the timer, unless it will fire by `until` already.
    fn set_timer(&mut self, now: Instant, until: Instant) {
        if self.timer_due.is_some_and(|due| due <= until) {
            return;
        }
        // A delay of zero would turn the timer off.
        let delay = until
            .saturating_duration_since(now)
            .max(Duration::from_nanos(1));
        let setting = Itimerspec {
            it_interval: Timespec::default(),
            it_value: delay.try_into().unwrap_or_default(),
        };
        // Only a wrong descriptor or time can fail.
        _ = timerfd_settime(&self.timer, TimerfdTimerFlags::empty(), &setting);
        self.timer_due = Some(now + delay);
    }

    /// When the timer should have ended a wait that began at `entered`, if that is well before
    /// `woken`. It need not have fired: a stall can come before it is set, or after something else
    /// has ended the wait.
    fn missed_timer(&self, entered: Instant, woken: Instant) -> Option<Instant> {
        let due = self.timer_due?.max(entered);
        (woken > due + TIMER_SLACK).then_some(due)
    }
}

impl Drop for LinuxReactor<'_> {
    fn drop(&mut self) {
        self.state.reactors.fetch_sub(1, Ordering::Relaxed);
    }
}

impl<'h> Reactor<'h> for LinuxReactor<'h> {
    fn open(&mut self, config: &SandboxConfig<'_>) -> Result<Box<dyn Sandbox + 'h>, HostFault> {
        self.counters.start();
        Ok(Box::new(self.setup(config).open()?))
    }

    fn wait(&mut self, now: Instant, until: Instant) -> Wakeup {
        let work = self.account_for_work(now);
        let entered = work.at;
        self.set_timer(entered, until);
        self.poller.wait();

        let now = Instant::now();
        let mut wakeup = Wakeup {
            previous: self.previous_wakeup,
            stall_at_work: work.stall,
            ..Wakeup::at(now)
        };
        self.previous_wakeup = now;

        let in_wait = now - entered;
        if in_wait >= NEGLIGIBLE {
            let queued = self.counters.refresh(now);
            wakeup.due = now - queued.min(in_wait);
        }

        let missed_timer = self.missed_timer(entered, wakeup.due);
        let timer_fired = self.poller.take_ready(Token::TIMER);
        if timer_fired || missed_timer.is_some() {
            self.timer_due = None;
        }
        if let Some(timer_due) = missed_timer {
            wakeup.stall = wakeup.due - timer_due;
            wakeup.due = timer_due;
        } else if wakeup.due - entered < NO_SLEEP && entered - wakeup.previous >= NEGLIGIBLE {
            // It became ready at some time while the referee was busy or off its core.
            wakeup.due = wakeup.previous;
        }
        wakeup
    }

    fn waker(&self) -> Waker {
        let waker = self.waker.clone();
        Arc::new(move || {
            _ = rustix::io::write(&waker, &1u64.to_ne_bytes());
        })
    }

    fn sockets(&self) -> SocketWatcher {
        let poller = self.poller.clone();
        let register = move |socket: &Socket| {
            let events = EventFlags::IN | EventFlags::OUT | EventFlags::ET;
            Ok(poller.watch(socket, Token::WAKER, events)?)
        };
        SocketWatcher {
            waker: self.waker(),
            register: Some(Rc::new(register)),
        }
    }

    fn watch_files(&self, files: &[PathBuf]) -> Option<Subscription<'h>> {
        if self.context.descriptors.is_tight() {
            return None;
        }
        self.state.inotify.subscribe(files, &self.poller)
    }

    fn gather(&mut self, sandboxes: &mut [&mut dyn Sandbox], may_spin: bool) -> bool {
        self.scatter(sandboxes);
        if self.context.descriptors.is_tight() {
            return false;
        }
        let may_spin = may_spin
            && sandboxes.iter().all(|sandbox| sandbox.shares_memory())
            && self.has_cores_to_spare(1 + sandboxes.len());
        self.gathering = Gathering::new(sandboxes, may_spin);
        self.gathering.is_some()
    }

    fn scatter(&mut self, sandboxes: &mut [&mut dyn Sandbox]) {
        if let Some(gathering) = self.gathering.take() {
            gathering.end(sandboxes);
        }
    }

    fn thread_meter(&self) -> Option<Box<dyn Meter>> {
        Some(Box::new(ThreadMeter::default()))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// To the counters, a sleep is the same as a freeze.
    const FREEZE: Duration = Duration::from_millis(300);

    fn wake_at_once(reactor: &mut LinuxReactor<'_>) -> Wakeup {
        reactor.wait(Instant::now(), Instant::now())
    }

    #[test]
    fn a_freeze_between_waits_is_a_stall_but_work_is_not() {
        let context = HostContext::from_environment();
        let state = LinuxState::new(Path::new("mazearena"), &context);
        let work = Duration::from_millis(50);
        let mut reactor = LinuxReactor::new(&context, &state).unwrap();
        wake_at_once(&mut reactor);
        std::thread::sleep(FREEZE);
        let wakeup = wake_at_once(&mut reactor);
        assert!(wakeup.stall_at_work > FREEZE / 2, "{wakeup:?}");

        let end = thread_cpu() + work;
        while thread_cpu() < end {}
        let wakeup = wake_at_once(&mut reactor);
        assert!(
            wakeup.stall_at_work + work <= wakeup.now - wakeup.previous + QUICK_REPLY,
            "{wakeup:?}"
        );
    }

    #[test]
    fn a_freeze_before_the_timer_is_set_is_a_stall_though_the_waker_ends_the_wait() {
        let context = HostContext::from_environment();
        let state = LinuxState::new(Path::new("mazearena"), &context);
        let mut reactor = LinuxReactor::new(&context, &state).unwrap();
        let entered = reactor.previous_wakeup;
        std::thread::sleep(FREEZE);
        reactor.waker()();
        let wakeup = reactor.wait(entered, entered + FREEZE / 10);
        assert!(wakeup.stall > FREEZE / 2, "{wakeup:?}");
    }
}
