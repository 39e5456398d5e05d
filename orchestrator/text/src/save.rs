//! Saving a file that another program may be reading.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Whether a file that bots poll is changed by [`overwrite_json`], and not by a rename. Windows
/// refuses to rename over a file that a bot has open, and refuses the bot during a rename.
pub const OVERWRITES_SHARED_FILES: bool = cfg!(windows);
/// How many spaces follow JSON that has outgrown its file.
const SPARE_BYTES: usize = 256;

/// A hidden file beside `path`.
pub fn companion(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(
        ".{}.{suffix}",
        path.file_name().unwrap_or_default().to_string_lossy()
    ))
}

/// Replaces a file at a stroke, so that no reader sees it half written.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, content);
    }
    let draft = companion(path, &format!("{}.tmp", std::process::id()));
    let replaced = fs::write(&draft, content).and_then(|()| fs::rename(&draft, path));
    if replaced.is_err() {
        _ = fs::remove_file(&draft);
    }
    replaced
}

/// Writes `json` over a newly opened `file` in one call, with spaces after it. The file never
/// shrinks and seldom grows, so a reader finds no empty file and no leftover end.
pub fn overwrite_json(mut file: &File, json: &[u8]) -> io::Result<()> {
    let mut length = file.metadata()?.len() as usize;
    if json.len() > length {
        length = json.len() + SPARE_BYTES;
    }
    let mut padded = json.to_vec();
    padded.resize(length, b' ');
    file.write_all(&padded)?;
    // The system's own stamp may not have moved since the last write, and some bots watch it.
    file.set_modified(SystemTime::now())
}

/// Puts the JSON in the file `draft` in the place of `path`, which bots may be reading.
pub fn move_json(draft: &Path, path: &Path) -> io::Result<()> {
    if OVERWRITES_SHARED_FILES && path.exists() {
        overwrite_json(&File::options().write(true).open(path)?, &fs::read(draft)?)?;
        return fs::remove_file(draft);
    }
    fs::rename(draft, path)
}

/// As [`replace`], for JSON that bots may be reading.
pub fn replace_json(path: &Path, json: &[u8]) -> io::Result<()> {
    if OVERWRITES_SHARED_FILES && path.exists() {
        return overwrite_json(&File::options().write(true).open(path)?, json);
    }
    replace(path, json)
}
