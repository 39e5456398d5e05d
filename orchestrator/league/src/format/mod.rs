//! Formats. Each is a pure function from the results so far to what is left to play.

mod bracket;
mod groups;
mod planner;
mod sheet;
mod swiss;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::planner::Planner;
pub(crate) use self::sheet::Sheet;

/// A team's place in the cycle's list of entrants, which is in seeding order.
pub type Team = usize;

/// A kind of format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    RoundRobin,
    Swiss,
    Knockout,
    DoubleKnockout,
    GroupsKnockout,
    Gauntlet,
    TimeTrial,
}

impl Kind {
    /// How many bots play each match.
    pub fn seats(self) -> usize {
        if self == Kind::TimeTrial { 1 } else { 2 }
    }
}

/// A format with its settings. `docs/events.md` describes each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format {
    pub kind: Kind,
    pub pairs: u32,
    pub rounds: Option<u32>,
    pub extra_pairs: u32,
    pub third_place: bool,
    pub groups: Option<u32>,
    pub advance: u32,
    pub challengers: u32,
    /// For a win, a draw and a loss.
    pub points: [f64; 3],
}

/// A match's place in its cycle. Each part counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub round: u32,
    pub pairing: u32,
    /// Matches 1 and 2 are the first pair: one seed, played from both seats.
    pub number: u32,
}

/// What a match was to one of its teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Win,
    Draw,
    Loss,
    /// A loss by forfeit. Both teams can have one.
    Forfeit,
}

/// A match that has been played. In solo play, both seats hold the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub teams: [Team; 2],
    pub marks: [Mark; 2],
    pub scores: [i64; 2],
    /// It was voided, and is not to be played again.
    pub is_void: bool,
}

/// Whether a team still takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    #[default]
    Active,
    /// Its results stand, and it plays no more.
    Withdrawn,
    /// Its results are struck, and it loses every pairing.
    Disqualified,
}

/// One round of a Swiss, which is kept once made: pairings, and at most one team with a bye.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draw {
    pub pairings: Vec<[Team; 2]>,
    pub bye: Option<Team>,
}

/// All that a format goes by.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub teams: Vec<Standing>,
    pub records: BTreeMap<Slot, Record>,
    pub draws: Vec<Draw>,
}

/// A match to play, with its teams in seat order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    pub slot: Slot,
    pub teams: [Team; 2],
}

/// A knockout pairing, for showing the bracket.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Series<Name = Team> {
    pub round: u32,
    pub stage: String,
    /// `None` where a team is not known yet.
    pub teams: [Option<Name>; 2],
    pub points: [f64; 2],
    pub winner: Option<Name>,
    /// `points`, `score`, `seed` or `walkover`.
    pub decided_by: Option<&'static str>,
}

/// What follows from a [`State`].
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// What can be played now, in order. The cycle is over when there is nothing.
    pub fixtures: Vec<Fixture>,
    /// About how many matches will follow those.
    pub later: u64,
    /// Matches that are credited as wins without being played: Swiss byes, and walkovers.
    pub credits: Vec<(Team, u32)>,
    /// Played matches that no longer belong, because a result that led to them has changed.
    pub stale: Vec<Slot>,
    /// A Swiss round that has just been made, and must be kept.
    pub new_draws: Vec<Draw>,
    pub bracket: Vec<Series>,
    /// In a knockout, how far each team has got. More is better.
    pub reach: Option<Vec<u32>>,
}

impl Format {
    /// The default settings.
    pub fn of(kind: Kind) -> Format {
        let points = [1.0, 0.5, 0.0];
        Format {
            kind,
            pairs: 2,
            rounds: None,
            extra_pairs: 3,
            third_place: false,
            groups: None,
            advance: 2,
            challengers: 1,
            points,
        }
    }

    /// Works out what is left to play.
    pub fn plan(&self, state: &State) -> Plan {
        let mut planner = Planner::new(self, state);
        let teams: Vec<Team> = (0..state.teams.len()).collect();
        match self.kind {
            Kind::RoundRobin => _ = planner.round_robin(&teams, 0),
            Kind::Swiss => swiss::plan(&mut planner),
            Kind::Knockout | Kind::DoubleKnockout => {
                bracket::plan(&mut planner, Some(&teams), teams.len(), 0)
            }
            Kind::GroupsKnockout => groups::plan(&mut planner),
            Kind::Gauntlet => {
                let (challengers, rest) =
                    teams.split_at((self.challengers as usize).min(teams.len() - 1));
                for (pairing, &challenger) in (1..).zip(challengers) {
                    for (round, &other) in (1..).zip(rest) {
                        _ = planner.pairing(round, pairing, [challenger, other])
                    }
                }
            }
            Kind::TimeTrial => planner.time_trial(),
        }
        planner
            .plan
            .fixtures
            .sort_unstable_by_key(|fixture| fixture.slot);
        planner.plan
    }

    /// How many matches a cycle of `teams` has, if no series is level.
    pub fn size(&self, teams: usize) -> u64 {
        let plan = self.plan(&State {
            teams: vec![Standing::Active; teams],
            ..State::default()
        });
        plan.fixtures.len() as u64 + plan.later
    }
}
