//! Many matches: event files, formats, ratings, schedules, the store, and the [`Arena`] that plays
//! them.
//!
//! An [`event`] is played in cycles: a cup has one, and a league has one each time that its
//! [`schedule`] fires. A cycle's [`format`](mod@format) arranges it in rounds of pairings, and a
//! pairing plays pairs of matches: one seed, from both seats. The [`store`] keeps each match, and
//! the [`standings`] are worked out from it.
//!
//! What is left to play is never stored. It is worked out from the matches and the organiser's
//! rulings, so a process that is killed at any moment goes on from where it was.
//!
//! # For uploads and practice
//!
//! A crate that plays a team's bot outside any cycle needs only these:
//!
//! - [`Event::configure_bot`](event::Event::configure_bot) gives a bot the team's settings.
//! - [`Arena::current_bot`] is the bot that a team has now, and a [`lineup`] says which that is.
//! - [`Store::add_upload`](store::Store::add_upload),
//!   [`Store::finish_upload`](store::Store::finish_upload) and
//!   [`Store::add_practice`](store::Store::add_practice) keep what came of it.

mod arena;
pub mod commitment;
mod cycle;
pub mod disclosure;
pub mod dispatch;
mod entrants;
mod erasure;
mod error;
pub mod event;
pub mod export;
pub mod forget;
pub mod format;
pub mod hand_in;
mod history;
pub mod host_timing;
pub mod lineup;
pub mod live;
mod lock;
mod match_id;
mod preparation;
mod rating;
pub mod rehearsal;
mod reloader;
pub mod ruling;
pub mod schedule;
mod scheduler;
mod secrets;
pub mod show;
mod shown_pairing;
mod snapshots;
mod specs;
pub mod standings;
pub mod store;
mod submissions;
mod substitutes;
mod timeline;
pub mod trend;

pub use arena::{Arena, CycleProgress, CycleStop, LooseMatches, LooseResult, RunProgress};
pub use error::{Error, Result};
pub use reloader::Reloader;
pub use scheduler::CycleScheduler;
pub use submissions::{Submission, Submissions};
