//! The one place that goes from a format's kind to its code.

use super::definition::{FormatDefinition, TableFormat};
use super::kind::FormatKind;
use super::plan::CyclePlan;
use super::planner::Planner;
use super::points_table::RankBy;
use super::settings::Format;
use super::state::CycleState;
use super::{
    double_knockout, gauntlet, groups_knockout, knockout, round_robin, swiss, tables, time_trial,
};

/// The most matches in one cycle.
const MAX_MATCHES: u64 = 5_000_000;

impl FormatKind {
    fn definition(self) -> FormatDefinition {
        match self {
            FormatKind::RoundRobin => round_robin::DEFINITION,
            FormatKind::Swiss => swiss::DEFINITION,
            FormatKind::Knockout => knockout::DEFINITION,
            FormatKind::DoubleKnockout => double_knockout::DEFINITION,
            FormatKind::GroupsKnockout => groups_knockout::DEFINITION,
            FormatKind::Gauntlet => gauntlet::DEFINITION,
            FormatKind::TimeTrial => time_trial::DEFINITION,
        }
    }

    fn table_format(self) -> Option<TableFormat> {
        match self {
            FormatKind::RoundRobin => Some(tables::round_robin::DEFINITION),
            FormatKind::Swiss => Some(tables::swiss::DEFINITION),
            FormatKind::Knockout => Some(tables::knockout::DEFINITION),
            _ => None,
        }
    }

    /// Whether it can be played with three or more seats.
    pub(crate) fn can_have_tables(self) -> bool {
        self.table_format().is_some()
    }

    /// Whether each bot plays alone, as in a time-trial.
    pub fn is_solo(self) -> bool {
        self.definition().is_solo
    }

    pub(crate) fn has_common_seeds(self) -> bool {
        self.definition().has_common_seeds
    }

    /// Whether it ends in a bracket, which decides its winner.
    pub fn has_bracket(self) -> bool {
        self.definition().has_bracket
    }

    pub(crate) fn rank_by(self) -> RankBy {
        self.definition().rank_by
    }
}

impl Format {
    fn table_format(&self) -> Option<TableFormat> {
        self.kind.table_format().filter(|_| self.has_tables())
    }

    /// Works out what is left to play.
    pub(crate) fn plan(&self, state: &CycleState) -> CyclePlan {
        let mut planner = Planner::new(self, state);
        match self.table_format() {
            Some(tables) => (tables.plan)(&mut planner),
            None => (self.kind.definition().plan)(&mut planner),
        }
        planner.finish()
    }

    /// Refuses a cycle of `teams` that would be too large, without planning it.
    pub(crate) fn check_size(&self, teams: usize) -> Result<(), String> {
        if teams < self.seats() {
            return Ok(());
        }
        let pairings = match self.table_format() {
            Some(tables) => (tables.most_tables)(self, teams),
            None => (self.kind.definition().most_pairings)(self, teams as u64),
        };
        if pairings * u64::from(self.matches_per_pairing()) > MAX_MATCHES {
            return Err(format!(
                "a cycle may have at most {MAX_MATCHES} matches; lower `pairs`"
            ));
        }
        Ok(())
    }

    /// How many matches a cycle of `teams` has, if no series is level.
    pub(crate) fn match_count(&self, teams: usize) -> u64 {
        self.plan(&CycleState::new(teams)).matches_left()
    }
}
