//! What the host's stalls have cost a bot in one step.
//!
//! A stall costs a bot nothing while it sleeps, and nothing more while it waits for a core, since
//! that wait is not charged anyway. So each stall is judged by the readings on either side of it.

use std::time::Duration;

use mazearena_sandbox::{SENTINEL_TICK, Stalls, Usage};

/// A stall this long is a paused machine or a stopped referee. Processes then resume in any order,
/// so what the bot is doing afterwards says nothing.
const FREEZE: Duration = Duration::from_millis(50);

/// What is to come off a charge for stalls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StallCredit {
    /// What the kernel counted as the bot's CPU time, though its core stood still.
    pub cpu: Duration,
    /// That, and the rest of the time for which stalls held the bot up.
    pub wall: Duration,
    /// What may be owed on top of each.
    pub doubtful_cpu: Duration,
    pub doubtful_wall: Duration,
    /// How long a stall may have been under way, of which nothing is known yet.
    pub overdue: Duration,
    /// All the time that was stalled, whether or not it held the bot up.
    pub any: Duration,
}

/// One reading of the bot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    /// Since the step began.
    pub at: Duration,
    pub usage: Usage,
    pub has_answered: bool,
}

impl Sample {
    fn is_asleep(&self) -> bool {
        !self.usage.runnable && !self.has_answered
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StallAccount {
    last: Sample,
    /// The last reading that found no wait under way, so that its counters were whole.
    settled: Sample,
    /// What was due by then.
    credit: StallCredit,
    /// The stalls since then that held the bot up, unless it was waiting for a core.
    unsettled: Duration,
    /// Those that may have.
    unsettled_doubt: Duration,
    /// The part of them that was counted as CPU time.
    unsettled_cpu: Duration,
    /// The longest time in which a stall could have been missed.
    blind: Duration,
    /// Whether two readings in a row have found it asleep. One alone may fall between two threads.
    has_slept: bool,
}

impl StallAccount {
    pub fn new() -> StallAccount {
        // The request wakes the bot.
        let mut start = Sample::default();
        start.usage.runnable = true;
        StallAccount {
            last: start,
            settled: start,
            credit: StallCredit::default(),
            unsettled: Duration::ZERO,
            unsettled_doubt: Duration::ZERO,
            unsettled_cpu: Duration::ZERO,
            blind: Duration::ZERO,
            has_slept: false,
        }
    }

    /// The time of the last reading, since the step began.
    pub fn last_reading(&self) -> Duration {
        self.last.at
    }

    /// Takes a reading, with the `stalls` since the last one, and gives what is due so far.
    pub fn add(&mut self, sample: Sample, stalls: Stalls) -> StallCredit {
        let cpu = sample.usage.cpu.saturating_sub(self.last.usage.cpu);
        let is_asleep_again = self.last.is_asleep() && sample.is_asleep();
        let slept_through = is_asleep_again && cpu.is_zero();
        let stayed_awake = self.last.usage.runnable && !sample.is_asleep();
        if stayed_awake || stalls.length >= FREEZE {
            self.unsettled += stalls.length;
        } else if !slept_through {
            // Nobody knows at what moment it fell asleep, or meant to wake.
            self.unsettled_doubt += stalls.length;
        }

        // Some hypervisors do not say what they take. The kernel then counts more CPU time than the
        // core had to give.
        let available = sample.at.saturating_sub(self.last.at + stalls.under_bot);
        self.unsettled_cpu += cpu.saturating_sub(available).min(stalls.under_bot);

        self.credit.any += stalls.length;
        self.blind = self.blind.max(stalls.blind);
        self.has_slept |= is_asleep_again;
        self.last = sample;
        let credit = self.settled_credit();
        if !sample.usage.runnable {
            self.settle(credit);
        }
        self.with_margins(credit, stalls.overdue)
    }

    /// The credit up to the last reading. Stalls can explain only time that nothing else does.
    fn settled_credit(&self) -> StallCredit {
        let (now, then) = (self.last, self.settled);
        let cpu = now.usage.cpu.saturating_sub(then.usage.cpu);
        let waited = now.usage.waited.saturating_sub(then.usage.waited);
        let unexplained = (now.at.saturating_sub(then.at))
            .saturating_sub(waited)
            .saturating_sub(cpu.saturating_sub(self.unsettled_cpu));
        let owed = self.unsettled.max(self.unsettled_cpu).min(unexplained);
        let in_doubt = self.unsettled_doubt.min(unexplained - owed);
        StallCredit {
            cpu: self.credit.cpu + self.unsettled_cpu,
            wall: self.credit.wall + owed,
            doubtful_wall: self.credit.doubtful_wall + in_doubt,
            ..self.credit
        }
    }

    fn settle(&mut self, credit: StallCredit) {
        self.credit = credit;
        self.settled = self.last;
        self.unsettled = Duration::ZERO;
        self.unsettled_doubt = Duration::ZERO;
        self.unsettled_cpu = Duration::ZERO;
    }

    /// Adds the doubt that comes from what could not be measured.
    fn with_margins(&self, mut credit: StallCredit, overdue: Duration) -> StallCredit {
        if credit.cpu >= SENTINEL_TICK {
            credit.doubtful_cpu = SENTINEL_TICK;
        }
        // What looks like sleep in a bot that was never seen to sleep is more likely the host's.
        if !self.has_slept {
            credit.doubtful_wall += SENTINEL_TICK + self.blind + self.last.usage.unseen;
        }
        if self.last.has_answered {
            credit.doubtful_wall += overdue;
        } else {
            credit.overdue = overdue;
        }
        credit
    }
}
