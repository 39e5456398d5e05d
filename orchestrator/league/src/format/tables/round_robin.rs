//! A round-robin of tables: all teams play equally often, and each meets every other.

use super::design;
use crate::format::definition::TableFormat;
use crate::format::planner::Planner;

pub(in crate::format) const DEFINITION: TableFormat = TableFormat {
    most_tables: |format, teams| design::tables(teams, format.seats()).len() as u64,
    plan,
};

/// One round, as far as it has been filled.
struct Round {
    /// By team.
    is_playing: Vec<bool>,
    tables: u32,
}

/// Puts each table in the first round in which all its teams are free.
fn plan(planner: &mut Planner<'_>) {
    let team_count = planner.state.team_count();
    let mut rounds: Vec<Round> = Vec::new();
    for teams in design::tables(team_count, planner.format.seats()) {
        let has_room = |round: &Round| teams.iter().all(|&team| !round.is_playing[team]);
        let index = rounds.iter().position(has_room).unwrap_or(rounds.len());
        if index == rounds.len() {
            rounds.push(Round {
                is_playing: vec![false; team_count],
                tables: 0,
            });
        }
        let round = &mut rounds[index];
        round.tables += 1;
        for &team in &teams {
            round.is_playing[team] = true;
        }
        planner.add_table(index as u32 + 1, round.tables, &teams);
    }
}
