//! Opening a store, and transactions.

use std::path::{Path, PathBuf};

use mazearena_referee::bot::SnapshotStore;
use mazearena_text::BadInput;
use rusqlite::{
    Connection, OpenFlags, OptionalExtension, Params, Row, Transaction, TransactionBehavior,
};

use super::errors::{DATABASE, require_database};
use super::migrations::{self, BUSY_TIMEOUT};
use crate::error::Result;

/// A connection to a data folder.
pub struct Store {
    pub(super) connection: Connection,
    pub(super) folder: PathBuf,
    pub(super) audience: Audience,
}

/// Whom a connection reads for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Sees everything.
    Organiser,
    /// Sees of a staged event only what has been shown.
    Public,
    /// Sees of any event's latest cycle only what has been shown.
    Projector,
}

impl Store {
    /// Opens a data folder that already has a database.
    pub fn open(folder: &Path) -> Result<Store> {
        require_database(folder)?;
        Store::connect(folder, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)
    }

    /// Opens a data folder, making it if need be.
    pub fn create(folder: &Path) -> Result<Store> {
        std::fs::create_dir_all(folder).map_err(|error| BadInput::at(folder, error))?;
        Store::connect(folder, OpenFlags::default())
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Store> {
        let path = folder.join(DATABASE);
        let mut connection =
            Connection::open_with_flags(&path, flags - OpenFlags::SQLITE_OPEN_URI)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        migrations::bring_up_to_date(&mut connection, &path)?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        connection.pragma_update(None, "foreign_keys", true)?;
        Ok(Store {
            connection,
            folder: folder.into(),
            audience: Audience::Organiser,
        })
    }

    /// This connection, reading for `audience`.
    pub fn seen_by(self, audience: Audience) -> Store {
        Store { audience, ..self }
    }

    /// A new connection to the same folder, which reads for the organiser and so sees everything.
    pub fn open_for_organiser(&self) -> Result<Store> {
        Store::open(&self.folder)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder's snapshots and builds.
    pub fn snapshots(&self) -> SnapshotStore {
        self.snapshots_built_in(&self.folder.join("builds"))
    }

    /// The folder's snapshots, with their builds kept elsewhere.
    pub fn snapshots_built_in(&self, builds: &Path) -> SnapshotStore {
        SnapshotStore::new(&self.folder.join("bots"), builds)
    }

    /// Does all of `work` or none of it.
    pub fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.in_transaction(TransactionBehavior::Immediate, work)
    }

    /// Does `work`, and then undoes all that it has written.
    pub(crate) fn try_out<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.rollback()?;
        Ok(value)
    }

    /// Lets `work` see the store as of one moment.
    pub fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.in_transaction(TransactionBehavior::Deferred, work)
    }

    fn in_transaction<T>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let is_nested = !self.connection.is_autocommit();
        if is_nested {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.connection, behaviour)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// Reads every row that `sql` selects.
    pub(super) fn select_all<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read_row: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut query = self.connection.prepare_cached(sql)?;
        let rows = query.query_map(parameters, read_row)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Reads the first row that `sql` selects, which is sure to select one.
    pub(super) fn select_one<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read_row: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query.query_row(parameters, read_row)?)
    }

    /// Reads the first row that `sql` selects, if there is one.
    pub(super) fn select_optional<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read_row: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query.query_row(parameters, read_row).optional()?)
    }

    /// Whether `sql` selects any row.
    pub(super) fn exists(&self, sql: &str, parameters: impl Params) -> Result<bool> {
        Ok(self.connection.prepare_cached(sql)?.exists(parameters)?)
    }

    /// A random id that the database was given when it was made.
    pub(crate) fn identity(&self) -> Result<String> {
        self.select_one("SELECT id FROM folder", [], |row| row.get(0))
    }

    /// A number that differs from the last whenever another connection has written in between.
    pub fn revision(&self) -> Result<i64> {
        Ok(self
            .connection
            .pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// What SQLite finds wrong with the database itself.
    pub fn damage(&self) -> Result<Option<String>> {
        let finding: String = self
            .connection
            .pragma_query_value(None, "quick_check", |row| row.get(0))?;
        if finding == "ok" {
            return Ok(None);
        }
        Ok(Some(finding))
    }
}
