//! The statistics of paired matches. The two matches of a pair share their luck, so the pair is the unit.

/// For a 95% interval.
const Z: f64 = 1.959_964;
/// The first bot's share of a pair, by half points.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs the first bot took 0, ½, 1, 1½ and 2 points from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally(pub [u64; 5]);

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn average(weights: [f64; 5], value: impl Fn(f64) -> f64) -> f64 {
    weights
        .iter()
        .zip(SHARES)
        .map(|(weight, share)| weight * value(share))
        .sum::<f64>()
        / weights.iter().sum::<f64>()
}

impl Tally {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The first bot's share of the points.
    pub fn score(&self) -> f64 {
        average(self.0.map(|count| count as f64), |share| share)
    }

    /// The Elo difference, and the ends of its 95% interval. All three are finite, whatever the results.
    pub fn elo(&self) -> [f64; 3] {
        // One pair won and one lost are added, so that the interval does not vanish when all results are alike.
        let mut weights = self.0.map(|count| count as f64);
        (weights[0], weights[4]) = (weights[0] + 1.0, weights[4] + 1.0);
        let pairs = self.pairs() as f64;
        let centre = average(weights, |share| share);
        let margin = Z * (average(weights, |share| (share - centre).powi(2)) / pairs).sqrt();
        let short_of_all = |score: f64, points: f64| {
            elo(score.clamp(points / (2.0 * pairs), 1.0 - points / (2.0 * pairs)))
        };
        let estimate = short_of_all(self.score(), 0.5);
        [
            estimate,
            short_of_all(centre - margin, 0.1).min(estimate),
            short_of_all(centre + margin, 0.1).max(estimate),
        ]
    }

    /// The log-likelihood of the likeliest distribution of pairs whose mean is `mean`, less a constant.
    fn likelihood(&self, mean: f64) -> f64 {
        // That distribution divides each count by 1 + pull × (share − mean), for the one pull that gives the mean.
        let weights = self.0.map(|count| count as f64 + 1e-3);
        let mut low = -1.0 / (1.0 - mean);
        let mut high = 1.0 / mean;
        for _ in 0..40 {
            let pull = (low + high) / 2.0;
            let excess = average(weights, |share| {
                (share - mean) / (1.0 + pull * (share - mean))
            });
            *(if excess > 0.0 { &mut low } else { &mut high }) = pull;
        }
        -average(weights, |share| {
            ((low + high) / 2.0 * (share - mean)).ln_1p()
        }) * weights.iter().sum::<f64>()
    }
}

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
        tally.likelihood(score(self.elo1)) - tally.likelihood(score(self.elo0))
    }

    /// The ratios at which it stops.
    pub fn bounds(&self) -> [f64; 2] {
        [
            (self.beta / (1.0 - self.alpha)).ln(),
            ((1.0 - self.beta) / self.alpha).ln(),
        ]
    }

    /// Whether the first bot is the better, once that is decided.
    pub fn decision(&self, tally: &Tally) -> Option<bool> {
        let ratio = self.ratio(tally);
        let [lower, upper] = self.bounds();
        (ratio <= lower || ratio >= upper).then_some(ratio >= upper)
    }
}

#[cfg(test)]
mod tests {
    use mazearena_games::random::Random;

    use super::*;

    const TEST: Sprt = Sprt {
        elo0: 0.0,
        elo1: 40.0,
        alpha: 0.05,
        beta: 0.1,
    };

    /// A pair's half points. In half of all pairs the seed decides, and each bot wins from the same seat.
    fn pair(random: &mut Random, elo: f64) -> usize {
        let is_luck = random.fraction() < 0.5;
        let chance = 2.0 * score(elo) - 0.5;
        let mut play = || match random.fraction() {
            roll if roll < chance - 0.1 => 2,
            roll => usize::from(roll < chance + 0.1),
        };
        if is_luck { 2 } else { play() + play() }
    }

    fn decide(mut next: impl FnMut() -> usize) -> (bool, u64) {
        let mut tally = Tally::default();
        loop {
            tally.0[next()] += 1;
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
            let rate = (0..RUNS)
                .filter(|_| decide(|| pair(&mut random, elo)).0 == wrong)
                .count() as f64
                / f64::from(RUNS);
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

    #[test]
    fn intervals_are_finite_and_hold_the_truth_95_times_in_100() {
        for counts in [[1, 0, 0, 0, 0], [0, 0, 50, 0, 0], [0, 0, 0, 0, 1000]] {
            let [elo, low, high] = Tally(counts).elo();
            assert!(
                low < elo && elo < high && (high - low).is_finite(),
                "{counts:?}"
            );
        }
        let mut random = Random::new(2, "intervals");
        let holds = |_: &u32| {
            let mut tally = Tally::default();
            (0..100).for_each(|_| tally.0[pair(&mut random, 50.0)] += 1);
            (tally.elo()[1]..tally.elo()[2]).contains(&50.0)
        };
        assert!((1880..1970).contains(&(0..2000).filter(holds).count()));
    }
}
