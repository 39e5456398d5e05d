//! Decides when a build has had its time.

use std::time::{Duration, Instant};

use mazearena_sandbox::Usage;

use crate::forfeit::Breakdown;

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// A build that a crowded host has kept waiting gets up to this long.
const WALL_LIMIT: Duration = Duration::from_secs(3600);
/// A build has no network and no input, so one that does nothing for this long never will.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// One that has done nothing for this long is not using the host.
const IDLE: Duration = Duration::from_millis(500);
/// A build that works for less than this share of the time is doing nothing: it only wakes to look.
const IDLE_SHARE: f64 = 0.02;
/// A longer gap between two readings was the referee's or the machine's, and counts for this much.
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// The time that one build has taken.
pub(super) struct BuildClock {
    read_at: Instant,
    wall: Duration,
    /// How long it has been doing nothing.
    idle: Duration,
    /// Its time on a core and in the queue for one, when it began to do nothing.
    work_before_idle: Duration,
    usage: Usage,
}

impl BuildClock {
    pub fn start(now: Instant) -> BuildClock {
        BuildClock {
            read_at: now,
            wall: Duration::ZERO,
            idle: Duration::ZERO,
            work_before_idle: Duration::ZERO,
            usage: Usage::default(),
        }
    }

    /// `usage` is since the start, on a host that can meter it.
    pub fn advance(&mut self, now: Instant, usage: Option<Usage>) {
        let gap = (now - self.read_at).min(LONGEST_GAP);
        self.read_at = now;
        self.wall += gap;
        let Some(usage) = usage else { return };
        let work = usage.cpu + usage.waited;
        let work_while_idle = work.saturating_sub(self.work_before_idle);
        if work_while_idle > (self.idle + gap).mul_f64(IDLE_SHARE) {
            self.idle = Duration::ZERO;
            self.work_before_idle = work;
        } else if !usage.runnable {
            self.idle += gap;
        }
        self.usage = usage;
    }

    pub fn is_idle(&self) -> bool {
        self.idle >= IDLE
    }

    /// Why the build must be stopped, if it must.
    pub fn overrun(&self) -> Option<Breakdown> {
        if self.idle > IDLE_LIMIT {
            return Some(Breakdown::Hung(IDLE_LIMIT));
        }
        let charged = self
            .usage
            .cpu
            .max(self.wall.saturating_sub(self.usage.waited));
        let is_over = self.wall.min(charged) > TIME_LIMIT || self.wall > WALL_LIMIT;
        is_over.then_some(Breakdown::RanTooLong(TIME_LIMIT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When and why a build is stopped that spends these parts of each second on a core and in the
    /// queue for one.
    fn stopped(cpu: f64, waited: f64) -> (u32, Breakdown) {
        let began = Instant::now();
        let mut clock = BuildClock::start(began);
        for second in 1.. {
            let elapsed = Duration::from_secs(second.into());
            let usage = Usage {
                cpu: elapsed.mul_f64(cpu),
                waited: elapsed.mul_f64(waited),
                ..Usage::default()
            };
            clock.advance(began + elapsed, Some(usage));
            if let Some(overrun) = clock.overrun() {
                return (second, overrun);
            }
        }
        unreachable!()
    }

    #[test]
    fn a_hung_build_is_stopped_early_and_a_crowded_one_late() {
        let too_long = Breakdown::RanTooLong(TIME_LIMIT);
        assert_eq!(stopped(0.0, 0.0), (61, Breakdown::Hung(IDLE_LIMIT)));
        assert_eq!(stopped(0.001, 0.001), (61, Breakdown::Hung(IDLE_LIMIT)));
        assert_eq!(stopped(0.05, 0.0), (601, too_long.clone()));
        assert_eq!(stopped(16.0, 40.0), (601, too_long.clone()));
        assert_eq!(stopped(0.25, 0.75), (2401, too_long.clone()));
        assert_eq!(stopped(0.001, 5.0), (3601, too_long));
    }

    #[test]
    fn a_suspended_machine_costs_a_build_nothing() {
        let began = Instant::now();
        let mut clock = BuildClock::start(began);
        clock.advance(began + 2 * WALL_LIMIT, Some(Usage::default()));
        assert_eq!(clock.overrun(), None);
    }
}
