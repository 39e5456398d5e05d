//! One match: transports, clock, sandbox, match loop and log.
//!
//! A [`bot::SnapshotStore`] turns folders into entrants named by content hash, [`play`] plays a [`MatchSpec`] on a [`Host`] and
//! writes its log, and [`log`] reads the result back out.

pub mod bot;
mod clock;
mod failure;
pub mod forfeit;
pub mod log;
mod play;
pub mod rules;
mod spec;
mod transport;

pub use failure::{BadBot, Failure};
pub use forfeit::{ForfeitCode, ForfeitReason};
pub use play::{Departure, Habits, PlayedMatch, Retraced, is_action, play, retrace};
pub use spec::{MatchSpec, read_map};
pub use transport::files::{ActionFile, Bookmark};
pub use transport::library::{HOST_COMMAND as LIBRARY_HOST_COMMAND, serve_library};
