//! Whose fault a failure is. Each owner has a type, chosen where the failure arises.
//!
//! | Owner | Type | What follows |
//! | --- | --- | --- |
//! | The team | [`BadBot`], and in a match [`crate::ForfeitReason`] | It forfeits, and the event goes on |
//! | The host | [`HostFault`] | The match is void, and is played again |
//! | The organiser | [`BadInput`] | The command stops, and says what to mend |

use std::fmt::Display;
use std::path::Path;

use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, printable};

/// A bot's files can't be used. The message has the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadBot(pub String);

impl BadBot {
    /// An error in the file or folder at `path`.
    pub fn at(path: &Path, cause: impl Display) -> BadBot {
        BadBot::in_own_file(BadInput::at(path, cause))
    }

    /// An error that a reader found in one of the bot's own files.
    pub fn in_own_file(error: BadInput) -> BadBot {
        BadBot(error.0)
    }

    /// The same error, naming its files from inside `folder`, for a reader who must not learn where
    /// that is.
    pub fn seen_from(self, folder: &Path) -> BadBot {
        let folder = printable(&folder.to_string_lossy(), usize::MAX);
        let mut message = self.0;
        for after in ["/./", "/.: ", "/", ": "] {
            if let Some(rest) = message.strip_prefix(&format!("{folder}{after}")) {
                message = rest.into();
                break;
            }
        }
        BadBot(message)
    }
}

/// A failure, with its owner. An `io::Error` has no owner, so it does not convert into this.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Team(#[from] BadBot),
    #[error(transparent)]
    Host(#[from] HostFault),
    #[error(transparent)]
    Organiser(#[from] BadInput),
}
