//! What a format is given: the teams of a cycle, and their results so far.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::MatchRecord;
use super::slot::{Fixture, Slot, TeamIndex};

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

/// One round of a Swiss, which is stored once it is made: pairings, and the teams that have a bye.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SwissRound {
    pub pairings: Vec<Vec<TeamIndex>>,
    /// With two seats.
    pub bye: Option<TeamIndex>,
    /// With more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub byes: Vec<TeamIndex>,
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

    pub fn active_teams(&self) -> Vec<TeamIndex> {
        let teams = 0..self.team_count();
        teams.filter(|&team| self.is_active(team)).collect()
    }

    pub fn is_active(&self, team: TeamIndex) -> bool {
        self.statuses[team] == TeamStatus::Active
    }

    pub fn is_disqualified(&self, team: TeamIndex) -> bool {
        self.statuses[team] == TeamStatus::Disqualified
    }

    pub fn is_any_active(&self, teams: &[TeamIndex]) -> bool {
        teams.iter().any(|&team| self.is_active(team))
    }

    /// Whether a match of one or two seats that is not among the records is still to come.
    pub fn is_to_come(&self, fixture: &Fixture) -> bool {
        let are_active = fixture.teams.iter().all(|&team| self.is_active(team));
        let is_struck = self.is_any_disqualified(&fixture.teams);
        are_active || (!is_struck && self.played_already.contains(fixture))
    }

    pub fn is_any_disqualified(&self, teams: &[TeamIndex]) -> bool {
        teams.iter().any(|&team| self.is_disqualified(team))
    }

    /// Whether a disqualification leaves a match without two teams to compare.
    pub fn is_struck(&self, teams: &[TeamIndex], absent: &[TeamIndex]) -> bool {
        let counting = teams.iter().filter(|&&team| self.has_result(team, absent));
        self.is_any_disqualified(teams) && counting.count() < 2
    }

    fn has_result(&self, team: TeamIndex, absent: &[TeamIndex]) -> bool {
        !self.is_disqualified(team) && !absent.contains(&team)
    }

    /// A match without its absent and disqualified teams, or `None` if it is void or struck.
    pub fn counted(&self, record: &MatchRecord) -> Option<MatchRecord> {
        if record.is_void || self.is_struck(&record.teams, &record.absent) {
            return None;
        }
        let mut counted = record.clone();
        for seat in (0..record.teams.len()).rev() {
            if !self.has_result(record.teams[seat], &record.absent) {
                counted.teams.remove(seat);
                counted.finishes.remove(seat);
                counted.scores.remove(seat);
            }
        }
        counted.absent.clear();
        Some(counted)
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
