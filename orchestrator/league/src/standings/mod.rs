//! Standings, worked out from the stored matches whenever they are asked for.
//!
//! To add a field to the standings:
//!
//! 1. Declare it in `fields.rs`: in [`StandingsRow`] if each team has one, or else in [`Standings`].
//! 2. Fill it in, in `rows.rs` for a row and in `compute.rs` for the whole.
//! 3. If it needs a new sum over the matches, keep that in `tally.rs`.
//! 4. If the sum needs a new fact about each match, add a column in `store/result_columns.rs`. Add a
//!    migration that fills it in for old matches, or `verify` will reject them.
//! 5. Describe it in `docs/standings.md`.
//!
//! The API and `standings --json` then give it. The page's table is the site's
//! `web/parts/standings-table.js`, and the terminal's is the binary's `standings_text`.

mod compute;
mod fields;
mod groups;
mod places;
mod ranking_rule;
mod rows;
mod solo;
mod tally;

pub use self::compute::has_entered;
pub use self::fields::{
    Criterion, GroupRow, GroupTable, RankingFigures, SeatBias, Standings, StandingsRow,
    TimeTrialTotals,
};
pub use self::places::{TeamPlace, places};
pub(crate) use self::tally::StandingsTotals;
