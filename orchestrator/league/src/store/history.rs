//! Events' histories in the store.

use jiff::Timestamp;
use rusqlite::params;

use super::columns::{from_unix_seconds, read_json, to_json};
use super::connection::Store;
use crate::error::Result;
use crate::history::{HistoryAction, HistoryEntry};

impl Store {
    pub(crate) fn add_to_history(
        &self,
        event: &str,
        act: &HistoryAction,
        reason: &str,
    ) -> Result<()> {
        let insert = "INSERT INTO history (event, at, cycle, reason, act) VALUES (?, ?, ?, ?, ?)";
        let now = Timestamp::now().as_second();
        let cycle = self.last_cycle(event)?;
        self.connection
            .execute(insert, params![event, now, cycle, reason, to_json(act)])?;
        Ok(())
    }

    /// An event's whole history, oldest first.
    pub fn history(&self, event: &str) -> Result<Vec<HistoryEntry>> {
        self.history_after(event, 0)
    }

    /// What has been added to it since it went as far as `mark`.
    pub(crate) fn history_after(&self, event: &str, mark: i64) -> Result<Vec<HistoryEntry>> {
        let select =
            "SELECT at, cycle, act, reason FROM history WHERE event = ? AND id > ? ORDER BY id";
        self.select_all(select, params![event, mark], |row| {
            Ok(HistoryEntry {
                at: from_unix_seconds(row.get(0)?),
                cycle: row.get(1)?,
                act: read_json(row, 2)?,
                reason: row.get(3)?,
            })
        })
    }

    /// A number that grows whenever the event's history does.
    pub fn history_mark(&self, event: &str) -> Result<i64> {
        let select = "SELECT ifnull(max(id), 0) FROM history WHERE event = ?";
        self.select_one(select, [event], |row| row.get(0))
    }
}
