//! How a bot is started and spoken to.

use std::path::{Component, Path};

use mazearena_games::course::ViewKind;
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name under which a file bot finds its metadata.
pub(crate) const METADATA_FILE: &str = "maze_metadata.json";
/// The default action file.
pub(crate) const ACTION_FILE: &str = "action.txt";
/// The longest display name, in characters.
pub const MAX_NAME: usize = 64;
const MAX_SLOT: usize = 7;
/// The most bytes in one name of a path, on any usual disk, and in a whole path that a bot names.
const MAX_PART_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1024;

/// How a bot is started and spoken to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "transport", rename_all = "lowercase")]
pub enum Launch {
    /// Built into the binary.
    House { bot: String },
    /// The course's file protocol.
    Files {
        command: Vec<String>,
        files: FileOptions,
    },
    /// JSON lines on standard input and output.
    Stdio { command: Vec<String> },
    /// A shared library. Only the organiser can make it `trusted`, which loads it into the referee.
    Library { library: String, trusted: bool },
    /// A web server that we start, on `port` if it insists on one.
    Http {
        command: Vec<String>,
        port: Option<u16>,
    },
    /// A web server that somebody else runs. Only the organiser can name one.
    Url { url: String },
    /// A solver that takes a map file, prints an answer and exits.
    Once { command: Vec<String> },
    /// A bot whose folder could not be read. It forfeits for this reason.
    Broken { reason: String },
}

impl Launch {
    /// What starts it; empty if nothing does.
    pub fn command(&self) -> &[String] {
        match self {
            Launch::Files { command, .. }
            | Launch::Stdio { command }
            | Launch::Http { command, .. }
            | Launch::Once { command } => command,
            _ => &[],
        }
    }

    /// The transport's name in logs.
    pub fn transport(&self) -> &'static str {
        match self {
            Launch::House { .. } => "house",
            Launch::Files { .. } => "files",
            Launch::Stdio { .. } => "stdio",
            Launch::Library { .. } => "library",
            Launch::Http { .. } | Launch::Url { .. } => "http",
            Launch::Once { .. } => "once",
            Launch::Broken { .. } => "none",
        }
    }
}

/// The `[files]` table: what a file bot has hard-coded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileOptions {
    /// Which keys its metadata has.
    pub view: Option<ViewKind>,
    /// The name that it looks for in `bots`.
    pub own_name: Option<String>,
    /// The names that it expects its rivals to have.
    pub rival_names: Option<Vec<String>>,
    /// Its index in `bots`.
    pub slot: Option<usize>,
    /// The file that it writes, inside its folder.
    pub actions: Option<String>,
}

impl FileOptions {
    /// These options, with `fallback` where they are silent.
    pub fn or(self, fallback: &FileOptions) -> FileOptions {
        let fallback = fallback.clone();
        FileOptions {
            view: self.view.or(fallback.view),
            own_name: self.own_name.or(fallback.own_name),
            rival_names: self.rival_names.or(fallback.rival_names),
            slot: self.slot.or(fallback.slot),
            actions: self.actions.or(fallback.actions),
        }
    }

    /// Checks what the types alone can't.
    pub fn check(&self) -> Result<(), String> {
        if self.slot.is_some_and(|slot| slot > MAX_SLOT) {
            return Err(format!("`slot` in [files] must be from 0 to {MAX_SLOT}"));
        }
        let rival_names = self.rival_names.as_deref().unwrap_or_default();
        if rival_names.len() > MAX_SLOT {
            return Err(format!(
                "`rival_names` in [files] holds at most {MAX_SLOT} names"
            ));
        }
        let mut names = rival_names.iter().chain(&self.own_name);
        if names.any(|name| name.is_empty() || name.chars().count() > MAX_NAME) {
            return Err(format!("a name in [files] has 1 to {MAX_NAME} characters"));
        }
        if let Some(path) = &self.actions {
            inner_path("actions", path)?;
        }
        Ok(())
    }
}

/// Checks that `path` names a file inside the bot's folder, and gives it with forward slashes.
pub(crate) fn inner_path(key: &str, path: &str) -> Result<String, String> {
    let refusal = || {
        format!(
            "`{key}` must name a file of its own inside the bot's folder, not `{}`",
            printable(path, 80)
        )
    };
    let forward = path.replace('\\', "/");
    let mut names = Vec::new();
    for part in Path::new(&forward).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => names.push(name.to_string_lossy()),
            _ => return Err(refusal()),
        }
    }
    let inner = names.join("/");
    if inner.is_empty() || inner == METADATA_FILE || inner.contains('\0') {
        return Err(refusal());
    }
    if inner.len() > MAX_PATH_BYTES || names.iter().any(|name| name.len() > MAX_PART_BYTES) {
        return Err(format!(
            "`{key}` is too long; give a name of at most {MAX_PART_BYTES} bytes"
        ));
    }
    Ok(inner)
}
