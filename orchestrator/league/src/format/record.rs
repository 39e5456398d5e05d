//! The result of one match, as a format needs it.

use std::cmp::Ordering;

use mazearena_games::Score;

use super::slot::{BySeat, TeamIndex};

/// Where a team came in a match. Earlier is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finish {
    /// Teams that tie have the same rank.
    Rank(u32),
    Forfeit,
}

impl Finish {
    pub fn against(self, other: Finish) -> TeamResult {
        match self {
            Finish::Forfeit => TeamResult::Forfeit,
            Finish::Rank(_) => TeamResult::from_comparison(other.cmp(&self)),
        }
    }
}

/// How a match ended for one of its teams, against one other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeamResult {
    Win,
    Draw,
    Loss,
    /// A loss by forfeit. Both teams can have one.
    Forfeit,
}

impl TeamResult {
    /// The result of a team that did better than its opponent (`Greater`), as well, or worse.
    pub fn from_comparison(comparison: Ordering) -> TeamResult {
        match comparison {
            Ordering::Greater => TeamResult::Win,
            Ordering::Equal => TeamResult::Draw,
            Ordering::Less => TeamResult::Loss,
        }
    }

    /// Where it leaves a team in a match of two.
    pub fn finish(self) -> Finish {
        match self {
            TeamResult::Win | TeamResult::Draw => Finish::Rank(1),
            TeamResult::Loss => Finish::Rank(2),
            TeamResult::Forfeit => Finish::Forfeit,
        }
    }

    /// The team's share of the match, whatever points the event gives.
    pub fn share(self) -> f64 {
        match self {
            TeamResult::Win => 1.0,
            TeamResult::Draw => 0.5,
            TeamResult::Loss | TeamResult::Forfeit => 0.0,
        }
    }
}

/// A match that has been played.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MatchRecord {
    pub teams: BySeat<TeamIndex>,
    pub finishes: BySeat<Finish>,
    pub scores: BySeat<Score>,
    /// As in its fixture.
    pub absent: Vec<TeamIndex>,
    /// It was voided, and is not to be played again.
    pub is_void: bool,
}

impl MatchRecord {
    /// Each other seat, with the result of `seat` against it.
    pub fn results_of(&self, seat: usize) -> impl Iterator<Item = (usize, TeamResult)> {
        let others = (0..self.teams.len()).filter(move |&other| other != seat);
        others.map(move |other| (other, self.finishes[seat].against(self.finishes[other])))
    }

    /// The sum of a seat's shares against the others, whatever points the event gives.
    pub fn share_of(&self, seat: usize) -> f64 {
        let results = self.results_of(seat);
        results.fold(0.0, |total, (_, result)| total + result.share())
    }
}
