//! The sequential test that settles a tier, one seed at a time.
//!
//! Two gamblers bet on each seed's value: one that the team is better than [`MARGIN`] below the
//! line, and one that it is worse than [`MARGIN`] above it. If a gambler is wrong, the bets are at
//! best fair, so by Ville's inequality the chance of ever multiplying the stake by [`ODDS`] is at
//! most 1 in [`ODDS`]. That holds however often we look, and whatever the values' distribution.
//!
//! An appeal is verified on any machine, so this uses only arithmetic that every machine rounds
//! alike. A change here needs a new `METHOD_VERSION`, and the old method kept for old bundles.

use mazearena_league::event::Goal;
use serde::{Deserialize, Serialize};

use super::sample::{Sample, Z};

/// How far from the line a team must be for the test to promise anything: a share of the points, or
/// a share of the line for a score.
const MARGIN: f64 = 0.05;
const ODDS: f64 = 100.0;
/// Each gambler splits the stake among purses, and each purse bets this part of itself every time.
/// A bold one wins soon on a clear team, and a timid one survives the swings of a close one.
const BOLDNESS: [f64; 6] = [0.95, 0.6, 0.3, 0.15, 0.06, 0.03];
/// A bet against a team needs a bound on its scores. The bound starts at this many times the line,
/// or at the 1 that a solved puzzle scores, and rises to the highest score so far.
const SCORE_BOUND: f64 = 2.0;
/// How near to either end of the range of shares a bet can be laid.
const EDGE: f64 = 0.001;

/// Where a team stands against a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Above,
    Below,
    Unsettled,
}

/// What one seed gave a team.
#[derive(Clone, Copy, Debug)]
pub struct SeedResult {
    /// Its share of the points of the pair, or its score.
    pub value: f64,
    pub forfeits: u32,
}

/// What a tier's seeds have shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TierOutcome {
    pub verdict: Verdict,
    pub mean: f64,
    /// The ends of the mean's 95% interval.
    pub low: f64,
    pub high: f64,
    pub seeds: u32,
    pub forfeits: u32,
}

/// Whether a tier needs more seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TierState {
    Finished(TierOutcome),
    Open { likely_seeds: u32 },
}

/// Takes `results` in order until they settle the tier or there have been `max_seeds`. Any that
/// come after that count for nothing.
pub fn judge(
    goal: &Goal,
    max_seeds: u32,
    results: impl IntoIterator<Item = SeedResult>,
) -> TierState {
    let mut test = Test::new(goal);
    for result in results {
        test.add(result);
        let mut outcome = test.outcome();
        if outcome.verdict != Verdict::Unsettled {
            return TierState::Finished(outcome);
        }
        if outcome.seeds == max_seeds {
            // There is no doubt about a bot that never finishes a match.
            if outcome.forfeits as usize == outcome.seeds as usize * goal.seats() {
                outcome.verdict = Verdict::Below;
            }
            return TierState::Finished(outcome);
        }
    }
    TierState::Open {
        likely_seeds: test.likely_seeds().clamp(test.sample.seeds + 1, max_seeds),
    }
}

/// One who bets on every seed, and so can at worst lose all that was bet.
struct Gambler {
    purses: [f64; BOLDNESS.len()],
}

impl Gambler {
    fn new() -> Gambler {
        Gambler {
            purses: [1.0 / BOLDNESS.len() as f64; BOLDNESS.len()],
        }
    }

    /// `gain` is what each unit that was bet has won. It is at least -1.
    fn settle_bet(&mut self, gain: f64) {
        for (purse, boldness) in self.purses.iter_mut().zip(BOLDNESS) {
            *purse *= 1.0 + boldness * gain;
        }
    }

    fn has_won(&self) -> bool {
        self.purses.iter().sum::<f64>() >= ODDS
    }
}

struct Test {
    line: f64,
    is_share: bool,
    /// The optimist bets that the mean is above this.
    floor: f64,
    /// The pessimist bets that it is below this.
    ceiling: f64,
    /// The most that the next value counts for against the pessimist.
    bound: f64,
    optimist: Gambler,
    pessimist: Gambler,
    sample: Sample,
    forfeits: u32,
}

impl Test {
    fn new(goal: &Goal) -> Test {
        let line = goal.line();
        let is_share = matches!(goal, Goal::Share { .. });
        let (floor, ceiling, bound) = if is_share {
            (
                (line - MARGIN).max(EDGE),
                (line + MARGIN).min(1.0 - EDGE),
                1.0,
            )
        } else {
            (
                line * (1.0 - MARGIN),
                line * (1.0 + MARGIN),
                f64::max(line * SCORE_BOUND, 1.0),
            )
        };
        Test {
            line,
            is_share,
            floor,
            ceiling,
            bound,
            optimist: Gambler::new(),
            pessimist: Gambler::new(),
            sample: Sample::default(),
            forfeits: 0,
        }
    }

    fn add(&mut self, SeedResult { value, forfeits }: SeedResult) {
        self.optimist.settle_bet(self.optimists_gain(value));
        self.pessimist.settle_bet(self.pessimists_gain(value));
        self.bound = self.bound.max(value);
        self.sample.add(value);
        self.forfeits += forfeits;
    }

    fn optimists_gain(&self, value: f64) -> f64 {
        (value.max(0.0) - self.floor) / self.floor
    }

    fn pessimists_gain(&self, value: f64) -> f64 {
        (self.ceiling - value.min(self.bound)) / (self.bound - self.ceiling)
    }

    /// A tier is settled only once its interval is clear of the line too. That makes errors no more
    /// likely, and no team is shown an interval that contradicts its marks.
    fn outcome(&self) -> TierOutcome {
        let [low, high] = if self.is_share {
            self.sample.interval_of_share()
        } else {
            self.sample.interval_of_score()
        };
        let verdict = if self.optimist.has_won() && low >= self.line {
            Verdict::Above
        } else if self.pessimist.has_won() && high < self.line {
            Verdict::Below
        } else {
            Verdict::Unsettled
        };
        TierOutcome {
            verdict,
            mean: self.sample.mean(),
            low,
            high,
            seeds: self.sample.seeds,
            forfeits: self.forfeits,
        }
    }

    /// About how many seeds the tier will take in all. It serves only to tell the time left.
    fn likely_seeds(&self) -> u32 {
        const TYPICAL: u32 = 50;
        /// About the logarithm of what the best purse must multiply itself by.
        const EVIDENCE: f64 = 6.0;
        if self.sample.seeds < 2 {
            return TYPICAL;
        }
        let variance = self.sample.scatter() / f64::from(self.sample.seeds);
        let distance = (self.sample.mean() - self.line).abs();
        let edge = distance + (self.ceiling - self.floor) / 2.0;
        let gain = self
            .optimists_gain(self.sample.mean())
            .max(self.pessimists_gain(self.sample.mean()));
        let for_steady_bets = EVIDENCE / gain.ln_1p();
        let for_swings = 2.0 * EVIDENCE * variance / (edge * edge);
        let for_interval = Z * Z * variance / (distance * distance);
        for_steady_bets.max(for_swings).max(for_interval) as u32
    }
}
