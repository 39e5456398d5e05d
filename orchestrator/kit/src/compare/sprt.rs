//! The test that stops a comparison as soon as its pairs show which bot is the better.

use super::tally::{Tally, score_of_elo};

/// A generalised sequential probability ratio test, of a gain of `elo1` against one of only `elo0`.
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// How often a gain of `elo0` may be taken for the better one.
    pub alpha: f64,
    /// How often a gain of `elo1` may be missed.
    pub beta: f64,
}

impl Sprt {
    /// The log-likelihood ratio.
    pub fn ratio(&self, tally: &Tally) -> f64 {
        let of_elo1 = tally.log_likelihood(score_of_elo(self.elo1));
        let of_elo0 = tally.log_likelihood(score_of_elo(self.elo0));
        of_elo1 - of_elo0
    }

    /// The lower and upper ratios at which it stops.
    pub fn bounds(&self) -> [f64; 2] {
        let lower = (self.beta / (1.0 - self.alpha)).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();
        [lower, upper]
    }

    /// Whether the first bot is the better, once that is decided.
    pub fn decision(&self, tally: &Tally) -> Option<bool> {
        let ratio = self.ratio(tally);
        let [lower, upper] = self.bounds();
        if ratio >= upper {
            Some(true)
        } else if ratio <= lower {
            Some(false)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use mazearena_games::random::Random;

    use super::*;
    use crate::compare::tally::simulate_pair;

    const TEST: Sprt = Sprt {
        elo0: 0.0,
        elo1: 40.0,
        alpha: 0.05,
        beta: 0.1,
    };

    /// Runs the test to its end, and returns its decision and how many pairs that took.
    fn decide(mut next_pair: impl FnMut() -> usize) -> (bool, u64) {
        let mut tally = Tally::default();
        loop {
            tally.add(next_pair());
            assert!(tally.pairs() < 10_000);
            if let Some(is_better) = TEST.decision(&tally) {
                return (is_better, tally.pairs());
            }
        }
    }

    #[test]
    fn error_rates_match_the_settings() {
        const RUNS: u32 = 2000;
        let mut random = Random::new(1, "sprt");
        for (elo, wrong, setting) in [(TEST.elo0, true, TEST.alpha), (TEST.elo1, false, TEST.beta)]
        {
            let mut errors = 0;
            for _ in 0..RUNS {
                let (is_better, _) = decide(|| simulate_pair(&mut random, elo));
                if is_better == wrong {
                    errors += 1;
                }
            }
            let rate = f64::from(errors) / f64::from(RUNS);
            println!("wrong in {rate} of runs, for a setting of {setting}");
            assert!(
                (0.65 * setting..1.2 * setting).contains(&rate),
                "{rate} for a setting of {setting}"
            );
        }
    }

    #[test]
    fn it_ends_when_every_pair_is_alike() {
        for (points, expected) in [(0, false), (2, false), (4, true)] {
            let (is_better, pairs) = decide(|| points);
            assert!(
                is_better == expected && (10..40).contains(&pairs),
                "{points} gave {is_better} after {pairs}"
            );
        }
    }
}
