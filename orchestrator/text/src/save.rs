//! Saving a file that another program may be reading.

use std::path::{Path, PathBuf};
use std::{fs, io};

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
