//! A round-robin: every team meets every other once.

use super::definition::FormatDefinition;
use super::planner::Planner;
use super::points_table::RankBy;
use super::slot::TeamIndex;

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: false,
    rank_by: RankBy::Points,
    has_common_seeds: false,
    has_bracket: false,
    most_pairings: |_, teams| teams * (teams - 1) / 2,
    plan,
};

fn plan(planner: &mut Planner<'_>) {
    let teams = planner.state.teams();
    plan_among(planner, &teams, 1);
}

/// How many rounds a round-robin of `teams` takes.
pub(super) fn round_count(teams: usize) -> usize {
    teams.next_multiple_of(2).saturating_sub(1)
}

/// Plans a round-robin by the circle method. Each round's pairings are numbered from
/// `first_pairing`, so that several can share the rounds.
pub(super) fn plan_among(planner: &mut Planner<'_>, teams: &[TeamIndex], first_pairing: u32) {
    let places = teams.len().next_multiple_of(2);
    for turns in 0..round_count(teams.len()) {
        let round = turns as u32 + 1;
        let mut pairing = first_pairing;
        for place in 0..places / 2 {
            let first = teams.get(occupant(place, turns, places));
            let second = teams.get(occupant(places - 1 - place, turns, places));
            // With an odd number of teams, whoever meets the empty place rests.
            if let (Some(&first), Some(&second)) = (first, second) {
                planner.add_pairing(round, pairing, [first, second]);
                pairing += 1;
            }
        }
    }
}

/// Who is at `place` once the circle has turned `turns` times. The first place does not turn.
fn occupant(place: usize, turns: usize, places: usize) -> usize {
    if place == 0 {
        0
    } else {
        1 + (place - 1 + turns) % (places - 1)
    }
}
