//! Which files belong to a bot.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use mazearena_sandbox::folders;
use mazearena_text::{MAX_CONFIG_BYTES, printable};
use walkdir::DirEntry;

use super::own_files::{read_failure, read_own_text};
use crate::failure::{BadBot, Failure};

/// The most files in one bot.
const MAX_FILES: usize = 50_000;
/// The longest path inside a bot's folder. It leaves room for wherever that folder is copied to.
const MAX_PATH_BYTES: usize = 2048;
const MAX_DEPTH: usize = 100;
/// What tools leave in a folder, and no bot needs.
const LITTER: [&str; 5] = [
    ".git",
    "__pycache__",
    "__MACOSX",
    ".DS_Store",
    ".mypy_cache",
];

pub(crate) fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    let Some(found) = path.extension() else {
        return false;
    };
    suffixes
        .iter()
        .any(|suffix| found.eq_ignore_ascii_case(suffix))
}

/// Says what is wrong with a path inside a bot's folder, if it is too long or too deep.
pub(super) fn check_path(inner: &Path) -> Result<(), String> {
    if inner.as_os_str().len() <= MAX_PATH_BYTES && inner.iter().count() <= MAX_DEPTH {
        return Ok(());
    }
    Err(format!(
        "the path `{}`, which has over {MAX_DEPTH} levels or {MAX_PATH_BYTES} bytes; shorten it",
        printable(&inner.to_string_lossy(), 60)
    ))
}

/// Everything beneath `folder/start`, relative to `folder` and sorted. No link is followed.
pub(crate) fn files_under(folder: &Path, start: &Path) -> Result<Vec<PathBuf>, Failure> {
    files_except(folder, start, &|_| false)
}

/// What a snapshot of `folder` would hold, less the subfolders that are `left_out`.
pub fn bot_files(folder: &Path, left_out: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    files_except(folder, Path::new(""), left_out)
}

fn files_except(
    folder: &Path,
    start: &Path,
    left_out: &dyn Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let prebuilt = PrebuiltFolders::of(folder)?;
    let walk = folders::walk(&folder.join(start)).follow_root_links(true);
    let entries = walk.min_depth(1).into_iter();
    let mut files = Vec::new();
    let is_kept = |entry: &DirEntry| is_wanted(entry, &prebuilt) && !left_out(entry.path());
    for entry in entries.filter_entry(is_kept) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            read_failure(&path, folders::cause_of(error))
        })?;
        if files.len() == MAX_FILES {
            let cause = format!("a bot may have at most {MAX_FILES} files; remove some");
            return Err(BadBot::at(folder, cause).into());
        }
        if let Ok(file) = entry.path().strip_prefix(folder) {
            check_path(file).map_err(|what| BadBot::at(folder, format!("it has {what}")))?;
            files.push(file.to_path_buf());
        }
    }
    files.sort();
    Ok(files)
}

fn is_wanted(entry: &DirEntry, prebuilt: &PrebuiltFolders) -> bool {
    if LITTER.iter().any(|name| entry.file_name() == *name) {
        return false;
    }
    // Cargo and other tools mark their output folders with this file.
    let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    !is_cache || prebuilt.has(entry.file_name())
}

/// The subfolders from which a bot runs something without building it first.
struct PrebuiltFolders {
    /// Its `bot.toml`, or nothing if that has a build.
    manifest: String,
}

impl PrebuiltFolders {
    fn of(folder: &Path) -> Result<PrebuiltFolders, Failure> {
        let mut manifest = match read_own_text(&folder.join("bot.toml"), MAX_CONFIG_BYTES) {
            Ok(text) => text,
            // Whoever reads it as a manifest says what is wrong with it.
            Err(Failure::Team(_)) => String::new(),
            Err(other) => return Err(other),
        };
        let builds = manifest
            .lines()
            .any(|line| line.trim_start().starts_with("build"));
        if builds {
            manifest.clear();
        }
        Ok(PrebuiltFolders { manifest })
    }

    fn has(&self, subfolder: &OsStr) -> bool {
        let mention = format!("{}/", subfolder.to_string_lossy());
        self.manifest.contains(&mention)
    }
}
