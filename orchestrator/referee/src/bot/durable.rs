//! Making files survive a power cut.

use std::fs::File;
use std::io;
use std::path::Path;

use mazearena_sandbox::folders;

/// Flushes a file, or a folder's list of names.
pub fn sync(path: &Path) -> io::Result<()> {
    // Only Unix can flush what is open for reading.
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(path)?.sync_all() {
        // Some network disks have no way to flush a folder.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
        result => result,
    }
}

/// Flushes a folder, and the files and folders beneath it.
pub fn sync_tree(top: &Path) -> io::Result<()> {
    for entry in folders::walk(top) {
        let entry = entry.map_err(folders::cause_of)?;
        if entry.file_type().is_file() || entry.file_type().is_dir() {
            sync(entry.path())?;
        }
    }
    Ok(())
}
