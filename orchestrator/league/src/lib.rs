//! Many matches: event files, formats, ratings, schedules, the store, and the runner that ties them together.
//!
//! What is left to play is never stored. It is worked out from the matches and the rulings, so a process that is
//! killed at any moment goes on from where it was.

mod arena;
mod cycle;
pub mod dispatch;
pub mod event;
pub mod export;
pub mod format;
pub mod live;
mod rating;
pub mod rehearsal;
pub mod ruling;
mod runner;
pub mod schedule;
pub mod show;
pub mod standings;
pub mod store;
pub mod teams;
pub mod trend;
mod wave;

pub use arena::Arena;
use mazearena_referee::HostFault;
use mazearena_referee::input::BadInput;
pub use runner::{Halt, Pace};

/// Why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The user must change something.
    #[error(transparent)]
    Input(#[from] BadInput),
    /// The host failed, and the same may work later.
    #[error(transparent)]
    Host(#[from] HostFault),
}

impl Error {
    fn input(message: impl Into<String>) -> Error {
        Error::Input(BadInput(message.into()))
    }
}

/// A result with this crate's error.
pub type Result<T> = std::result::Result<T, Error>;
