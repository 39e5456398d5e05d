//! What each format's file supplies.

use super::planner::Planner;
use super::points_table::RankBy;

/// All that sets one format apart from the others.
pub(super) struct FormatDefinition {
    /// How many bots play each match. With one, all teams play the same seed in each round, and the
    /// standings compare their scores on it.
    pub seats: usize,
    /// What orders the standings of a format with two seats. In a knockout, how far a team got
    /// comes before this.
    pub rank_by: RankBy,
    /// Goes through the cycle from its first round, and tells the planner of every pairing.
    pub plan: fn(&mut Planner<'_>),
}
