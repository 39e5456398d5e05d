//! Cycles in the store.

use std::sync::Arc;

use jiff::Timestamp;
use mazearena_referee::bot::Entrant;
use rusqlite::{Row, params};
use serde_json::Value;

use super::columns::{from_unix_seconds, read_json, to_json};
use super::connection::Store;
use super::result_columns::{AFTER_RESULT, RESULT_COLUMNS, ResultColumns};
use super::seating::{SEATING_COLUMNS, Seating};
use super::takes::{Place, TakeFilter};
use super::visibility::View;
use crate::cycle::{Cycle, SoloEffort};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::format::{MatchRecord, Slot, TeamStatus};
use crate::history::HistoryEntry;
use crate::match_id::MatchId;

/// A row of `matches`, as a cycle needs it.
struct MatchRow {
    slot: Slot,
    take: u32,
    record: MatchRecord,
    effort: SoloEffort,
    is_vacated: bool,
}

impl MatchRow {
    /// The columns that [`MatchRow::read`] needs.
    fn columns(view: View) -> String {
        let is_vacated = view.is_vacated();
        format!(
            "{RESULT_COLUMNS}, round, pairing, number, take, void IS NOT NULL, {is_vacated},
             {SEATING_COLUMNS}"
        )
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<MatchRow> {
        let number = |index: usize| row.get::<_, u32>(AFTER_RESULT + index);
        let columns = ResultColumns::read(row)?;
        let Seating { teams, absent } = Seating::read(row, AFTER_RESULT + 6)?;
        let (finishes, scores) = columns.by_seat(teams.len());
        Ok(MatchRow {
            slot: Slot::new(number(0)?, number(1)?, number(2)?),
            take: number(3)?,
            record: MatchRecord {
                teams,
                finishes,
                scores,
                absent,
                is_void: row.get(AFTER_RESULT + 4)?,
            },
            effort: columns.effort,
            is_vacated: row.get(AFTER_RESULT + 5)?,
        })
    }

    /// What is wrong with it as a match of `cycle`, if anything is.
    fn damage(&self, cycle: &Cycle) -> Option<&'static str> {
        let MatchRecord {
            teams,
            finishes,
            absent,
            ..
        } = &self.record;
        let seats = cycle.settings.format.seats();
        if teams
            .iter()
            .chain(absent)
            .any(|&team| team >= cycle.entrants.len())
        {
            Some("an unknown team")
        } else if teams.len() != seats || finishes.len() != seats {
            Some("the wrong number of seats")
        } else {
            None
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

    /// The bot with which a team entered a cycle, if it did.
    pub(crate) fn entrant(&self, event: &str, number: u32, team: &str) -> Result<Option<Entrant>> {
        let select = "SELECT entrants -> place FROM cycles JOIN entries
            ON (entries.event, entries.cycle) = (cycles.event, cycles.number)
            WHERE cycles.event = ? AND number = ? AND team = ?";
        self.select_optional(select, params![event, number, team], |row| {
            read_json(row, 0)
        })
    }

    /// The latest round of a cycle that has a match, or 0.
    pub(crate) fn last_round(&self, event: &str, number: u32) -> Result<u32> {
        let select = "SELECT ifnull(max(round), 0) FROM matches WHERE event = ? AND cycle = ?";
        self.select_one(select, params![event, number], |row| row.get(0))
    }

    /// The most seats that any of the event's cycles has, counting solo play as two.
    pub fn most_seats(&self, event: &str) -> Result<usize> {
        let select =
            "SELECT ifnull(max(terms ->> '$.format.seats'), 2) FROM cycles WHERE event = ?";
        let seats: u32 = self.select_one(select, [event], |row| row.get(0))?;
        Ok(seats as usize)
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

    /// A cycle with the matches that this audience may see, and with the rulings in `history`
    /// applied.
    pub(crate) fn cycle(
        &self,
        event: &str,
        number: u32,
        history: &[HistoryEntry],
    ) -> Result<Cycle> {
        self.cycle_in(self.view_of_cycle(event, number)?, event, number, history)
    }

    /// The same, with every ruling so far applied.
    pub(crate) fn ruled_cycle(&self, event: &str, number: u32) -> Result<Cycle> {
        self.cycle(event, number, &self.history(event)?)
    }

    /// The same for the latest cycle, if the event has started.
    pub(crate) fn latest_cycle(&self, event: &str) -> Result<Cycle> {
        match self.last_cycle(event)? {
            0 => Err(Error::organiser(format!("{event} has not started"))),
            number => self.ruled_cycle(event, number),
        }
    }

    /// A cycle as `view` has it, whoever the audience is, with every ruling so far applied.
    pub(crate) fn ruled_cycle_in(&self, view: View, event: &str, number: u32) -> Result<Cycle> {
        self.cycle_in(view, event, number, &self.history(event)?)
    }

    fn cycle_in(
        &self,
        view: View,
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
        self.load_matches(view, &mut cycle)?;
        if view == View::Shown {
            self.note_what_is_ahead(&mut cycle)?;
        }
        Ok(cycle)
    }

    /// Tells a cycle that has only its shown matches what it needs in order to follow the whole.
    fn note_what_is_ahead(&self, cycle: &mut Cycle) -> Result<()> {
        let state = &mut cycle.state;
        // A later Swiss round's pairings would give away the results that led to them.
        let begun_rounds = state
            .swiss_rounds
            .len()
            .min(cycle.last_played_round as usize);
        state.swiss_rounds_ahead = state.swiss_rounds.split_off(begun_rounds);
        let has_any_left = state.statuses.iter().any(|&own| own != TeamStatus::Active);
        if has_any_left {
            let takes = self.takes(&cycle.event, cycle.number, TakeFilter::All)?;
            let standing = takes.iter().filter(|take| take.place == Place::InTimeline);
            state.played_already = standing.map(|take| take.fixture()).collect();
        }
        Ok(())
    }

    fn load_matches(&self, view: View, cycle: &mut Cycle) -> Result<()> {
        let select = format!(
            "SELECT {} FROM matches WHERE event = ? AND cycle = ? AND {}
             ORDER BY round, pairing, number, take",
            MatchRow::columns(view),
            view.is_visible()
        );
        let mut query = self.connection.prepare_cached(&select)?;
        // A map is built much faster from a sorted list than one entry at a time.
        let mut records = Vec::new();
        for row in query.query_map(params![cycle.event, cycle.number], MatchRow::read)? {
            let row = row?;
            if let Some(damage) = row.damage(cycle) {
                return Err(Error::organiser(format!(
                    "the database is damaged: a match of cycle {} has {damage}",
                    cycle.number
                )));
            }
            if row.is_vacated {
                if row.take <= MatchId::OUT_OF_SIGHT {
                    cycle.vacated.insert(row.slot, row.take);
                }
                continue;
            }
            cycle.last_played_round = cycle.last_played_round.max(row.slot.round);
            if row.record.teams.len() == 1 {
                cycle.solo_efforts.insert(row.slot, row.effort);
            }
            records.push((row.slot, row.record));
        }
        cycle.state.records = records.into_iter().collect();
        Ok(())
    }

    /// The round that the audience waits for the organiser to release, if there is one.
    pub fn held_round(&self, event: &str) -> Result<Option<u32>> {
        let select = "SELECT 1 FROM cycles WHERE event = ? AND is_open AND terms ->> 'hold'";
        if !self.exists(select, [event])? {
            return Ok(None);
        }
        let cycle = self.latest_cycle(event)?;
        let plan = cycle.plan();
        let held = plan.fixtures.first().filter(|next| cycle.is_held(next));
        Ok(held.map(|next| next.slot.round))
    }

    /// Notes that at least the first `rounds` of a Swiss are never to be paired again. Returns how
    /// many are so now.
    pub(crate) fn fix_rounds(&self, cycle: &Cycle, rounds: u32) -> Result<u32> {
        let update = "UPDATE cycles SET fixed_rounds = max(fixed_rounds, ?)
                      WHERE event = ? AND number = ? RETURNING fixed_rounds";
        let values = params![rounds, cycle.event, cycle.number];
        self.select_one(update, values, |row| row.get(0))
    }

    /// Writes nothing if nothing has changed, so that readers are not told of a new revision.
    pub(crate) fn update_cycle(&self, cycle: &Cycle, is_open: bool) -> Result<()> {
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
