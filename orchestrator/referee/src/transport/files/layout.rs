//! The names that one file bot sees.

use std::path::Path;

use mazearena_games::course::Perspective;

use crate::bot::FileOptions;
use crate::bot::launch::{ACTION_FILE, METADATA_FILE, inner_path};

/// Leaves room for a suffix within a file system's limit on a name.
const MAX_NAME_BYTES: usize = 200;

/// How a file bot's metadata is laid out, and where its actions may go.
pub(crate) struct Layout {
    pub(super) perspective: Perspective,
    /// The file that it reads, from the top of its folder.
    pub(super) metadata_file: String,
    /// The files that it may write, best first, from the top of its folder.
    pub(super) action_files: Vec<String>,
    /// The same two files, from where the bot runs.
    metadata_argument: String,
    actions_argument: String,
}

impl Layout {
    /// The layout for a bot that runs in the subfolder `directory`.
    pub fn new(
        options: &FileOptions,
        directory: &str,
        names: &[String],
        seat: usize,
    ) -> Result<Layout, String> {
        let own_name = as_file_name(options.own_name.as_ref().unwrap_or(&names[seat]));
        let metadata = options.metadata.as_deref().unwrap_or(METADATA_FILE);
        let metadata_file = match as_one_name(directory, metadata) {
            Some(file) => file,
            None => inner_path("metadata", directory, metadata)?,
        };

        let actions = options.actions.as_deref().unwrap_or(ACTION_FILE);
        let mut action_files = vec![inner_path("actions", directory, actions)?];
        action_files.extend(as_one_name(directory, actions));
        for name in [ACTION_FILE, &format!("{own_name}.txt")] {
            let file = inner_path("actions", directory, name)?;
            if !action_files.contains(&file) && file != metadata_file {
                action_files.push(file);
            }
        }

        let view = options.view.unwrap_or_default();
        let rivals = options.rival_names.as_deref().unwrap_or_default();
        let slot = options.slot.unwrap_or(0);
        Ok(Layout {
            perspective: Perspective::of_bot(view, names, seat, &own_name, rivals, slot),
            metadata_file,
            action_files,
            metadata_argument: metadata.into(),
            actions_argument: actions.replace('\\', "/"),
        })
    }

    /// A bot's command, with `{metadata}` and `{actions}` filled in.
    pub fn fill_in(&self, command: &[String]) -> Vec<String> {
        command
            .iter()
            .map(|word| {
                word.replace("{metadata}", &self.metadata_argument)
                    .replace("{actions}", &self.actions_argument)
            })
            .collect()
    }
}

/// A bot that was written on Windows may open `data\maze.json`. Other systems take that for one
/// file's name, and this gives that file.
fn as_one_name(directory: &str, path: &str) -> Option<String> {
    let is_one_name = cfg!(unix) && path.contains('\\') && !path.contains('/');
    if !is_one_name || path.len() > MAX_NAME_BYTES {
        return None;
    }
    Some(Path::new(directory).join(path).to_string_lossy().into())
}

/// Bots put their name into a path, so it must be one harmless file name.
fn as_file_name(name: &str) -> String {
    let is_unsafe = |symbol: char| symbol.is_control() || r#"/\:*?"<>|"#.contains(symbol);
    let mut name = name.replace(is_unsafe, "_");
    name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
    name
}
