//! This crate's error.

use mazearena_referee::{BadBot, Failure};
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;

/// A failure, with its owner. An `io::Error` has no owner, so it does not convert into this.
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

impl Error {
    pub(crate) fn organiser(message: impl Into<String>) -> Error {
        Error::Organiser(BadInput(message.into()))
    }

    /// A task of ours has panicked or was dropped, which is neither a team's doing nor the
    /// organiser's.
    pub(crate) fn lost_task(error: tokio::task::JoinError) -> Error {
        Error::Host(HostFault(error.to_string()))
    }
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

/// A result with this crate's error.
pub type Result<T> = std::result::Result<T, Error>;
