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
mod reloader;
pub mod ruling;
mod runner;
pub mod schedule;
mod scheduler;
pub mod show;
pub mod standings;
pub mod store;
pub mod trend;
mod wave;

pub use arena::Arena;
use mazearena_referee::{BadBot, Failure};
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
pub use reloader::Reloader;
pub use runner::{Halt, Pace};
pub use scheduler::CycleScheduler;

/// Why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A team must mend its bot.
    #[error(transparent)]
    Team(#[from] BadBot),
    /// The organiser must change something.
    #[error(transparent)]
    Organiser(#[from] BadInput),
    /// The host failed, and the same may work later.
    #[error(transparent)]
    Host(#[from] HostFault),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        match failure {
            Failure::Team(error) => Error::Team(error),
            Failure::Host(error) => Error::Host(error),
            Failure::Organiser(error) => Error::Organiser(error),
        }
    }
}

impl Error {
    pub fn input(message: impl Into<String>) -> Error {
        Error::Organiser(BadInput(message.into()))
    }
}

/// A result with this crate's error.
pub type Result<T> = std::result::Result<T, Error>;
