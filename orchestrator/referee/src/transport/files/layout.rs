//! The names that one file bot sees.

use mazearena_games::course::Perspective;

use crate::bot::FileOptions;
use crate::bot::launch::{ACTION_FILE, METADATA_FILE, inner_path};

/// Leaves room for a suffix within a file system's limit on a name.
const MAX_NAME_BYTES: usize = 200;

/// How a file bot's metadata is laid out, and where its actions may go.
pub(crate) struct Layout {
    pub(super) perspective: Perspective,
    /// The files that it may write, best first.
    pub(super) action_files: Vec<String>,
}

impl Layout {
    pub fn new(options: &FileOptions, names: &[String], seat: usize) -> Layout {
        let own_name = as_file_name(options.own_name.as_ref().unwrap_or(&names[seat]));
        let mut action_files = Vec::new();
        if let Some(path) = &options.actions {
            action_files.extend(inner_path("actions", path));
        }
        for file in [ACTION_FILE.into(), format!("{own_name}.txt")] {
            if !action_files.contains(&file) {
                action_files.push(file);
            }
        }
        let view = options.view.unwrap_or_default();
        let rivals = options.rival_names.as_deref().unwrap_or_default();
        let slot = options.slot.unwrap_or(0);
        let perspective = Perspective::of_bot(view, names, seat, &own_name, rivals, slot);
        Layout {
            perspective,
            action_files,
        }
    }

    /// A bot's command, with `{metadata}` and `{actions}` filled in.
    pub fn fill_in(&self, command: &[String]) -> Vec<String> {
        command
            .iter()
            .map(|word| {
                word.replace("{metadata}", METADATA_FILE)
                    .replace("{actions}", &self.action_files[0])
            })
            .collect()
    }
}

/// Bots put their name into a path, so it must be one harmless file name.
fn as_file_name(name: &str) -> String {
    let is_unsafe = |symbol: char| symbol.is_control() || r#"/\:*?"<>|"#.contains(symbol);
    let mut name = name.replace(is_unsafe, "_");
    name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
    name
}
