//! A double knockout: a team drops to the lower bracket at its first lost series, and is out at its
//! second.

use super::bracket::{Bracket, BracketSide, Occupant, Seeding, Stage, stage_name};
use super::definition::FormatDefinition;
use super::plan::BracketSection;
use super::planner::Planner;
use super::points_table::RankBy;

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: false,
    rank_by: RankBy::Points,
    has_common_seeds: false,
    has_bracket: true,
    most_pairings: |_, teams| 2 * teams,
    plan,
};

fn plan(planner: &mut Planner<'_>) {
    let seeding = Seeding::Known(planner.state.teams());
    let mut upper = seeding.first_round(0);
    let mut lower = Vec::new();
    let mut bracket = Bracket::new(planner, seeding);
    for depth in 0..upper.len().ilog2() {
        let name = format!("upper {}", stage_name(upper.len()));
        let round = bracket.add_round(&upper, &Stage::new(name, BracketSection::Main));
        upper = round.winners;
        let mut dropped = round.losers;
        // Dropping in on the far side puts off rematches.
        if depth % 2 == 1 {
            dropped.reverse();
        }
        if depth == 0 {
            lower = dropped;
        } else {
            lower = add_lower_round(&mut bracket, &interleave(&lower, &dropped));
        }
        if lower.len() > 1 {
            lower = add_lower_round(&mut bracket, &lower);
        }
    }
    let runner_up = add_finals(&mut bracket, upper[0], lower[0]);
    bracket.knock_out(&[runner_up]);
    bracket.finish();
}

fn interleave(first: &[BracketSide], second: &[BracketSide]) -> Vec<BracketSide> {
    let pairs = first.iter().zip(second);
    pairs
        .flat_map(|(&first, &second)| [first, second])
        .collect()
}

/// Returns the winners.
fn add_lower_round(bracket: &mut Bracket<'_, '_>, sides: &[BracketSide]) -> Vec<BracketSide> {
    let round = bracket.add_round(sides, &Stage::new("lower bracket", BracketSection::Lower));
    bracket.knock_out(&round.losers);
    round.winners
}

/// Adds the final, and a second one if the unbeaten team loses it. Returns the runner-up.
fn add_finals(
    bracket: &mut Bracket<'_, '_>,
    upper: BracketSide,
    lower: BracketSide,
) -> BracketSide {
    let second_final = Stage::new("second final", BracketSection::Main);
    let first = bracket.add_series([upper, lower], &Stage::new("final", BracketSection::Main));
    if first.winner.occupant == Occupant::Undecided {
        let second = bracket.add_series([first.winner, first.loser], &second_final);
        return second.loser;
    }
    let has_upper_lost =
        first.loser.occupant != Occupant::Bye && first.winner.occupant == lower.occupant;
    if has_upper_lost {
        let second = bracket.add_series([first.loser, first.winner], &second_final);
        return second.loser;
    }
    // An empty series makes stale any second final that was played before a result changed.
    let empty = BracketSide {
        occupant: Occupant::Bye,
        ..first.winner
    };
    bracket.add_series([empty; 2], &second_final);
    first.loser
}
