//! The folder that a build leaves, and the marker beside it which says that it is whole.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mazearena_sandbox::folders::{self, cause_of};
use mazearena_sandbox::shortage::is_shortage;
use serde::{Deserialize, Serialize};

use super::durable;
use super::file_list::check_path;
use crate::forfeit::Breakdown;

const MARKER_VERSION: u32 = 1;
const MAX_ENTRIES: u64 = 100_000;

/// What a marker holds. A build whose marker says anything else is made again.
#[derive(PartialEq, Serialize, Deserialize)]
struct Marker {
    version: u32,
    /// Build tools record their paths, so a build that has been moved may not run.
    folder: String,
    entries: u64,
    bytes: u64,
}

/// Why what a build left can't be kept.
pub(super) enum SealError {
    Team(Breakdown),
    Host(io::Error),
}

fn marker_path(folder: &Path) -> PathBuf {
    folder.with_extension("built")
}

/// Whether `folder` is as it was when it was sealed.
pub(super) fn is_sealed(folder: &Path) -> io::Result<bool> {
    let stored = match fs::read(marker_path(folder)) {
        Ok(bytes) => serde_json::from_slice::<Marker>(&bytes).ok(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        Err(error) => return Err(error),
    };
    match take_stock(folder) {
        Ok(found) => Ok(stored == Some(found)),
        Err(SealError::Team(_)) => Ok(false),
        Err(SealError::Host(error)) => Err(error),
    }
}

/// Makes sure that all of `folder` can be copied and is on the disk, and only then marks it so.
pub(super) fn seal(folder: &Path) -> Result<(), SealError> {
    let marker = take_stock(folder)?;
    let save = || {
        durable::sync_tree(folder)?;
        fs::write(marker_path(folder), serde_json::to_vec(&marker)?)?;
        durable::sync(&marker_path(folder))?;
        durable::sync(folder.parent().unwrap_or(folder))
    };
    save().map_err(SealError::Host)
}

/// Removes the marker, and then the folder.
pub(super) fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_file(marker_path(folder)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => folders::remove(folder),
    }
}

/// Counts what is in `folder`, and lets its owner use all of it.
fn take_stock(folder: &Path) -> Result<Marker, SealError> {
    let mut marker = Marker {
        version: MARKER_VERSION,
        folder: folder.to_string_lossy().into(),
        entries: 0,
        bytes: 0,
    };
    for entry in folders::walk(folder) {
        let entry = entry.map_err(cause_of).map_err(unreadable)?;
        let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        check_path(inner).map_err(left)?;
        marker.entries += 1;
        if marker.entries > MAX_ENTRIES {
            return Err(left(format!(
                "over {MAX_ENTRIES} files; have it remove some"
            )));
        }
        let metadata = entry.metadata().map_err(cause_of).map_err(unreadable)?;
        if metadata.is_file() {
            marker.bytes += metadata.len();
        }
        if metadata.is_file() || metadata.is_dir() {
            folders::open_up(entry.path(), &metadata).map_err(unreadable)?;
        }
    }
    Ok(marker)
}

fn left(what: String) -> SealError {
    SealError::Team(Breakdown::LeftBehind(what))
}

fn unreadable(error: io::Error) -> SealError {
    if is_shortage(&error) {
        return SealError::Host(error);
    }
    left(format!(
        "something that can't be read ({error}); have it leave its files readable"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_that_was_cut_short_or_moved_is_not_taken_for_whole() {
        let builds = tempfile::tempdir().unwrap();
        let folder = builds.path().join("first/hash");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("bot"), "program").unwrap();
        assert!(!is_sealed(&folder).unwrap());
        assert!(seal(&folder).is_ok());
        assert!(is_sealed(&folder).unwrap());

        fs::write(folder.join("bot"), "").unwrap();
        assert!(!is_sealed(&folder).unwrap());
        assert!(seal(&folder).is_ok());
        fs::rename(builds.path().join("first"), builds.path().join("second")).unwrap();
        assert!(!is_sealed(&builds.path().join("second/hash")).unwrap());
    }
}
