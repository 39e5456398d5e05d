//! The one place that goes from a format's kind to its code.

use super::definition::FormatDefinition;
use super::kind::Kind;
use super::plan::CyclePlan;
use super::planner::Planner;
use super::points_table::RankBy;
use super::settings::Format;
use super::state::CycleState;
use super::{double_knockout, gauntlet, groups_knockout, knockout, round_robin, swiss, time_trial};

impl Kind {
    fn definition(self) -> FormatDefinition {
        match self {
            Kind::RoundRobin => round_robin::DEFINITION,
            Kind::Swiss => swiss::DEFINITION,
            Kind::Knockout => knockout::DEFINITION,
            Kind::DoubleKnockout => double_knockout::DEFINITION,
            Kind::GroupsKnockout => groups_knockout::DEFINITION,
            Kind::Gauntlet => gauntlet::DEFINITION,
            Kind::TimeTrial => time_trial::DEFINITION,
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
