//! Measuring a bot, for the fair clock.

use std::time::{Duration, Instant};

/// A reply quicker than this is charged its wall time, and a baseline this old is still used.
pub const QUICK_REPLY: Duration = Duration::from_millis(1);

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
    /// Whether it is one thread that has not slept, unless it is in its first sleep now.
    pub unbroken: bool,
}

/// Measures and pauses a bot, for the fair clock.
pub trait Meter {
    /// Takes the baseline. Unless `exact`, a recent reading will do. The bot may be left paused.
    fn start(&mut self, now: Instant, exact: bool);

    fn read(&mut self) -> Usage;

    /// How often to read while the bot thinks, so that threads that come and go are seen.
    fn interval(&self, allowance: Duration) -> Duration;

    fn pause(&mut self);

    fn resume(&mut self);
}
