//! Bradley–Terry ratings on the Elo scale, with intervals.
//!
//! A draw is half a win. A weak normal prior keeps ratings finite at 100% scores. Intervals come from the curvature
//! of the fit, scaled by how much the pairs really scatter: draws make that less than the model says, and the two
//! matches of one seed are not independent.

use std::collections::BTreeMap;

/// The mean of all ratings.
pub(crate) const AVERAGE: f64 = 1500.0;
/// Elo points in one unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// The prior's standard deviation, in Elo points.
const PRIOR: f64 = 600.0;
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
    strengths: Vec<f64>,
    covariance: Vec<Vec<f64>>,
}

impl Results {
    /// Adds one pair: `matches` on one seed, from which `a` took `points`.
    pub fn add(&mut self, [a, b]: [usize; 2], points: f64, matches: f64) {
        let points = if a < b { points } else { matches - points };
        let meetings = self.0.entry([a.min(b), a.max(b)]).or_default();
        meetings.matches += matches;
        meetings.points += points;
        meetings.pairs += 1.0;
        for (sum, term) in meetings.squares.iter_mut().zip([points * points, points * matches, matches * matches]) {
            *sum += term;
        }
    }

    /// Fits ratings for `teams` teams, by Newton's method.
    pub fn rate(&self, teams: usize) -> Ratings {
        let precision = (ELO / PRIOR).powi(2);
        let chance = |strengths: &[f64], [a, b]: [usize; 2]| 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
        let mut strengths = vec![0.0; teams];
        let mut factor = Vec::new();
        for _ in 0..100 {
            let mut slope: Vec<f64> = strengths.iter().map(|strength| -precision * strength).collect();
            let mut curvature: Vec<Vec<f64>> =
                (0..teams).map(|row| [vec![0.0; row], vec![precision]].concat()).collect();
            for (&[a, b], meetings) in &self.0 {
                let p = chance(&strengths, [a, b]);
                let (surprise, weight) = (meetings.points - meetings.matches * p, meetings.matches * p * (1.0 - p));
                (slope[a], slope[b]) = (slope[a] + surprise, slope[b] - surprise);
                curvature[a][a] += weight;
                curvature[b][b] += weight;
                curvature[b][a] -= weight;
            }
            factor = cholesky(curvature);
            let step = solve(&factor, slope);
            let longest = step.iter().fold(0.0, |longest, change| change.abs().max(longest));
            // A long step could overshoot into the flat part of the curve.
            strengths.iter_mut().zip(step).for_each(|(strength, change)| *strength += change / longest.max(1.0));
            if longest < 1e-7 {
                break;
            }
        }

        let (mut observed, mut expected, mut pairs) = (0.0, 0.0, 0.0);
        for (&teams, meetings) in &self.0 {
            let p = chance(&strengths, teams);
            observed += meetings.squares[0] - 2.0 * p * meetings.squares[1] + p * p * meetings.squares[2];
            expected += meetings.matches * p * (1.0 - p);
            pairs += meetings.pairs;
        }
        let freedom = (1.0 - (teams as f64 - 1.0) / f64::max(pairs, 1.0)).max(0.0);
        let scatter = (observed + BLEND) / (expected * freedom + BLEND);
        // Ratings are relative to their mean, whose own uncertainty is the prior's and is taken out.
        let unit = |team: usize| (0..teams).map(|other| f64::from(other == team) - 1.0 / teams as f64).collect();
        let covariance =
            (0..teams).map(|team| solve(&factor, unit(team)).into_iter().map(|value| value * scatter).collect());
        Ratings { strengths, covariance: covariance.collect() }
    }
}

impl Ratings {
    /// A team's rating, and the ends of its 95% interval.
    pub fn of(&self, team: usize) -> [f64; 3] {
        let (rating, margin) =
            (AVERAGE + ELO * self.strengths[team], ELO * Z * self.covariance[team][team].max(0.0).sqrt());
        [rating, rating - margin, rating + margin]
    }

    /// Whether the 95% interval of the difference between two teams holds zero.
    pub fn are_tied(&self, a: usize, b: usize) -> bool {
        let variance = self.covariance[a][a] + self.covariance[b][b] - 2.0 * self.covariance[a][b];
        (self.strengths[a] - self.strengths[b]).powi(2) <= Z * Z * variance
    }
}

/// A share of `trials`, and the ends of its 95% Wilson interval.
pub fn share(successes: f64, trials: f64) -> [f64; 3] {
    let (share, pull) = (successes / trials, Z * Z / trials);
    let margin = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    [share, (share + pull / 2.0 - margin) / (1.0 + pull), (share + pull / 2.0 + margin) / (1.0 + pull)]
}

/// Over the length of `a`. Eight sums are kept apart, so that no addition waits for the one before.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b[..a.len()].as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

/// Factors a positive definite matrix, given and returned as its lower triangle.
fn cholesky(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for index in 0..rows.len() {
        let (done, rest) = rows.split_at_mut(index);
        let row = &mut rest[0];
        for (column, above) in done.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], above)) / above[column];
        }
        row[index] = (row[index] - dot(&row[..index], &row[..index])).sqrt();
    }
    rows
}

fn solve(factor: &[Vec<f64>], mut values: Vec<f64>) -> Vec<f64> {
    for (index, row) in factor.iter().enumerate() {
        values[index] = (values[index] - dot(&row[..index], &values)) / row[index];
    }
    for (index, row) in factor.iter().enumerate().rev() {
        values[index] /= row[index];
        let solved = values[index];
        values.iter_mut().zip(&row[..index]).for_each(|(value, entry)| *value -= entry * solved);
    }
    values
}

#[cfg(test)]
mod tests {
    use mazearena_games::random::Random;

    use super::*;

    #[test]
    fn three_wins_in_four_are_191_points() {
        let mut results = Results::default();
        (0..5000).for_each(|pair| results.add([1, 0], if pair % 2 == 0 { 2.0 } else { 1.0 }, 2.0));
        let ratings = results.rate(2);
        assert!((ratings.of(1)[0] - ratings.of(0)[0] - 190.85).abs() < 0.1);
        assert!((ratings.of(1)[0] + ratings.of(0)[0] - 2.0 * AVERAGE).abs() < 1e-6 && !ratings.are_tied(0, 1));
    }

    #[test]
    fn perfect_scores_all_draws_and_no_matches_stay_finite() {
        for (pairs, points) in [(0, 0.0), (1, 2.0), (100_000, 2.0), (100_000, 1.0)] {
            let mut results = Results::default();
            (0..pairs).for_each(|_| [[0, 1], [1, 2]].into_iter().for_each(|teams| results.add(teams, points, 2.0)));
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

    /// The share of intervals that hold the true rating, over simulated round-robins.
    fn coverage(teams: usize, pairs: usize, spread: f64, draws: f64, repeats: f64) -> f64 {
        let mut random = Random::new(1, "coverage");
        let (leagues, mut covered) = (4000 / teams, 0);
        for _ in 0..leagues {
            let truth: Vec<f64> = (0..teams).map(|_| spread * (random.fraction() - 0.5)).collect();
            let mut results = Results::default();
            for (a, b) in (0..teams).flat_map(|a| (0..a).map(move |b| (a, b))).flat_map(|pairing| vec![pairing; pairs])
            {
                let p = 1.0 / (1.0 + ((truth[b] - truth[a]) / ELO).exp());
                let band = draws * p.min(1.0 - p);
                let mut play = || {
                    [random.fraction()].map(|luck| f64::from(luck < p - band) / 2.0 + f64::from(luck < p + band) / 2.0)
                        [0]
                };
                let (first, second) = (play(), play());
                results.add([a, b], first + if random.fraction() < repeats { first } else { second }, 2.0);
            }
            let (ratings, mean) = (results.rate(teams), truth.iter().sum::<f64>() / teams as f64);
            covered += (0..teams)
                .filter(|&team| (ratings.of(team)[1]..ratings.of(team)[2]).contains(&(truth[team] - mean + AVERAGE)))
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
