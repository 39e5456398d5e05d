//! A time-trial: each round is one seed, which every team plays alone.

use super::definition::FormatDefinition;
use super::planner::Planner;
use super::points_table::RankBy;
use super::slot::{Fixture, Slot};

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: true,
    rank_by: RankBy::Points,
    has_common_seeds: false,
    has_bracket: false,
    most_pairings: |_, teams| teams,
    plan,
};

fn plan(planner: &mut Planner<'_>) {
    let state = planner.state;
    for round in 1..=planner.format.pairs {
        for team in 0..state.team_count() {
            let slot = Slot::new(round, team as u32 + 1, 1);
            let fixture = Fixture::new(slot, &[team]);
            if state.is_to_come(&fixture) && !state.records.contains_key(&slot) {
                planner.plan.fixtures.push(fixture);
            }
        }
    }
}
