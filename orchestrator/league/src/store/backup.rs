//! Copying a database that another process may be writing.

use std::path::Path;

use mazearena_sandbox::HostFault;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags};

use super::errors::{DATABASE, require_database};
use super::migrations::{BUSY_TIMEOUT, version};
use crate::error::Result;

/// The first version that keeps uploads in files until they are checked.
const HAS_WAITING_UPLOADS: usize = 3;

/// A database as it was at one moment, whatever is written to it afterwards. It is not migrated, so
/// a copy that is taken before an upgrade still suits the old release.
pub struct FrozenDatabase(Connection);

impl FrozenDatabase {
    /// Of the data folder `folder`, as it is now.
    pub fn of(folder: &Path) -> Result<FrozenDatabase> {
        require_database(folder)?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let connection = Connection::open_with_flags(folder.join(DATABASE), flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // A transaction's moment is that of its first read.
        connection.execute_batch("BEGIN")?;
        connection.query_row("SELECT count(*) FROM events", [], |_| Ok(()))?;
        Ok(FrozenDatabase(connection))
    }

    /// The names of the files in `uploads` that it refers to.
    pub fn waiting_files(&self) -> Result<Vec<String>> {
        if version(&self.0)? < HAS_WAITING_UPLOADS {
            return Ok(Vec::new());
        }
        let select = "SELECT waiting_file FROM uploads WHERE waiting_file IS NOT NULL";
        let mut query = self.0.prepare(select)?;
        let files = query.query_map([], |row| row.get(0))?;
        Ok(files.collect::<rusqlite::Result<_>>()?)
    }

    /// How many matches its events' cycles have.
    pub fn match_count(&self) -> Result<u32> {
        let select = "SELECT count(*) FROM matches";
        Ok(self.0.query_row(select, [], |row| row.get(0))?)
    }

    /// Writes it as the database of the data folder `folder`, in one file.
    pub fn copy_into(&self, folder: &Path) -> Result<()> {
        const ALL_PAGES: i32 = -1;
        let mut copy = Connection::open(folder.join(DATABASE))?;
        let outcome = Backup::new(&self.0, &mut copy)?.step(ALL_PAGES)?;
        if outcome != StepResult::Done {
            return Err(HostFault(format!("can't copy {DATABASE}: it is locked")).into());
        }
        copy.close().map_err(|(_, error)| error.into())
    }
}
