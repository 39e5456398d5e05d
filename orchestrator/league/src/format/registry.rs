//! The one place that goes from a format's kind to its code.

use super::definition::FormatDefinition;
use super::kind::FormatKind;
use super::plan::CyclePlan;
use super::planner::Planner;
use super::points_table::RankBy;
use super::settings::Format;
use super::state::CycleState;
use super::{double_knockout, gauntlet, groups_knockout, knockout, round_robin, swiss, time_trial};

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

    /// How many bots play each match.
    pub fn seats(self) -> usize {
        self.definition().seats
    }

    /// Whether each bot plays alone, as in a time-trial.
    pub fn is_solo(self) -> bool {
        self.seats() == 1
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
    /// Works out what is left to play.
    pub(crate) fn plan(&self, state: &CycleState) -> CyclePlan {
        let mut planner = Planner::new(self, state);
        (self.kind.definition().plan)(&mut planner);
        planner.finish()
    }

    /// Refuses a cycle of `teams` that would be too large, without planning it.
    pub(crate) fn check_size(&self, teams: usize) -> Result<(), String> {
        let definition = self.kind.definition();
        if teams < definition.seats {
            return Ok(());
        }
        let per_pairing = definition.seats as u64 * u64::from(self.pairs);
        if (definition.most_pairings)(self, teams as u64) * per_pairing > MAX_MATCHES {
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
