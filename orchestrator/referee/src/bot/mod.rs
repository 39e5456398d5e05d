//! From what a user names on the command line to a bot that is ready to start.

mod build;
mod content_hash;
mod entrant;
mod file_list;
pub(crate) mod launch;
pub mod manifest;
mod snapshots;
mod source;
pub(crate) mod toolchain;
pub(crate) mod url;

pub use build::FailedBuild;
pub(crate) use build::Ready;
pub use entrant::Entrant;
pub use launch::{FileOptions, Launch};
pub use snapshots::SnapshotStore;
pub use source::Source;
