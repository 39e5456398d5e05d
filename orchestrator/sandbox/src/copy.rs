//! Copying a bot's folder.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

/// Copies a snapshot or a build into the folder `to`, following no links.
pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        } else if entry.file_type().is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        }
    }
    Ok(())
}
