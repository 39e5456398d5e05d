//! Teams' practice matches, each of which is private to its team.

use jiff::Timestamp;
use mazearena_referee::PlayedMatch;
use mazearena_referee::log::MatchResult;
use rusqlite::{Row, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::columns::{from_unix_seconds, read_json, to_json};
use super::connection::Store;
use crate::error::Result;

/// How many of a team's practice matches are kept.
const MAX_KEPT: u32 = 20;
const ID_PREFIX: &str = "practice-";

/// One practice match, in which the team has seat 0.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Practice {
    /// Such as `practice-7`. The routes of a match take it.
    pub id: String,
    pub event: String,
    pub team: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub result: MatchResult,
    /// The end of the bot's stderr.
    pub stderr: String,
}

impl Practice {
    /// The columns that [`Practice::read`] needs at the start of a row.
    const COLUMNS: &str = "id, event, team, at, result, stderr";

    /// The number in a practice match's id.
    pub fn number(id: &str) -> Option<i64> {
        id.strip_prefix(ID_PREFIX)?.parse().ok()
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Practice> {
        let number: i64 = row.get(0)?;
        Ok(Practice {
            id: format!("{ID_PREFIX}{number}"),
            event: row.get(1)?,
            team: row.get(2)?,
            at: from_unix_seconds(row.get(3)?),
            result: read_json(row, 4)?,
            stderr: row.get(5)?,
        })
    }
}

impl Store {
    /// Records a practice match in which `team` had seat 0, and drops the team's oldest if it has
    /// too many.
    pub fn add_practice(
        &self,
        event: &str,
        team: &str,
        played: &PlayedMatch,
        log: &[u8],
    ) -> Result<Practice> {
        let insert = "INSERT INTO practice (event, team, at, result, stderr, log)
                      VALUES (?, ?, ?, ?, ?, ?)";
        let drop_oldest = "DELETE FROM practice WHERE id IN (
                               SELECT id FROM practice WHERE team = ?
                               ORDER BY id DESC LIMIT -1 OFFSET ?
                           )";
        self.write(|| {
            let now = Timestamp::now().as_second();
            let result = to_json(&played.result);
            let values = params![event, team, now, result, played.stderr[0], log];
            self.connection.execute(insert, values)?;
            self.connection
                .execute(drop_oldest, params![team, MAX_KEPT])?;
            Ok(self.practices(team)?.remove(0))
        })
    }

    /// A team's practice matches, last first.
    pub fn practices(&self, team: &str) -> Result<Vec<Practice>> {
        let columns = Practice::COLUMNS;
        let select = format!("SELECT {columns} FROM practice WHERE team = ? ORDER BY id DESC");
        self.select_all(&select, [team], Practice::read)
    }

    /// One practice match, with its log.
    pub fn practice(&self, number: i64) -> Result<Option<(Practice, Vec<u8>)>> {
        let columns = Practice::COLUMNS;
        let select = format!("SELECT {columns}, log FROM practice WHERE id = ?");
        self.select_optional(&select, [number], |row| {
            let practice = Practice::read(row)?;
            let log = row.get(6)?;
            Ok((practice, log))
        })
    }
}
