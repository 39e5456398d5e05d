//! Keeps the host's paths out of what teams and spectators are shown.

use std::cmp::Reverse;
use std::path::{MAIN_SEPARATOR as SLASH, Path, PathBuf};

use mazearena_games::rules::Table;
use mazearena_sandbox::Sandbox;

use crate::rules::Rules;

/// What ends a text that was too long to keep whole.
const CUT_MARK: char = '…';

/// What a path of the host is called in public: its last name, unless it is relative.
pub(crate) fn public_name(path: &str) -> &str {
    if !Path::new(path).is_absolute() {
        return path;
    }
    let name = Path::new(path).file_name().and_then(|name| name.to_str());
    name.unwrap_or(".")
}

/// The rules as a log holds them, since a log is public.
pub fn public_rules(rules: &Rules) -> Table {
    let mut table = rules.table.clone();
    for path in Rules::paths_in(&mut table) {
        *path = public_name(path).into();
    }
    table
}

/// The paths of the host that one bot knows of.
pub(crate) struct HostPaths<'a> {
    rules: &'a Rules,
    /// Where the bot's files are.
    own_folders: Vec<PathBuf>,
    temporary_folder: Option<PathBuf>,
}

impl<'a> HostPaths<'a> {
    /// For a bot whose files are in `folder`.
    pub fn new(rules: &'a Rules, folder: &Path) -> HostPaths<'a> {
        HostPaths {
            rules,
            own_folders: vec![folder.into()],
            temporary_folder: None,
        }
    }

    /// Adds the folders that the bot has in `sandbox`.
    pub fn in_sandbox(mut self, sandbox: &dyn Sandbox) -> HostPaths<'a> {
        self.own_folders.push(sandbox.working_folder());
        self.temporary_folder = Some(sandbox.home());
        self
    }

    /// A bot's or a compiler's output, with its files named as its author knows them.
    pub fn hide_in(&self, mut output: String) -> String {
        if !output.contains(std::path::is_separator) {
            return output;
        }
        let mut replacements = self.replacements();
        replacements.sort_by_key(|(path, _)| Reverse(path.len()));
        for (path, name) in &replacements {
            output = output.replace(path, name);
        }
        for (path, _) in &replacements {
            remove_cut_path(&mut output, path);
        }
        output
    }

    fn replacements(&self) -> Vec<(String, String)> {
        let mut replacements = Vec::new();
        for folder in self
            .own_folders
            .iter()
            .filter(|folder| folder.is_absolute())
        {
            let folder = folder.display();
            replacements.push((format!("{folder}{SLASH}.{SLASH}"), String::new()));
            replacements.push((format!("{folder}{SLASH}"), String::new()));
            replacements.push((folder.to_string(), ".".into()));
        }
        if let Some(folder) = &self.temporary_folder {
            replacements.push((folder.display().to_string(), "$TMPDIR".into()));
        }
        // A traceback names the files of a venv, and not only its interpreter.
        let python = Path::new(&self.rules.python);
        let installation = python.ancestors().find(|path| path.join("lib").is_dir());
        let granted = self.rules.readable.iter().map(|path| path.as_path());
        for path in granted.chain([python]).chain(installation) {
            if let Some(text) = path.to_str().filter(|_| is_deep(path)) {
                replacements.push((text.into(), public_name(text).into()));
            }
        }
        if let Some(home) = dirs::home_dir().filter(|home| home.parent().is_some()) {
            replacements.push((format!("{}{SLASH}", home.display()), format!("~{SLASH}")));
        }
        replacements
    }
}

/// Removes the beginning of `path` from the end of a `text` that was cut short there.
fn remove_cut_path(text: &mut String, path: &str) {
    let Some(kept) = text.strip_suffix(CUT_MARK) else {
        return;
    };
    let mut starts = kept.match_indices(SLASH).map(|(start, _)| start);
    if let Some(start) = starts.find(|&start| path.starts_with(&kept[start..])) {
        text.truncate(start);
        text.push(CUT_MARK);
    }
}

/// Whether `path` is absolute, and more than `/` or `/usr`, which tell nothing.
fn is_deep(path: &Path) -> bool {
    path.is_absolute() && path.components().count() > 2
}
