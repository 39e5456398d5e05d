//! A bot's whole tree of processes and threads: what it uses, and pausing it.
//!
//! The kernel forgets a thread's waits when the thread ends. So the tree is scanned repeatedly
//! while the bot thinks, and a thread that has gone is accounted for from its last reading.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::sched_getcpu;

use super::cores::AllowedCores;
use super::procfs::{proportional_memory, thread_ids};
use super::sentinel::{HARMLESS_TIMERS, Sentinels};
use super::tracked_thread::TrackedThread;
use crate::limits::LIMIT_CHECK_INTERVAL;
use crate::meter::{Meter, QUICK_REPLY, Stalls, Usage};

/// Threads beyond these have their files opened for each reading, to spare descriptors.
const THREADS_KEPT_OPEN: usize = 4;
/// The longest wait for a paused bot to leave its core or the queue.
const MAX_STOP_WAIT: Duration = Duration::from_millis(100);
/// The most scans that one pause, or one move to other cores, takes to catch new threads.
const MAX_CATCHING_SCANS: u32 = 8;
/// CPU time that a thread can show after being paused without having cheated: a tick, and the pause
/// itself.
const PAUSE_TOLERANCE: Duration = Duration::from_millis(12);
/// For how many steps a bot is scanned more often, after one of its threads has gone.
const FREQUENT_SCAN_STEPS: u8 = 3;

/// The descriptors that any process has room for.
const USUAL_DESCRIPTOR_SLOTS: u64 = 64;

/// A process's CPU time, at its last reading and at the baseline.
#[derive(Default)]
struct ProcessCpu {
    total: Duration,
    baseline: Duration,
}

impl ProcessCpu {
    fn since_baseline(&self) -> Duration {
        self.total.saturating_sub(self.baseline)
    }
}

/// The meter of the processes beneath one supervisor.
pub(super) struct ProcessTree {
    /// Its waits count, since it starts the bot, but it is never paused or charged.
    supervisor: i32,
    /// Whether the bot waits for the supervisor even once it has started.
    has_broker: bool,
    sentinels: Arc<Sentinels>,
    /// The bot's threads and the supervisor's one, by their ids.
    threads: BTreeMap<i32, TrackedThread>,
    /// The bot's processes, by their ids.
    processes: BTreeMap<i32, ProcessCpu>,
    /// What threads and processes that have gone used since the baseline.
    gone: Usage,
    scan_number: u64,
    scanned_at: Instant,
    /// When the step began.
    started_at: Instant,
    /// The least that a scan has taken lately.
    scan_cost: Duration,
    frequent_scan_steps_left: u8,
    /// The processes that have been stopped, in that order.
    paused: Vec<i32>,
    keeps_files_open: bool,
    buffer: Vec<u8>,
}

impl ProcessTree {
    pub fn new(
        supervisor: i32,
        has_broker: bool,
        sentinels: Arc<Sentinels>,
        keeps_files_open: bool,
    ) -> ProcessTree {
        ProcessTree {
            supervisor,
            has_broker,
            sentinels,
            threads: BTreeMap::new(),
            processes: BTreeMap::new(),
            gone: Usage::default(),
            scan_number: 0,
            // Long enough ago that the first baseline needs a scan.
            scanned_at: Instant::now() - 2 * QUICK_REPLY,
            started_at: Instant::now(),
            scan_cost: Duration::ZERO,
            frequent_scan_steps_left: 0,
            paused: Vec::new(),
            keeps_files_open,
            buffer: Vec::new(),
        }
    }

    /// Whether this kernel has the files that a scan reads.
    pub fn is_supported() -> bool {
        let exists = |path| fs::exists(path).unwrap_or(false);
        exists("/proc/thread-self/schedstat") && exists("/proc/thread-self/children")
    }

    /// Scans, unless that was done lately, and stops again any paused process that has woken.
    pub fn refresh(&mut self) {
        if self.scanned_at.elapsed() > LIMIT_CHECK_INTERVAL / 2 {
            self.scan();
        }
        if self.is_paused() {
            self.stop_processes();
        }
    }

    /// How many threads the last scan found, without the supervisor's.
    pub fn bot_thread_count(&self) -> usize {
        self.threads.len().saturating_sub(1)
    }

    /// Lets the bot's threads run on these cores and no others.
    pub fn keep_to(&mut self, cores: &AllowedCores) {
        let mut moved = BTreeSet::from([self.supervisor]);
        // A thread may start another just before it is moved, so scan again until there is none.
        for _ in 0..MAX_CATCHING_SCANS {
            self.scan();
            let count_before = moved.len();
            for &id in self.threads.keys() {
                if moved.insert(id) {
                    cores.give_to(Pid::from_raw(id));
                }
            }
            if moved.len() == count_before {
                break;
            }
        }
    }

    /// The bot's bytes of memory at the last scan. A page counts for each process that shares it.
    pub fn rough_memory(&self) -> u64 {
        let processes = self.processes.keys();
        processes
            .map(|&process| self.rough_memory_of(process))
            .sum()
    }

    /// The bot's memory with shared pages counted once. This is slow, so it only confirms an
    /// excess.
    pub fn exact_memory(&self) -> u64 {
        let mut total = 0;
        for &process in self.processes.keys() {
            total += proportional_memory(process).unwrap_or_else(|| self.rough_memory_of(process));
        }
        total
    }

    fn rough_memory_of(&self, process: i32) -> u64 {
        self.threads
            .values()
            .filter(|thread| thread.process == process)
            .map(|thread| thread.status.memory)
            .max()
            .unwrap_or(0)
    }

    /// Reads every thread beneath the supervisor.
    fn scan(&mut self) {
        let began = Instant::now();
        let interval = began - self.scanned_at;
        self.scanned_at = began;
        self.scan_number += 1;

        let mut unvisited = Vec::new();
        if self
            .list_children_of_idle_supervisor(&mut unvisited)
            .is_none()
        {
            unvisited.push(self.supervisor);
        }
        while let Some(process) = unvisited.pop() {
            self.scan_process(process, interval, &mut unvisited);
        }
        self.account_for_gone_threads(interval);

        // One scan that lost its core must not make the next ones rare.
        let most_plausible_cost = self.scan_cost * 2 + Duration::from_micros(20);
        self.scan_cost = began.elapsed().min(most_plausible_cost);
    }

    /// A supervisor that has started its bot, and has no broker, does nothing that the bot waits for.
    /// So only its children are read, which nearly halves a scan. It is `None` for any other.
    fn list_children_of_idle_supervisor(&mut self, children: &mut Vec<i32>) -> Option<()> {
        let supervisor = self.threads.get_mut(&self.supervisor)?;
        if self.has_broker || self.processes.is_empty() || supervisor.is_runnable() {
            return None;
        }
        supervisor.read_children(&mut self.buffer, children)?;
        if !children
            .iter()
            .any(|child| self.processes.contains_key(child))
        {
            children.clear();
            return None;
        }
        supervisor.last_scan = self.scan_number;
        Some(())
    }

    fn scan_process(&mut self, process: i32, interval: Duration, children: &mut Vec<i32>) {
        let thread_count = self.scan_thread(process, process, interval, children);
        if thread_count.is_some_and(|count| count > 1)
            && let Some(ids) = thread_ids(process)
        {
            for id in ids {
                self.scan_thread(process, id, interval, children);
            }
        }
        if let Some(cpu) = process_cpu(process)
            && process != self.supervisor
        {
            self.processes.entry(process).or_default().total = cpu;
        }
    }

    /// Reads one thread, unless this scan has already, and returns how many threads its process
    /// has.
    fn scan_thread(
        &mut self,
        process: i32,
        id: i32,
        interval: Duration,
        children: &mut Vec<i32>,
    ) -> Option<u64> {
        let keep_open = self.keeps_files_open && self.threads.len() < THREADS_KEPT_OPEN;
        let thread = self
            .threads
            .entry(id)
            .or_insert_with(|| TrackedThread::new(process, id, keep_open));
        if thread.last_scan == self.scan_number {
            return None;
        }
        thread.read(interval, &mut self.buffer, children)?;
        thread.last_scan = self.scan_number;
        Some(thread.status.threads)
    }

    fn account_for_gone_threads(&mut self, interval: Duration) {
        let gone_threads = self.threads.extract_if(.., |_, thread| {
            if thread.last_scan == self.scan_number {
                return false;
            }
            // A list of children can skip one while a sibling exits, so a thread has gone only if
            // it can't be read.
            let reading = thread.read(interval, &mut self.buffer, &mut Vec::new());
            reading.is_none()
        });
        for (id, thread) in gone_threads {
            let waited = thread.waited_until_gone(interval);
            self.gone.waited += waited;
            self.gone.longest_wait = self.gone.longest_wait.max(waited);
            self.gone.busy_threads += 1;
            self.gone.unseen = self.gone.unseen.max(interval);
            if let Some(cpu) = self.processes.remove(&id) {
                self.gone.cpu += cpu.since_baseline();
            }
            self.frequent_scan_steps_left = FREQUENT_SCAN_STEPS;
        }
    }

    fn is_runnable(&self) -> bool {
        self.threads.values().any(TrackedThread::is_runnable)
    }

    /// Whether it has descriptors enough for so many timers that they could stall a core.
    fn could_stall_a_core(&self) -> bool {
        let processes = self.processes.keys().flat_map(|id| self.threads.get(id));
        let slots = processes.map(|thread| thread.status.descriptor_slots);
        let extra = slots.map(|slots| slots.saturating_sub(USUAL_DESCRIPTOR_SLOTS));
        extra.sum::<u64>() > HARMLESS_TIMERS
    }

    fn is_paused(&self) -> bool {
        !self.paused.is_empty()
    }

    fn bot_threads(&self) -> impl Iterator<Item = &TrackedThread> {
        let threads = self.threads.values();
        threads.filter(|thread| thread.process != self.supervisor)
    }

    /// The bot's CPU time since the baseline.
    fn cpu(&self) -> Duration {
        let living = self.processes.values().map(ProcessCpu::since_baseline);
        self.gone.cpu + living.sum::<Duration>()
    }

    fn take_baseline(&mut self) {
        self.gone = Usage::default();
        for cpu in self.processes.values_mut() {
            cpu.baseline = cpu.total;
        }
        for thread in self.threads.values_mut() {
            thread.take_baseline();
        }
    }

    /// Stops the processes that the last scan found running, and says whether any of them had not
    /// been paused before.
    fn stop_processes(&mut self) -> bool {
        let mut found_new = false;
        for thread in self.threads.values() {
            if thread.process == self.supervisor {
                continue;
            }
            let is_new = !self.paused.contains(&thread.process);
            if is_new {
                self.paused.push(thread.process);
                found_new = true;
            }
            if is_new || !thread.is_stopped_or_ended() {
                send_signal(thread.process, Signal::STOP);
            }
        }
        found_new
    }

    /// Stops the bot, and waits until none of its threads is runnable, or for too long.
    fn stop_and_wait(&mut self, began: Instant) {
        while self.is_runnable() && began.elapsed() < MAX_STOP_WAIT {
            self.stop_processes();
            std::thread::sleep(Duration::from_micros(20) + began.elapsed() / 4);
            self.scan();
        }
    }
}

impl Meter for ProcessTree {
    fn start(&mut self, now: Instant, exact: bool) {
        let was_paused = self.is_paused();
        let is_stale = now.saturating_duration_since(self.scanned_at) > QUICK_REPLY;
        // A recent reading that found the bot asleep is exact already.
        if was_paused || is_stale || (exact && self.is_runnable()) {
            self.scan();
        }
        let cpu_while_paused = if was_paused {
            self.cpu()
        } else {
            Duration::ZERO
        };
        // A runnable thread's counters are behind: its last step's work or wait would be put down
        // to this one.
        if exact || was_paused {
            self.stop_and_wait(now);
        }
        self.take_baseline();
        self.started_at = now.max(self.scanned_at);
        // A bot can arrange to be woken while paused. What it does then is charged to its next
        // step.
        let tolerance = PAUSE_TOLERANCE * self.bot_thread_count() as u32;
        self.gone.cpu = cpu_while_paused.saturating_sub(tolerance);
        self.frequent_scan_steps_left = self.frequent_scan_steps_left.saturating_sub(1);
    }

    fn read(&mut self) -> Usage {
        self.scan();
        let busy_threads = self.bot_threads().filter(|thread| thread.has_run()).count();
        let mut usage = Usage {
            cpu: self.cpu(),
            waited: self.gone.waited,
            longest_wait: self.gone.longest_wait,
            runnable: self.is_runnable(),
            busy_threads: self.gone.busy_threads + busy_threads as u32,
            unseen: self.gone.unseen,
        };
        let elapsed = self.started_at.elapsed();
        for thread in self.threads.values_mut() {
            thread.drop_earlier_wait(elapsed);
            usage.waited += thread.waited();
            usage.longest_wait = usage.longest_wait.max(thread.waited());
        }
        usage
    }

    fn stalls(&mut self, window: Range<Instant>, is_patient: bool) -> Stalls {
        // A stall of the referee's core delays its reading of the answer.
        let mut cores = BTreeSet::from([sched_getcpu()]);
        let mut needed_cores = BTreeSet::new();
        let threads = self.threads.values_mut();
        for thread in threads.filter(|thread| thread.has_run() || thread.is_runnable()) {
            let Some(whereabouts) = thread.locate(&mut self.buffer) else {
                continue;
            };
            cores.extend(whereabouts.cores);
            if whereabouts.needed_its_core {
                needed_cores.extend(whereabouts.cores);
            }
        }
        if self.could_stall_a_core() {
            needed_cores.clear();
        }
        let seen = self.sentinels.look(&cores, window, is_patient);
        Stalls {
            length: seen.stalled(|_| true),
            under_bot: seen.stalled(|core| needed_cores.contains(&core)),
            blind: seen.blind,
            overdue: seen.overdue,
        }
    }

    fn interval(&self, allowance: Duration) -> Duration {
        let wanted = if self.frequent_scan_steps_left > 0 {
            allowance / 100
        } else {
            allowance / 10
        };
        let affordable = 8 * self.scan_cost;
        wanted
            .max(affordable)
            .clamp(QUICK_REPLY, LIMIT_CHECK_INTERVAL)
    }

    fn pause(&mut self) {
        if self.is_paused() {
            return;
        }
        // A process may fork just before it stops, so scan again until there is no new one.
        for _ in 0..MAX_CATCHING_SCANS {
            self.scan();
            let found_new = self.stop_processes();
            if !found_new {
                break;
            }
        }
        self.take_baseline();
    }

    fn resume(&mut self) {
        for process in self.paused.drain(..).rev() {
            send_signal(process, Signal::CONT);
        }
    }
}

/// The CPU time of a process, threads that have ended included.
#[expect(unsafe_code)]
fn process_cpu(process: i32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: it writes only through the pointer, which is to a live local.
    let error = unsafe { libc::clock_getcpuclockid(process, &mut clock) };
    if error != 0 {
        return None;
    }
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: as above.
    let error = unsafe { libc::clock_gettime(clock, &mut time) };
    if error != 0 {
        return None;
    }
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn send_signal(process: i32, signal: Signal) {
    if let Some(process) = Pid::from_raw(process) {
        // A process that has gone needs no signal.
        _ = kill_process(process, signal);
    }
}
