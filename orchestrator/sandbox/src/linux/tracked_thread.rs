//! One thread of a metered bot.

use std::time::Duration;

use super::procfs::{ProcFile, SchedStat, ThreadStatus, numbers};

#[derive(Clone, Copy)]
struct Location {
    core: usize,
    is_runnable: bool,
}

/// Where a thread has been since it was last located.
pub(super) struct Whereabouts {
    /// Then and now.
    pub cores: [usize; 2],
    /// Whether it stayed on one core, and was awake there.
    pub needed_its_core: bool,
}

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
    stat_file: ProcFile,
    schedstat: SchedStat,
    baseline: SchedStat,
    /// Where it was last found since the baseline.
    location: Option<Location>,
    /// Time spent runnable that the counters do not show yet.
    uncounted: Duration,
    /// Whether it lost its core on its way into a sleep, or out of one. It then shows as asleep
    /// while it is in the queue, and the kernel never counts that wait.
    is_waiting_unseen: bool,
    /// Such waits since the baseline.
    unseen_waits: Duration,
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
            stat_file: file("stat"),
            schedstat: SchedStat::default(),
            baseline: SchedStat::default(),
            location: None,
            uncounted: Duration::ZERO,
            is_waiting_unseen: false,
            unseen_waits: Duration::ZERO,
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
        self.read_children(buffer, children)?;

        self.look_for_unseen_wait(status, interval);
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

    /// Compares `status` with that of the last reading, which was `interval` ago.
    fn look_for_unseen_wait(&mut self, status: ThreadStatus, interval: Duration) {
        let seems_asleep = matches!(status.state, b'S' | b'D');
        if status.switches_out != self.status.switches_out {
            self.is_waiting_unseen = seems_asleep && status.sleeps == self.status.sleeps;
        } else if self.is_waiting_unseen && seems_asleep {
            self.unseen_waits += interval;
        } else {
            self.is_waiting_unseen = false;
        }
    }

    pub fn read_children(&mut self, buffer: &mut Vec<u8>, children: &mut Vec<i32>) -> Option<()> {
        let list = self.children_file.read(buffer)?;
        children.extend(numbers(list).map(|child| child as i32));
        Some(())
    }

    pub fn take_baseline(&mut self) {
        self.baseline = self.schedstat;
        self.location = None;
        self.unseen_waits = Duration::ZERO;
        self.uncounted = Duration::ZERO;
    }

    /// Whether it is on a core, or in the queue for one.
    pub fn is_runnable(&self) -> bool {
        self.status.state == b'R' || self.is_waiting_unseen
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

    /// Finds out which core it is on. It is `None` if the thread has gone.
    pub fn locate(&mut self, buffer: &mut Vec<u8>) -> Option<Whereabouts> {
        let now = Location {
            core: self.stat_file.core(buffer)?,
            is_runnable: self.is_runnable(),
        };
        // The step began by waking it.
        let before = self.location.replace(now).unwrap_or(Location {
            is_runnable: true,
            ..now
        });
        Some(Whereabouts {
            cores: [before.core, now.core],
            needed_its_core: before.core == now.core && (before.is_runnable || now.is_runnable),
        })
    }

    /// Its waits for a core that have ended since the baseline.
    pub fn waited(&self) -> Duration {
        self.schedstat.waited.saturating_sub(self.baseline.waited) + self.unseen_waits
    }

    /// A wait that was under way at the baseline is counted whole when it ends. This takes off what
    /// can't have come in the time that has `elapsed` since.
    pub fn drop_earlier_wait(&mut self, elapsed: Duration) {
        let cpu = self.schedstat.cpu.saturating_sub(self.baseline.cpu);
        let waited = self.schedstat.waited.saturating_sub(self.baseline.waited);
        self.baseline.waited += (cpu + waited).saturating_sub(elapsed).min(waited);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_thread_that_seems_asleep_but_only_gave_way_is_waiting() {
        let mut thread = TrackedThread::new(0, 0, false);
        let mut read = |state, switches_out, sleeps| {
            let status = ThreadStatus {
                state,
                switches_out,
                sleeps,
                ..ThreadStatus::default()
            };
            thread.look_for_unseen_wait(status, ms(1));
            thread.status = status;
            (thread.is_runnable(), thread.waited())
        };
        assert_eq!(read(b'S', 1, 1), (false, ms(0)));
        assert_eq!(read(b'S', 2, 1), (true, ms(0)));
        assert_eq!(read(b'S', 2, 1), (true, ms(1)));
        assert_eq!(read(b'S', 3, 2), (false, ms(1)));
        assert_eq!(read(b'S', 3, 2), (false, ms(1)));
    }

    #[test]
    fn a_wait_from_before_the_baseline_does_not_count() {
        let mut thread = TrackedThread::new(0, 0, false);
        thread.schedstat.cpu = ms(1);
        thread.schedstat.waited = ms(6);
        thread.drop_earlier_wait(ms(9));
        assert_eq!(thread.waited(), ms(6));
        thread.drop_earlier_wait(ms(3));
        assert_eq!(thread.waited(), ms(2));
    }
}
