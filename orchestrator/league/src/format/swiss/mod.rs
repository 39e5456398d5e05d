//! A Swiss: each round pairs teams with like points that have not met.

mod lookahead;
mod pairing;

use super::definition::FormatDefinition;
use super::planner::Planner;
use super::points_table::{Credit, RankBy};
use super::settings::Format;
use super::state::SwissRound;

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: false,
    rank_by: RankBy::PointsThenOpponentsPoints,
    has_common_seeds: false,
    has_bracket: false,
    most_pairings: |format, teams| u64::from(round_count(format, teams as usize)) * (teams / 2),
    plan,
};

/// By default, enough rounds to find a winner, and two more to sort the rest.
pub(super) fn round_count(format: &Format, teams: usize) -> u32 {
    let default = (teams.next_power_of_two().ilog2() + 2).min(teams as u32 - 1);
    format.rounds.unwrap_or(default)
}

fn plan(planner: &mut Planner<'_>) {
    let state = planner.state;
    let round_count = round_count(planner.format, state.team_count());
    let active = state.active_teams();
    let mut earlier: Vec<SwissRound> = Vec::new();
    for number in 1..=round_count {
        let later_rounds = (round_count - number) as usize;
        let draw = |planner: &Planner<'_>| {
            pairing::make_round(&active, &planner.table, &earlier, later_rounds)
        };
        let Some(round) = next_round(planner, number, draw) else {
            continue;
        };
        for (pairing, teams) in (1..).zip(&round.pairings) {
            planner.add_pairing(number, pairing, [teams[0], teams[1]]);
        }
        if let Some(team) = round.bye {
            planner.credit(Credit {
                team,
                wins: planner.format.matches_per_pairing(),
                losses: 0,
                is_bye: true,
            });
        }
        earlier.push(round);
    }
}

/// The round `number`, as it is stored or else as `draw` makes it. One that can't be known yet is
/// counted among the later pairings.
pub(super) fn next_round(
    planner: &mut Planner<'_>,
    number: u32,
    draw: impl FnOnce(&Planner<'_>) -> SwissRound,
) -> Option<SwissRound> {
    let state = planner.state;
    let active = state.active_teams().len();
    let is_known = number as usize <= state.swiss_rounds.len();
    let mut stored_rounds = state.swiss_rounds.iter().chain(&state.swiss_rounds_ahead);
    match stored_rounds.nth(number as usize - 1) {
        Some(stored) if is_known || planner.is_all_played() => Some(stored.clone()),
        None if planner.is_all_played() && active > 1 => {
            let round = draw(planner);
            planner.plan.new_swiss_rounds.push(round.clone());
            Some(round)
        }
        _ if active > 1 => {
            planner.expect_later_pairings((active / planner.format.seats()).max(1));
            None
        }
        _ => None,
    }
}
