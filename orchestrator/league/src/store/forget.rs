//! Rewrites every row that has a team's personal data or quotes its code. [`Erasure`] says what
//! becomes of each value, and this file says where the values are.

use mazearena_referee::bot::Entrant;
use rusqlite::params;
use serde_json::Value;

use super::columns::{pack_prints, read_json, to_json};
use super::connection::Store;
use super::seating::{HAS_SEAT, SEATING_COLUMNS, Seating};
use super::teams::Student;
use crate::erasure::{ERASED, Erasure};
use crate::error::{Error, Result};
use crate::history::HistoryAction;

/// The columns of JSON that can name a team, each after its table and that table's key.
const JSON_COLUMNS: [(&str, &str, &str); 7] = [
    ("events", "id", "terms"),
    ("cycles", "rowid", "terms"),
    ("cycles", "rowid", "entrants"),
    ("matches", "details", "played_by"),
    ("history", "id", "act"),
    ("gradings", "event", "teams"),
    ("gradings", "event", "findings"),
];

/// The columns of JSON that may hold a bot, or a staff bot's hash.
const BOT_COLUMNS: [(&str, &str); 6] = [
    ("cycles", "entrants"),
    ("matches", "played_by"),
    ("history", "act"),
    ("uploads", "bot"),
    ("noted_bots", "bot"),
    ("commitments", "terms"),
];

impl Store {
    /// Notes whose snapshots these are, since no cycle or upload may ever name them.
    pub(crate) fn note_bots(&self, bots: &[Entrant]) -> Result<()> {
        self.write(|| {
            for bot in bots {
                let insert = "INSERT OR IGNORE INTO noted_bots VALUES (?)";
                self.connection.execute(insert, [to_json(bot)])?;
            }
            Ok(())
        })
    }

    /// Every JSON value that may hold a bot or a staff bot's hash.
    pub(crate) fn values_with_bots(&self) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for (table, column) in BOT_COLUMNS {
            let select = format!("SELECT {column} FROM {table} WHERE {column} IS NOT NULL");
            values.extend(self.select_all(&select, [], |row| read_json::<Value>(row, 0))?);
        }
        Ok(values)
    }

    /// The name and the members of a team that is on the roster, or once was.
    pub(crate) fn roster_row(&self, team: &str) -> Result<Option<(String, Vec<Student>)>> {
        let select = "SELECT name, members FROM teams WHERE id = ?";
        self.select_optional(select, [team], |row| Ok((row.get(0)?, read_json(row, 1)?)))
    }

    /// The ids of the events that have a cycle under way in which `team` is entered.
    pub(crate) fn events_playing(&self, team: &str) -> Result<Vec<String>> {
        let select = "SELECT DISTINCT cycles.event FROM cycles JOIN entries
            ON (entries.event, entries.cycle) = (cycles.event, cycles.number)
            WHERE is_open AND team = ?";
        self.select_all(select, [team], |row| row.get(0))
    }

    /// Applies an erasure to the whole database. Call it within [`Store::write`].
    pub(crate) fn erase(&self, erasure: &Erasure) -> Result<()> {
        self.erase_in_history(erasure)?;
        self.erase_in_matches(erasure)?;
        self.erase_in_graded_matches(erasure)?;
        for (table, key, column) in JSON_COLUMNS {
            self.erase_in_column(erasure, table, key, column)?;
        }
        let ids = [&erasure.new_id, &erasure.id];
        self.connection
            .execute("UPDATE entries SET team = ? WHERE team = ?", ids)?;
        for delete in [
            "DELETE FROM noted_bots WHERE bot ->> 'id' = ?",
            "DELETE FROM practice WHERE team = ?",
            "DELETE FROM uploads WHERE team = ?",
            "DELETE FROM tokens WHERE team = ?",
            "DELETE FROM teams WHERE id = ?",
        ] {
            self.connection.execute(delete, [&erasure.id])?;
        }
        // They quote rulings and their answers.
        self.connection.execute("DELETE FROM requests", [])?;
        Ok(())
    }

    /// The reason for a ruling on the team, such as an illness, goes whole.
    fn erase_in_history(&self, erasure: &Erasure) -> Result<()> {
        let select = "SELECT id, reason, act FROM history";
        let rows: Vec<(i64, String, HistoryAction)> = self.select_all(select, [], |row| {
            Ok((row.get(0)?, row.get(1)?, read_json(row, 2)?))
        })?;
        for (id, reason, act) in rows {
            let is_about_team = act.team() == Some(&erasure.id) && !reason.is_empty();
            let new_reason = if is_about_team {
                ERASED.into()
            } else {
                erasure.without_names(&reason)
            };
            let update = "UPDATE history SET reason = ?1 WHERE id = ?2 AND reason != ?1";
            self.connection.execute(update, params![new_reason, id])?;
        }
        let select = "SELECT DISTINCT void FROM matches WHERE void IS NOT NULL";
        for reason in self.select_all(select, [], |row| row.get::<_, String>(0))? {
            let update = "UPDATE matches SET void = ? WHERE void = ?";
            self.connection
                .execute(update, [&erasure.without_names(&reason), &reason])?;
        }
        Ok(())
    }

    fn erase_in_matches(&self, erasure: &Erasure) -> Result<()> {
        let select = format!(
            "SELECT details, place, {SEATING_COLUMNS} FROM matches JOIN entries USING (event, cycle)
             WHERE team = ? AND {HAS_SEAT}"
        );
        let rows: Vec<(i64, usize)> = self.select_all(&select, [&erasure.id], |row| {
            let place = row.get::<_, u32>(1)? as usize;
            let teams = Seating::read(row, 2)?.teams;
            let seat = teams.iter().position(|&team| team == place);
            Ok((row.get(0)?, seat.unwrap_or_default()))
        })?;
        for (id, seat) in rows {
            let select = "SELECT stderr, log, prints FROM details WHERE id = ?";
            let (mut stderr, log, packed): (Vec<String>, Vec<u8>, Vec<u8>) =
                self.select_one(select, [id], |row| {
                    Ok((read_json(row, 0)?, row.get(1)?, row.get(2)?))
                })?;
            // If they can't be read, every seat's go.
            let mut prints = mazearena_referee::prints::unpack(&packed).unwrap_or_default();
            if let Some(own) = prints.get_mut(seat) {
                own.clear();
            }
            if let Some(own) = stderr.get_mut(seat) {
                own.clear();
            }
            let rewritten = erasure.rewrite_log(&log, seat)?;
            let update =
                "UPDATE details SET result = ?, stderr = ?, log = ?, prints = ? WHERE id = ?";
            let values = params![
                to_json(rewritten.result),
                to_json(stderr),
                rewritten.log,
                pack_prints(&prints)?,
                id
            ];
            self.connection.execute(update, values)?;
        }
        Ok(())
    }

    /// The bot that is graded takes each seat in turn.
    fn erase_in_graded_matches(&self, erasure: &Erasure) -> Result<()> {
        let select = "SELECT id, number % json_array_length(result, '$.players') AS seat
            FROM graded_matches WHERE result -> 'players' -> seat ->> 'id' = ?";
        let rows: Vec<(i64, u32)> =
            self.select_all(select, [&erasure.id], |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (id, seat) in rows {
            let select = "SELECT log FROM graded_matches WHERE id = ?";
            let log: Vec<u8> = self.select_one(select, [id], |row| row.get(0))?;
            let rewritten = erasure.rewrite_log(&log, seat as usize)?;
            let update = "UPDATE graded_matches SET result = ?, stderr = '', log = ? WHERE id = ?";
            let values = params![to_json(rewritten.result), rewritten.log, id];
            self.connection.execute(update, values)?;
        }
        Ok(())
    }

    fn erase_in_column(
        &self,
        erasure: &Erasure,
        table: &str,
        key: &str,
        column: &str,
    ) -> Result<()> {
        let select = format!("SELECT {key}, {column} FROM {table} WHERE {column} IS NOT NULL");
        let rows: Vec<(rusqlite::types::Value, Value)> =
            self.select_all(&select, [], |row| Ok((row.get(0)?, read_json(row, 1)?)))?;
        let update = format!("UPDATE {table} SET {column} = ? WHERE {key} = ?");
        for (key, before) in rows {
            let mut after = before.clone();
            erasure.apply_to(&mut after);
            if after != before {
                self.connection
                    .execute(&update, params![after.to_string(), key])?;
            }
        }
        Ok(())
    }

    /// Writes the database afresh, so that what was erased is not left in its free pages or in its
    /// write-ahead log.
    pub(crate) fn scrub_free_space(&self) -> Result<()> {
        self.connection.execute_batch("VACUUM")?;
        let checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)";
        let is_blocked: bool = self
            .connection
            .query_row(checkpoint, [], |row| row.get(0))?;
        if is_blocked {
            return Err(Error::organiser(
                "the team is erased, but another program is reading the data folder, and old pages \
                 stay in arena.db-wal until it ends",
            ));
        }
        Ok(())
    }
}
