//! The one place that goes from a format's kind to its code.

use super::definition::FormatDefinition;
use super::kind::FormatKind;
use super::plan::CyclePlan;
use super::planner::Planner;
use super::points_table::RankBy;
use super::settings::Format;
use super::state::CycleState;
use super::{double_knockout, gauntlet, groups_knockout, knockout, round_robin, swiss, time_trial};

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

    /// How many bots play each match.
    pub fn seats(self) -> usize {
        self.definition().seats
    }

    /// Whether each bot plays alone, as in a time-trial.
    pub fn is_solo(self) -> bool {
        self.seats() == 1
    }

    pub(crate) fn rank_by(self) -> RankBy {
        self.definition().rank_by
    }
}

impl Format {
    /// Works out what is left to play.
    pub(crate) fn plan(&self, state: &CycleState) -> CyclePlan {
        let mut planner = Planner::new(self, state);
        (self.kind.definition().plan)(&mut planner);
        planner.finish()
    }

    /// How many matches a cycle of `teams` has, if no series is level.
    pub(crate) fn match_count(&self, teams: usize) -> u64 {
        self.plan(&CycleState::new(teams)).matches_left()
    }
}
