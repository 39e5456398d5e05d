//! The show: an event's stored matches, replayed on a projector at a pace that an audience can
//! follow. Play never waits for it.
//!
//! The daemon keeps the time, so every screen is at the same step, and no later step can be
//! fetched.

mod playback;
mod state;
#[cfg(test)]
mod tests;

pub use self::playback::Show;
pub use self::state::{ShowCommand, ShowPhase, ShowState};
