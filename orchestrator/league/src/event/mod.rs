//! An event, as its file describes it.
//!
//! `keys.rs` declares the file's keys, and `parse.rs` turns them into an [`Event`]. It has each
//! part checked by the file of that name: `format.rs`, `rules.rs`, `teams.rs` and `dates.rs`.

mod checked;
mod dates;
mod entry_list;
mod file;
mod format;
mod keys;
mod parse;
mod patterns;
mod rules;
mod settings;
mod teams;

pub use self::checked::{Event, Uploads};
pub use self::dates::parse_deadline;
pub use self::entry_list::MAX_TEAMS;
pub(crate) use self::entry_list::TeamEntry;
pub use self::settings::{CycleSettings, SeedScheme, TeamSettings};
