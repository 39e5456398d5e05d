//! Teams' practice matches, each of which is private to its team.

use jiff::Timestamp;
use mazearena_referee::PlayedMatch;
use mazearena_referee::log::MatchResult;
use rusqlite::{Row, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::columns::{from_unix_seconds, pack_prints, read_json, to_json};
use super::connection::Store;
use crate::error::Result;

/// How many of a team's practice matches are kept.
const MAX_KEPT: u32 = 60;
const ID_PREFIX: &str = "practice-";

/// One practice match.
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
    #[serde(flatten)]
    pub setting: PracticeSetting,
}

/// How a practice match came about. It is stored as JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PracticeSetting {
    /// The team's.
    pub seat: usize,
    /// The upload that played for the team, if it was one.
    pub upload: Option<i64>,
    /// The event's match whose map it was played on.
    pub rematch: Option<String>,
    pub series: Option<PracticeSeries>,
}

/// A series, as it stood after one of its matches.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PracticeSeries {
    /// The same for all its matches.
    pub id: i64,
    pub played: usize,
    pub planned: usize,
    /// It is null until two pairs have been played.
    pub score: Option<SeriesScore>,
}

/// How a team has done in the whole pairs of a series.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SeriesScore {
    /// Whether `mean` is its share of the points. In solo play it is its mean score.
    pub is_share: bool,
    pub mean: f64,
    /// The ends of the mean's 95% interval.
    pub low: f64,
    pub high: f64,
}

/// A practice match with all that is kept of it.
pub struct StoredPractice {
    pub practice: Practice,
    pub log: Vec<u8>,
    /// Packed, by seat. Only the team's own are kept.
    pub prints: Vec<u8>,
}

impl Practice {
    /// The columns that [`Practice::read`] needs at the start of a row.
    const COLUMNS: &str = "id, event, team, at, result, stderr, setting";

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
            setting: read_json(row, 6)?,
        })
    }
}

impl Store {
    /// Records a practice match, and drops the team's oldest if it has too many.
    pub fn add_practice(
        &self,
        event: &str,
        team: &str,
        setting: &PracticeSetting,
        played: &PlayedMatch,
        log: &[u8],
    ) -> Result<Practice> {
        let insert = "INSERT INTO practice (event, team, at, result, stderr, log, setting, prints)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let drop_oldest = "DELETE FROM practice WHERE id IN (
                               SELECT id FROM practice WHERE team = ?
                               ORDER BY id DESC LIMIT -1 OFFSET ?
                           )";
        let mut prints = vec![Vec::new(); setting.seat];
        prints.push(played.prints[setting.seat].clone());
        let prints = pack_prints(&prints)?;
        self.write(|| {
            let now = Timestamp::now().as_second();
            let result = to_json(&played.result);
            let stderr = &played.stderr[setting.seat];
            let values = params![
                event,
                team,
                now,
                result,
                stderr,
                log,
                to_json(setting),
                prints
            ];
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

    pub fn practice(&self, number: i64) -> Result<Option<StoredPractice>> {
        let columns = Practice::COLUMNS;
        let select = format!("SELECT {columns}, log, prints FROM practice WHERE id = ?");
        self.select_optional(&select, [number], |row| {
            Ok(StoredPractice {
                practice: Practice::read(row)?,
                log: row.get(7)?,
                prints: row.get(8)?,
            })
        })
    }
}
