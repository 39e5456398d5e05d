//! How a bot is started and spoken to.

use mazearena_games::MapForm;
use mazearena_games::course::ViewKind;
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name under which a file bot finds its metadata.
pub const METADATA_FILE: &str = "maze_metadata.json";
/// The default action file.
pub const ACTION_FILE: &str = "action.txt";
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
    Once {
        command: Vec<String>,
        #[serde(default, skip_serializing_if = "MapOptions::is_default")]
        map: MapOptions,
    },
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
            | Launch::Once { command, .. } => command,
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
    /// The file that it reads, inside its folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<String>,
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
            metadata: self.metadata.or(fallback.metadata),
        }
    }

    /// Checks what the types alone can't, for a bot that runs in the subfolder `directory`.
    pub fn check(&self, directory: &str) -> Result<(), String> {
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
        let metadata = self.metadata.as_deref().unwrap_or(METADATA_FILE);
        let metadata = inner_path("metadata", directory, metadata)?;
        let actions = self.actions.as_deref().unwrap_or(ACTION_FILE);
        if inner_path("actions", directory, actions)? == metadata {
            return Err(not_its_own("actions", actions));
        }
        Ok(())
    }
}

/// The `[map]` table: how a one-shot solver expects its map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapOptions {
    /// How the map is written. The default is as the organiser gave it.
    pub form: Option<MapForm>,
    /// Whether its last line ends in a newline. The default is true.
    pub final_newline: Option<bool>,
    /// The file that the solver reads, inside its folder.
    pub file: Option<String>,
}

impl MapOptions {
    fn is_default(&self) -> bool {
        *self == MapOptions::default()
    }
}

fn not_its_own(key: &str, path: &str) -> String {
    format!(
        "`{key}` must name a file of its own inside the bot's folder, not `{}`",
        printable(path, 80)
    )
}

/// Where `path` leads from the subfolder `directory`, as a path from the bot's folder with forward
/// slashes. It is an error if that is not inside the folder.
pub fn inner_path(key: &str, directory: &str, path: &str) -> Result<String, String> {
    let forward = path.replace('\\', "/");
    let has_drive = cfg!(windows) && forward.contains(':');
    if forward.starts_with('/') || has_drive || forward.contains('\0') {
        return Err(not_its_own(key, path));
    }
    let mut names = Vec::new();
    for name in directory.split('/').chain(forward.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop().ok_or_else(|| not_its_own(key, path))?,
            _ => names.push(name),
        }
    }
    let inner = names.join("/");
    if inner.is_empty() || inner == directory {
        return Err(not_its_own(key, path));
    }
    if inner.len() > MAX_PATH_BYTES || names.iter().any(|name| name.len() > MAX_PART_BYTES) {
        return Err(format!(
            "`{key}` is too long; give a name of at most {MAX_PART_BYTES} bytes"
        ));
    }
    Ok(inner)
}
