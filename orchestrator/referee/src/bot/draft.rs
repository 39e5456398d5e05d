//! The folder in which a snapshot is made, before it is given its name.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use mazearena_sandbox::{TemporaryFolder, folders};

const PREFIX: &str = ".draft-";

/// A folder that is removed unless it has been renamed. It is locked meanwhile, so that one left by
/// a killed process can be told from it.
pub(super) struct Draft {
    folder: TemporaryFolder,
    _lock: Option<File>,
}

impl Draft {
    pub fn new(parent: &Path) -> io::Result<Draft> {
        fs::create_dir_all(parent)?;
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        Ok(Draft {
            _lock: lock(folder.path()),
            folder: folder.into(),
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// It is `None` if another process has the lock, or this disk can't lock a folder.
fn lock(folder: &Path) -> Option<File> {
    let file = File::open(folder).ok()?;
    file.try_lock().ok()?;
    Some(file)
}

/// Removes the drafts in `parent` that no process is working on. What can't be removed now is tried
/// again at the next start.
pub(super) fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && let Some(_lock) = lock(&entry.path())
        {
            _ = folders::remove(&entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_drafts_that_nobody_holds_are_removed() {
        let parent = tempfile::tempdir().unwrap();
        let live = Draft::new(parent.path()).unwrap();
        let abandoned = parent.path().join(".draft-old");
        let snapshot = parent.path().join("0cd7");
        fs::create_dir_all(abandoned.join("src")).unwrap();
        fs::create_dir(&snapshot).unwrap();
        remove_abandoned(parent.path());
        assert!(live.path().exists() && snapshot.exists());
        assert!(!abandoned.exists());
    }
}
