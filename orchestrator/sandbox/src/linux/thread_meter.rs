//! Metering a bot that runs on the match's own thread.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use crate::meter::{Meter, Usage};

/// The CPU time of the calling thread.
pub(super) fn thread_cpu() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}

/// The meter of a bot that never sleeps, such as a house bot. All of its time that is not CPU time
/// is the host's.
#[derive(Default)]
pub(super) struct ThreadMeter {
    baseline: Duration,
}

impl Meter for ThreadMeter {
    fn start(&mut self, _now: Instant, _exact: bool) {
        self.baseline = thread_cpu();
    }

    fn read(&mut self) -> Usage {
        Usage {
            cpu: thread_cpu().saturating_sub(self.baseline),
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
