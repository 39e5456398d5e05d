//! What a format is given: the teams of a cycle, and their results so far.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use mazearena_games::Score;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A team's place in the cycle's list of entrants, which is in seeding order.
pub type TeamIndex = usize;

/// A match's place in its cycle. Each part counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub round: u32,
    pub pairing: u32,
    /// Matches 1 and 2 are the first pair: one seed, played from both seats.
    pub number: u32,
}

impl Slot {
    pub(crate) fn new(round: u32, pairing: u32, number: u32) -> Slot {
        Slot {
            round,
            pairing,
            number,
        }
    }

    /// Which of its pairing's pairs the match is in, counting from 0.
    pub(crate) fn pair(self) -> u32 {
        (self.number - 1) / 2
    }

    pub fn is_in_pairing_with(self, other: Slot) -> bool {
        self.round == other.round && self.pairing == other.pairing
    }

    /// Whether the two matches are one seed, played from both seats.
    pub(crate) fn is_in_pair_with(self, other: Slot) -> bool {
        self.is_in_pairing_with(other) && self.pair() == other.pair()
    }

    /// Turns a pairing's teams into this match's seat order, or back. Every second match swaps
    /// them.
    pub(crate) fn seat_order(self, [first, second]: [TeamIndex; 2]) -> [TeamIndex; 2] {
        if self.number % 2 == 1 {
            [first, second]
        } else {
            [second, first]
        }
    }
}

/// A match to play, with its teams in seat order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixture {
    pub slot: Slot,
    pub teams: [TeamIndex; 2],
}

/// How a match ended for one of its teams.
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

    /// The team's share of the match, whatever points the event gives.
    pub fn share(self) -> f64 {
        match self {
            TeamResult::Win => 1.0,
            TeamResult::Draw => 0.5,
            TeamResult::Loss | TeamResult::Forfeit => 0.0,
        }
    }
}

/// A match that has been played, by seat. In solo play, both seats hold the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MatchRecord {
    pub teams: [TeamIndex; 2],
    pub results: [TeamResult; 2],
    pub scores: [Score; 2],
    /// It was voided, and is not to be played again.
    pub is_void: bool,
}

/// Whether a team still takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Standing")]
pub enum TeamStatus {
    #[default]
    Active,
    /// Its results stand, and it plays no more.
    Withdrawn,
    /// Its results are struck, and it loses every pairing.
    Disqualified,
}

impl TeamStatus {
    /// A figure that ranks the disqualified last.
    pub(crate) fn eligibility(self) -> f64 {
        match self {
            TeamStatus::Disqualified => 0.0,
            TeamStatus::Active | TeamStatus::Withdrawn => 1.0,
        }
    }
}

/// One round of a Swiss, which is stored once it is made: pairings, and at most one team with a
/// bye.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SwissRound {
    pub pairings: Vec<[TeamIndex; 2]>,
    pub bye: Option<TeamIndex>,
}

/// All that a format goes by.
#[derive(Clone, Debug, Default)]
pub(crate) struct CycleState {
    /// By team.
    pub statuses: Vec<TeamStatus>,
    pub records: BTreeMap<Slot, MatchRecord>,
    /// Matches that have been played and may count, but are not among the records yet. A team that
    /// has withdrawn still has these to come, since its results stand.
    pub played_already: BTreeSet<Fixture>,
    pub swiss_rounds: Vec<SwissRound>,
    /// The Swiss rounds after those, which have been paired ahead of a show. Each is used once the
    /// rounds before it are among the records.
    pub swiss_rounds_ahead: Vec<SwissRound>,
}

impl CycleState {
    /// A cycle in which every team is active and nothing has been played.
    pub fn new(teams: usize) -> CycleState {
        CycleState {
            statuses: vec![TeamStatus::Active; teams],
            ..CycleState::default()
        }
    }

    pub fn team_count(&self) -> usize {
        self.statuses.len()
    }

    /// Every team, in seeding order.
    pub fn teams(&self) -> Vec<TeamIndex> {
        (0..self.team_count()).collect()
    }

    pub fn is_active(&self, team: TeamIndex) -> bool {
        self.statuses[team] == TeamStatus::Active
    }

    pub fn is_disqualified(&self, team: TeamIndex) -> bool {
        self.statuses[team] == TeamStatus::Disqualified
    }

    /// Whether a match that is not among the records is still to come.
    pub fn is_to_come(&self, fixture: &Fixture) -> bool {
        let are_active = fixture.teams.iter().all(|&team| self.is_active(team));
        let is_struck = self.is_either_disqualified(fixture.teams);
        are_active || (!is_struck && self.played_already.contains(fixture))
    }

    pub fn is_either_disqualified(&self, [first, second]: [TeamIndex; 2]) -> bool {
        self.is_disqualified(first) || self.is_disqualified(second)
    }

    /// Whether a match is neither void nor struck.
    pub fn counts(&self, record: &MatchRecord) -> bool {
        !record.is_void && !self.is_either_disqualified(record.teams)
    }

    /// The played matches of one pairing, in order.
    pub fn records_of_pairing(
        &self,
        round: u32,
        pairing: u32,
    ) -> impl Iterator<Item = (&Slot, &MatchRecord)> {
        let first = Slot::new(round, pairing, 0);
        let last = Slot::new(round, pairing, u32::MAX);
        self.records.range(first..=last)
    }
}
