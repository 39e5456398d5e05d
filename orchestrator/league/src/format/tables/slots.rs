//! What is played in each slot of a table, given who has left the event.
//!
//! A table plays on without a team that has left: its seat is forfeited from the start, and the
//! others each get a walkover against it. A match that a disqualified team has played still counts
//! among the others.

use crate::format::planner::Planner;
use crate::format::points_table::Credit;
use crate::format::record::MatchRecord;
use crate::format::slot::{Fixture, Slot, TeamIndex};
use crate::format::state::CycleState;

/// How one of a table's matches stands.
pub(super) enum TableMatch {
    /// With only the seats that count.
    Played(MatchRecord),
    Void,
    ToCome(Fixture),
    /// Fewer than two of its teams are left.
    Walkover,
}

impl TableMatch {
    /// How many wins each active team of a table of `seats` is given for it.
    pub fn walkovers(&self, seats: usize) -> u32 {
        match self {
            TableMatch::Played(record) => (seats - record.teams.len()) as u32,
            TableMatch::Walkover => seats as u32 - 1,
            TableMatch::Void | TableMatch::ToCome(_) => 0,
        }
    }
}

impl Planner<'_> {
    /// Adds a table that is played for points.
    pub(super) fn add_table(&mut self, round: u32, pairing: u32, teams: &[TeamIndex]) {
        let mut walkovers = 0;
        for number in 1..=self.format.matches_per_pairing() {
            let found = self.look_up(Slot::new(round, pairing, number), teams);
            walkovers += found.walkovers(teams.len());
            match found {
                TableMatch::Played(record) => self.table.add(&record),
                TableMatch::ToCome(fixture) => self.plan.fixtures.push(fixture),
                TableMatch::Void | TableMatch::Walkover => {}
            }
        }
        for &team in teams {
            self.credit(Credit::walkovers(team, walkovers));
        }
    }

    /// How a match of the table of `teams` stands. One that was played without a team that is back
    /// in is marked as stale.
    pub(super) fn look_up(&mut self, slot: Slot, teams: &[TeamIndex]) -> TableMatch {
        let state = self.state;
        let Some(record) = state.records.get(&slot) else {
            return unplayed(state, slot, teams);
        };
        if state.is_any_active(&record.absent) {
            self.plan.stale.push(slot);
            return unplayed(state, slot, teams);
        }
        if state.is_struck(&record.teams, &record.absent) {
            return TableMatch::Walkover;
        }
        match state.counted(record) {
            Some(counted) => TableMatch::Played(counted),
            None => TableMatch::Void,
        }
    }
}

/// A match of the table of `teams` that is not among the records.
pub(super) fn unplayed(state: &CycleState, slot: Slot, teams: &[TeamIndex]) -> TableMatch {
    let mut fixture = Fixture::new(slot, teams);
    if let Some(played) = played_already(state, &fixture) {
        return TableMatch::ToCome(played.clone());
    }
    let seated = fixture.teams.iter().copied();
    fixture.absent = seated.filter(|&team| !state.is_active(team)).collect();
    if teams.len() - fixture.absent.len() < 2 {
        return TableMatch::Walkover;
    }
    TableMatch::ToCome(fixture)
}

/// The fullest playing of a fixture that can still count. `full` has nobody absent.
fn played_already<'a>(state: &'a CycleState, full: &Fixture) -> Option<&'a Fixture> {
    let from_here = state.played_already.range(full..);
    from_here
        .take_while(|played| played.slot == full.slot && played.teams == full.teams)
        .filter(|played| !state.is_any_active(&played.absent))
        .filter(|played| !state.is_struck(&played.teams, &played.absent))
        .min_by_key(|played| played.absent.len())
}
