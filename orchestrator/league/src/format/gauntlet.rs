//! A gauntlet: the first few teams are challengers, and each meets every team that is not.

use super::definition::FormatDefinition;
use super::planner::Planner;
use super::points_table::RankBy;

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: false,
    // Challengers play more matches than the rest.
    rank_by: RankBy::PointsPerMatch,
    has_common_seeds: true,
    has_bracket: false,
    most_pairings: |format, teams| {
        let challengers = u64::from(format.challengers).min(teams - 1);
        challengers * (teams - challengers)
    },
    plan,
};

fn plan(planner: &mut Planner<'_>) {
    let teams = planner.state.teams();
    let challenger_count = (planner.format.challengers as usize).min(teams.len() - 1);
    let (challengers, opponents) = teams.split_at(challenger_count);
    for (pairing, &challenger) in (1..).zip(challengers) {
        for (round, &opponent) in (1..).zip(opponents) {
            planner.add_pairing(round, pairing, [challenger, opponent]);
        }
    }
}
