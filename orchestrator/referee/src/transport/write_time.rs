//! When a file bot wrote a file.
//!
//! A file's change time is read from a clock that moves only at the kernel's tick, so it is early by
//! up to a few milliseconds. It can only bound the moment. The file's event gives the moment itself.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use mazearena_sandbox::Wakeup;

/// How far a change time can be behind. That clock is set once a tick, in whole ticks.
static MOST_LAG: LazyLock<Duration> = LazyLock::new(|| 2 * tick());

#[cfg(target_os = "linux")]
fn tick() -> Duration {
    let resolution = rustix::time::clock_getres(rustix::time::ClockId::RealtimeCoarse);
    resolution.try_into().unwrap_or_default()
}

/// Windows has the longest, of 64 to a second.
#[cfg(not(target_os = "linux"))]
fn tick() -> Duration {
    Duration::from_millis(16)
}

/// What is known of the moment of a write.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WriteTime {
    /// The file's change time.
    pub changed: Instant,
    /// When its latest event came about. That may have been for an earlier write.
    pub event: Option<Instant>,
}

impl WriteTime {
    /// The moment of a write that was found at `wakeup`, in a step that `began` then. With no event
    /// for it, it is timed as a line on a pipe is: by when the referee was due to wake.
    pub fn moment(self, wakeup: &Wakeup, began: Instant) -> Instant {
        let event = self
            .event
            .filter(|&event| event > wakeup.previous.max(began));
        let seen = event.unwrap_or(wakeup.due);
        seen.clamp(self.changed, self.changed + *MOST_LAG)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_is_timed_by_its_event_within_the_bounds_of_its_change_time() {
        let began = Instant::now();
        let at = |micros| began + Duration::from_micros(micros);
        let moment = |event: Option<u64>, due| {
            let wakeup = Wakeup {
                previous: at(2500),
                due: at(due),
                ..Wakeup::at(at(due + 100))
            };
            let written = WriteTime {
                changed: at(1500),
                event: event.map(at),
            };
            written.moment(&wakeup, began)
        };
        assert_eq!(moment(Some(3000), 3200), at(3000));
        assert_eq!(moment(Some(2000), 3200), at(3200));
        assert_eq!(moment(None, 3200), at(3200));
        assert_eq!(moment(None, 900_000), at(1500) + *MOST_LAG);
    }
}
