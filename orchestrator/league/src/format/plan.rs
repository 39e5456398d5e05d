//! What a format gives back: the matches to play, and what follows from those that were played.

use schemars::JsonSchema;
use serde::Serialize;

use super::state::{Slot, SwissRound, TeamIndex};

/// A match to play, with its teams in seat order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixture {
    pub slot: Slot,
    pub teams: [TeamIndex; 2],
}

/// Matches that a team is given as wins without playing them: a Swiss bye, or a walkover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Credit {
    pub team: TeamIndex,
    pub matches: u32,
}

/// A knockout pairing, for showing the bracket.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Series<Name = TeamIndex> {
    pub round: u32,
    pub stage: String,
    /// `None` where a team is not known yet.
    pub teams: [Option<Name>; 2],
    pub points: [f64; 2],
    pub winner: Option<Name>,
    /// `points`, `score`, `seed` or `walkover`.
    pub decided_by: Option<&'static str>,
}

impl Series {
    /// The same series, with each team called what `name` gives.
    pub(crate) fn with_names(self, name: impl Fn(TeamIndex) -> String) -> Series<String> {
        Series {
            round: self.round,
            stage: self.stage,
            teams: self.teams.map(|team| team.map(&name)),
            points: self.points,
            winner: self.winner.map(&name),
            decided_by: self.decided_by,
        }
    }
}

/// What is left of a cycle, and what follows from its results so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct CyclePlan {
    /// What can be played now, in order. The cycle is over when there is nothing.
    pub fixtures: Vec<Fixture>,
    /// About how many matches will follow those.
    pub later_matches: u64,
    pub credits: Vec<Credit>,
    /// Played matches that no longer belong, because a result that led to them has changed.
    pub stale: Vec<Slot>,
    /// A Swiss round that has just been made, and must be stored.
    pub new_swiss_rounds: Vec<SwissRound>,
    pub bracket: Vec<Series>,
    /// How far each team has got, as in a knockout. More is better. It ranks before points, but
    /// only in the standings of a single cycle.
    pub reach: Option<Vec<u32>>,
}

impl CyclePlan {
    /// About how many matches are still to be played.
    pub fn matches_left(&self) -> u64 {
        self.fixtures.len() as u64 + self.later_matches
    }
}
