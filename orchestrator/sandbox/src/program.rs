//! A command to run in a sandbox.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

/// In the value of a program's variable, this stands for the bot's writable folder.
pub const HOME_PLACEHOLDER: &str = "{home}";

/// A command that is ready to run.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Absolute, or relative to `directory`.
    pub path: PathBuf,
    /// The subfolder of the bot's folder in which it starts; empty for that folder itself.
    pub directory: PathBuf,
    pub arguments: Vec<OsString>,
    /// Variables that it needs, whether or not the rest of the environment is kept.
    pub environment: Vec<(&'static str, OsString)>,
    /// What it may read beyond the system's own folders.
    pub readable: BTreeSet<PathBuf>,
}
