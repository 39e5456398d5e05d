//! Copies a data folder, even while a daemon is playing into it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use mazearena_league::Result;
use mazearena_league::store::FrozenDatabase;
use mazearena_sandbox::{HostFault, folders};

use super::new_folder::NewFolder;

/// How often to start again because an upload was checked just as it was to be copied.
const ATTEMPTS: usize = 20;

/// Makes `place` a data folder that holds `data` as it was at one moment, and returns how many
/// matches it has. Builds are left out, since they are made again when needed.
pub fn backup(data: &Path, place: &Path) -> Result<u32> {
    let action = format!("copy {} to {}", data.display(), place.display());
    let cannot = HostFault::cannot(&action);
    // A folder that is no data folder is refused before anything is made.
    let mut database = FrozenDatabase::of(data)?;
    let copy = NewFolder::for_place(place)?;
    for attempt in 1.. {
        match copy_uploads(data, copy.path(), &database.waiting_files()?) {
            Ok(()) => break,
            Err(error) if error.kind() == ErrorKind::NotFound && attempt < ATTEMPTS => {
                database = FrozenDatabase::of(data)?;
            }
            Err(error) => return Err(cannot(error).into()),
        }
    }
    database.copy_into(copy.path())?;
    let matches = database.match_count()?;
    drop(database);
    // A snapshot is on the disk before any row names it, and never changes.
    copy_snapshots(&data.join("bots"), &copy.path().join("bots")).map_err(&cannot)?;
    copy.finish()?;
    Ok(matches)
}

fn copy_uploads(data: &Path, copy: &Path, files: &[String]) -> io::Result<()> {
    for file in files {
        fs::create_dir_all(copy.join("uploads"))?;
        let path = Path::new("uploads").join(file);
        fs::copy(data.join(&path), copy.join(&path))?;
    }
    Ok(())
}

fn copy_snapshots(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    fs::create_dir(to)?;
    for snapshot in fs::read_dir(from)? {
        let name = snapshot?.file_name();
        let is_draft = name.to_string_lossy().starts_with('.');
        if !is_draft {
            copy_tree(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

/// A bot's link is copied as a link, and is never followed.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    for entry in folders::walk(from) {
        let entry = entry.map_err(folders::cause_of)?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &target)?;
        } else {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, &target)?;
        }
    }
    Ok(())
}
