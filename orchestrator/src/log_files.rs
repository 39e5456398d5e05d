//! Where the logs of single matches go.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use mazearena_referee::log::Reader;
use mazearena_text::BadInput;

/// Where matches are logged when no file is named.
fn default_folder() -> Option<PathBuf> {
    let state = dirs::state_dir().or_else(dirs::data_local_dir)?;
    Some(state.join("mazearena").join("matches"))
}

/// Checks that a log can be written at `path`, and that it would replace nothing but an older log.
pub fn claim(path: &Path) -> Result<(), BadInput> {
    let is_named_as_a_log = path
        .extension()
        .is_some_and(|suffix| suffix == "jsonl" || suffix == "zst" || suffix == "log");
    let has_content =
        fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    if has_content && !is_named_as_a_log && Reader::open(path)?.begin().is_err() {
        return Err(BadInput::at(
            path,
            "this file is not a match log, so --log will not replace it",
        ));
    }
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::options().append(true).create(true).open(path))
        .map_err(|error| BadInput::at(path, format!("can't write the log: {error}")))?;
    Ok(())
}

/// A new file among the logs that are kept for the user.
pub fn new_default(seed: u64) -> Option<PathBuf> {
    let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f");
    let path = default_folder()?.join(format!("{time}-{seed}.jsonl.zst"));
    if let Err(error) = claim(&path) {
        tracing::warn!("{error}; name a file with --log to keep it");
        return None;
    }
    Some(path)
}

/// The latest of the logs that are kept for the user.
pub fn latest() -> Option<PathBuf> {
    let entries = fs::read_dir(default_folder()?).ok()?;
    entries.flatten().map(|entry| entry.path()).max()
}
