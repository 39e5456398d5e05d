//! From what a user names on the command line to a bot that is ready to start.

mod build;
pub mod manifest;
mod snapshots;
mod source;
pub(crate) mod toolchain;

pub use manifest::{FileOptions, Launch};
use mazearena_sandbox::SandboxPolicy;
use serde::{Deserialize, Serialize};
pub(crate) use snapshots::Ready;
pub use snapshots::{FailedBuild, SnapshotStore};
pub use source::Source;

use crate::log::LoggedBot;
use crate::rules::{Clock, Rules};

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
    /// Whether a team sent it, so that the organiser has not seen it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uploaded: bool,
}

impl Entrant {
    /// An interpreter or a compiler that it needs, and that this host does not have.
    pub fn missing_tool(&self, rules: &Rules) -> Option<&str> {
        let programs = self
            .build
            .first()
            .into_iter()
            .chain(self.launch.command().first());
        programs
            .map(String::as_str)
            .find(|program| toolchain::is_missing_tool(program, rules))
    }

    /// The bot as a log's header has it, before its clock and protections are known.
    pub(crate) fn logged(&self) -> LoggedBot {
        let id = self.id.clone();
        let name = self.name.clone();
        let hash = self.hash.clone();
        let transport = self.launch.transport().into();
        LoggedBot {
            id,
            name,
            transport,
            hash,
            clock: Clock::Wall,
            protections: Vec::new(),
        }
    }

    /// The `sandbox` rule as it applies to this bot. An upload is never played half contained by default.
    pub(crate) fn sandbox(&self, rules: &Rules) -> SandboxPolicy {
        if self.uploaded && rules.sandbox == SandboxPolicy::Auto {
            SandboxPolicy::Require
        } else {
            rules.sandbox
        }
    }
}
