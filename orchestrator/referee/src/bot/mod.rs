//! From what a user names on the command line to a bot that is ready to start.

mod build;
pub mod manifest;
mod shelf;
mod source;
pub(crate) mod toolchain;

use serde::{Deserialize, Serialize};

pub use manifest::{FileOptions, Launch};
pub use shelf::Shelf;
pub(crate) use shelf::{Ready, copy_folder, hex};
pub use source::Source;

/// A bot as a match spec names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// Its folder's name, or `house:NAME`.
    pub id: String,
    /// Its display name.
    pub name: String,
    /// The content hash of its snapshot, if it has files.
    pub hash: Option<String>,
    /// How it is started and spoken to.
    pub launch: Launch,
    /// The command that builds its snapshot; empty for none.
    pub build: Vec<String>,
}
