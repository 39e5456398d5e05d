//! A bot as it enters a match.

use mazearena_sandbox::SandboxPolicy;
use serde::{Deserialize, Serialize};

use super::launch::Launch;
use super::toolchain;
use crate::log::record::LoggedBot;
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
    /// The subfolder in which it is built and run; empty for its folder itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub directory: String,
    /// What is left to find out by trial. Until then, `launch` is only the default.
    #[serde(skip)]
    pub to_infer: InferenceScope,
    /// Whether a team sent it, so that the organiser has not seen it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uploaded: bool,
}

/// How much is unknown about the way to run a bot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InferenceScope {
    /// Nothing: it has a `bot.toml`, or needs none.
    #[default]
    Nothing,
    /// It is a script that was named on its own.
    Script,
    /// It is a folder, in which any program may be the bot.
    Folder,
}

impl Entrant {
    /// An interpreter or a compiler that it needs, and that this host does not have.
    pub fn missing_tool(&self, rules: &Rules) -> Option<&str> {
        [&self.build[..], self.launch.command()]
            .into_iter()
            .filter_map(|command| command.first())
            .map(String::as_str)
            .find(|program| toolchain::is_missing_tool(program, rules))
    }

    /// The bot as a log's header has it, before its clock and protections are known.
    pub(crate) fn logged(&self) -> LoggedBot {
        LoggedBot {
            id: self.id.clone(),
            name: self.name.clone(),
            transport: self.launch.transport().into(),
            hash: self.hash.clone(),
            clock: Clock::Wall,
            protections: Vec::new(),
        }
    }

    /// The `sandbox` rule as it applies to this bot. By default, an upload never plays half
    /// contained.
    pub(crate) fn sandbox_policy(&self, rules: &Rules) -> SandboxPolicy {
        match rules.sandbox {
            SandboxPolicy::Auto if self.uploaded => SandboxPolicy::Require,
            policy => policy,
        }
    }
}
