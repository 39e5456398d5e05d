//! One thread of a metered bot.

use std::time::Duration;

use super::procfs::{ProcFile, SchedStat, ThreadStatus, numbers};

/// A thread's last reading, and its counters at the baseline.
pub(super) struct TrackedThread {
    /// The process that it belongs to.
    pub process: i32,
    pub status: ThreadStatus,
    /// The number of the last scan that found it.
    pub last_scan: u64,
    status_file: ProcFile,
    schedstat_file: ProcFile,
    children_file: ProcFile,
    schedstat: SchedStat,
    baseline: SchedStat,
    baseline_sleeps: u64,
    /// Time spent runnable that the counters do not show yet.
    uncounted: Duration,
}

impl TrackedThread {
    pub fn new(process: i32, id: i32, keep_open: bool) -> TrackedThread {
        let file = |name: &str| {
            let path = format!("/proc/{process}/task/{id}/{name}");
            ProcFile::new(path.into(), keep_open)
        };
        TrackedThread {
            process,
            status: ThreadStatus::default(),
            last_scan: 0,
            status_file: file("status"),
            schedstat_file: file("schedstat"),
            children_file: file("children"),
            schedstat: SchedStat::default(),
            baseline: SchedStat::default(),
            baseline_sleeps: 0,
            uncounted: Duration::ZERO,
        }
    }

    /// Takes a reading, `interval` after the last, and appends the thread's children. It is `None`
    /// if the thread has gone.
    pub fn read(
        &mut self,
        interval: Duration,
        buffer: &mut Vec<u8>,
        children: &mut Vec<i32>,
    ) -> Option<()> {
        // The state is read before the counters, so that a thread found asleep has no wait under
        // way.
        let status = self.status_file.status(buffer)?;
        let schedstat = self.schedstat_file.schedstat(buffer)?;
        let child_list = self.children_file.read(buffer)?;
        children.extend(numbers(child_list).map(|child| child as i32));

        let counted_before = self.schedstat.cpu + self.schedstat.waited;
        let newly_counted = (schedstat.cpu + schedstat.waited).saturating_sub(counted_before);
        self.status = status;
        self.schedstat = schedstat;
        self.uncounted = if self.is_runnable() {
            (self.uncounted + interval).saturating_sub(newly_counted)
        } else {
            Duration::ZERO
        };
        Some(())
    }

    pub fn take_baseline(&mut self) {
        self.baseline = self.schedstat;
        self.baseline_sleeps = self.status.sleeps;
        self.uncounted = Duration::ZERO;
    }

    /// Whether it is on a core, or in the queue for one.
    pub fn is_runnable(&self) -> bool {
        self.status.state == b'R'
    }

    pub fn is_stopped_or_ended(&self) -> bool {
        matches!(self.status.state, b'T' | b'Z')
    }

    fn is_on_core(&self) -> bool {
        self.schedstat.switches_in > self.status.switches_out
    }

    /// Whether it has used CPU time since the baseline.
    pub fn has_run(&self) -> bool {
        self.schedstat.cpu > self.baseline.cpu
    }

    /// Whether it has begun no sleep since the baseline, but the one that it is in.
    pub fn ran_unbroken(&self) -> bool {
        // On a core, its counters are behind.
        if self.is_on_core() {
            return false;
        }
        if self.is_runnable() {
            self.status.sleeps == self.baseline_sleeps
        } else {
            self.status.sleeps == self.baseline_sleeps + 1
        }
    }

    /// Its waits for a core that have ended since the baseline.
    pub fn waited(&self) -> Duration {
        self.schedstat.waited.saturating_sub(self.baseline.waited)
    }

    /// How long it waited in all, given that it has gone in the `interval` since its last reading.
    /// If it was in the queue then, it is taken to have stayed there.
    pub fn waited_until_gone(&self, interval: Duration) -> Duration {
        let was_queued = self.is_runnable() && !self.is_on_core();
        if was_queued {
            self.waited() + self.uncounted + interval
        } else {
            self.waited()
        }
    }
}
