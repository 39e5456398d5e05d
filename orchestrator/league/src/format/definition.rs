//! What each format's file supplies.

use super::planner::Planner;
use super::points_table::RankBy;
use super::settings::Format;

/// All that sets one format apart from the others.
pub(super) struct FormatDefinition {
    /// Whether each bot plays alone. All teams then play the same seed in each round, and the
    /// standings compare their scores on it.
    pub is_solo: bool,
    /// What orders the standings of a format that is not solo. In a knockout, how far a team got
    /// comes before this.
    pub rank_by: RankBy,
    /// Whether all its pairings play the same seeds, so that teams which never meet can be compared.
    pub has_common_seeds: bool,
    /// Whether it ends in a bracket, which decides its winner.
    pub has_bracket: bool,
    /// How many pairings a cycle of so many teams has, or a little more. With one seat, each team's
    /// turns count as a pairing.
    pub most_pairings: fn(&Format, u64) -> u64,
    /// Goes through the cycle from its first round, and tells the planner of every pairing.
    pub plan: fn(&mut Planner<'_>),
}

/// What takes the place of a format's own planning when it has three or more seats.
pub(super) struct TableFormat {
    /// How many tables a cycle of so many teams has. They are enough to fill one.
    pub most_tables: fn(&Format, usize) -> u64,
    /// Goes through the cycle from its first round, and tells the planner of every table.
    pub plan: fn(&mut Planner<'_>),
}
