//! Standings, worked out from the stored matches whenever they are asked for.
//!
//! To add a field to the standings:
//!
//! 1. Declare it in `fields.rs`: in [`StandingsRow`] if each team has one, or else in [`Standings`].
//! 2. Fill it in, in `rows.rs` for a row and in `compute.rs` for the whole.
//! 3. If it needs a new sum over the matches, keep that in `tally.rs`.
//!
//! The API and `standings --json` then give it. The site's `web/parts/standings.js` draws the page.

mod compute;
mod fields;
mod rows;
mod solo;
mod tally;

pub use self::compute::has_entered;
pub use self::fields::{SeatBias, Standings, StandingsRow, TimeTrialTotals};
pub(crate) use self::tally::StandingsTotals;
