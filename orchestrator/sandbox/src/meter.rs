//! Measuring a bot, for the fair clock.

use std::ops::Range;
use std::time::{Duration, Instant};

/// A reply quicker than this is charged its wall time, and a baseline this old is still used.
pub const QUICK_REPLY: Duration = Duration::from_millis(1);

/// How long a sentinel sleeps. A stall can be this much longer than it is measured to be.
pub const SENTINEL_TICK: Duration = Duration::from_millis(1);

/// What a bot has used since [`Meter::start`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// CPU time, over all its threads and processes.
    pub cpu: Duration,
    /// Waits for a core that have ended, summed over its threads.
    pub waited: Duration,
    /// The most that any one thread waited.
    pub longest_wait: Duration,
    /// Whether a thread is on a core or in the queue for one, so that a wait may be under way.
    pub runnable: bool,
    /// How many threads have run.
    pub busy_threads: u32,
    /// The longest time between two readings in which a thread ended. Its last waits are not known.
    pub unseen: Duration,
}

/// What sentinels saw of the cores that a bot and its referee use, in one stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stalls {
    /// For how long any of those cores stood still.
    pub length: Duration,
    /// The same for the cores on which the bot was running, or waiting to run.
    pub under_bot: Duration,
    /// The longest time in which a sentinel could have missed a stall.
    pub blind: Duration,
    /// For how long a sentinel has not reported. A stall of that length may be under way.
    pub overdue: Duration,
}

/// What sentinels saw of all the cores, while each was kept busy.
#[derive(Clone, Copy, Debug)]
pub struct StallSurvey {
    pub time: Duration,
    pub cores: usize,
    /// The mean over the cores.
    pub stalled: Duration,
    pub longest_stall: Duration,
}

/// Measures and pauses a bot, for the fair clock.
pub trait Meter {
    /// Takes the baseline. Unless `exact`, a recent reading will do. The bot may be left paused.
    fn start(&mut self, now: Instant, exact: bool);

    fn read(&mut self) -> Usage;

    /// The stalls in `window`, which ends at the last reading. The bot's cores are watched for a
    /// while from now on. If it `is_patient`, it waits for sentinels that are overdue.
    fn stalls(&mut self, _window: Range<Instant>, _is_patient: bool) -> Stalls {
        Stalls::default()
    }

    /// How often to read while the bot thinks, so that threads that come and go are seen.
    fn interval(&self, allowance: Duration) -> Duration;

    fn pause(&mut self);

    fn resume(&mut self);
}
