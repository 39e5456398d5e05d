//! When a thread was woken, however long it then waited for a core.

use std::time::{Duration, Instant};

use super::procfs::ProcFile;
use super::scheduling::request_short_time_slice;
use crate::file_watcher::EventClock;

/// Readings that are closer than this belong to one wake-up.
const SAME_WAKEUP: Duration = Duration::from_micros(50);

/// A clock for the calling thread, which reads it each time that it wakes.
pub(crate) fn wakeup_clock() -> EventClock {
    request_short_time_slice();
    let mut counters = ProcFile::new("/proc/thread-self/schedstat".into(), true);
    let mut buffer = Vec::new();
    let mut read_waits = move || counters.schedstat(&mut buffer).map(|stat| stat.waited);
    let mut waits = read_waits();
    let mut read_at = Instant::now();
    let mut woken_at = read_at;
    Box::new(move || {
        let now = Instant::now();
        if now - read_at > SAME_WAKEUP {
            let waits_before = std::mem::replace(&mut waits, read_waits());
            woken_at = match (waits_before, waits) {
                (Some(before), Some(after)) => now - after.saturating_sub(before),
                _ => now,
            };
            read_at = Instant::now();
        }
        woken_at
    })
}
