//! Walking, copying and removing folders that a bot or its build has had its hands on.
//!
//! However deep such a folder is, these use two or three descriptors and follow no link.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

/// A walk of `top`, which comes first, and of all that is beneath it.
pub fn walk(top: &Path) -> WalkDir {
    WalkDir::new(top).max_open(1).follow_root_links(false)
}

/// The system's own error in a failed walk. A walk that follows no link has no other kind.
pub fn cause_of(error: walkdir::Error) -> io::Error {
    error
        .into_io_error()
        .unwrap_or_else(|| io::ErrorKind::InvalidData.into())
}

/// Copies the file, link or folder `from` to `to`. Pipes, sockets and devices are left out.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    copy_except(from, to, &BTreeSet::new())
}

/// As [`copy`], without the entries that have these paths relative to `from`.
pub(crate) fn copy_except(from: &Path, to: &Path, left_out: &BTreeSet<&Path>) -> io::Result<()> {
    let is_left_out = |path: &Path| {
        path.strip_prefix(from)
            .is_ok_and(|inner| left_out.contains(inner))
    };
    let entries = walk(from).into_iter();
    for entry in entries.filter_entry(|entry| !is_left_out(entry.path())) {
        let entry = entry.map_err(cause_of)?;
        let mut copy = to.to_path_buf();
        copy.extend(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        } else if entry.file_type().is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        }
    }
    Ok(())
}

/// Lets the owner read and write a file, or use a folder, and takes away any special bits.
pub fn open_up(path: &Path, metadata: &fs::Metadata) -> io::Result<()> {
    let mut permissions = metadata.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let needed = if metadata.is_dir() { 0o700 } else { 0o600 };
        let mode = permissions.mode() & 0o7777;
        let wanted = (mode & 0o755) | needed;
        if mode == wanted {
            return Ok(());
        }
        permissions.set_mode(wanted);
    }
    #[cfg(not(unix))]
    #[allow(clippy::permissions_set_readonly_false)]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

/// Removes a folder, whatever its depth and its modes. No process may still be using it.
///
/// Each subfolder is moved up into `top` before it is emptied, so no path grows too long.
pub fn remove(top: &Path) -> io::Result<()> {
    match fs::symlink_metadata(top) {
        Ok(metadata) => open_up(top, &metadata)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
    }
    let mut to_empty = remove_files(top)?;
    let mut spare_names = (0u64..).map(|number| top.join(number.to_string()));
    while let Some(folder) = to_empty.pop() {
        for subfolder in remove_files(&folder)? {
            let moved = spare_names.find(|name| !name.exists()).unwrap_or_default();
            fs::rename(subfolder, &moved)?;
            to_empty.push(moved);
        }
        fs::remove_dir(folder)?;
    }
    fs::remove_dir(top)
}

/// Removes all but the subfolders of `folder`, and returns those, opened up.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut subfolders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            open_up(&entry.path(), &entry.metadata()?)?;
            subfolders.push(entry.path());
        } else {
            // Windows does not remove a file that is read-only.
            if cfg!(windows) {
                open_up(&entry.path(), &entry.metadata()?)?;
            }
            fs::remove_file(entry.path())?;
        }
    }
    Ok(subfolders)
}

/// A folder that is removed when this is dropped, whatever has been put in it.
#[derive(Debug)]
pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl From<TempDir> for TemporaryFolder {
    fn from(folder: TempDir) -> TemporaryFolder {
        TemporaryFolder(folder.keep())
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        // What is left is removed at a later start.
        _ = remove(&self.0);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_folder_deeper_than_any_path_is_removed_and_no_link_is_followed() {
        let outside = tempfile::tempdir().unwrap();
        fs::write(outside.path().join("kept"), "").unwrap();
        let top = tempfile::tempdir().unwrap().keep();
        let chain = top.join("0");
        fs::create_dir(&chain).unwrap();
        symlink(outside.path(), chain.join("link")).unwrap();
        for _ in 0..3000 {
            fs::create_dir(top.join("new")).unwrap();
            fs::rename(&chain, top.join("new/deeper")).unwrap();
            fs::set_permissions(top.join("new/deeper"), fs::Permissions::from_mode(0o0)).unwrap();
            fs::rename(top.join("new"), &chain).unwrap();
        }
        remove(&top).unwrap();
        assert!(!top.exists());
        assert!(outside.path().join("kept").exists());
    }
}
