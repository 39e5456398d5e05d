//! The measurements of a step so far, and how they stand against its time limit.

use std::time::Duration;

use mazearena_sandbox::Usage;

use super::stall_account::StallCredit;
use crate::log::record::Evidence;

/// The measurements of a step so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pub charged: Duration,
    pub(super) wall: Duration,
    /// The wall time less the referee's wait for a core.
    served: Duration,
    /// Absent on the wall clock.
    pub(super) usage: Option<Usage>,
    stalls: StallCredit,
}

/// Where a bot that has not answered stands against its time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deadline {
    NotReached,
    Passed,
    /// The host has kept it from a core for too long. The match is void.
    Starved,
}

/// Where an answer stands against its time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Punctuality {
    OnTime,
    /// It is on time because stalls were taken off.
    AfterStall,
    /// It is over the limit by no more than a stall could explain.
    InDoubt,
    Late,
}

impl Reading {
    /// A reading of the wall clock alone.
    pub fn of_wall(wall: Duration) -> Reading {
        Reading {
            charged: wall,
            wall,
            served: wall,
            ..Reading::default()
        }
    }

    /// A reading of the fair clock. `served` is the `wall` time less the referee's wait for a core.
    pub fn metered(wall: Duration, served: Duration, usage: Usage, stalls: StallCredit) -> Reading {
        let mut reading = Reading {
            charged: Duration::ZERO,
            wall,
            served,
            usage: Some(usage),
            stalls,
        };
        reading.charged = reading.charge_less(stalls.cpu, stalls.wall);
        reading
    }

    /// The charge with so much off its CPU time, and so much off its wall time.
    fn charge_less(&self, off_cpu: Duration, off_wall: Duration) -> Duration {
        let Some(usage) = self.usage else {
            return self.wall;
        };
        let not_waiting = self.served.saturating_sub(usage.waited);
        let cpu = usage.cpu.saturating_sub(off_cpu);
        cpu.max(not_waiting.saturating_sub(off_wall))
    }

    /// The charge if no stall were taken off.
    pub fn without_stalls(&self) -> Duration {
        self.charge_less(Duration::ZERO, Duration::ZERO)
    }

    /// The charge if every doubt is settled in the bot's favour.
    pub fn least(&self) -> Duration {
        let stalls = self.stalls;
        self.charge_less(
            stalls.cpu + stalls.doubtful_cpu,
            stalls.wall + stalls.doubtful_wall,
        )
    }

    fn is_runnable(&self) -> bool {
        self.usage.is_some_and(|usage| usage.runnable)
    }

    /// The time that a bot that has not answered has used. The kernel counts a wait only once it has
    /// ended, so for a bot that is still runnable that is its CPU time alone.
    pub fn certain(&self) -> Duration {
        if self.is_runnable() {
            self.charge_less(self.stalls.cpu, Duration::MAX)
        } else {
            self.charged
        }
    }

    /// The part of the charge that was not CPU time.
    pub fn asleep(&self) -> Duration {
        self.usage.map_or(Duration::ZERO, |usage| {
            self.charged.saturating_sub(usage.cpu)
        })
    }

    /// Compares the time of an answer with its `allowance`.
    pub fn punctuality(&self, allowance: Duration) -> Punctuality {
        if self.without_stalls() <= allowance {
            Punctuality::OnTime
        } else if self.charged <= allowance {
            Punctuality::AfterStall
        } else if self.least() <= allowance {
            Punctuality::InDoubt
        } else {
            Punctuality::Late
        }
    }

    /// Compares the time of a bot that has not answered with its `allowance`. One that `has_benefit`
    /// of the doubt is waited for as long as there is any. If it is late, the charge becomes the
    /// time that proves it.
    pub fn against(
        &mut self,
        allowance: Duration,
        host_wait: Option<Duration>,
        has_benefit: bool,
    ) -> Deadline {
        let proven = match (has_benefit, self.is_runnable()) {
            (false, _) => self.certain(),
            (true, false) => self.least(),
            (true, true) => self.certain().saturating_sub(self.stalls.doubtful_cpu),
        };
        if proven > allowance + self.stalls.overdue {
            self.charged = self.certain();
            return Deadline::Passed;
        }
        let host_wait = host_wait.unwrap_or(Duration::from_secs(10) + 10 * allowance);
        let Some(usage) = self.usage else {
            return Deadline::NotReached;
        };
        let unstalled = self.served.saturating_sub(self.stalls.any);
        if unstalled <= allowance + host_wait {
            return Deadline::NotReached;
        }
        // Many threads that each wait a little add up to more than the wall time. That is no
        // starvation.
        let own = unstalled.saturating_sub(usage.longest_wait);
        if own > allowance && (!usage.runnable || usage.busy_threads > 1) {
            self.charged = own;
            return Deadline::Passed;
        }
        // Doubt voids no match.
        if self.certain() > allowance {
            self.charged = self.certain();
            return Deadline::Passed;
        }
        Deadline::Starved
    }

    pub fn evidence(&self, allowance: Duration) -> Evidence {
        let referee_delay = self.wall - self.served;
        let waited = self
            .usage
            .map(|usage| usage.waited.min(self.served) + referee_delay);
        let doubt = self.charged.saturating_sub(self.least());
        Evidence {
            limit_ms: Evidence::ms(allowance),
            charged_ms: Evidence::ms(self.charged),
            wall_ms: Evidence::ms(self.wall),
            cpu_ms: self.usage.map(|usage| Evidence::ms(usage.cpu)),
            wait_ms: waited.map(Evidence::ms),
            stall_ms: self.usage.map(|_| Evidence::ms(self.stalls.wall)),
            doubt_ms: (!doubt.is_zero()).then(|| Evidence::ms(doubt)),
        }
    }
}
