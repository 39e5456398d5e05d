//! Reading a team's own files, and saying whose fault it is if that fails.

use std::fs::File;
use std::io;
use std::path::Path;

use mazearena_sandbox::HostFault;
use mazearena_sandbox::shortage::is_shortage;
use mazearena_text::{read_at_most, text_of};

use crate::failure::{BadBot, Failure};

/// A file that can't be read is its team's to mend, unless the host is short of something.
pub(super) fn read_failure(path: &Path, error: io::Error) -> Failure {
    if is_shortage(&error) {
        return HostFault(format!("can't read {}: {error}", path.display())).into();
    }
    match error.kind() {
        io::ErrorKind::PermissionDenied => BadBot::at(
            path,
            format!("{error}; make it readable, as with chmod a+rX"),
        )
        .into(),
        _ => BadBot::at(path, error).into(),
    }
}

/// Opens a regular file. It may have been swapped for a link or a pipe since it was looked at.
pub(super) fn open_own_file(path: &Path) -> Result<File, Failure> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    let unreadable = |error| read_failure(path, error);
    let file = options.read(true).open(path).map_err(unreadable)?;
    if !file.metadata().map_err(unreadable)?.is_file() {
        return Err(not_regular(path));
    }
    Ok(file)
}

pub(super) fn not_regular(path: &Path) -> Failure {
    BadBot::at(path, "not a regular file; put the file itself there").into()
}

/// Reads a text file of at most `limit` bytes, however it was saved.
pub(super) fn read_own_text(path: &Path, limit: u64) -> Result<String, Failure> {
    let file = open_own_file(path)?;
    let bytes = read_at_most(file, limit).map_err(|error| read_failure(path, error))?;
    Ok(text_of(path, &bytes).map_err(BadBot::in_own_file)?)
}
