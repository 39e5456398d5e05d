//! What playing a match gives, besides its log.

use std::time::Duration;

use crate::forfeit::ForfeitReason;
use crate::log::record::{Fault, LoggedBot, MatchResult};
use crate::prints::Print;

/// A match that was played, to its end unless it was cancelled.
#[derive(Clone, Debug)]
pub struct PlayedMatch {
    /// The result. Its ending is [`MatchResult::UNFINISHED`] if the match was cancelled.
    pub result: MatchResult,
    /// The bots, with the clock and protections that each had.
    pub bots: Vec<LoggedBot>,
    /// The end of each bot's stderr. It is private to the bot's team, so the log does not have it.
    pub stderr: Vec<String>,
    /// What each bot printed in each step, which is as private.
    pub prints: Vec<Vec<Print>>,
    /// Each bot's first time-outs, with their steps.
    pub timeouts: Vec<(u64, Fault)>,
    /// Where each bot's time went.
    pub habits: Vec<Habits>,
    /// Why each bot forfeited, if it did.
    pub forfeits: Vec<Option<ForfeitReason>>,
}

/// What a bot spent its time on, other than thinking.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// The part of its charges, after its first answer, that was not CPU time. The wall clock can't
    /// tell.
    pub asleep: Duration,
    /// How many times a file bot was started.
    pub launches: u64,
}
