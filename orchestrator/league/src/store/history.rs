//! An event's history: rulings, changes of rules and skipped firings. Nothing in it is ever changed.

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_referee::bot::Entrant;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Store, json, moment};
use crate::Result;

/// Something that was done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "kebab-case")]
pub enum Act {
    Void {
        r#match: String,
    },
    Replay {
        r#match: String,
    },
    Withdraw {
        team: String,
    },
    Disqualify {
        team: String,
    },
    Reinstate {
        team: String,
    },
    /// `bot` plays from `round` on, and in later cycles until the team's own bot is no longer the one in `replaces`.
    Substitute {
        team: String,
        round: u32,
        bot: Box<Entrant>,
        replaces: Option<String>,
    },
    Release {
        round: u32,
    },
    /// A request for the cycle after the entry's own.
    Start,
    RulesChanged,
    Skipped,
}

/// One line of the history.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub at: Timestamp,
    /// The latest cycle at the time, or 0.
    pub cycle: u32,
    #[serde(flatten)]
    pub act: Act,
    pub reason: String,
}

impl Store {
    pub(crate) fn record(&self, event: &str, act: &Act, reason: &str) -> Result<()> {
        self.connection.execute(
            "INSERT INTO history (event, at, cycle, reason, act) VALUES (?, ?, ?, ?, ?)",
            params![
                event,
                Timestamp::now().as_second(),
                self.last_cycle(event)?,
                reason,
                tree(act).to_string()
            ],
        )?;
        Ok(())
    }

    /// An event's whole history, oldest first.
    pub fn history(&self, event: &str) -> Result<Vec<Entry>> {
        let mut query = self.connection.prepare_cached(
            "SELECT at, cycle, act, reason FROM history WHERE event = ? ORDER BY id",
        )?;
        let entries = query.query_map([event], |row| {
            Ok(Entry {
                at: moment(row.get(0)?),
                cycle: row.get(1)?,
                act: json(row, 2)?,
                reason: row.get(3)?,
            })
        })?;
        Ok(entries.collect::<rusqlite::Result<_>>()?)
    }

    /// A number that grows whenever the event's history does.
    pub fn history_mark(&self, event: &str) -> Result<i64> {
        let mut query = self
            .connection
            .prepare_cached("SELECT ifnull(max(id), 0) FROM history WHERE event = ?")?;
        Ok(query.query_row([event], |row| row.get(0))?)
    }
}
