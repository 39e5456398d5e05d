//! The bots that teams have uploaded, each of which is private to its team.

use jiff::Timestamp;
use mazearena_referee::bot::Entrant;
use mazearena_text::printable;
use rusqlite::{Params, Row, params};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::columns::{from_unix_micros, read_json, to_json};
use super::connection::Store;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::history::HistoryAction;

/// How many of a team's latest uploads are listed, and of its latest accepted ones.
const MAX_LISTED: u32 = 20;
const MAX_NAME: usize = 100;

/// One upload. It is not late until the deadlines of an event have been applied to it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Upload {
    pub id: i64,
    pub event: String,
    pub team: String,
    /// The name of its file, if that is known.
    pub name: Option<String>,
    /// When it arrived.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// Whether it passed its trial, and so took the place of the team's bot.
    pub accepted: bool,
    /// Whether it is still to have its trial. Until then its report is empty.
    pub checking: bool,
    /// Whether the organiser sent it for the team. It is then never late.
    pub by_organiser: bool,
    /// Whether it arrived after the team's deadline.
    pub late: bool,
    /// How many days had begun since that deadline.
    pub late_days: u32,
    /// Whether it came too late to count in this event at all, as one that was sent to another may.
    pub too_late: bool,
    /// The content hash of an accepted bot.
    pub version: Option<String>,
    /// What `check --json` gives.
    pub report: Value,
}

impl Upload {
    fn read(row: &Row<'_>) -> rusqlite::Result<Upload> {
        let version: Option<String> = row.get(4)?;
        let name: Option<String> = row.get(8)?;
        Ok(Upload {
            id: row.get(0)?,
            event: row.get(1)?,
            team: row.get(2)?,
            at: from_unix_micros(row.get(3)?),
            accepted: version.is_some(),
            checking: row.get(6)?,
            by_organiser: row.get(7)?,
            late: false,
            late_days: 0,
            too_late: false,
            name: name.map(|name| printable(&name, MAX_NAME)),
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
    /// Whether `event` takes uploads of this one's game, and this one met its deadline or was let
    /// in after it.
    pub fn could_play_in(&self, event: &Event) -> bool {
        let is_in_time = event
            .upload_deadline()
            .is_none_or(|deadline| self.at < deadline);
        let is_let_in = is_in_time || self.event == event.id;
        event.uploads.is_some() && event.terms.game == self.game && is_let_in
    }
}

/// An upload that passed its check.
#[derive(Clone, Debug)]
pub struct AcceptedUpload {
    pub id: i64,
    /// The event that it was sent to.
    pub event: String,
    pub team: String,
    /// When it arrived.
    pub at: Timestamp,
    pub by_organiser: bool,
    pub bot: Entrant,
}

/// Who sent an upload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sender {
    Team,
    /// The team, after its deadline.
    LateTeam,
    Organiser {
        reason: String,
    },
}

impl Store {
    /// Records an upload whose file is on the disk, with the report that it has until it is
    /// checked. One that is out of the ordinary also goes into its event's history.
    pub fn add_upload(
        &self,
        waiting: &WaitingUpload,
        sender: &Sender,
        report: &Value,
    ) -> Result<()> {
        let insert = "INSERT INTO uploads
            (event, game, team, at, sent_name, waiting_file, report, by_organiser)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            waiting.event,
            waiting.game,
            waiting.team,
            waiting.at.as_microsecond(),
            waiting.sent_name,
            waiting.file,
            report.to_string(),
            matches!(sender, Sender::Organiser { .. }),
        ];
        self.write(|| {
            let upload = self.connection.prepare_cached(insert)?.insert(values)?;
            let team = waiting.team.clone();
            let (act, reason) = match sender {
                Sender::Team => return Ok(()),
                Sender::LateTeam => (HistoryAction::LateUpload { team, upload }, ""),
                Sender::Organiser { reason } => {
                    (HistoryAction::UploadFor { team, upload }, reason.as_str())
                }
            };
            self.add_to_history(&waiting.event, &act, reason)
        })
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

    /// A team's latest uploads for a game, and those that are `in_use`, last first. No number of bad
    /// uploads pushes the good ones out.
    pub(crate) fn uploads(&self, team: &str, game: &str, in_use: &[i64]) -> Result<Vec<Upload>> {
        let own = "SELECT id FROM uploads WHERE team = ?1 AND game = ?2";
        let latest = format!("ORDER BY at DESC LIMIT {MAX_LISTED}");
        let condition = format!(
            "team = ?1 AND (id IN ({own} {latest}) OR id IN ({own} AND bot IS NOT NULL {latest})
                OR id IN (SELECT value FROM json_each(?3)))"
        );
        self.select_uploads(&condition, [team, game, &to_json(in_use)])
    }

    /// One upload.
    pub fn upload(&self, id: i64) -> Result<Option<Upload>> {
        Ok(self.select_uploads("id = ?", [id])?.pop())
    }

    fn select_uploads(&self, condition: &str, values: impl Params) -> Result<Vec<Upload>> {
        let select = format!(
            "SELECT id, event, team, at, bot ->> 'hash', report, waiting_file IS NOT NULL, by_organiser,
                 sent_name
             FROM uploads WHERE {condition} ORDER BY at DESC"
        );
        self.select_all(&select, values, Upload::read)
    }

    /// The bot of an accepted upload.
    pub(crate) fn uploaded_bot(&self, id: &str, game: &str) -> Result<Entrant> {
        let select = "SELECT bot FROM uploads WHERE id = ? AND game = ? AND bot IS NOT NULL";
        let bot = self.select_optional(select, [id, game], |row| read_json(row, 0))?;
        bot.ok_or_else(|| Error::organiser(format!("no accepted upload for {game} has that id")))
    }

    /// Every accepted upload for a game, by the order of the roster and then oldest first. With a
    /// `team`, it gives only that team's.
    pub fn accepted_uploads(&self, game: &str, team: Option<&str>) -> Result<Vec<AcceptedUpload>> {
        let select = "SELECT uploads.id, event, team, at, by_organiser, bot
            FROM uploads JOIN teams ON teams.id = team
            WHERE game = ?1 AND team = ifnull(?2, team) AND bot IS NOT NULL AND NOT is_removed
            ORDER BY teams.rowid, at, uploads.id";
        self.select_all(select, params![game, team], |row| {
            Ok(AcceptedUpload {
                id: row.get(0)?,
                event: row.get(1)?,
                team: row.get(2)?,
                at: from_unix_micros(row.get(3)?),
                by_organiser: row.get(4)?,
                bot: read_json(row, 5)?,
            })
        })
    }
}
