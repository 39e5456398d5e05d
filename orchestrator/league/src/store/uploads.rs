//! What is private to a team: its uploads and its practice matches.

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_referee::PlayedMatch;
use mazearena_referee::bot::Entrant;
use mazearena_referee::log::MatchResult;
use rusqlite::{OptionalExtension, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Store, json, moment};
use crate::Result;
use crate::event::{Event, Sent};

/// How many of a team's practice matches are kept, and how many of its uploads are listed.
const KEPT: u32 = 20;

/// One upload.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Upload {
    pub id: i64,
    pub event: String,
    pub team: String,
    /// When it arrived.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// Whether it passed its trial, and so took the place of the team's bot.
    pub accepted: bool,
    /// The content hash of an accepted bot.
    pub version: Option<String>,
    /// What `check --json` gives.
    pub report: Value,
}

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
    /// The number in a practice match's id.
    pub fn number(id: &str) -> Option<i64> {
        id.strip_prefix("practice-")?.parse().ok()
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Practice> {
        let id = format!("practice-{}", row.get::<_, i64>(0)?);
        let at = moment(row.get(3)?);
        Ok(Practice {
            id,
            event: row.get(1)?,
            team: row.get(2)?,
            at,
            result: json(row, 4)?,
            stderr: row.get(5)?,
        })
    }
}

fn exact_moment(micros: i64) -> Timestamp {
    Timestamp::from_microsecond(micros).unwrap_or_default()
}

impl Store {
    /// Records an upload, with its bot if that was accepted.
    pub fn add_upload(
        &self,
        event: &Event,
        team: &str,
        at: Timestamp,
        bot: Option<&Entrant>,
        report: &Value,
    ) -> Result<Upload> {
        let micros = at.as_microsecond();
        let stored = bot.map(|bot| tree(bot).to_string());
        let values = params![
            event.id,
            event.terms.game,
            team,
            micros,
            stored,
            report.to_string()
        ];
        let id = self
            .connection
            .prepare("INSERT INTO uploads VALUES (NULL, ?, ?, ?, ?, ?, ?)")?
            .insert(values)?;
        Ok(self.select_uploads("id = ?", [id])?.remove(0))
    }

    fn select_uploads(
        &self,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<Upload>> {
        let select = format!(
            "SELECT id, event, team, at, bot ->> 'hash', report FROM uploads WHERE {condition} ORDER BY at DESC LIMIT {KEPT}"
        );
        let upload = |row: &Row<'_>| {
            let at = exact_moment(row.get(3)?);
            let version = row.get::<_, Option<String>>(4)?;
            let accepted = version.is_some();
            let report = json(row, 5)?;
            Ok(Upload {
                id: row.get(0)?,
                event: row.get(1)?,
                team: row.get(2)?,
                at,
                accepted,
                version,
                report,
            })
        };
        Ok(self
            .connection
            .prepare(&select)?
            .query_map(values, upload)?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// A team's latest uploads for a game, last first.
    pub fn uploads(&self, team: &str, game: &str) -> Result<Vec<Upload>> {
        self.select_uploads("team = ? AND game = ?", [team, game])
    }

    /// One upload.
    pub fn upload(&self, id: i64) -> Result<Option<Upload>> {
        Ok(self.select_uploads("id = ?", [id])?.pop())
    }

    /// The bot of an accepted upload.
    pub(crate) fn uploaded_bot(&self, id: &str, game: &str) -> Result<Entrant> {
        let select = "SELECT bot FROM uploads WHERE id = ? AND game = ? AND bot IS NOT NULL";
        let bot = self
            .connection
            .query_row(select, [id, game], |row| json(row, 0))
            .optional()?;
        bot.ok_or_else(|| crate::Error::input(format!("no accepted upload for {game} has that id")))
    }

    /// Each team's latest good upload for the event's game, from before its deadline, in the order of the roster.
    pub fn sent(&self, event: &Event) -> Result<Vec<Sent>> {
        let Some(uploads) = event.uploads else {
            return Ok(Vec::new());
        };
        let select = "SELECT max(at), bot FROM uploads JOIN teams ON teams.id = team
                      WHERE game = ? AND at < ? AND bot IS NOT NULL GROUP BY team ORDER BY teams.rowid";
        let values = params![
            event.terms.game,
            uploads.deadline.map_or(i64::MAX, Timestamp::as_microsecond)
        ];
        let sent = |row: &Row<'_>| {
            Ok(Sent {
                at: exact_moment(row.get(0)?),
                bot: json(row, 1)?,
            })
        };
        Ok(self
            .connection
            .prepare(select)?
            .query_map(values, sent)?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn add_practice(
        &self,
        event: &str,
        team: &str,
        played: &PlayedMatch,
        log: &[u8],
    ) -> Result<Practice> {
        self.write(|| {
            let result = tree(&played.result).to_string();
            let values = params![event, team, Timestamp::now().as_second(), result, played.stderr[0], log];
            self.connection.execute("INSERT INTO practice VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)?;
            let prune = "DELETE FROM practice WHERE id IN (SELECT id FROM practice WHERE team = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
            self.connection.execute(prune, params![team, KEPT])?;
            Ok(self.practices(team)?.remove(0))
        })
    }

    /// A team's practice matches, last first.
    pub fn practices(&self, team: &str) -> Result<Vec<Practice>> {
        let select = "SELECT id, event, team, at, result, stderr FROM practice WHERE team = ? ORDER BY id DESC";
        Ok(self
            .connection
            .prepare(select)?
            .query_map([team], Practice::read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// One practice match, with its log.
    pub fn practice(&self, number: i64) -> Result<Option<(Practice, Vec<u8>)>> {
        let select = "SELECT id, event, team, at, result, stderr, log FROM practice WHERE id = ?";
        Ok(self
            .connection
            .query_row(select, [number], |row| {
                Ok((Practice::read(row)?, row.get(6)?))
            })
            .optional()?)
    }
}
