//! A bot's whole tree of processes and threads: what it uses, and pausing it.
//!
//! The kernel forgets a thread's waits when the thread ends, so the tree is read repeatedly while the bot thinks, and
//! a thread that has gone is settled from its last reading.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::procfs::{ProcFile, Schedule, Status, field, numbers};
use crate::{LIMIT_CHECK_INTERVAL, Meter, QUICK, Usage};

/// Threads beyond these have their files opened for each reading, to spare descriptors.
const KEPT_OPEN: usize = 4;
/// The longest wait for a paused bot to leave its core or the queue.
const STILLNESS: Duration = Duration::from_millis(100);
/// CPU time that a bot can show after being paused without having cheated: a tick, and the pause itself.
const PAUSE_TOLERANCE: Duration = Duration::from_millis(12);

struct Thread {
    process: i32,
    files: [ProcFile; 3],
    status: Status,
    schedule: Schedule,
    baseline: Schedule,
    baseline_sleeps: u64,
    /// Time spent runnable that the counters do not show yet.
    pending: Duration,
    scan: u64,
}

impl Thread {
    fn new(process: i32, id: i32, keep_open: bool) -> Thread {
        let files = ["status", "schedstat", "children"].map(|name| {
            ProcFile::new(
                format!("/proc/{process}/task/{id}/{name}").into(),
                keep_open,
            )
        });
        let (status, schedule, baseline, pending) = Default::default();
        Thread {
            process,
            files,
            status,
            schedule,
            baseline,
            baseline_sleeps: 0,
            pending,
            scan: 0,
        }
    }

    fn is_runnable(&self) -> bool {
        self.status.state == b'R'
    }

    fn is_on_core(&self) -> bool {
        self.schedule.arrivals > self.status.departures
    }

    /// Reads the state before the counters, so that a thread found asleep has no wait under way.
    fn read(
        &mut self,
        interval: Duration,
        buffer: &mut Vec<u8>,
        children: &mut Vec<i32>,
    ) -> Option<()> {
        let [status, schedstat, children_file] = &mut self.files;
        let status = status.status(buffer)?;
        let schedule = schedstat.schedule(buffer)?;
        children.extend(numbers(children_file.read(buffer)?).map(|child| child as i32));
        let shown = (schedule.cpu + schedule.waited)
            .saturating_sub(self.schedule.cpu + self.schedule.waited);
        self.status = status;
        self.schedule = schedule;
        self.pending = if self.is_runnable() {
            (self.pending + interval).saturating_sub(shown)
        } else {
            Duration::ZERO
        };
        Some(())
    }

    fn take_baseline(&mut self) {
        self.baseline = self.schedule;
        self.baseline_sleeps = self.status.sleeps;
        self.pending = Duration::ZERO;
    }

    /// Whether it has begun no sleep since the baseline, but the one that it is in. On a core, its counters are behind.
    fn ran_unbroken(&self) -> bool {
        !self.is_on_core()
            && self.status.sleeps == self.baseline_sleeps + u64::from(!self.is_runnable())
    }

    fn waited(&self) -> Duration {
        self.schedule.waited.saturating_sub(self.baseline.waited)
    }
}

#[derive(Default)]
struct Process {
    cpu: Duration,
    baseline: Duration,
}

/// The CPU time of a process, threads that have ended included.
#[expect(unsafe_code)]
fn process_cpu(process: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: each call writes only through the pointer that it is given, which is to a live local.
    let read = unsafe {
        libc::clock_getcpuclockid(process, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

pub(super) struct Tree {
    /// Its waits count, since it starts the bot, but it is never paused or charged.
    warden: i32,
    threads: BTreeMap<i32, Thread>,
    processes: BTreeMap<i32, Process>,
    /// What threads and processes that have gone used since the baseline.
    gone: Usage,
    scans: u64,
    scanned: Instant,
    /// The least that a scan has taken lately.
    scan_cost: Duration,
    /// Counts down the steps since a thread last came or went.
    restless: u8,
    /// Whether a reading since the baseline found it asleep. No counter shows a sleep that began before the baseline.
    was_idle: bool,
    paused: Vec<i32>,
    buffer: Vec<u8>,
}

impl Tree {
    pub fn new(warden: i32) -> Tree {
        Tree {
            warden,
            threads: BTreeMap::new(),
            processes: BTreeMap::new(),
            gone: Usage::default(),
            scans: 0,
            scanned: Instant::now() - 2 * QUICK,
            scan_cost: Duration::ZERO,
            restless: 0,
            was_idle: false,
            paused: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// Whether this kernel has the files that a scan reads.
    pub fn is_supported() -> bool {
        ["schedstat", "children"]
            .iter()
            .all(|name| fs::exists(format!("/proc/thread-self/{name}")).unwrap_or(false))
    }

    fn scan(&mut self) {
        let began = Instant::now();
        let interval = began - std::mem::replace(&mut self.scanned, began);
        self.scans += 1;
        let mut to_visit = vec![self.warden];
        while let Some(process) = to_visit.pop() {
            if self
                .visit(process, process, interval, &mut to_visit)
                .is_some_and(|threads| threads > 1)
            {
                let entries = fs::read_dir(format!("/proc/{process}/task"))
                    .into_iter()
                    .flatten()
                    .flatten();
                for id in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
                    self.visit(process, id, interval, &mut to_visit);
                }
            }
            if let Some(cpu) = process_cpu(process)
                .filter(|_| process != self.warden && self.threads.contains_key(&process))
            {
                self.processes.entry(process).or_default().cpu = cpu;
            }
        }
        self.settle_the_gone(interval);
        self.scan_cost = began
            .elapsed()
            .min(self.scan_cost * 2 + Duration::from_micros(20));
    }

    /// Reads one thread, unless this scan has already, and returns how many threads its process has.
    fn visit(
        &mut self,
        process: i32,
        id: i32,
        interval: Duration,
        children: &mut Vec<i32>,
    ) -> Option<u64> {
        let keep_open = self.threads.len() < KEPT_OPEN;
        let thread = self
            .threads
            .entry(id)
            .or_insert_with(|| Thread::new(process, id, keep_open));
        if thread.scan == self.scans {
            return None;
        }
        thread.read(interval, &mut self.buffer, children)?;
        thread.scan = self.scans;
        Some(thread.status.threads)
    }

    fn settle_the_gone(&mut self, interval: Duration) {
        // A list of children can skip one while a sibling exits, so a thread has gone only if it can't be read.
        let missed = self.threads.extract_if(.., |_, thread| {
            thread.scan != self.scans
                && thread
                    .read(interval, &mut self.buffer, &mut Vec::new())
                    .is_none()
        });
        for (id, thread) in missed {
            let was_queued = thread.is_runnable() && !thread.is_on_core();
            let waited = thread.waited()
                + if was_queued {
                    thread.pending + interval
                } else {
                    Duration::ZERO
                };
            self.gone.waited += waited;
            self.gone.longest_wait = self.gone.longest_wait.max(waited);
            self.gone.busy_threads += 1;
            if let Some(process) = self.processes.remove(&id) {
                self.gone.cpu += process.cpu.saturating_sub(process.baseline);
            }
            self.restless = 3;
        }
    }

    fn is_runnable(&self) -> bool {
        self.threads.values().any(Thread::is_runnable)
    }

    /// The bot's thread, if it has had no other since the baseline.
    fn lone_thread(&self) -> Option<&Thread> {
        let mut own = self
            .threads
            .values()
            .filter(|thread| thread.process != self.warden);
        own.next()
            .filter(|_| own.next().is_none() && self.gone.busy_threads == 0)
    }

    fn cpu(&self) -> Duration {
        self.gone.cpu
            + self
                .processes
                .values()
                .map(|process| process.cpu.saturating_sub(process.baseline))
                .sum::<Duration>()
    }

    fn take_baseline(&mut self) {
        self.gone = Usage::default();
        for process in self.processes.values_mut() {
            process.baseline = process.cpu;
        }
        self.threads.values_mut().for_each(Thread::take_baseline);
        self.was_idle = false;
    }

    /// Stops the processes that the last scan found running, and says whether there were any.
    fn stop_those_running(&mut self) -> bool {
        let mut any = false;
        for thread in self
            .threads
            .values()
            .filter(|thread| thread.process != self.warden)
        {
            if !self.paused.contains(&thread.process) {
                self.paused.push(thread.process);
                any = true;
            } else if matches!(thread.status.state, b'T' | b'Z') {
                continue;
            }
            signal(thread.process, Signal::STOP);
        }
        any
    }

    /// The bot's threads and its bytes of memory, from a recent scan.
    pub fn size(&mut self) -> (u64, u64) {
        if self.scanned.elapsed() > LIMIT_CHECK_INTERVAL / 2 {
            self.scan();
        }
        if !self.paused.is_empty() {
            self.stop_those_running();
        }
        let memory = self
            .processes
            .keys()
            .filter_map(|&process| self.rough_memory(process))
            .sum();
        (self.threads.len().saturating_sub(1) as u64, memory)
    }

    /// A process's memory at the last scan, with the pages that it shares.
    fn rough_memory(&self, process: i32) -> Option<u64> {
        self.threads
            .values()
            .filter(|thread| thread.process == process)
            .map(|thread| thread.status.memory)
            .max()
    }

    /// The bot's memory with shared pages counted once. This is slow, so it only confirms an excess.
    pub fn exact_memory(&self) -> u64 {
        let of_process = |process: &i32| {
            let text = fs::read(format!("/proc/{process}/smaps_rollup"))
                .ok()
                .filter(|text| !text.is_empty())?;
            Some(
                ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"]
                    .iter()
                    .filter_map(|label| field(&text, label))
                    .sum::<u64>()
                    << 10,
            )
        };
        self.processes
            .keys()
            .filter_map(|process| of_process(process).or_else(|| self.rough_memory(*process)))
            .sum()
    }
}

fn signal(process: i32, signal: Signal) {
    // A process that has gone needs no signal.
    _ = Pid::from_raw(process).map(|process| kill_process(process, signal));
}

impl Meter for Tree {
    fn start(&mut self, now: Instant, exact: bool) {
        let was_paused = !self.paused.is_empty();
        if exact || was_paused || now.saturating_duration_since(self.scanned) > QUICK {
            self.scan();
        }
        let off_turn = if was_paused {
            self.cpu()
        } else {
            Duration::ZERO
        };
        // A runnable thread's counters are behind: its last step's work or wait would be put down to this one.
        if (exact || was_paused) && self.is_runnable() {
            while self.is_runnable() && now.elapsed() < STILLNESS {
                self.stop_those_running();
                std::thread::sleep(Duration::from_micros(20) + now.elapsed() / 4);
                self.scan();
            }
        }
        self.take_baseline();
        // A bot can arrange to be woken while paused. What it does then is charged to its next step.
        self.gone.cpu =
            off_turn.saturating_sub(PAUSE_TOLERANCE * self.threads.len().saturating_sub(1) as u32);
        self.restless = self.restless.saturating_sub(1);
    }

    fn read(&mut self) -> Usage {
        self.scan();
        let unbroken = !self.was_idle && self.lone_thread().is_some_and(Thread::ran_unbroken);
        self.was_idle |= !self.is_runnable();
        let waits = || self.threads.values().map(Thread::waited);
        let busy = self.threads.values().filter(|thread| {
            thread.process != self.warden && thread.schedule.cpu > thread.baseline.cpu
        });
        Usage {
            cpu: self.cpu(),
            waited: self.gone.waited + waits().sum::<Duration>(),
            longest_wait: waits().fold(self.gone.longest_wait, Duration::max),
            runnable: self.is_runnable(),
            busy_threads: self.gone.busy_threads + busy.count() as u32,
            unbroken,
        }
    }

    fn interval(&self, allowance: Duration) -> Duration {
        let wanted = if self.restless > 0 {
            allowance / 100
        } else {
            allowance / 10
        };
        wanted
            .max(8 * self.scan_cost)
            .clamp(QUICK, LIMIT_CHECK_INTERVAL)
    }

    fn pause(&mut self) {
        if !self.paused.is_empty() {
            return;
        }
        // A process may fork just before it stops, so look again until there is no new one.
        for _ in 0..8 {
            self.scan();
            if !self.stop_those_running() {
                break;
            }
        }
        self.take_baseline();
    }

    fn resume(&mut self) {
        for process in self.paused.drain(..).rev() {
            signal(process, Signal::CONT);
        }
    }
}
