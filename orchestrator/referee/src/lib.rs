//! One match: transports, clock, sandbox, match loop and log.
//!
//! A [`bot::Shelf`] turns folders into entrants named by content hash, [`play`] plays a [`Spec`] on a [`Host`] and
//! writes its log, and [`log`] reads the result back out.

pub mod bot;
mod clock;
mod host;
pub mod input;
pub mod log;
mod play;
pub mod rules;
mod spec;
mod transport;

pub use host::{Host, HostFault};
pub use play::{Departure, Habits, Played, Retraced, is_action, play, retrace};
pub use spec::Spec;
pub use transport::files::{ActionFile, Bookmark};
pub use transport::library::serve_library;
