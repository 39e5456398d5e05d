//! Cycles in the store.

use std::sync::Arc;

use jiff::Timestamp;
use mazearena_referee::bot::Entrant;
use rusqlite::{Row, params};
use serde_json::Value;

use super::columns::{from_unix_seconds, read_json, to_json};
use super::connection::Store;
use super::matches::AfterVoiding;
use super::result_columns::{AFTER_RESULT, RESULT_COLUMNS, ResultColumns};
use crate::cycle::Cycle;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::format::{CyclePlan, MatchRecord, Slot, TeamIndex};
use crate::history::{HistoryAction, HistoryEntry};

/// A row of `matches`, as a cycle needs it.
struct MatchRow {
    columns: ResultColumns,
    slot: Slot,
    take: u32,
    teams: [TeamIndex; 2],
    is_void: bool,
    is_vacated: bool,
}

impl MatchRow {
    /// What [`MatchRow::read`] needs after the result's columns.
    const COLUMNS: &str = "round, pairing, number, take, team0, team1, void IS NOT NULL, vacated";

    fn read(row: &Row<'_>) -> rusqlite::Result<MatchRow> {
        let number = |index: usize| row.get::<_, u32>(AFTER_RESULT + index);
        let teams = [number(4)?, number(5)?];
        Ok(MatchRow {
            columns: ResultColumns::read(row)?,
            slot: Slot::new(number(0)?, number(1)?, number(2)?),
            take: number(3)?,
            teams: teams.map(|team| team as TeamIndex),
            is_void: row.get(AFTER_RESULT + 6)?,
            is_vacated: row.get(AFTER_RESULT + 7)?,
        })
    }

    fn record(&self) -> MatchRecord {
        MatchRecord {
            teams: self.teams,
            results: self.columns.results,
            scores: self.columns.scores,
            is_void: self.is_void,
        }
    }
}

impl Store {
    /// The number of the event's latest cycle, or 0.
    pub fn last_cycle(&self, event: &str) -> Result<u32> {
        let select = "SELECT ifnull(max(number), 0) FROM cycles WHERE event = ?";
        self.select_one(select, [event], |row| row.get(0))
    }

    /// The number of the earliest cycle that has matches left to play.
    pub fn open_cycle(&self, event: &str) -> Result<Option<u32>> {
        let select = "SELECT min(number) FROM cycles WHERE event = ? AND is_open";
        self.select_one(select, [event], |row| row.get(0))
    }

    /// How many teams a cycle began with.
    pub(crate) fn team_count(&self, event: &str, number: u32) -> Result<usize> {
        let select =
            "SELECT json_array_length(entrants) FROM cycles WHERE event = ? AND number = ?";
        let count: u32 = self.select_one(select, params![event, number], |row| row.get(0))?;
        Ok(count as usize)
    }

    /// Adds the event's next cycle, with its maps, and returns its number.
    pub(crate) fn add_cycle(
        &self,
        event: &Event,
        fired: Timestamp,
        entrants: &[Entrant],
    ) -> Result<u32> {
        for (hash, map) in event.terms.maps.iter().zip(&event.maps) {
            let insert = "INSERT OR IGNORE INTO maps VALUES (?, ?)";
            self.connection
                .execute(insert, [hash, &map.content.to_string()])?;
        }
        let number = self.last_cycle(&event.id)? + 1;
        let insert = "INSERT INTO cycles (event, number, fired, is_open, terms, entrants, draws)
                      VALUES (?, ?, ?, 1, ?, ?, '[]')";
        let values = params![
            event.id,
            number,
            fired.as_second(),
            to_json(&event.terms),
            to_json(entrants),
        ];
        self.connection.execute(insert, values)?;
        Ok(number)
    }

    /// The maps that a cycle began with.
    pub(crate) fn maps_of(&self, cycle: &Cycle) -> Result<Vec<Arc<Value>>> {
        let select = "SELECT map FROM maps WHERE hash = ?";
        let hashes = cycle.settings.maps.iter();
        hashes
            .map(|hash| self.select_one(select, [hash], |row| read_json(row, 0)))
            .collect()
    }

    /// A cycle with its matches, and with the rulings in `history` applied.
    pub(crate) fn cycle(
        &self,
        event: &str,
        number: u32,
        history: &[HistoryEntry],
    ) -> Result<Cycle> {
        let select =
            "SELECT fired, terms, entrants, draws FROM cycles WHERE event = ? AND number = ?";
        let mut cycle = self.select_one(select, params![event, number], |row| {
            let fired = from_unix_seconds(row.get(0)?);
            let settings = read_json(row, 1)?;
            let entrants = read_json(row, 2)?;
            let mut cycle = Cycle::new(event, number, fired, settings, entrants);
            cycle.state.swiss_rounds = read_json(row, 3)?;
            Ok(cycle)
        })?;
        cycle.apply_rulings(history);
        self.load_matches(&mut cycle)?;
        // A later Swiss round's pairings would give away the results that led to them.
        if self.hides(event)? {
            cycle
                .state
                .swiss_rounds
                .truncate(cycle.last_played_round as usize);
        }
        Ok(cycle)
    }

    /// A cycle with its matches, and with every ruling so far applied.
    pub(crate) fn ruled_cycle(&self, event: &str, number: u32) -> Result<Cycle> {
        self.cycle(event, number, &self.history(event)?)
    }

    fn load_matches(&self, cycle: &mut Cycle) -> Result<()> {
        let select = format!(
            "SELECT {RESULT_COLUMNS}, {} FROM matches WHERE event = ? AND cycle = ? AND {}
             ORDER BY round, pairing, number, take",
            MatchRow::COLUMNS,
            self.visibility_condition(&cycle.event)?
        );
        let mut query = self.connection.prepare_cached(&select)?;
        // A map is built much faster from a sorted list than one entry at a time.
        let mut records = Vec::new();
        for row in query.query_map(params![cycle.event, cycle.number], MatchRow::read)? {
            let row = row?;
            if row.teams.iter().any(|&team| team >= cycle.entrants.len()) {
                return Err(Error::organiser(format!(
                    "the database is damaged: a match of cycle {} has an unknown team",
                    cycle.number
                )));
            }
            if row.is_vacated {
                cycle.vacated.insert(row.slot, row.take);
                continue;
            }
            cycle.last_played_round = cycle.last_played_round.max(row.slot.round);
            records.push((row.slot, row.record()));
            let is_solo = row.teams[0] == row.teams[1];
            if is_solo {
                cycle.solo_efforts.insert(row.slot, row.columns.effort);
            }
        }
        cycle.state.records = records.into_iter().collect();
        Ok(())
    }

    /// Loads and plans a cycle, and stores what follows from its results: stale matches become
    /// void, a new Swiss round is kept, and the cycle opens or closes. Every change to a cycle ends
    /// with this.
    pub(crate) fn reconcile_cycle(&self, event: &str, number: u32) -> Result<(Cycle, CyclePlan)> {
        self.write(|| {
            let mut cycle = self.ruled_cycle(event, number)?;
            let plan = cycle.plan();
            for &slot in &plan.stale {
                self.void_stale_match(&mut cycle, slot)?;
            }
            cycle
                .state
                .swiss_rounds
                .extend_from_slice(&plan.new_swiss_rounds);
            let is_open = !plan.fixtures.is_empty();
            self.update_cycle(&cycle, is_open)?;
            Ok((cycle, plan))
        })
    }

    fn void_stale_match(&self, cycle: &mut Cycle, slot: Slot) -> Result<()> {
        const REASON: &str = "a result that led to it has changed";
        let id = cycle.match_id(slot);
        self.void_match(&id, REASON, AfterVoiding::VacateSlot)?;
        let act = HistoryAction::Void {
            r#match: id.to_string(),
        };
        self.add_to_history(&cycle.event, &act, REASON)?;
        cycle.state.records.remove(&slot);
        cycle.vacated.insert(slot, id.take);
        Ok(())
    }

    /// Writes nothing if nothing has changed, so that readers are not told of a new revision.
    fn update_cycle(&self, cycle: &Cycle, is_open: bool) -> Result<()> {
        let update = "UPDATE cycles SET is_open = ?1, draws = ?2
                      WHERE event = ?3 AND number = ?4 AND (is_open, draws) != (?1, ?2)";
        let swiss_rounds = to_json(&cycle.state.swiss_rounds);
        self.connection.execute(
            update,
            params![is_open, swiss_rounds, cycle.event, cycle.number],
        )?;
        Ok(())
    }
}
