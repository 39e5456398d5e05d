//! Fits ratings to results.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::derivatives::Derivatives;
use super::estimate::{Estimate, Z};
use super::matrix::Factors;
use super::tables::{self, FinishingOrder, TableSeed};

/// The mean of all ratings.
pub(super) const AVERAGE: f64 = 1500.0;
/// Elo points in one unit of log-odds.
pub(super) const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// The prior's standard deviation, in Elo points.
const PRIOR: f64 = 600.0;
/// One over the prior's variance, in log-odds.
const PRECISION: f64 = (ELO / PRIOR) * (ELO / PRIOR);
/// How much variance, as the model gives it, the observed scatter is blended with.
const BLEND: f64 = 2.0;
const MAX_NEWTON_STEPS: usize = 100;
/// The fit is done when no strength changes by this much.
const TOLERANCE: f64 = 1e-7;

/// What two teams have done against each other, from the first one's side.
#[derive(Clone, Copy, Debug, Default)]
struct Meetings {
    matches: f64,
    points: f64,
    pairs: f64,
    // Sums over the pairs, from which their scatter around any fit can be had.
    points_squared: f64,
    points_times_matches: f64,
    matches_squared: f64,
}

/// The results to be rated. They come in pairs, and a pair is the matches on one seed.
#[derive(Clone, Debug, Default)]
pub(crate) struct PairResults {
    /// By the two teams, the lower number first.
    meetings: BTreeMap<[usize; 2], Meetings>,
    /// In solo play, for each seed: each team that played it, and its points against all the
    /// others.
    solo_seeds: Vec<Vec<(usize, f64)>>,
    /// With three or more seats, these are all that there is.
    table_seeds: Vec<TableSeed>,
}

/// The likeliest strengths in log-odds, and the curvature of the likelihood there. Both are by
/// place.
pub(super) struct Fit {
    strengths: Vec<f64>,
    pub curvature: Factors,
}

/// Every team's rating, with how certain it is.
#[derive(Clone, Debug)]
pub(crate) struct Ratings {
    /// By team: its index in the other fields.
    places: Vec<usize>,
    strengths: Vec<f64>,
    /// The inverse of the fit's curvature.
    inverse: Vec<Vec<f64>>,
    /// What the inverse is multiplied by, to give covariances.
    scatter: f64,
}

/// The share of the points that `a` is expected to take from `b`.
fn expected_share(strengths: &[f64], [a, b]: [usize; 2]) -> f64 {
    1.0 / (1.0 + (strengths[b] - strengths[a]).exp())
}

impl PairResults {
    /// Adds one pair: `matches` on one seed, from which `a` took `points`.
    pub fn add(&mut self, [a, b]: [usize; 2], points: f64, matches: f64) {
        let points = if a < b { points } else { matches - points };
        let meetings = self.meetings.entry([a.min(b), a.max(b)]).or_default();
        meetings.matches += matches;
        meetings.points += points;
        meetings.pairs += 1.0;
        meetings.points_squared += points * points;
        meetings.points_times_matches += points * matches;
        meetings.matches_squared += matches * matches;
    }

    /// Adds one seed of solo play, on which each of `teams` is compared with each other. `share`
    /// gives the points that one of them takes from another, by their indexes in `teams`.
    pub fn add_solo_seed(&mut self, teams: &[usize], share: impl Fn(usize, usize) -> f64) {
        let mut totals: Vec<(usize, f64)> = teams.iter().map(|&team| (team, 0.0)).collect();
        for later in 0..teams.len() {
            for earlier in 0..later {
                let points = share(later, earlier);
                self.add([teams[later], teams[earlier]], points, 1.0);
                totals[later].1 += points;
                totals[earlier].1 += 1.0 - points;
            }
        }
        self.solo_seeds.push(totals);
    }

    /// Adds the matches that a table of three or more teams played on one seed.
    pub fn add_table_seed(&mut self, mut orders: Vec<FinishingOrder>) {
        orders.retain(|order| !order.groups.is_empty());
        if !orders.is_empty() {
            self.table_seeds.push(TableSeed(orders));
        }
    }

    /// Fits ratings for the teams numbered below `team_count`.
    pub fn rate(&self, team_count: usize) -> Ratings {
        let places = self.places(team_count);
        let fit = self.fit(&places);
        let scatter = if !self.table_seeds.is_empty() {
            self.table_scatter(&places, &fit.strengths)
        } else if self.solo_seeds.is_empty() {
            self.scatter(&places, &fit.strengths)
        } else {
            self.solo_scatter(&places, &fit.strengths)
        };
        Ratings {
            scatter,
            inverse: fit.curvature.inverse(),
            strengths: fit.strengths,
            places,
        }
    }

    /// Each team's place in the fit. Those with the fewest opponents go last, which keeps a
    /// knockout's factors sparse.
    pub(super) fn places(&self, team_count: usize) -> Vec<usize> {
        let mut opponents = vec![0usize; team_count];
        for &team in self.meetings.keys().flatten() {
            opponents[team] += 1;
        }
        let mut order = Vec::from_iter(0..team_count);
        order.sort_by_key(|&team| Reverse(opponents[team]));
        let mut places = vec![0; team_count];
        for (place, team) in order.into_iter().enumerate() {
            places[team] = place;
        }
        places
    }

    /// Finds the likeliest strengths by Newton's method.
    pub(super) fn fit(&self, places: &[usize]) -> Fit {
        let mut strengths = vec![0.0; places.len()];
        let mut curvature = Factors::default();
        for _ in 0..MAX_NEWTON_STEPS {
            let derivatives = self.derivatives(places, &strengths);
            curvature = Factors::of(derivatives.curvature);
            let step = curvature.solve(derivatives.slope);
            let longest = step
                .iter()
                .fold(0.0, |longest, change| change.abs().max(longest));
            // A long step could overshoot into the flat part of the curve.
            for (strength, change) in strengths.iter_mut().zip(step) {
                *strength += change / longest.max(1.0);
            }
            if longest < TOLERANCE {
                break;
            }
        }
        Fit {
            strengths,
            curvature,
        }
    }

    fn derivatives(&self, places: &[usize], strengths: &[f64]) -> Derivatives {
        let slope: Vec<f64> = strengths
            .iter()
            .map(|strength| -PRECISION * strength)
            .collect();
        let mut curvature = Vec::with_capacity(places.len());
        for place in 0..places.len() {
            let mut row = vec![0.0; place + 1];
            row[place] = PRECISION;
            curvature.push(row);
        }
        let mut derivatives = Derivatives { slope, curvature };
        for (teams, meetings) in &self.meetings {
            let [a, b] = teams.map(|team| places[team]);
            let share = expected_share(strengths, [a, b]);
            let surprise = meetings.points - meetings.matches * share;
            let weight = meetings.matches * share * (1.0 - share);
            derivatives.slope[a] += surprise;
            derivatives.slope[b] -= surprise;
            derivatives.link(a, b, weight);
        }
        tables::add_derivatives(&self.table_seeds, places, strengths, &mut derivatives);
        derivatives
    }

    /// The variance of the pairs around the fit, over that which the model expects.
    fn scatter(&self, places: &[usize], strengths: &[f64]) -> f64 {
        let mut observed = 0.0;
        let mut expected = 0.0;
        let mut pairs = 0.0;
        for (teams, meetings) in &self.meetings {
            let share = expected_share(strengths, teams.map(|team| places[team]));
            observed += meetings.points_squared - 2.0 * share * meetings.points_times_matches
                + share * share * meetings.matches_squared;
            expected += meetings.matches * share * (1.0 - share);
            pairs += meetings.pairs;
        }
        let fitted_strengths = places.len() as f64 - 1.0;
        let freedom = (1.0 - fitted_strengths / f64::max(pairs, 1.0)).max(0.0);
        (observed + BLEND) / (expected * freedom + BLEND)
    }

    /// The same for tables.
    fn table_scatter(&self, places: &[usize], strengths: &[f64]) -> f64 {
        let variance = tables::variance(&self.table_seeds, places, strengths);
        let fitted_strengths = places.len() as f64 - 1.0;
        let freedom = (1.0 - fitted_strengths / variance.figures.max(1.0)).max(0.0);
        (variance.observed + BLEND) / (variance.expected * freedom + BLEND)
    }

    /// The same for solo play. One good or bad match decides all of a team's comparisons on a seed,
    /// so it is the team's total on each seed that scatters.
    fn solo_scatter(&self, places: &[usize], strengths: &[f64]) -> f64 {
        let mut observed = 0.0;
        let mut expected = 0.0;
        for totals in &self.solo_seeds {
            for &(team, points) in totals {
                let mut surprise = points;
                for &(other, _) in totals.iter().filter(|(other, _)| *other != team) {
                    let share = expected_share(strengths, [places[team], places[other]]);
                    surprise -= share;
                    // Each comparison is met from both of its sides.
                    expected += share * (1.0 - share) / 2.0;
                }
                observed += surprise * surprise / 2.0;
            }
        }
        let teams = places.len() as f64;
        // A place that is drawn evenly from n has this many times the variance of n - 1 coins.
        let among_equals = (teams + 1.0) / 3.0;
        if self.solo_seeds.len() == 1 {
            return among_equals;
        }
        // The fit uses up one seed's freedom. But with few seeds it also overstates the
        // differences, which widens the intervals, and in simulation that makes up for half of it.
        let freedom = 1.0 - 0.5 / self.solo_seeds.len() as f64;
        (observed + BLEND * among_equals) / (expected * freedom + BLEND)
    }
}

impl Ratings {
    fn strength(&self, team: usize) -> f64 {
        self.strengths[self.places[team]]
    }

    /// Ratings are relative to their mean, whose own uncertainty is the prior's and is taken out.
    fn covariance(&self, a: usize, b: usize) -> f64 {
        let variance_of_mean = 1.0 / (PRECISION * self.places.len() as f64);
        self.scatter * (self.inverse[self.places[a]][self.places[b]] - variance_of_mean)
    }

    /// A team's rating.
    pub fn of(&self, team: usize) -> Estimate {
        let rating = AVERAGE + ELO * self.strength(team);
        let margin = ELO * Z * self.covariance(team, team).max(0.0).sqrt();
        Estimate {
            value: rating,
            low: rating - margin,
            high: rating + margin,
        }
    }

    /// Whether the 95% interval of the difference between two teams holds zero.
    pub fn are_tied(&self, a: usize, b: usize) -> bool {
        let variance = self.covariance(a, a) + self.covariance(b, b) - 2.0 * self.covariance(a, b);
        (self.strength(a) - self.strength(b)).powi(2) <= Z * Z * variance
    }
}
