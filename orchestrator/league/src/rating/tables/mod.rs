//! The Plackett–Luce likelihood of matches with three or more seats.
//!
//! A finishing order is a series of choices: the winner from all the teams, the second from the
//! rest, and so on. In each, a team's chance is in proportion to the exponential of its strength.
//! Teams that tie share their choices equally, and leave the field in equal parts, which is Efron's
//! approximation. With two seats, that would be the Bradley–Terry model with a draw as half a win.

#[cfg(test)]
mod tests;

use super::derivatives::Derivatives;

/// How one match ended.
#[derive(Clone, Debug)]
pub(crate) struct FinishingOrder {
    /// The teams that finished, best first, in groups that tied.
    pub groups: Vec<Vec<usize>>,
    /// They come last, and say nothing of which of them is stronger.
    pub forfeited: Vec<usize>,
}

/// The matches that one table played on one seed.
#[derive(Clone, Debug)]
pub(super) struct TableSeed(pub Vec<FinishingOrder>);

/// One team's part in one choice.
struct Candidate {
    /// Its place in the fit.
    place: usize,
    /// That the model gives it.
    chance: f64,
    /// Its share of the choice, less its chance.
    surprise: f64,
}

impl FinishingOrder {
    fn teams(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flatten().chain(&self.forfeited).copied()
    }

    /// Passes the candidates of each choice to `visit`. `weights` are by place.
    fn each_choice(&self, places: &[usize], weights: &[f64], mut visit: impl FnMut(&[Candidate])) {
        let order: Vec<usize> = self.teams().map(|team| places[team]).collect();
        let mut field = order.as_slice();
        let mut candidates = Vec::new();
        for group in &self.groups {
            let tied = group.len();
            // The last team of all is no choice.
            for chosen in 0..tied.min(field.len() - 1) {
                let part_left = 1.0 - chosen as f64 / tied as f64;
                let weight = |index: usize| {
                    let part = if index < tied { part_left } else { 1.0 };
                    part * weights[field[index]]
                };
                let total: f64 = (0..field.len()).map(weight).sum();
                candidates.clear();
                for (index, &place) in field.iter().enumerate() {
                    let chance = weight(index) / total;
                    let share = if index < tied { 1.0 / tied as f64 } else { 0.0 };
                    candidates.push(Candidate {
                        place,
                        chance,
                        surprise: share - chance,
                    });
                }
                visit(&candidates);
            }
            field = &field[tied..];
        }
    }
}

fn weights(strengths: &[f64]) -> Vec<f64> {
    strengths.iter().map(|strength| strength.exp()).collect()
}

/// Adds the seeds' part of the derivatives.
pub(super) fn add_derivatives(
    seeds: &[TableSeed],
    places: &[usize],
    strengths: &[f64],
    derivatives: &mut Derivatives,
) {
    let weights = weights(strengths);
    for order in seeds.iter().flat_map(|seed| &seed.0) {
        order.each_choice(places, &weights, |candidates| {
            for (index, own) in candidates.iter().enumerate() {
                derivatives.slope[own.place] += own.surprise;
                for other in &candidates[..index] {
                    derivatives.link(own.place, other.place, own.chance * other.chance);
                }
            }
        });
    }
}

/// How results vary around a fit.
#[derive(Default)]
pub(super) struct Variance {
    pub observed: f64,
    /// By the model, in which every match is independent.
    pub expected: f64,
    /// How many independent figures it was observed in.
    pub figures: f64,
}

/// The matches on one seed share their luck, so it is each team's total on a seed that scatters.
pub(super) fn variance(seeds: &[TableSeed], places: &[usize], strengths: &[f64]) -> Variance {
    let weights = weights(strengths);
    let mut variance = Variance::default();
    // By place.
    let mut surprises = vec![0.0; places.len()];
    for TableSeed(orders) in seeds {
        for order in orders {
            order.each_choice(places, &weights, |candidates| {
                for own in candidates {
                    surprises[own.place] += own.surprise;
                    // Halved to be on the scale of a pair, whose two totals are one figure.
                    variance.expected += own.chance * (1.0 - own.chance) / 2.0;
                }
            });
        }
        let mut teams: Vec<usize> = orders.iter().flat_map(FinishingOrder::teams).collect();
        teams.sort_unstable();
        teams.dedup();
        for &team in &teams {
            let surprise = std::mem::take(&mut surprises[places[team]]);
            variance.observed += surprise * surprise / 2.0;
        }
        variance.figures += teams.len() as f64 - 1.0;
    }
    variance
}
