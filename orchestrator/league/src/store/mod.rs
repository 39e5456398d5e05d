//! A data folder's one SQLite database.
//!
//! One process owns a folder and plays its matches. Others may read it meanwhile, and may add rulings.

mod audience;
mod cycles;
mod history;
mod matches;
mod teams;
mod uploads;
mod versions;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::HostFault;
use mazearena_text::{BadInput, unknown};
use rusqlite::types::Type;
use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, Row, Transaction, TransactionBehavior,
    params,
};
use serde::de::DeserializeOwned;

pub use self::audience::Audience;
pub use self::history::{Act, Entry};
pub(crate) use self::matches::{Effort, Finished};
pub use self::matches::{Filter, MatchId, Stored, Summary};
pub use self::teams::{Bearer, Member};
pub use self::uploads::{Practice, Upload};
use crate::event::{Event, Terms};
use crate::{Error, Result};

/// The database's name in its folder.
pub(crate) const DATABASE: &str = "arena.db";
/// How long a connection waits for another to finish writing.
const PATIENCE: Duration = Duration::from_secs(60);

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

/// Reads a column of JSON.
fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    let damaged =
        |error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error));
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(damaged)
}

fn moment(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

/// An event as the store knows it.
#[derive(Clone, Debug)]
pub struct StoredEvent {
    pub id: String,
    pub name: String,
    pub terms: Terms,
    pub schedule: Option<String>,
    pub counts_from: Option<Timestamp>,
    /// Every firing up to here has been played or skipped.
    pub accounted: Timestamp,
    pub is_staged: bool,
}

impl StoredEvent {
    /// Whether a cycle that fired then counts, and is not practice.
    pub fn counts(&self, fired: Timestamp) -> bool {
        self.counts_from.is_none_or(|from| fired >= from)
    }
}

/// A connection to a data folder.
pub struct Store {
    connection: Connection,
    folder: PathBuf,
    audience: Audience,
}

impl Store {
    /// Opens a data folder that already has a database.
    pub fn open(folder: &Path) -> Result<Store> {
        if !folder.join(DATABASE).is_file() {
            return Err(BadInput::at(
                folder,
                format!("this is not a data folder: it has no {DATABASE}"),
            )
            .into());
        }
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
        connection.busy_timeout(PATIENCE)?;
        versions::bring_up_to_date(&mut connection, &path)?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        connection.pragma_update(None, "foreign_keys", true)?;
        Ok(Store {
            connection,
            folder: folder.into(),
            audience: Audience::Organiser,
        })
    }

    /// The folder's snapshots and builds.
    pub fn snapshots(&self) -> SnapshotStore {
        SnapshotStore::new(&self.folder.join("bots"), &self.folder.join("builds"))
    }

    fn within<T>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if !self.connection.is_autocommit() {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.connection, behaviour)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// Does all of `work` or none of it.
    pub(crate) fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.within(TransactionBehavior::Immediate, work)
    }

    /// Lets `work` see the store as of one moment.
    pub fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.within(TransactionBehavior::Deferred, work)
    }

    /// Every event, by id.
    pub fn events(&self) -> Result<Vec<StoredEvent>> {
        let mut query = self.connection.prepare_cached(
            "SELECT id, name, terms, schedule, counts_from, accounted, is_staged FROM events ORDER BY id",
        )?;
        let events = query.query_map([], |row| {
            let counts_from = row.get::<_, Option<i64>>(4)?.map(moment);
            let accounted = moment(row.get(5)?);
            Ok(StoredEvent {
                id: row.get(0)?,
                name: row.get(1)?,
                terms: json(row, 2)?,
                schedule: row.get(3)?,
                counts_from,
                accounted,
                is_staged: row.get(6)?,
            })
        })?;
        Ok(events.collect::<rusqlite::Result<_>>()?)
    }

    /// The event `id`, or without an id, the only one.
    pub fn event(&self, id: Option<&str>) -> Result<StoredEvent> {
        let events = self.events()?;
        let ids = || events.iter().map(|event| event.id.as_str());
        let found = events
            .iter()
            .find(|event| id.map_or(events.len() == 1, |id| event.id == id));
        found.cloned().ok_or_else(|| {
            Error::input(match id {
                _ if events.is_empty() => format!("{} has no event yet", self.folder.display()),
                Some(id) => unknown("event", id, ids()),
                None => format!(
                    "choose an event with --event: {}",
                    ids().collect::<Vec<_>>().join(", ")
                ),
            })
        })
    }

    /// Notes what the event's file now says, and records any change of rules. A new schedule owes no past firings.
    pub fn register(&self, event: &Event) -> Result<()> {
        self.write(|| {
            let select = "SELECT terms FROM events WHERE id = ?";
            let before: Option<Terms> =
                self.connection.query_row(select, [&event.id], |row| json(row, 0)).optional()?;
            let schedule = event.schedule.as_ref();
            self.connection.execute(
                "INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET name = ?2, terms = ?3,
                 accounted = iif(schedule IS ?4, accounted, ?6), schedule = ?4, counts_from = ?5, is_staged = ?7",
                params![
                    event.id,
                    event.name,
                    tree(&event.terms).to_string(),
                    schedule.map(|schedule| &schedule.description),
                    schedule.and_then(|schedule| schedule.counts_from).map(Timestamp::as_second),
                    Timestamp::now().as_second(),
                    event.is_staged,
                ],
            )?;
            if let Some(changes) = before.and_then(|before| before.changes(&event.terms)) {
                tracing::info!(event = event.id, "the rules have changed for the next cycle: {changes}");
                self.record(&event.id, &Act::RulesChanged, &changes)?;
            }
            Ok(())
        })
    }

    /// Notes that every firing up to `moment` has been dealt with.
    pub(crate) fn account(&self, event: &str, moment: Timestamp) -> Result<()> {
        self.connection.execute(
            "UPDATE events SET accounted = ? WHERE id = ?",
            params![moment.as_second(), event],
        )?;
        Ok(())
    }

    pub(crate) fn identity(&self) -> Result<String> {
        Ok(self
            .connection
            .query_row("SELECT id FROM folder", [], |row| row.get(0))?)
    }

    /// A number that differs from the last whenever another connection has written in between.
    pub fn revision(&self) -> Result<i64> {
        Ok(self
            .connection
            .pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// What SQLite finds wrong with the database itself.
    pub fn damage(&self) -> Result<Option<String>> {
        let verdict: String = self
            .connection
            .pragma_query_value(None, "quick_check", |row| row.get(0))?;
        Ok((verdict != "ok").then_some(verdict))
    }
}
