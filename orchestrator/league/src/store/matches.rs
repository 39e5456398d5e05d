//! Storing, voiding and fetching one match.

use std::io::Cursor;
use std::path::Path;

use mazearena_referee::PlayedMatch;
use mazearena_referee::log::{MatchResult, Reader, Verification};
use mazearena_text::BadInput;
use rusqlite::params;

use super::columns::{IS_MATCH, match_key, pack_prints, read_json, to_json};
use super::connection::Store;
use super::result_columns::{AFTER_RESULT, RESULT_COLUMNS, ResultColumns, code_of_result};
use super::seating::{SeatingColumns, table_json};
use crate::error::Result;
use crate::format::Fixture;
use crate::history::HistoryAction;
use crate::match_id::MatchId;

/// How the reason begins for a void match that the host could not play.
pub(crate) const NEVER_PLAYED: &str = "set aside: ";

/// A match that is ready to be stored.
pub(crate) struct NewMatch {
    pub id: MatchId,
    pub fixture: Fixture,
    pub played: PlayedMatch,
    pub log: Vec<u8>,
    /// The worker that played it, if one did.
    pub worker: Option<String>,
    /// Why it does not count, if it was set aside.
    pub void_reason: Option<String>,
}

/// A stored match, with its log and its bots' stderr.
pub struct StoredMatch {
    id: String,
    pub log: Vec<u8>,
    pub stderr: Vec<String>,
    /// Every seat's, packed.
    pub prints: Vec<u8>,
    pub result: MatchResult,
    columns: ResultColumns,
}

impl StoredMatch {
    /// Starts reading the log.
    pub fn reader(&self) -> std::result::Result<Reader<'static>, BadInput> {
        Reader::new(Path::new(&self.id), Cursor::new(self.log.clone()))
    }

    /// Re-simulates the log, and says how it or the stored result is wrong, if either is.
    pub fn departure(
        &self,
        verified: std::result::Result<Verification, BadInput>,
    ) -> Option<String> {
        let id = &self.id;
        match verified {
            Ok(Verification::Sound(result)) if self.agrees_with(&result) => None,
            Ok(Verification::Sound(_)) => Some(format!(
                "{id}: the stored result is not the one that its log gives"
            )),
            Ok(Verification::Departs(place)) => Some(format!("{id}: {place}")),
            Err(error) => Some(error.0),
        }
    }

    fn agrees_with(&self, result: &MatchResult) -> bool {
        *result == self.result && ResultColumns::of(result) == self.columns
    }
}

impl Store {
    /// Stores a match with its log, unless it is there already.
    pub(crate) fn add_match(&self, new: &NewMatch) -> Result<()> {
        let select = format!("SELECT 1 FROM matches WHERE {IS_MATCH}");
        if self.exists(&select, match_key(&new.id))? {
            return Ok(());
        }
        let details = self.insert_details(new)?;
        self.insert_match(new, details)?;
        if let Some(reason) = &new.void_reason {
            let act = HistoryAction::Void {
                r#match: new.id.to_string(),
            };
            self.add_to_history(&new.id.event, &act, reason)?;
        }
        Ok(())
    }

    /// Returns the id of the new row.
    fn insert_details(&self, new: &NewMatch) -> Result<i64> {
        let insert = "INSERT INTO details (result, bots, stderr, log, worker, prints)
                      VALUES (?, ?, ?, ?, ?, ?)";
        let versions: Vec<_> = new.played.bots.iter().map(|bot| &bot.hash).collect();
        let values = params![
            to_json(&new.played.result),
            to_json(versions),
            to_json(&new.played.stderr),
            new.log,
            new.worker,
            pack_prints(&new.played.prints)?,
        ];
        Ok(self.connection.prepare_cached(insert)?.insert(values)?)
    }

    fn insert_match(&self, new: &NewMatch, details: i64) -> Result<()> {
        let insert = "INSERT INTO matches (
                          event, cycle, round, pairing, number, take, team0, team1, mark0, mark1,
                          score0, score1, actions, fewest, micros, tie_break, void, details,
                          table_teams, table_absent, table_results
                      ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let columns = ResultColumns::of(&new.played.result);
        let seating = SeatingColumns::of(&new.fixture);
        let values = params![
            new.id.event,
            new.id.cycle,
            new.id.slot.round,
            new.id.slot.pairing,
            new.id.slot.number,
            new.id.take,
            seating.first_two[0],
            seating.first_two[1],
            code_of_result(columns.results[0]),
            code_of_result(columns.results[1]),
            columns.scores[0].value(),
            columns.scores[1].value(),
            columns.effort.actions,
            columns.effort.fewest_actions,
            columns.effort.micros,
            columns.effort.tie_break,
            new.void_reason,
            details,
            seating.table_teams,
            seating.table_absent,
            table_json(&columns.table),
        ];
        self.connection.prepare_cached(insert)?.execute(values)?;
        Ok(())
    }

    /// One match's log and stderr.
    pub fn stored_match(&self, id: &MatchId) -> Result<StoredMatch> {
        let is_visible = self.view_of(&id.event)?.is_visible();
        let select = format!(
            "SELECT {RESULT_COLUMNS}, result, stderr, log, prints
             FROM matches JOIN details ON details.id = details WHERE {IS_MATCH} AND {is_visible}"
        );
        let stored = self.select_optional(&select, match_key(id), |row| {
            Ok(StoredMatch {
                id: id.to_string(),
                columns: ResultColumns::read(row)?,
                result: read_json(row, AFTER_RESULT)?,
                stderr: read_json(row, AFTER_RESULT + 1)?,
                log: row.get(AFTER_RESULT + 2)?,
                prints: row.get(AFTER_RESULT + 3)?,
            })
        })?;
        stored.ok_or_else(|| id.not_found())
    }
}
