//! The Linux reactor: one epoll set a match, and a sandboxed cell a bot.

mod cell;
mod cgroup;
mod disk;
mod files;
mod filter;
mod procfs;
mod tree;
mod warden;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rustix::event::{EventfdFlags, epoll, eventfd};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::time::{
    ClockId, Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec,
};

use self::procfs::{ProcFile, Schedule};
use super::{
    Host, HostFault, Meter, Reactor, Sandbox, SandboxConfig, SocketWatcher, Usage, Waker, Wakeup,
};
use crate::QUICK;

/// A sleep shorter than this was no sleep: the news was there already.
const NO_SLEEP: Duration = Duration::from_micros(30);
/// A timer that is later than this, with no wait for a core to show for it, was held up by a stall.
const TIMER_SLACK: Duration = Duration::from_micros(500);
const TIMER: u64 = 1 << 63;
const BELL: u64 = 1 << 62;

/// What is found out about the kernel once.
pub(super) struct Shared {
    /// Settled by the first cell.
    has_namespaces: OnceLock<bool>,
    has_network_namespaces: OnceLock<bool>,
    cgroups: OnceLock<Option<cgroup::Cgroups>>,
}

impl Shared {
    pub fn new() -> Shared {
        // A soft limit of 1,024 descriptors is common, and too few for many matches at once.
        let limit = getrlimit(Resource::Nofile);
        _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: limit.maximum.map(|most| most.min(1 << 16)),
                ..limit
            },
        );
        Shared {
            has_namespaces: OnceLock::new(),
            has_network_namespaces: OnceLock::new(),
            cgroups: OnceLock::new(),
        }
    }
}

/// Asks for the shortest time slice, which lets a thread that mostly sleeps have a core as soon as it wakes. It needs
/// no privilege and gives no larger share. Kernels before 6.12 ignore it, and favour sleepers anyway.
#[expect(unsafe_code)]
pub(super) fn hurry_this_thread() {
    // SAFETY: the struct is all integers, and the kernel is given its size for both calls.
    unsafe {
        let mut attributes: libc::sched_attr = std::mem::zeroed();
        if libc::syscall(
            libc::SYS_sched_getattr,
            0,
            &raw mut attributes,
            size_of::<libc::sched_attr>(),
            0,
        ) == 0
            && attributes.sched_policy == libc::SCHED_OTHER as u32
        {
            attributes.sched_runtime = 100_000;
            attributes.sched_flags = libc::SCHED_FLAG_RESET_ON_FORK as u64;
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0);
        }
    }
}

/// The epoll set, and which of its descriptors the last wait found ready: one bit each.
struct Poller {
    epoll: OwnedFd,
    ready: std::cell::Cell<u64>,
    next_bit: std::cell::Cell<u64>,
}

impl Poller {
    fn add(&self, source: impl AsFd, flags: epoll::EventFlags) -> io::Result<u64> {
        let bit = self.next_bit.replace(self.next_bit.get() << 1);
        if bit >= BELL {
            return Err(io::Error::other("too many bots in one match"));
        }
        epoll::add(&self.epoll, source, epoll::EventData::new_u64(bit), flags)?;
        Ok(bit)
    }

    /// Whether any of `bits` is ready. Each is reported once.
    fn take(&self, bits: u64) -> bool {
        self.ready.replace(self.ready.get() & !bits) & bits != 0
    }
}

pub(super) struct Hall<'h> {
    host: &'h Host,
    poller: Rc<Poller>,
    waker: Arc<OwnedFd>,
    /// Left running between waits, because setting a timer for each costs a good part of a round trip.
    timer: OwnedFd,
    timer_due: Option<Instant>,
    schedstat: ProcFile,
    /// The last reading of this thread's counters, and when it was taken.
    schedule: (Schedule, Instant),
    previous: Instant,
}

impl<'h> Hall<'h> {
    pub fn new(host: &'h Host) -> Result<Hall<'h>, HostFault> {
        hurry_this_thread();
        let make = || -> io::Result<Hall<'h>> {
            let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
            let waker = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
            let timer =
                rustix::time::timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC)?;
            // Edge-triggered, so that neither has to be read.
            for (source, bit) in [(&waker, BELL), (&timer, TIMER)] {
                epoll::add(
                    &epoll,
                    source,
                    epoll::EventData::new_u64(bit),
                    epoll::EventFlags::IN | epoll::EventFlags::ET,
                )?;
            }
            let poller = Rc::new(Poller {
                epoll,
                ready: 0.into(),
                next_bit: 1.into(),
            });
            let schedstat = ProcFile::new("/proc/thread-self/schedstat".into(), true);
            let now = Instant::now();
            Ok(Hall {
                host,
                poller,
                waker: waker.into(),
                timer,
                timer_due: None,
                schedstat,
                schedule: (Schedule::default(), now),
                previous: now,
            })
        };
        let mut hall = make().map_err(HostFault::cannot("set up a match"))?;
        hall.new_wait(hall.previous);
        Ok(hall)
    }

    /// How long this thread has waited for a core since the last reading.
    fn new_wait(&mut self, now: Instant) -> Duration {
        let schedule = self
            .schedstat
            .schedule(&mut Vec::new())
            .unwrap_or(self.schedule.0);
        schedule.waited.saturating_sub(
            std::mem::replace(&mut self.schedule, (schedule, now))
                .0
                .waited,
        )
    }

    /// Brings the counters up to date before a wait. Returns the time after that, and how much of the time since the last
    /// look was neither this thread's work nor its wait for a core.
    fn account_for_work(&mut self, mut now: Instant) -> (Instant, Duration) {
        let cpu_before = self.schedule.0.cpu;
        let mut waited = Duration::ZERO;
        // The thread may lose its core in the first reading.
        for _ in 0..2 {
            if now - self.schedule.1 > QUICK {
                waited += self.new_wait(now);
                now = Instant::now();
            }
        }
        let rest = (now - self.previous).saturating_sub(waited);
        if rest <= QUICK {
            return (now, Duration::ZERO);
        }
        (
            now,
            rest.saturating_sub(thread_cpu().saturating_sub(cpu_before)),
        )
    }
}

impl<'h> Reactor<'h> for Hall<'h> {
    fn open(&mut self, plan: &SandboxConfig<'_>) -> Result<Box<dyn Sandbox + 'h>, HostFault> {
        Ok(Box::new(cell::Room::open(self.host, &self.poller, plan)?))
    }

    fn wait(&mut self, now: Instant, until: Instant) -> Wakeup {
        let (entered, stall_at_work) = self.account_for_work(now);
        if self.timer_due.is_none_or(|due| due > until) {
            let delay = until
                .saturating_duration_since(entered)
                .max(Duration::from_nanos(1));
            let setting = Itimerspec {
                it_interval: Timespec::default(),
                it_value: delay.try_into().unwrap_or_default(),
            };
            // Only a wrong descriptor or time can fail.
            _ = rustix::time::timerfd_settime(&self.timer, TimerfdTimerFlags::empty(), &setting);
            self.timer_due = Some(entered + delay);
        }
        let mut events = [const { std::mem::MaybeUninit::<epoll::Event>::uninit() }; 64];
        let ready = loop {
            // A signal or a stop interrupts the wait.
            if let Ok((events, _)) = epoll::wait(&self.poller.epoll, &mut events, None) {
                break events
                    .iter()
                    .fold(0, |ready, event| ready | { event.data }.u64());
            }
        };
        self.poller.ready.set(self.poller.ready.get() | ready);

        let now = Instant::now();
        let mut look = Wakeup {
            previous: std::mem::replace(&mut self.previous, now),
            stall_at_work,
            ..Wakeup::at(now)
        };
        if now - entered >= QUICK / 4 {
            look.due = now - self.new_wait(now).min(now - entered);
        }
        // The timer need not have rung: a stall can come before it is set, or after other news has ended the wait.
        let missed = self
            .timer_due
            .map(|due| due.max(entered))
            .filter(|&due| look.due > due + TIMER_SLACK);
        self.timer_due
            .take_if(|_| ready & TIMER != 0 || missed.is_some());
        if let Some(timer_due) = missed {
            look.stall = look.due - timer_due;
            look.due = timer_due;
        } else if look.due - entered < NO_SLEEP && entered - look.previous >= QUICK / 4 {
            // The news came at some time while the referee was busy or off its core.
            look.due = look.previous;
        }
        look
    }

    fn waker(&self) -> Waker {
        let waker = self.waker.clone();
        Arc::new(move || _ = rustix::io::write(&waker, &1u64.to_ne_bytes()))
    }

    fn sockets(&self) -> SocketWatcher {
        let poller = self.poller.clone();
        let flags = epoll::EventFlags::IN | epoll::EventFlags::OUT | epoll::EventFlags::ET;
        let watch = move |socket: &socket2::Socket| {
            Ok(epoll::add(
                &poller.epoll,
                socket,
                epoll::EventData::new_u64(BELL),
                flags,
            )?)
        };
        SocketWatcher {
            waker: self.waker(),
            watch: Some(Rc::new(watch)),
        }
    }

    fn thread_meter(&self) -> Option<Box<dyn Meter>> {
        Some(Box::new(ThreadMeter {
            cpu: Duration::ZERO,
        }))
    }
}

/// Meters a house bot, which never sleeps: whatever is not CPU time is the host's.
struct ThreadMeter {
    cpu: Duration,
}

fn thread_cpu() -> Duration {
    rustix::time::clock_gettime(ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}

impl Meter for ThreadMeter {
    fn start(&mut self, _now: Instant, _exact: bool) {
        self.cpu = thread_cpu();
    }

    fn read(&mut self) -> Usage {
        Usage {
            cpu: thread_cpu().saturating_sub(self.cpu),
            waited: Duration::MAX,
            busy_threads: 1,
            ..Usage::default()
        }
    }

    fn interval(&self, allowance: Duration) -> Duration {
        allowance
    }

    fn pause(&mut self) {}

    fn resume(&mut self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    /// To the counters, a sleep is the same as a freeze.
    const FREEZE: Duration = Duration::from_millis(300);

    fn look_now(hall: &mut Hall<'_>) -> Wakeup {
        hall.wait(Instant::now(), Instant::now())
    }

    #[test]
    fn a_freeze_between_waits_is_a_stall_but_work_is_not() {
        let host = Host::new("mazearena".into());
        let work = Duration::from_millis(50);
        let mut hall = Hall::new(&host).unwrap();
        look_now(&mut hall);
        std::thread::sleep(FREEZE);
        let look = look_now(&mut hall);
        assert!(look.stall_at_work > FREEZE / 2, "{look:?}");

        let end = thread_cpu() + work;
        while thread_cpu() < end {}
        let look = look_now(&mut hall);
        assert!(
            look.stall_at_work + work <= look.now - look.previous + QUICK,
            "{look:?}"
        );
    }

    #[test]
    fn a_freeze_before_the_timer_is_set_is_a_stall_though_other_news_ends_the_wait() {
        let host = Host::new("mazearena".into());
        let mut hall = Hall::new(&host).unwrap();
        let entered = hall.previous;
        std::thread::sleep(FREEZE);
        hall.waker()();
        let look = hall.wait(entered, entered + FREEZE / 10);
        assert!(look.stall > FREEZE / 2, "{look:?}");
    }
}
