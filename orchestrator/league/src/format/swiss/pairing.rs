//! Pairs one Swiss round, by maximum-weight matching.

use std::collections::BTreeMap;
use std::convert::Infallible;

use rustworkx_core::max_weight_matching::max_weight_matching;
use rustworkx_core::petgraph::graph::UnGraph;
use rustworkx_core::petgraph::visit::EdgeRef;

use super::lookahead::{Places, avoid_later_rematch};
use crate::format::points_table::PointsTable;
use crate::format::slot::TeamIndex;
use crate::format::state::SwissRound;

// Each cost outweighs any sum of those below it.
const REPEATED_BYE_COST: i128 = 1 << 100;
const REMATCH_COST: i128 = 1 << 80;
const POINTS_APART_COST: i128 = 1 << 32;

/// A team that is to be paired.
#[derive(Clone, Copy)]
struct Contender {
    team: TeamIndex,
    points: f64,
}

/// A pairing or a bye that the round could have, and how unwelcome it is.
struct Candidate {
    places: Places,
    cost: i128,
}

/// Pairs teams with like points, top half against bottom half. The bye goes to a low team that has
/// had the fewest.
pub(super) fn make_round(
    active: &[TeamIndex],
    table: &PointsTable,
    earlier: &[SwissRound],
    later_rounds: usize,
) -> SwissRound {
    let contender = |&team: &TeamIndex| Contender {
        team,
        points: table.points(team),
    };
    let mut field: Vec<Contender> = active.iter().map(contender).collect();
    field.sort_by(|a, b| b.points.total_cmp(&a.points));

    let candidates = candidates(&field, earlier);
    let mut chosen = cheapest_matching(&candidates);
    let unmet = candidates
        .iter()
        .filter(|candidate| candidate.cost < REMATCH_COST)
        .map(|candidate| (candidate.places, candidate.cost));
    let place_count = field.len().next_multiple_of(2);
    if let Some(safer) = avoid_later_rematch(unmet, place_count, &chosen, later_rounds) {
        chosen = safer;
    }

    let mut round = SwissRound::default();
    for places in chosen {
        let higher = field[places.higher].team;
        match field.get(places.lower) {
            Some(lower) => round.pairings.push(vec![higher, lower.team]),
            None => round.bye = Some(higher),
        }
    }
    round
}

/// Every possible pairing and bye. `field` is in the order of points.
fn candidates(field: &[Contender], earlier: &[SwissRound]) -> Vec<Candidate> {
    let mut meetings: BTreeMap<[TeamIndex; 2], i128> = BTreeMap::new();
    for teams in earlier.iter().flat_map(|round| &round.pairings) {
        *meetings.entry(in_order(teams[0], teams[1])).or_default() += 1;
    }
    let count = field.len();
    let lowest_points = field[count - 1].points;
    let spread = (field[0].points - lowest_points).max(f64::MIN_POSITIVE);

    let mut candidates = Vec::new();
    for (higher, own) in field.iter().enumerate() {
        let level_teams = field
            .iter()
            .filter(|other| other.points == own.points)
            .count();
        for (lower, other) in field.iter().enumerate().skip(higher + 1) {
            let met = meetings.get(&in_order(own.team, other.team)).unwrap_or(&0);
            let ideal_gap = if own.points == other.points {
                level_teams / 2
            } else {
                1
            };
            let gap_cost = (lower - higher).abs_diff(ideal_gap).pow(2) as i128;
            let points_cost = points_apart_cost(own.points - other.points, spread);
            candidates.push(Candidate {
                places: Places { higher, lower },
                cost: REMATCH_COST * met * met + points_cost + gap_cost,
            });
        }
        if count % 2 == 1 {
            let byes = earlier
                .iter()
                .filter(|round| round.bye == Some(own.team))
                .count();
            let height_cost = ((count - higher) * count) as i128;
            let points_cost = points_apart_cost(own.points - lowest_points, spread);
            candidates.push(Candidate {
                places: Places {
                    higher,
                    lower: count,
                },
                cost: REPEATED_BYE_COST * byes as i128 + points_cost + height_cost,
            });
        }
    }
    candidates
}

fn in_order(first: TeamIndex, second: TeamIndex) -> [TeamIndex; 2] {
    [first.min(second), first.max(second)]
}

/// `spread` is the difference in points between the first team and the last.
fn points_apart_cost(difference: f64, spread: f64) -> i128 {
    POINTS_APART_COST * ((difference / spread * 1e4) as i128).pow(2)
}

/// The candidates that take in every place once at the least cost, from the top place down.
fn cheapest_matching(candidates: &[Candidate]) -> Vec<Places> {
    // The library finds the most weight, so costs are turned into weights above zero.
    let costs = candidates.iter().map(|candidate| candidate.cost);
    let ceiling = costs.max().map_or(0, |most| most + 1);
    let edges = candidates.iter().map(|Candidate { places, cost }| {
        (places.higher as u32, places.lower as u32, ceiling - cost)
    });
    let graph = UnGraph::<(), i128>::from_edges(edges);
    let pairs_everyone = true;
    let verifies_optimum = false;
    let Ok(matching) = max_weight_matching(
        &graph,
        pairs_everyone,
        |edge| Ok::<_, Infallible>(*EdgeRef::weight(&edge)),
        verifies_optimum,
    );

    // The matching comes as an unordered set.
    let mut chosen: Vec<Places> = matching
        .into_iter()
        .map(|(a, b)| Places {
            higher: a.min(b),
            lower: a.max(b),
        })
        .collect();
    chosen.sort_unstable();
    chosen
}
