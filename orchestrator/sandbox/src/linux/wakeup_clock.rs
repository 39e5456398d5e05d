//! When a thread was woken, however long it then waited for a core.

use std::time::{Duration, Instant};

use super::procfs::OwnWaits;
use super::scheduling::request_short_time_slice;
use crate::file_watcher::EventClock;

/// Readings that are closer than this belong to one wake-up.
const SAME_WAKEUP: Duration = Duration::from_micros(50);

/// A clock for the calling thread, which reads it each time that it wakes.
pub(crate) fn wakeup_clock() -> EventClock {
    request_short_time_slice();
    let mut waits = OwnWaits::new(true);
    let mut read_at = Instant::now();
    let mut woken_at = read_at;
    Box::new(move || {
        let now = Instant::now();
        if now - read_at > SAME_WAKEUP {
            woken_at = now - waits.since_last_reading().unwrap_or_default();
            read_at = Instant::now();
        }
        woken_at
    })
}
