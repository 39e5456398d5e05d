//! Swiss rounds, paired by maximum-weight matching.

use std::collections::BTreeMap;
use std::convert::Infallible;

use rustworkx_core::max_weight_matching::max_weight_matching;
use rustworkx_core::petgraph::graph::UnGraph;
use rustworkx_core::petgraph::visit::EdgeRef;

use super::planner::Planner;
use super::{Draw, Team};

/// Each cost outweighs any sum of those below it.
const REPEATED_BYE: i128 = 1 << 100;
const REMATCH: i128 = 1 << 80;
const POINTS_APART: i128 = 1 << 32;

/// The largest field, bye included, in which later rounds are looked at, and how many pairs that may try.
const MAX_LOOKAHEAD: usize = 24;
const LOOKAHEAD_BUDGET: u32 = 200_000;

/// Two places in the order of points, the higher first. The place after the last is the bye.
type Pair = (usize, usize);

/// Enough rounds to find a winner, and two more to sort the rest.
fn default_rounds(teams: usize) -> u32 {
    (teams.next_power_of_two().ilog2() + 2).min(teams as u32 - 1)
}

pub(super) fn plan(planner: &mut Planner<'_>) {
    let state = planner.state;
    let pairs = planner.format.pairs;
    let mut history: Vec<Draw> = Vec::new();
    let mut is_complete = true;
    let rounds = planner
        .format
        .rounds
        .unwrap_or_else(|| default_rounds(state.teams.len()));
    for round in 1..=rounds {
        let active: Vec<Team> = (0..state.teams.len())
            .filter(|&team| planner.is_active(team))
            .collect();
        let draw = match state.draws.get(round as usize - 1) {
            Some(draw) => draw.clone(),
            None if is_complete && active.len() > 1 => {
                let draw = make_draw(
                    &active,
                    |team| planner.sheet.points(team),
                    &history,
                    (rounds - round) as usize,
                );
                planner.plan.new_draws.push(draw.clone());
                draw
            }
            None => {
                planner.plan.later += (active.len() / 2) as u64 * 2 * u64::from(pairs);
                continue;
            }
        };
        for (pairing, &teams) in (1..).zip(&draw.pairings) {
            is_complete &= planner.pairing(round, pairing, teams);
        }
        draw.bye
            .into_iter()
            .for_each(|team| planner.credit(team, 2 * pairs));
        history.push(draw);
    }
}

/// Pairs teams with like points, top half against bottom half. The bye goes to a low team that has had the fewest.
fn make_draw(
    active: &[Team],
    points: impl Fn(Team) -> f64,
    history: &[Draw],
    later_rounds: usize,
) -> Draw {
    let mut teams: Vec<(Team, f64)> = active.iter().map(|&team| (team, points(team))).collect();
    teams.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut meetings: BTreeMap<[Team; 2], i128> = BTreeMap::new();
    for &[a, b] in history.iter().flat_map(|draw| &draw.pairings) {
        *meetings.entry([a.min(b), a.max(b)]).or_default() += 1;
    }
    let count = teams.len();
    let lowest = teams[teams.len() - 1].1;
    let spread = (teams[0].1 - lowest).max(f64::MIN_POSITIVE);
    let apart = |a: f64, b: f64| POINTS_APART * (((a - b) / spread * 1e4) as i128).pow(2);

    let mut costs = Vec::new();
    for (first, &(a, own)) in teams.iter().enumerate() {
        let level = teams.iter().filter(|other| other.1 == own).count();
        for (second, &(b, other)) in teams.iter().enumerate().skip(first + 1) {
            let ideal_gap = if own == other { level / 2 } else { 1 };
            let met = meetings.get(&[a.min(b), a.max(b)]).copied().unwrap_or(0);
            costs.push((
                first,
                second,
                REMATCH * met * met
                    + apart(own, other)
                    + (second - first).abs_diff(ideal_gap).pow(2) as i128,
            ));
        }
        if count % 2 == 1 {
            let byes = history.iter().filter(|draw| draw.bye == Some(a)).count() as i128;
            costs.push((
                first,
                count,
                REPEATED_BYE * byes + apart(own, lowest) + ((count - first) * count) as i128,
            ));
        }
    }
    let ceiling = costs
        .iter()
        .map(|&(_, _, cost)| cost + 1)
        .max()
        .unwrap_or(0);
    let graph = UnGraph::<(), i128>::from_edges(
        costs
            .iter()
            .map(|&(a, b, cost)| (a as u32, b as u32, ceiling - cost)),
    );
    let Ok(matching) = max_weight_matching(
        &graph,
        true,
        |edge| Ok::<_, Infallible>(*EdgeRef::weight(&edge)),
        false,
    );

    // The matching comes as an unordered set.
    let mut places: Vec<(usize, usize)> = matching
        .into_iter()
        .map(|(a, b)| (a.min(b), a.max(b)))
        .collect();
    places.sort_unstable();
    if let Some(safer) = around_dead_end(&costs, count.next_multiple_of(2), &places, later_rounds) {
        places = safer;
    }
    let mut draw = Draw::default();
    for (first, second) in places {
        match teams.get(second) {
            Some(&(second, _)) => draw.pairings.push([teams[first].0, second]),
            None => draw.bye = Some(teams[first].0),
        }
    }
    draw
}

/// In a small field, the best round now can force a rematch later. If `chosen` would, this gives a round that does not.
fn around_dead_end(
    costs: &[(usize, usize, i128)],
    size: usize,
    chosen: &[Pair],
    later_rounds: usize,
) -> Option<Vec<Pair>> {
    if size > MAX_LOOKAHEAD {
        return None;
    }
    let fresh: BTreeMap<Pair, i128> = costs
        .iter()
        .filter(|&&(.., cost)| cost < REMATCH)
        .map(|&(a, b, cost)| ((a, b), cost))
        .collect();
    let complete = |without: &[Pair], rounds: usize| {
        let mut search = Completion {
            unmet: vec![0; size],
            pairs: Vec::new(),
            budget: LOOKAHEAD_BUDGET,
        };
        for &(a, b) in fresh.keys().filter(|pair| !without.contains(pair)) {
            search.unmet[a] |= 1 << b;
        }
        search.extend(0, rounds).then_some(search.pairs)
    };
    let later_rounds = later_rounds.min((fresh.len() / (size / 2)).saturating_sub(1));
    if complete(chosen, later_rounds).is_some() {
        return None;
    }
    let rounds = complete(&[], later_rounds + 1)?;
    rounds
        .chunks(size / 2)
        .min_by_key(|round| round.iter().map(|pair| fresh[pair]).sum::<i128>())
        .map(Vec::from)
}

/// A search for whole rounds of pairs that have not met.
struct Completion {
    /// For each place, a bit for each later place that it has not met.
    unmet: Vec<u32>,
    pairs: Vec<Pair>,
    budget: u32,
}

impl Completion {
    /// Pairs the places in `unpaired`, and then `rounds` further rounds.
    fn extend(&mut self, unpaired: u32, rounds: usize) -> bool {
        if unpaired == 0 {
            return rounds == 0 || self.extend((1 << self.unmet.len()) - 1, rounds - 1);
        }
        let first = unpaired.trailing_zeros() as usize;
        for second in first + 1..self.unmet.len() {
            if (self.unmet[first] & unpaired) >> second & 1 == 1 && self.budget > 0 {
                self.budget -= 1;
                self.unmet[first] ^= 1 << second;
                self.pairs.push((first, second));
                if self.extend(unpaired ^ 1 << first ^ 1 << second, rounds) {
                    return true;
                }
                self.pairs.pop();
                self.unmet[first] ^= 1 << second;
            }
        }
        false
    }
}
