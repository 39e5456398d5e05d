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

/// Enough rounds to find a winner, and two more to sort the rest.
fn default_rounds(teams: usize) -> u32 {
    (teams.next_power_of_two().ilog2() + 2).min(teams as u32 - 1)
}

pub(super) fn plan(planner: &mut Planner<'_>) {
    let (state, pairs) = (planner.state, planner.format.pairs);
    let mut history: Vec<Draw> = Vec::new();
    let mut is_complete = true;
    for round in 1..=planner.format.rounds.unwrap_or_else(|| default_rounds(state.teams.len())) {
        let active: Vec<Team> = (0..state.teams.len()).filter(|&team| planner.is_active(team)).collect();
        let draw = match state.draws.get(round as usize - 1) {
            Some(draw) => draw.clone(),
            None if is_complete && active.len() > 1 => {
                let draw = make_draw(&active, |team| planner.sheet.points(team), &history);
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
        draw.bye.into_iter().for_each(|team| planner.credit(team, 2 * pairs));
        history.push(draw);
    }
}

/// Pairs teams with like points, top half against bottom half. The bye goes to a low team that has had the fewest.
fn make_draw(active: &[Team], points: impl Fn(Team) -> f64, history: &[Draw]) -> Draw {
    let mut teams: Vec<(Team, f64)> = active.iter().map(|&team| (team, points(team))).collect();
    teams.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut meetings: BTreeMap<[Team; 2], i128> = BTreeMap::new();
    for &[a, b] in history.iter().flat_map(|draw| &draw.pairings) {
        *meetings.entry([a.min(b), a.max(b)]).or_default() += 1;
    }
    let (count, lowest) = (teams.len(), teams[teams.len() - 1].1);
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
                REMATCH * met * met + apart(own, other) + (second - first).abs_diff(ideal_gap).pow(2) as i128,
            ));
        }
        if count % 2 == 1 {
            let byes = history.iter().filter(|draw| draw.bye == Some(a)).count() as i128;
            costs.push((first, count, REPEATED_BYE * byes + apart(own, lowest) + ((count - first) * count) as i128));
        }
    }
    let ceiling = costs.iter().map(|&(_, _, cost)| cost + 1).max().unwrap_or(0);
    let graph =
        UnGraph::<(), i128>::from_edges(costs.into_iter().map(|(a, b, cost)| (a as u32, b as u32, ceiling - cost)));
    let Ok(matching) = max_weight_matching(&graph, true, |edge| Ok::<_, Infallible>(*EdgeRef::weight(&edge)), false);

    // The matching comes as an unordered set.
    let mut places: Vec<(usize, usize)> = matching.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
    places.sort_unstable();
    let mut draw = Draw::default();
    for (first, second) in places {
        match teams.get(second) {
            Some(&(second, _)) => draw.pairings.push([teams[first].0, second]),
            None => draw.bye = Some(teams[first].0),
        }
    }
    draw
}
