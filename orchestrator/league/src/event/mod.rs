//! An event, as its file describes it.
//!
//! `keys.rs` declares the file's keys, and `parse.rs` turns them into an [`Event`]. It has each
//! part checked by the file of that name: `format.rs`, `rules.rs`, `teams.rs`, `dates.rs`,
//! `opponents.rs` and `grading.rs`.

mod checked;
mod dates;
mod entry_list;
mod file;
mod format;
mod grading;
mod grading_keys;
mod hand_in_terms;
mod keys;
mod opponents;
mod parse;
mod patterns;
mod rubric;
mod rules;
mod settings;
mod teams;

pub use self::checked::{Event, Grading, StaffOpponent, Uploads};
pub use self::dates::parse_deadline;
pub use self::entry_list::MAX_TEAMS;
pub(crate) use self::entry_list::TeamEntry;
pub(crate) use self::format::are_sound_points;
pub use self::hand_in_terms::HandInTerms;
pub use self::rubric::{Doubt, Goal, Rubric, Tier};
pub use self::settings::{CycleSettings, SeedScheme, TeamSettings};
