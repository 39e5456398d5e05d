//! The bots that teams have uploaded, each of which is private to its team.

use jiff::Timestamp;
use mazearena_referee::bot::Entrant;
use rusqlite::{Params, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::columns::{from_unix_micros, read_json, to_json};
use super::connection::Store;
use crate::error::{Error, Result};
use crate::event::Event;

/// How many of a team's uploads are listed.
const MAX_LISTED: u32 = 20;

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
    /// Whether it is still to have its trial. Until then its report is empty.
    pub checking: bool,
    /// The content hash of an accepted bot.
    pub version: Option<String>,
    /// What `check --json` gives.
    pub report: Value,
}

impl Upload {
    fn read(row: &Row<'_>) -> rusqlite::Result<Upload> {
        let version: Option<String> = row.get(4)?;
        Ok(Upload {
            id: row.get(0)?,
            event: row.get(1)?,
            team: row.get(2)?,
            at: from_unix_micros(row.get(3)?),
            accepted: version.is_some(),
            checking: row.get(6)?,
            version,
            report: read_json(row, 5)?,
        })
    }
}

/// An upload that has been stored, and is still to be checked.
#[derive(Clone, Debug)]
pub struct WaitingUpload {
    pub event: String,
    pub game: String,
    pub team: String,
    /// When it arrived.
    pub at: Timestamp,
    /// The name that it had on the team's machine, if that is known.
    pub sent_name: Option<String>,
    /// The name under which it is kept. No other upload has the same.
    pub file: String,
}

impl WaitingUpload {
    /// Whether `event` takes uploads of this one's game, and this one met its deadline.
    pub fn could_play_in(&self, event: &Event) -> bool {
        let is_in_time = event
            .upload_deadline()
            .is_none_or(|deadline| self.at < deadline);
        event.uploads.is_some() && event.terms.game == self.game && is_in_time
    }
}

/// The bot of an upload that passed its check.
#[derive(Clone, Debug)]
pub(crate) struct AcceptedUpload {
    /// When it arrived.
    pub at: Timestamp,
    pub bot: Entrant,
}

impl Store {
    /// Records an upload whose file is on the disk, with the report that it has until it is checked.
    pub fn add_upload(&self, upload: &WaitingUpload, report: &Value) -> Result<()> {
        let insert = "INSERT INTO uploads (event, game, team, at, sent_name, waiting_file, report)
                      VALUES (?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            upload.event,
            upload.game,
            upload.team,
            upload.at.as_microsecond(),
            upload.sent_name,
            upload.file,
            report.to_string(),
        ];
        self.connection.execute(insert, values)?;
        Ok(())
    }

    /// Records the report of an upload's check. `bot` is its snapshot in this folder if it was
    /// accepted, and then plays for the team from the next cycle.
    pub fn finish_upload(
        &self,
        upload: &WaitingUpload,
        bot: Option<&Entrant>,
        report: &Value,
    ) -> Result<Upload> {
        let update = "UPDATE uploads SET bot = ?, report = ?, waiting_file = NULL
                      WHERE waiting_file = ? RETURNING id";
        let values = params![bot.map(to_json), report.to_string(), upload.file];
        self.write(|| {
            let id: i64 = self.select_one(update, values, |row| row.get(0))?;
            Ok(self.select_uploads("id = ?", [id])?.remove(0))
        })
    }

    /// The uploads that are still to be checked, earliest first.
    pub fn waiting_uploads(&self) -> Result<Vec<WaitingUpload>> {
        let select = "SELECT event, game, team, at, sent_name, waiting_file FROM uploads
                      WHERE waiting_file IS NOT NULL ORDER BY at";
        self.select_all(select, [], |row| {
            Ok(WaitingUpload {
                event: row.get(0)?,
                game: row.get(1)?,
                team: row.get(2)?,
                at: from_unix_micros(row.get(3)?),
                sent_name: row.get(4)?,
                file: row.get(5)?,
            })
        })
    }

    /// Whether an upload that could play in `event` is still to be checked.
    pub fn awaits_uploads(&self, event: &Event) -> Result<bool> {
        let waiting = self.waiting_uploads()?;
        Ok(waiting.iter().any(|upload| upload.could_play_in(event)))
    }

    /// A team's latest uploads for a game, last first.
    pub fn uploads(&self, team: &str, game: &str) -> Result<Vec<Upload>> {
        self.select_uploads("team = ? AND game = ?", [team, game])
    }

    /// One upload.
    pub fn upload(&self, id: i64) -> Result<Option<Upload>> {
        Ok(self.select_uploads("id = ?", [id])?.pop())
    }

    fn select_uploads(&self, condition: &str, values: impl Params) -> Result<Vec<Upload>> {
        let select = format!(
            "SELECT id, event, team, at, bot ->> 'hash', report, waiting_file IS NOT NULL
             FROM uploads WHERE {condition} ORDER BY at DESC LIMIT {MAX_LISTED}"
        );
        self.select_all(&select, values, Upload::read)
    }

    /// The bot of an accepted upload.
    pub(crate) fn uploaded_bot(&self, id: &str, game: &str) -> Result<Entrant> {
        let select = "SELECT bot FROM uploads WHERE id = ? AND game = ? AND bot IS NOT NULL";
        let bot = self.select_optional(select, [id, game], |row| read_json(row, 0))?;
        bot.ok_or_else(|| Error::organiser(format!("no accepted upload for {game} has that id")))
    }

    /// Each team's latest accepted upload for the event's game, from before its deadline, in the
    /// order of the roster.
    pub(crate) fn latest_accepted_uploads(&self, event: &Event) -> Result<Vec<AcceptedUpload>> {
        let Some(uploads) = event.uploads else {
            return Ok(Vec::new());
        };
        let select = "SELECT max(at), bot FROM uploads JOIN teams ON teams.id = team
                      WHERE game = ? AND at < ? AND bot IS NOT NULL AND NOT is_removed
                      GROUP BY team ORDER BY teams.rowid";
        let deadline = uploads.deadline.map_or(i64::MAX, Timestamp::as_microsecond);
        self.select_all(select, params![event.terms.game, deadline], |row| {
            Ok(AcceptedUpload {
                at: from_unix_micros(row.get(0)?),
                bot: read_json(row, 1)?,
            })
        })
    }
}
