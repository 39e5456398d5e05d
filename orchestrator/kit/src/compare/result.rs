//! Adds up the pairs of a comparison.

use super::pair::{FailedBot, Pair};
use super::sprt::Sprt;
use super::tally::Tally;

/// How many of the first bot's worst pairs are kept.
const KEPT_WORST: usize = 3;
/// A bot that has failed in every match of this many pairs is not worth rating.
const MAX_FAILED_PAIRS: u64 = 4;

/// What the pairs of a comparison have shown.
///
/// Each array has the first bot's value, and then the second's.
#[derive(Default)]
pub struct ComparisonResult {
    pub tally: Tally,
    /// The first bot's worst pairs, worst first.
    pub worst: Vec<Pair>,
    /// How each bot last failed, if it failed in every match.
    pub failures: [Option<FailedBot>; 2],
    /// In how many matches each bot forfeited, was late, or wrote something other than one action.
    pub faulty: [u64; 2],
    /// The test's answer to whether the first bot is the better.
    pub decision: Option<bool>,
}

impl ComparisonResult {
    pub(super) fn add(&mut self, pair: Pair, sprt: Option<Sprt>) {
        let is_first_pair = self.tally.pairs() == 0;
        for bot in 0..2 {
            let has_always_failed = is_first_pair || self.failures[bot].is_some();
            if has_always_failed {
                self.failures[bot] = pair.failures[bot].clone();
            }
            self.faulty[bot] += pair.faulty[bot];
        }
        self.tally.add(pair.half_points);
        self.worst.push(pair);
        self.worst
            .sort_by_key(|pair| (pair.half_points, pair.score_lead()));
        self.worst.truncate(KEPT_WORST);
        self.decision = sprt.and_then(|sprt| sprt.decision(&self.tally));
    }

    /// Whether more pairs would be of no use: the test is decided, or a bot only ever fails.
    pub(super) fn is_settled(&self) -> bool {
        let has_failing_bot = self.failures.iter().any(Option::is_some);
        self.decision.is_some() || (has_failing_bot && self.tally.pairs() >= MAX_FAILED_PAIRS)
    }
}
