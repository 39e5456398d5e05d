//! A Swiss: each round pairs teams with like points that have not met.

mod lookahead;
mod pairing;

use super::definition::FormatDefinition;
use super::planner::Planner;
use super::points_table::{Credit, RankBy};
use super::settings::Format;
use super::state::SwissRound;

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    seats: 2,
    rank_by: RankBy::PointsThenOpponentsPoints,
    has_common_seeds: false,
    has_bracket: false,
    most_pairings: |format, teams| u64::from(round_count(format, teams as usize)) * (teams / 2),
    plan,
};

/// By default, enough rounds to find a winner, and two more to sort the rest.
fn round_count(format: &Format, teams: usize) -> u32 {
    let default = (teams.next_power_of_two().ilog2() + 2).min(teams as u32 - 1);
    format.rounds.unwrap_or(default)
}

fn plan(planner: &mut Planner<'_>) {
    let state = planner.state;
    let round_count = round_count(planner.format, state.team_count());
    let mut active = state.teams();
    active.retain(|&team| state.is_active(team));

    let mut stored_rounds = state.swiss_rounds.iter().chain(&state.swiss_rounds_ahead);
    let mut earlier: Vec<SwissRound> = Vec::new();
    for number in 1..=round_count {
        let is_known = number as usize <= state.swiss_rounds.len();
        let round = match stored_rounds.next() {
            Some(stored) if is_known || planner.is_all_played() => stored.clone(),
            None if planner.is_all_played() && active.len() > 1 => {
                let later_rounds = (round_count - number) as usize;
                let round = pairing::make_round(&active, &planner.table, &earlier, later_rounds);
                planner.plan.new_swiss_rounds.push(round.clone());
                round
            }
            _ => {
                planner.expect_later_pairings(active.len() / 2);
                continue;
            }
        };
        for (pairing, &teams) in (1..).zip(&round.pairings) {
            planner.add_pairing(number, pairing, teams);
        }
        if let Some(team) = round.bye {
            planner.credit(Credit {
                team,
                matches: planner.format.matches_per_pairing(),
                is_bye: true,
            });
        }
        earlier.push(round);
    }
}
