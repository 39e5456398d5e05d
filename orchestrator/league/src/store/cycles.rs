//! Cycles in the store.

use std::sync::Arc;

use jiff::Timestamp;
use mazearena_games::json::tree;
use mazearena_referee::bot::Entrant;
use rusqlite::params;
use serde_json::Value;

use super::{Entry, Store, json, moment};
use crate::Result;
use crate::cycle::Cycle;
use crate::event::Event;
use crate::format::{Draw, State};

impl Store {
    /// The number of the event's latest cycle, or 0.
    pub fn last_cycle(&self, event: &str) -> Result<u32> {
        let mut query = self
            .connection
            .prepare_cached("SELECT ifnull(max(number), 0) FROM cycles WHERE event = ?")?;
        Ok(query.query_row([event], |row| row.get(0))?)
    }

    /// The earliest cycle that has matches left to play.
    pub fn open_cycle(&self, event: &str) -> Result<Option<u32>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT min(number) FROM cycles WHERE event = ? AND is_open")?;
        Ok(query.query_row([event], |row| row.get(0))?)
    }

    pub(crate) fn add_cycle(
        &self,
        event: &Event,
        fired: Timestamp,
        entrants: &[Entrant],
    ) -> Result<u32> {
        for (hash, (_, map)) in event.terms.maps.iter().zip(&event.maps) {
            self.connection.execute(
                "INSERT OR IGNORE INTO maps VALUES (?, ?)",
                [hash, &map.to_string()],
            )?;
        }
        let number = self.last_cycle(&event.id)? + 1;
        self.connection.execute(
            "INSERT INTO cycles VALUES (?, ?, ?, 1, ?, ?, '[]')",
            params![
                event.id,
                number,
                fired.as_second(),
                tree(&event.terms).to_string(),
                tree(entrants).to_string()
            ],
        )?;
        Ok(number)
    }

    pub(crate) fn update_cycle(&self, cycle: &Cycle, is_open: bool, draws: &[Draw]) -> Result<()> {
        let update = "UPDATE cycles SET is_open = ?1, draws = ?2 WHERE event = ?3 AND number = ?4 AND (is_open, draws) != (?1, ?2)";
        self.connection.execute(
            update,
            params![is_open, tree(draws).to_string(), cycle.event, cycle.number],
        )?;
        Ok(())
    }

    /// A cycle with its matches, and with `history` applied.
    pub(crate) fn cycle(&self, event: &str, number: u32, history: &[Entry]) -> Result<Cycle> {
        let select =
            "SELECT fired, terms, entrants, draws FROM cycles WHERE event = ? AND number = ?";
        let mut cycle =
            self.connection
                .prepare_cached(select)?
                .query_row(params![event, number], |row| {
                    let state = State {
                        draws: json(row, 3)?,
                        ..State::default()
                    };
                    Ok(Cycle::new(
                        event,
                        number,
                        moment(row.get(0)?),
                        json(row, 1)?,
                        json(row, 2)?,
                        state,
                    ))
                })?;
        cycle.apply(history);
        self.load_matches(&mut cycle)?;
        // A later Swiss round's pairings would give away the results that led to them.
        if self.hides(event)? {
            cycle.state.draws.truncate(cycle.last_round as usize);
        }
        Ok(cycle)
    }

    pub(crate) fn map(&self, hash: &str) -> Result<Arc<Value>> {
        Ok(self
            .connection
            .query_row("SELECT map FROM maps WHERE hash = ?", [hash], |row| {
                json(row, 0)
            })?)
    }
}
