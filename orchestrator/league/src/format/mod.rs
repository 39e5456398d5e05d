//! Tournament formats. Each is a pure function from the results so far to what is left to play.
//!
//! To add a format:
//!
//! 1. Name it in [`FormatKind`], in `kind.rs`.
//! 2. Give it a file with a `DEFINITION`. `gauntlet.rs` is the shortest example.
//! 3. Add its line to `registry.rs`, the one place that goes from a kind to its code.
//! 4. Add it to `KINDS` and `assert_own_rules_hold` in `tests.rs`, whose checks then run on it, and
//!    to the formats that `tests/e2e/events.rs` plays.
//! 5. Describe it in `docs/events.md` and `docs/standings.md`. Then write the event file's schema
//!    again, with `WRITE_GENERATED=1 tests/run generated`.
//!
//! A setting of its own goes in [`Format`] and `event/keys.rs`, and is checked in
//! `event/format.rs`. A format that ranks teams by something other than points sets
//! `CyclePlan::reach`. One that can have three or more seats also has a file in `tables`.
//!
//! Standings are shown with a cross table. To hide it, see `FORMATS_WITHOUT_CROSS_TABLE` in the
//! site's `web/pages/standings.js`, and `is_bracket_enough` in the binary's `standings_text`.

// What the formats are made of.
mod bracket;
mod definition;
mod kind;
mod plan;
mod planner;
mod points_table;
mod ranking;
mod record;
mod registry;
mod series;
mod settings;
mod slot;
mod state;
mod table_bracket;

// The formats.
mod double_knockout;
mod gauntlet;
mod groups_knockout;
mod knockout;
mod round_robin;
mod swiss;
mod tables;
mod time_trial;

#[cfg(test)]
mod tests;

pub use self::kind::FormatKind;
pub use self::plan::{BracketSection, Series};
pub(crate) use self::plan::{CyclePlan, Group, GroupStage};
pub(crate) use self::points_table::{Credit, PointsTable};
pub use self::ranking::Measure;
pub(crate) use self::ranking::{Placing, Ranking};
pub(crate) use self::record::{Finish, MatchRecord, TeamResult};
pub(crate) use self::settings::DEFAULT_POINTS;
pub use self::settings::Format;
pub(crate) use self::slot::{BySeat, Fixture};
pub use self::slot::{Slot, TeamIndex};
pub(crate) use self::state::CycleState;
pub use self::state::TeamStatus;
pub use self::table_bracket::{KnockoutTable, TableRound, TableTeam};
