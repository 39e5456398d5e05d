//! Builds a plan from the pairings that a format names.

use super::plan::CyclePlan;
use super::points_table::{Credit, PointsTable};
use super::settings::Format;
use super::slot::{Fixture, Slot, TeamIndex};
use super::state::CycleState;

/// A plan that is being made, with what it is made from.
pub(super) struct Planner<'a> {
    pub format: &'a Format,
    pub state: &'a CycleState,
    pub plan: CyclePlan,
    /// The results and credits of the pairings that have been added so far.
    pub table: PointsTable,
}

impl<'a> Planner<'a> {
    pub fn new(format: &'a Format, state: &'a CycleState) -> Planner<'a> {
        Planner {
            format,
            state,
            plan: CyclePlan::default(),
            table: PointsTable::new(state.team_count(), format.points),
        }
    }

    /// Adds a pairing that is played for points. Its played matches go into the table, and the rest
    /// become fixtures, or walkovers if a team has left.
    pub fn add_pairing(&mut self, round: u32, pairing: u32, teams: [TeamIndex; 2]) {
        let is_struck = self.state.is_any_disqualified(&teams);
        let mut walkovers = 0;
        for number in 1..=self.format.matches_per_pairing() {
            let slot = Slot::new(round, pairing, number);
            let fixture = Fixture::new(slot, &teams);
            match self.state.records.get(&slot) {
                Some(record) if !is_struck => self.table.add(record),
                _ if self.state.is_to_come(&fixture) => self.plan.fixtures.push(fixture),
                _ => walkovers += 1,
            }
        }
        for team in teams {
            self.credit(Credit::walkovers(team, walkovers));
        }
    }

    /// Gives a team wins that it does not play, unless it has left.
    pub fn credit(&mut self, credit: Credit) {
        if credit.wins > 0 && self.state.is_active(credit.team) {
            self.plan.credits.push(credit);
            self.table.credit(credit);
        }
    }

    /// Marks as stale the played matches that follow `last` in its pairing.
    pub fn mark_stale_after(&mut self, last: Slot) {
        for (&slot, _) in self.state.records_of_pairing(last.round, last.pairing) {
            if slot.number > last.number {
                self.plan.stale.push(slot);
            }
        }
    }

    /// Counts pairings whose teams are not known yet.
    pub fn expect_later_pairings(&mut self, pairings: usize) {
        self.plan.later_matches += pairings as u64 * u64::from(self.format.matches_per_pairing());
    }

    /// Whether nothing that has been added so far is left to play.
    pub fn is_all_played(&self) -> bool {
        self.plan.fixtures.is_empty()
    }

    pub fn finish(mut self) -> CyclePlan {
        self.plan
            .fixtures
            .sort_unstable_by_key(|fixture| fixture.slot);
        self.plan
    }
}
