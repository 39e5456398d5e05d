//! One match: its bots, their transports, the clock, the judge and the log.
//!
//! A [`bot::SnapshotStore`] turns folders into entrants named by content hash, [`play`] plays a
//! [`MatchSpec`] and writes its log, and [`log`] reads the result back out.

pub mod bot;
mod clock;
mod failure;
pub mod forfeit;
mod host_paths;
mod judge;
pub mod log;
mod map_generator;
pub mod outside;
mod play;
mod played;
pub mod prints;
mod programs;
pub mod rules;
mod spec;
pub mod step;
mod transport;

pub use failure::{BadBot, Failure};
pub use forfeit::{ForfeitCode, ForfeitReason};
pub use host_paths::public_rules;
pub use judge::{FileLine, SharedFolderBot, is_action, is_step_due};
pub use map_generator::MapGenerator;
pub use play::{Departure, Referee, Retraced, TranscriptLine, play, retrace};
pub use played::{Habits, PlayedMatch};
pub use programs::python_of_venv;
pub use spec::{MatchSpec, read_map};
pub use transport::files::{ActionFile, Bookmark};
pub use transport::library::{HOST_COMMAND as LIBRARY_HOST_COMMAND, serve_library};
