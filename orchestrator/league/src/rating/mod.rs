//! Bradley–Terry ratings on the Elo scale, with intervals.
//!
//! A draw is half a win. A weak normal prior keeps ratings finite at 100% scores. Intervals come from the curvature
//! of the fit, scaled by how much the pairs really scatter: draws make that less than the model says, and the two
//! matches of one seed are not independent.

mod matrix;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use self::matrix::Factors;

/// The mean of all ratings.
pub(crate) const AVERAGE: f64 = 1500.0;
/// Elo points in one unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// The prior's standard deviation, in Elo points.
const PRIOR: f64 = 600.0;
/// One over the prior's variance, in log-odds.
const PRECISION: f64 = (ELO / PRIOR) * (ELO / PRIOR);
/// How much variance, as the model gives it, the observed scatter is blended with.
const BLEND: f64 = 2.0;
/// The normal quantile for 95%.
const Z: f64 = 1.959_964;

/// What two teams have done against each other, from the first one's side. A pair is the matches on one seed.
#[derive(Clone, Copy, Debug, Default)]
struct Meetings {
    matches: f64,
    points: f64,
    pairs: f64,
    /// Sums over the pairs: of points², of points × matches, and of matches².
    squares: [f64; 3],
}

/// Results to be rated.
#[derive(Clone, Debug, Default)]
pub struct Results(BTreeMap<[usize; 2], Meetings>);

/// A fit.
#[derive(Clone, Debug)]
pub struct Ratings {
    /// By team: its index in the other fields.
    places: Vec<usize>,
    strengths: Vec<f64>,
    /// The inverse of the fit's curvature.
    inverse: Vec<Vec<f64>>,
    /// What the inverse is multiplied by, to give covariances.
    scatter: f64,
}

fn chance(strengths: &[f64], [a, b]: [usize; 2]) -> f64 {
    1.0 / (1.0 + (strengths[b] - strengths[a]).exp())
}

impl Results {
    /// Adds one pair: `matches` on one seed, from which `a` took `points`.
    pub fn add(&mut self, [a, b]: [usize; 2], points: f64, matches: f64) {
        let points = if a < b { points } else { matches - points };
        let meetings = self.0.entry([a.min(b), a.max(b)]).or_default();
        meetings.matches += matches;
        meetings.points += points;
        meetings.pairs += 1.0;
        for (sum, term) in
            meetings
                .squares
                .iter_mut()
                .zip([points * points, points * matches, matches * matches])
        {
            *sum += term;
        }
    }

    /// Each team's place in the fit. Those with the fewest opponents go last, which keeps a knockout's factors sparse.
    fn places(&self, teams: usize) -> Vec<usize> {
        let mut opponents = vec![0usize; teams];
        let mut order = Vec::from_iter(0..teams);
        for &team in self.0.keys().flatten() {
            opponents[team] += 1;
        }
        order.sort_by_key(|&team| Reverse(opponents[team]));
        let mut places = vec![0; teams];
        for (place, team) in order.into_iter().enumerate() {
            places[team] = place;
        }
        places
    }

    /// The likeliest strengths, by Newton's method, and the curvature there. Both are by place.
    fn fit(&self, places: &[usize]) -> (Vec<f64>, Factors) {
        let mut strengths = vec![0.0; places.len()];
        let mut factors = Factors::default();
        for _ in 0..100 {
            let mut slope: Vec<f64> = strengths
                .iter()
                .map(|strength| -PRECISION * strength)
                .collect();
            let mut curvature: Vec<Vec<f64>> = (0..places.len())
                .map(|row| [vec![0.0; row], vec![PRECISION]].concat())
                .collect();
            for (teams, meetings) in &self.0 {
                let [a, b] = teams.map(|team| places[team]);
                let p = chance(&strengths, [a, b]);
                let surprise = meetings.points - meetings.matches * p;
                let weight = meetings.matches * p * (1.0 - p);
                (slope[a], slope[b]) = (slope[a] + surprise, slope[b] - surprise);
                curvature[a][a] += weight;
                curvature[b][b] += weight;
                curvature[a.max(b)][a.min(b)] -= weight;
            }
            factors = Factors::of(curvature);
            let step = factors.solve(slope);
            let longest = step
                .iter()
                .fold(0.0, |longest, change| change.abs().max(longest));
            // A long step could overshoot into the flat part of the curve.
            for (strength, change) in strengths.iter_mut().zip(step) {
                *strength += change / longest.max(1.0);
            }
            if longest < 1e-7 {
                break;
            }
        }
        (strengths, factors)
    }

    /// Fits ratings for `teams` teams.
    pub fn rate(&self, teams: usize) -> Ratings {
        let places = self.places(teams);
        let (strengths, factors) = self.fit(&places);
        let mut observed = 0.0;
        let mut expected = 0.0;
        let mut pairs = 0.0;
        for (teams, meetings) in &self.0 {
            let p = chance(&strengths, teams.map(|team| places[team]));
            observed +=
                meetings.squares[0] - 2.0 * p * meetings.squares[1] + p * p * meetings.squares[2];
            expected += meetings.matches * p * (1.0 - p);
            pairs += meetings.pairs;
        }
        let freedom = (1.0 - (teams as f64 - 1.0) / f64::max(pairs, 1.0)).max(0.0);
        let scatter = (observed + BLEND) / (expected * freedom + BLEND);
        Ratings {
            places,
            strengths,
            inverse: factors.inverse(),
            scatter,
        }
    }
}

impl Ratings {
    fn strength(&self, team: usize) -> f64 {
        self.strengths[self.places[team]]
    }

    /// Ratings are relative to their mean, whose own uncertainty is the prior's and is taken out.
    fn covariance(&self, a: usize, b: usize) -> f64 {
        self.scatter
            * (self.inverse[self.places[a]][self.places[b]]
                - 1.0 / (PRECISION * self.places.len() as f64))
    }

    /// A team's rating, and the ends of its 95% interval.
    pub fn of(&self, team: usize) -> [f64; 3] {
        let rating = AVERAGE + ELO * self.strength(team);
        let margin = ELO * Z * self.covariance(team, team).max(0.0).sqrt();
        [rating, rating - margin, rating + margin]
    }

    /// Whether the 95% interval of the difference between two teams holds zero.
    pub fn are_tied(&self, a: usize, b: usize) -> bool {
        let variance = self.covariance(a, a) + self.covariance(b, b) - 2.0 * self.covariance(a, b);
        (self.strength(a) - self.strength(b)).powi(2) <= Z * Z * variance
    }
}

/// A share of `trials`, and the ends of its 95% Wilson interval.
pub fn share(successes: f64, trials: f64) -> [f64; 3] {
    let share = successes / trials;
    let pull = Z * Z / trials;
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    [
        share,
        (share + pull / 2.0 - margin) / (1.0 + pull),
        (share + pull / 2.0 + margin) / (1.0 + pull),
    ]
}

#[cfg(test)]
mod tests {
    use mazearena_games::random::Random;

    use super::*;

    #[test]
    fn three_wins_in_four_are_191_points() {
        let mut results = Results::default();
        for pair in 0..5000 {
            results.add([1, 0], if pair % 2 == 0 { 2.0 } else { 1.0 }, 2.0);
        }
        let ratings = results.rate(2);
        assert!((ratings.of(1)[0] - ratings.of(0)[0] - 190.85).abs() < 0.1);
        assert!(
            (ratings.of(1)[0] + ratings.of(0)[0] - 2.0 * AVERAGE).abs() < 1e-6
                && !ratings.are_tied(0, 1)
        );
    }

    #[test]
    fn perfect_scores_all_draws_and_no_matches_stay_finite() {
        for (pairs, points) in [(0, 0.0), (1, 2.0), (100_000, 2.0), (100_000, 1.0)] {
            let mut results = Results::default();
            (0..pairs).for_each(|_| {
                [[0, 1], [1, 2]]
                    .into_iter()
                    .for_each(|teams| results.add(teams, points, 2.0))
            });
            let ratings = results.rate(4);
            for [rating, low, high] in (0..4).map(|team| ratings.of(team)) {
                assert!(
                    -5000.0 < low && low < rating && rating < high && high < 8000.0,
                    "{pairs} {points}: {low} {high}"
                );
            }
            assert_eq!(ratings.are_tied(0, 1), pairs <= 1 || points == 1.0);
        }
    }

    #[test]
    fn a_knockout_is_fitted_with_one_entry_for_each_tie_however_its_teams_are_numbered() {
        let fits = [1, 37, 63].map(|stride| {
            let team = |seed: usize| seed * stride % 64;
            let mut results = Results::default();
            for loser in 1..64usize {
                results.add([team(loser - (1 << loser.ilog2())), team(loser)], 1.5, 2.0)
            }
            assert_eq!(results.fit(&results.places(64)).1.filled(), 63);
            let ratings = results.rate(64);
            (0..64)
                .flat_map(|seed| ratings.of(team(seed)))
                .collect::<Vec<_>>()
        });
        assert!(
            fits.iter()
                .flat_map(|fit| fit.iter().zip(&fits[0]))
                .all(|(a, b)| (a - b).abs() < 1e-6)
        );
    }

    /// The share of intervals that hold the true rating, over simulated round-robins.
    fn coverage(teams: usize, pairs: usize, spread: f64, draws: f64, repeats: f64) -> f64 {
        let mut random = Random::new(1, "coverage");
        let leagues = 4000 / teams;
        let mut covered = 0;
        for _ in 0..leagues {
            let truth: Vec<f64> = (0..teams)
                .map(|_| spread * (random.fraction() - 0.5))
                .collect();
            let mut results = Results::default();
            for (a, b) in (0..teams)
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .flat_map(|pairing| vec![pairing; pairs])
            {
                let p = 1.0 / (1.0 + ((truth[b] - truth[a]) / ELO).exp());
                let band = draws * p.min(1.0 - p);
                let mut play = || {
                    [random.fraction()].map(|luck| {
                        f64::from(luck < p - band) / 2.0 + f64::from(luck < p + band) / 2.0
                    })[0]
                };
                let first = play();
                let second = play();
                results.add(
                    [a, b],
                    first
                        + if random.fraction() < repeats {
                            first
                        } else {
                            second
                        },
                    2.0,
                );
            }
            let ratings = results.rate(teams);
            let mean = truth.iter().sum::<f64>() / teams as f64;
            covered += (0..teams)
                .filter(|&team| {
                    (ratings.of(team)[1]..ratings.of(team)[2])
                        .contains(&(truth[team] - mean + AVERAGE))
                })
                .count();
        }
        covered as f64 / (leagues * teams) as f64
    }

    #[test]
    fn intervals_cover_the_truth_95_times_in_100() {
        for case in [
            (8, 2, 400.0, 0.0, 0.0),
            (30, 2, 800.0, 0.0, 0.0),
            (4, 20, 300.0, 0.0, 0.0),
            (10, 4, 400.0, 0.4, 0.0),
            (10, 4, 400.0, 0.0, 0.6),
        ] {
            let coverage = coverage(case.0, case.1, case.2, case.3, case.4);
            println!("{case:?}: {coverage:.3}");
            assert!((0.93..0.97).contains(&coverage), "{case:?}: {coverage}");
        }
    }
}
