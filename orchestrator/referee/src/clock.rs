//! What a bot is charged for one step.
//!
//! ```text
//! charged = max(CPU time of its whole process tree, wall time − its wait for a core − the
//! referee's delay)
//! ```

use std::time::{Duration, Instant};

use mazearena_sandbox::{Meter, QUICK_REPLY, Usage, Wakeup};

use crate::log::record::Evidence;

/// The measurements of a step so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pub charged: Duration,
    wall: Duration,
    /// The wall time less the referee's own delays.
    served: Duration,
    usage: Option<Usage>,
}

/// Where a bot that has not answered stands against its time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deadline {
    NotReached,
    Passed,
    /// The host has kept it from a core for too long. The match is void.
    Starved,
}

impl Reading {
    /// A reading of the wall clock alone.
    pub fn of_wall(wall: Duration) -> Reading {
        Reading {
            charged: wall,
            wall,
            served: wall,
            usage: None,
        }
    }

    /// A reading of the fair clock. `served` is the `wall` time less the referee's own delays.
    pub fn metered(wall: Duration, served: Duration, usage: Usage) -> Reading {
        Reading {
            charged: usage.cpu.max(served.saturating_sub(usage.waited)),
            wall,
            served,
            usage: Some(usage),
        }
    }

    /// The time that the bot has surely used. The kernel counts a wait only once it has ended, so
    /// for a bot that is still runnable that is its CPU time alone.
    pub fn certain(&self) -> Duration {
        match self.usage {
            Some(usage) if usage.runnable => usage.cpu,
            _ => self.charged,
        }
    }

    /// The part of the charge that was not CPU time.
    pub fn asleep(&self) -> Duration {
        self.usage.map_or(Duration::ZERO, |usage| {
            self.charged.saturating_sub(usage.cpu)
        })
    }

    /// Call this once the bot has answered. If it never slept on the way, then whatever is neither
    /// its CPU time nor a wait was taken by a hypervisor or by interrupts, and must not make it
    /// late.
    pub fn answered(mut self, allowance: Duration) -> Reading {
        if let Some(usage) = self.usage
            && usage.unbroken
            && usage.cpu <= allowance
            && self.charged > allowance
        {
            self.charged = usage.cpu;
        }
        self
    }

    /// Compares the time of a bot that has not answered with its `allowance`. If it is late, the
    /// charge becomes the time that proves it.
    pub fn against(&mut self, allowance: Duration, host_wait: Option<Duration>) -> Deadline {
        if self.certain() > allowance {
            self.charged = self.certain();
            return Deadline::Passed;
        }
        let host_wait = host_wait.unwrap_or(Duration::from_secs(10) + 10 * allowance);
        let Some(usage) = self.usage else {
            return Deadline::NotReached;
        };
        if self.served <= allowance + host_wait {
            return Deadline::NotReached;
        }
        // Many threads that each wait a little add up to more than the wall time. That is no
        // starvation.
        let own = self.served.saturating_sub(usage.longest_wait);
        if own > allowance && (!usage.runnable || usage.busy_threads > 1) {
            self.charged = own;
            return Deadline::Passed;
        }
        Deadline::Starved
    }

    pub fn evidence(&self, allowance: Duration) -> Evidence {
        let referee_delay = self.wall - self.served;
        let waited = self
            .usage
            .map(|usage| usage.waited.min(self.served) + referee_delay);
        Evidence {
            limit_ms: Evidence::ms(allowance),
            charged_ms: Evidence::ms(self.charged),
            wall_ms: Evidence::ms(self.wall),
            cpu_ms: self.usage.map(|usage| Evidence::ms(usage.cpu)),
            wait_ms: waited.map(Evidence::ms),
        }
    }
}

/// Times one step of one bot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    pub began: Instant,
    /// When the referee set about delivering the request.
    asked: Instant,
    stalled: Duration,
}

impl Stopwatch {
    pub fn start(began: Instant) -> Stopwatch {
        Stopwatch {
            began,
            asked: began,
            stalled: Duration::ZERO,
        }
    }

    /// Call this once the request is out. If that took long, the referee lost its core either
    /// before the bot could see the request, or after. Only a bot that has already run and gone to
    /// sleep shows that it was after.
    pub fn delivered(&mut self, now: Instant, meter: Option<&mut dyn Meter>) {
        let took = now - self.began;
        let Some(meter) = meter else { return };
        if took <= QUICK_REPLY / 4 {
            return;
        }
        let usage = meter.read();
        if usage.runnable || usage.cpu.is_zero() {
            let used = usage.cpu.saturating_add(usage.waited);
            self.began = now - used.min(took);
        }
    }

    /// Call this after reading at `wakeup`: a stall is nobody's time, in any later reading either.
    pub fn pass(&mut self, wakeup: &Wakeup) {
        self.stalled += wakeup.stall + self.stall_at_work(wakeup);
    }

    /// The part of the referee's stall between two waits that surely came in this step.
    fn stall_at_work(&self, wakeup: &Wakeup) -> Duration {
        wakeup
            .stall_at_work
            .saturating_sub(self.began - wakeup.previous)
    }

    fn elapsed_at(&self, moment: Instant) -> Duration {
        moment.saturating_duration_since(self.began)
    }

    /// The charge for a reply found at `wakeup`. A file's reply says when it was really written.
    pub fn read(
        &self,
        wakeup: &Wakeup,
        written_at: Option<Instant>,
        meter: Option<&mut dyn Meter>,
    ) -> Reading {
        let earliest = wakeup.previous.min(wakeup.now);
        let written_at = written_at.map(|moment| moment.clamp(earliest, wakeup.now));
        let wall = self.elapsed_at(written_at.unwrap_or(wakeup.now));
        let meter = match meter {
            Some(meter) if wall >= QUICK_REPLY => meter,
            _ => return Reading::of_wall(wall),
        };
        let at_work = self.stall_at_work(wakeup);
        let has_stalled = !(wakeup.stall + at_work).is_zero();
        let due = wakeup.due - at_work.min(wakeup.due - wakeup.previous);
        let served = match written_at {
            Some(moment) if !has_stalled || moment < due => wall,
            _ => self.elapsed_at(due).min(wall),
        };
        let mut usage = meter.read();
        if written_at.is_some() {
            // A bot that polls goes on using CPU after it has answered.
            usage.cpu = usage.cpu.min(wall * usage.busy_threads.max(1));
        }
        Reading::metered(wall, served.saturating_sub(self.stalled), usage)
    }

    /// Makes the wall time of a `reading` that ended at `now` span all of its CPU time, since a bot
    /// that has not answered runs on while the referee delivers and reads. The charge stays as it
    /// is.
    pub fn cut_off(&self, mut reading: Reading, now: Instant) -> Reading {
        if reading.usage.is_some() {
            reading.wall = now - self.asked;
        }
        reading
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// A meter that always reads the same.
    struct Fixed(Usage);

    impl Meter for Fixed {
        fn start(&mut self, _: Instant, _: bool) {}
        fn read(&mut self) -> Usage {
            self.0
        }
        fn interval(&self, allowance: Duration) -> Duration {
            allowance
        }
        fn pause(&mut self) {}
        fn resume(&mut self) {}
    }

    fn usage(cpu: u64, waited: u64, runnable: bool) -> Usage {
        Usage {
            cpu: ms(cpu),
            waited: ms(waited),
            longest_wait: ms(waited),
            runnable,
            busy_threads: 1,
            unbroken: false,
        }
    }

    fn read(wall: u64, referee_delay: u64, usage: Usage) -> Reading {
        let began = Instant::now();
        let wakeup = Wakeup {
            due: began + ms(wall - referee_delay),
            ..Wakeup::at(began + ms(wall))
        };
        Stopwatch::start(began).read(&wakeup, None, Some(&mut Fixed(usage)))
    }

    #[test]
    fn the_hosts_delay_is_not_charged_but_sleep_and_threads_are() {
        assert_eq!(read(40, 5, usage(8, 27, false)).charged, ms(8));
        assert_eq!(read(30, 3, usage(6, 15, false)).charged, ms(12));
        assert_eq!(read(8, 0, usage(16, 0, false)).charged, ms(16));
    }

    #[test]
    fn just_inside_and_just_outside_the_limit_are_judged_right() {
        assert_eq!(
            read(10, 0, usage(0, 0, false)).against(ms(10), None),
            Deadline::NotReached
        );
        assert_eq!(
            read(10, 0, usage(0, 0, false)).against(ms(10) - Duration::from_micros(1), None),
            Deadline::Passed
        );
    }

    #[test]
    fn the_evidence_of_the_narrowest_miss_is_over_the_limit() {
        let mut reading = read(
            20,
            0,
            Usage {
                cpu: ms(10) + Duration::from_nanos(1),
                ..usage(0, 10, true)
            },
        );
        assert_eq!(reading.against(ms(10), None), Deadline::Passed);
        let evidence = reading.evidence(ms(10));
        assert_eq!(
            (evidence.limit_ms, evidence.charged_ms, evidence.cpu_ms),
            (10.0, 10.001, Some(10.001))
        );
    }

    #[test]
    fn the_evidence_covers_the_time_that_a_bot_ran_while_the_referee_was_held_up() {
        let asked = Instant::now();
        let mut stopwatch = Stopwatch::start(asked);
        stopwatch.delivered(asked + ms(2), Some(&mut Fixed(usage(0, 0, true))));
        let evidence = |meter: Option<&mut dyn Meter>| {
            let reading = stopwatch.read(&Wakeup::at(asked + ms(11)), None, meter);
            let evidence = stopwatch.cut_off(reading, asked + ms(14)).evidence(ms(8));
            (evidence.charged_ms, evidence.wall_ms, evidence.wait_ms)
        };
        assert_eq!(
            evidence(Some(&mut Fixed(usage(13, 0, true)))),
            (13.0, 14.0, Some(5.0))
        );
        assert_eq!(evidence(None), (9.0, 9.0, None));
    }

    #[test]
    fn a_runnable_bot_is_late_only_by_its_cpu_time() {
        assert_eq!(
            read(500, 0, usage(9, 0, true)).against(ms(10), None),
            Deadline::NotReached
        );
        assert_eq!(
            read(500, 0, usage(11, 0, true)).against(ms(10), None),
            Deadline::Passed
        );
    }

    #[test]
    fn starvation_is_the_hosts_fault_but_a_crowd_of_sleepers_is_not() {
        assert_eq!(
            read(20_000, 0, usage(2, 0, true)).against(ms(10), None),
            Deadline::Starved
        );
        let crowd = Usage {
            longest_wait: ms(900),
            busy_threads: 50,
            ..usage(2, 45_000, true)
        };
        assert_eq!(
            read(20_000, 0, crowd).against(ms(10), None),
            Deadline::Passed
        );
    }

    #[test]
    fn stolen_time_makes_no_bot_late_that_never_slept() {
        let charged = |cpu, unbroken| {
            read(
                52,
                0,
                Usage {
                    unbroken,
                    ..usage(cpu, 40, false)
                },
            )
            .answered(ms(10))
            .charged
        };
        assert_eq!(
            [charged(8, true), charged(8, false), charged(11, true)],
            [ms(8), ms(12), ms(12)]
        );
        let unanswered = Usage {
            unbroken: true,
            ..usage(8, 40, false)
        };
        assert_eq!(
            read(52, 0, unanswered).against(ms(10), None),
            Deadline::Passed
        );
    }

    /// What a bot whose step began at `began` is charged at `wakeup`, and at another wakeup 6 ms
    /// later.
    fn charges(began: Instant, wakeup: Wakeup) -> [Duration; 2] {
        let mut stopwatch = Stopwatch::start(began);
        [wakeup, Wakeup::at(wakeup.now + ms(6))].map(|wakeup| {
            let reading = stopwatch.read(&wakeup, None, Some(&mut Fixed(usage(1, 0, false))));
            stopwatch.pass(&wakeup);
            reading.charged
        })
    }

    #[test]
    fn a_frozen_host_costs_nothing_whatever_the_referee_was_doing() {
        let began = Instant::now();
        let wakeup = Wakeup {
            previous: began + ms(2),
            ..Wakeup::at(began + ms(3004))
        };
        assert_eq!(
            charges(
                began,
                Wakeup {
                    stall: ms(3000),
                    due: began + ms(4),
                    ..wakeup
                }
            ),
            [ms(4), ms(10)]
        );
        assert_eq!(
            charges(
                began,
                Wakeup {
                    stall_at_work: ms(3000),
                    ..wakeup
                }
            ),
            [ms(4), ms(10)]
        );
        assert_eq!(
            charges(
                began,
                Wakeup {
                    stall_at_work: ms(3000),
                    due: wakeup.previous,
                    ..wakeup
                }
            ),
            [ms(2), ms(10)]
        );
    }

    #[test]
    fn a_freeze_before_the_step_gives_no_time() {
        let previous = Instant::now();
        let wakeup = Wakeup {
            previous,
            stall_at_work: ms(3000),
            ..Wakeup::at(previous + ms(3005))
        };
        assert_eq!(charges(previous + ms(3001), wakeup), [ms(4), ms(10)]);
    }
}
