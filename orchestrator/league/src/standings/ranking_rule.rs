//! A table's ranking rule, in words.

use super::fields::Criterion;
use super::tally::StandingsTotals;
use crate::format::{Measure, Ranking};

/// The measures of a ranking. That the disqualified come last is left unsaid.
pub(super) fn criteria(ranking: &Ranking, tally: &StandingsTotals) -> Vec<Criterion> {
    let measures = ranking.measures().filter(|&field| field != Measure::Status);
    let criterion = |field| Criterion {
        field,
        name: name_of(field, tally),
    };
    measures.map(criterion).collect()
}

fn name_of(measure: Measure, tally: &StandingsTotals) -> &'static str {
    match measure {
        Measure::Status => "status",
        Measure::Reached => "how far a team got",
        Measure::Points => "points",
        Measure::PointsPerMatch => "points a match",
        Measure::OpponentsPoints => "opponents' points",
        Measure::HeadToHead => "head-to-head points",
        Measure::Wins if tally.seats > 2 => "wins",
        Measure::Wins => "matches won",
        Measure::ScoreDifference => "score difference",
        Measure::Forfeits => "the fewest forfeits",
        Measure::Score => "total score",
        Measure::TieBreak => tally.game.tie_break.unwrap_or("the game's tie-break"),
        Measure::Actions => "the fewest actions",
        Measure::TimeMs => "the least thinking time",
        Measure::Seed => "seed",
    }
}

pub(super) fn sentence(criteria: &[Criterion]) -> String {
    let names: Vec<&str> = criteria.iter().map(|criterion| criterion.name).collect();
    format!("Ranked by {}.", names.join(", then "))
}
