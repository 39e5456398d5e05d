//! Words SQLite's errors.

use std::path::Path;

use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use rusqlite::ErrorCode;

use crate::error::Error;

/// The database's name in its folder.
pub(super) const DATABASE: &str = "arena.db";

/// Refuses a folder that has no database.
pub(super) fn require_database(folder: &Path) -> Result<(), BadInput> {
    if !folder.join(DATABASE).is_file() {
        let cause = format!("this is not a data folder: it has no {DATABASE}");
        return Err(BadInput::at(folder, cause));
    }
    Ok(())
}

/// Every query is ours, and whatever users give is checked before it reaches one. So a query that
/// fails is the host's failure.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => {
                "the disk is full. Nothing stored is damaged: free some space and go on"
            }
            Some(ErrorCode::SystemIoFailure) => {
                "the disk failed, or is full. What was stored before is kept"
            }
            _ => "it can't be read or written",
        };
        Error::Host(HostFault(format!(
            "the data folder's {DATABASE}: {advice} ({error})"
        )))
    }
}
