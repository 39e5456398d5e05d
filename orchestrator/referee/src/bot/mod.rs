//! From what a user names on the command line to a bot that is ready to start.

mod build;
mod build_clock;
mod built_folder;
pub(crate) mod built_names;
mod content_hash;
mod draft;
pub mod durable;
mod entrant;
pub(crate) mod file_list;
pub(crate) mod launch;
mod lone_script;
pub mod manifest;
mod others_files;
mod own_files;
mod shared_crates;
mod snapshots;
mod source;
pub(crate) mod toolchain;
pub(crate) mod unbuffered;
pub(crate) mod url;

pub use build::FailedBuild;
pub(crate) use build::Ready;
pub use entrant::{Entrant, InferenceScope};
pub use file_list::bot_files;
pub use launch::{ACTION_FILE, FileOptions, Launch, METADATA_FILE, MapOptions, inner_path};
pub use others_files::{OthersFiles, place_of};
pub use snapshots::SnapshotStore;
pub use source::Source;
pub use toolchain::{has_downloaded_crate, is_missing_tool};
