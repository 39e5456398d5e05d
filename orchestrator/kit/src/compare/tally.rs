//! The statistics of paired matches. The two matches of a pair share their luck, so the pair is
//! the unit.

/// How many standard errors a 95% interval reaches to each side.
const Z_95: f64 = 1.959_964;
/// The first bot's share of a pair, by its half points.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The half points of a pair in which the first bot lost both matches.
const LOST_BOTH: usize = 0;
/// The half points of a pair in which it won both.
const WON_BOTH: usize = 4;
const BISECTIONS: usize = 40;

/// How many pairs the first bot took 0, ½, 1, 1½ and 2 points from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally(pub [u64; 5]);

/// The Elo difference at which a bot is expected to take this share of the points.
fn elo_of_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The share of the points that a bot is expected to take at this Elo difference.
pub(super) fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The mean of `value` over [`SHARES`], each of which has its weight.
fn average(weights: [f64; 5], value: impl Fn(f64) -> f64) -> f64 {
    let total: f64 = weights
        .iter()
        .zip(SHARES)
        .map(|(weight, share)| weight * value(share))
        .sum();
    total / weights.iter().sum::<f64>()
}

impl Tally {
    /// Counts a pair from which the first bot took `half_points`.
    pub(super) fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    fn weights(&self) -> [f64; 5] {
        self.0.map(|count| count as f64)
    }

    /// The first bot's share of the points.
    pub fn score(&self) -> f64 {
        average(self.weights(), |share| share)
    }

    /// The Elo difference, and the low and high ends of its 95% interval. All three are finite,
    /// whatever the results.
    pub fn elo(&self) -> [f64; 3] {
        // One pair lost and one won are added, so that the interval does not vanish when all
        // results are alike.
        let mut weights = self.weights();
        weights[LOST_BOTH] += 1.0;
        weights[WON_BOTH] += 1.0;
        let centre = average(weights, |share| share);
        let variance = average(weights, |share| (share - centre).powi(2));
        let margin = Z_95 * (variance / self.pairs() as f64).sqrt();

        let estimate = self.finite_elo(self.score(), 0.5);
        let low = self.finite_elo(centre - margin, 0.1).min(estimate);
        let high = self.finite_elo(centre + margin, 0.1).max(estimate);
        [estimate, low, high]
    }

    /// The Elo difference for `score`, with each bot taken to have at least `least_points`.
    fn finite_elo(&self, score: f64, least_points: f64) -> f64 {
        let least_share = least_points / (2.0 * self.pairs() as f64);
        elo_of_score(score.clamp(least_share, 1.0 - least_share))
    }

    /// The log-likelihood of the likeliest distribution of pairs whose mean is `mean`, less a
    /// constant.
    pub(super) fn log_likelihood(&self, mean: f64) -> f64 {
        let weights = self.weights().map(|count| count + 1e-3);
        let multiplier = lagrange_multiplier(weights, mean);
        let loss = average(weights, |share| (multiplier * (share - mean)).ln_1p());
        -loss * weights.iter().sum::<f64>()
    }
}

/// The likeliest distribution with a given mean divides each weight by
/// 1 + multiplier × (share − mean). This finds the one multiplier that gives that mean.
fn lagrange_multiplier(weights: [f64; 5], mean: f64) -> f64 {
    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        let excess = average(weights, |share| {
            (share - mean) / (1.0 + middle * (share - mean))
        });
        if excess > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    (low + high) / 2.0
}

/// The half points of a made-up pair, for a first bot that is `elo` stronger.
#[cfg(test)]
pub(super) fn simulate_pair(random: &mut mazearena_games::random::Random, elo: f64) -> usize {
    // In half of all pairs the seed decides, and each bot wins from the same seat.
    if random.fraction() < 0.5 {
        return 2;
    }
    let chance = 2.0 * score_of_elo(elo) - 0.5;
    let mut play = || match random.fraction() {
        draw if draw < chance - 0.1 => 2,
        draw if draw < chance + 0.1 => 1,
        _ => 0,
    };
    play() + play()
}

#[cfg(test)]
mod tests {
    use mazearena_games::random::Random;

    use super::*;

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
        let mut held = 0;
        for _ in 0..2000 {
            let mut tally = Tally::default();
            for _ in 0..100 {
                tally.add(simulate_pair(&mut random, 50.0));
            }
            let [_, low, high] = tally.elo();
            if (low..high).contains(&50.0) {
                held += 1;
            }
        }
        assert!((1880..1970).contains(&held));
    }
}
