//! Which files belong to a bot.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use mazearena_text::{MAX_CONFIG_BYTES, read_text};
use walkdir::{DirEntry, WalkDir};

use crate::failure::BadBot;

/// The most files in one bot.
const MAX_FILES: usize = 50_000;
const MAX_SCRIPT_BYTES: u64 = 16 << 20;
/// What tools leave in a folder, and no bot needs.
const LITTER: [&str; 5] = [
    ".git",
    "__pycache__",
    "__MACOSX",
    ".DS_Store",
    ".mypy_cache",
];

pub(super) fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    let Some(found) = path.extension() else {
        return false;
    };
    suffixes
        .iter()
        .any(|suffix| found.eq_ignore_ascii_case(suffix))
}

/// Everything beneath `folder/start`, relative to `folder` and sorted. No link is followed.
pub(super) fn files_under(folder: &Path, start: &Path) -> Result<Vec<PathBuf>, BadBot> {
    let entries = WalkDir::new(folder.join(start)).min_depth(1).into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| is_wanted(folder, entry)) {
        let entry = entry.map_err(|error| BadBot::at(folder, error))?;
        if files.len() == MAX_FILES {
            let cause = format!("a bot may have at most {MAX_FILES} files");
            return Err(BadBot::at(folder, cause));
        }
        if let Ok(file) = entry.path().strip_prefix(folder) {
            files.push(file.to_path_buf());
        }
    }
    files.sort();
    Ok(files)
}

fn is_wanted(folder: &Path, entry: &DirEntry) -> bool {
    if LITTER.iter().any(|name| entry.file_name() == *name) {
        return false;
    }
    // Cargo and other tools mark their output folders with this file.
    let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    !is_cache || runs_prebuilt_from(folder, entry.file_name())
}

/// Whether the bot in `folder` runs something from `subfolder` without building it first.
fn runs_prebuilt_from(folder: &Path, subfolder: &OsStr) -> bool {
    let path = folder.join("bot.toml");
    if !path.is_file() {
        return false;
    }
    let manifest = read_text(&path, MAX_CONFIG_BYTES).unwrap_or_default();
    let builds = manifest
        .lines()
        .any(|line| line.trim_start().starts_with("build"));
    !builds && manifest.contains(&format!("{}/", subfolder.to_string_lossy()))
}

/// A lone script, with the siblings that it imports or names. The rest of its folder may be
/// anybody's.
pub(super) fn script_and_its_siblings(folder: &Path, script: &str) -> Result<Vec<PathBuf>, BadBot> {
    let entries = fs::read_dir(folder).map_err(|error| BadBot::at(folder, error))?;
    let siblings: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.file_name().into())
        .collect();
    let mut taken = BTreeSet::new();
    let mut to_read = vec![PathBuf::from(script)];
    while let Some(file) = to_read.pop() {
        let path = folder.join(&file);
        let is_new = taken.insert(file.clone());
        if !is_new || path.is_symlink() {
            continue;
        }
        if path.is_dir() {
            to_read.extend(files_under(folder, &file)?);
        } else if has_suffix(&path, &["py"]) || file == Path::new(script) {
            let code = read_text(&path, MAX_SCRIPT_BYTES).map_err(BadBot::in_own_file)?;
            let imported = words_in_imports(&code);
            for sibling in &siblings {
                let name = sibling.to_string_lossy();
                let is_imported = imported.contains(name.trim_end_matches(".py"));
                if is_imported || (folder.join(sibling).is_file() && is_quoted_in(&code, &name)) {
                    to_read.push(sibling.clone());
                }
            }
        }
    }
    Ok(taken.into_iter().collect())
}

fn words_in_imports(code: &str) -> BTreeSet<&str> {
    code.lines()
        .filter(|line| line.contains("import "))
        .flat_map(|line| line.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_'))
        .collect()
}

/// Whether `code` has a string that is the file's `name`, or a path that ends in it.
fn is_quoted_in(code: &str, name: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| {
        code.contains(&format!("{quote}{name}{quote}")) || code.contains(&format!("/{name}{quote}"))
    })
}
