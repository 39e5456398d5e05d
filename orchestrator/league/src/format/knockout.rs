//! A single knockout: a team that loses a series is out.

use super::bracket::{Bracket, Seeding, Stage, stage_name};
use super::definition::FormatDefinition;
use super::plan::BracketSection;
use super::planner::Planner;
use super::points_table::RankBy;

pub(super) const DEFINITION: FormatDefinition = FormatDefinition {
    is_solo: false,
    rank_by: RankBy::Points,
    has_common_seeds: false,
    has_bracket: true,
    most_pairings: |_, teams| teams,
    plan,
};

fn plan(planner: &mut Planner<'_>) {
    let seeding = Seeding::Known(planner.state.teams());
    plan_after(planner, seeding, 0);
}

/// Plans a knockout that begins once `earlier_rounds` have been played.
pub(super) fn plan_after(planner: &mut Planner<'_>, seeding: Seeding, earlier_rounds: u32) {
    let has_third_place = planner.format.third_place;
    let mut sides = seeding.first_round(earlier_rounds);
    let mut bracket = Bracket::new(planner, seeding);
    while sides.len() > 1 {
        let stage = Stage::new(stage_name(sides.len()), BracketSection::Main);
        let round = bracket.add_round(&sides, &stage);
        bracket.knock_out(&round.losers);
        if sides.len() == 4 && has_third_place {
            let stage = Stage::new("third place", BracketSection::ThirdPlace);
            let play_off = bracket.add_round(&round.losers, &stage);
            bracket.award_third_place(play_off.winners[0]);
        }
        sides = round.winners;
    }
    bracket.finish();
}
