//! A folder that a command writes, which appears whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use mazearena_referee::bot::durable;
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use tempfile::TempDir;

/// A draft beside the place that it is for. It is removed unless it is finished.
pub(super) struct NewFolder {
    draft: TempDir,
    place: PathBuf,
}

impl NewFolder {
    /// Refuses a place that has anything in it.
    pub fn for_place(place: &Path) -> Result<NewFolder, BadInput> {
        let unusable = |error| BadInput::at(place, error);
        let is_empty = fs::read_dir(place).is_ok_and(|mut entries| entries.next().is_none());
        if place.symlink_metadata().is_ok() && !is_empty {
            let cause = "this exists already, so nothing was written; name a new folder";
            return Err(BadInput::at(place, cause));
        }
        let place = dunce::canonicalize(place)
            .or(std::path::absolute(place))
            .map_err(unusable)?;
        let parent = place.parent().unwrap_or(&place);
        fs::create_dir_all(parent).map_err(unusable)?;
        let draft = tempfile::Builder::new()
            .prefix(".unfinished-")
            .tempdir_in(parent);
        Ok(NewFolder {
            draft: draft.map_err(unusable)?,
            place,
        })
    }

    pub fn path(&self) -> &Path {
        self.draft.path()
    }

    /// Writes a file, at a path that starts from the folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<(), HostFault> {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, content))
            .map_err(HostFault::cannot(&format!(
                "write {name} in {}",
                self.place.display()
            )))
    }

    /// Gives it its name, once all of it is on the disk.
    pub fn finish(self) -> Result<(), HostFault> {
        let parent = self.place.parent().unwrap_or(&self.place);
        durable::sync_tree(self.path())
            .and_then(|()| fs::rename(self.path(), &self.place))
            .and_then(|()| durable::sync(parent))
            .map_err(HostFault::cannot(&format!(
                "write {}",
                self.place.display()
            )))
    }
}
