//! Events in the store.

use jiff::Timestamp;
use mazearena_text::unknown;
use rusqlite::{Row, params};

use super::columns::{from_unix_seconds, read_json, to_json};
use super::connection::Store;
use crate::commitment::{GradingTerms, SeedUse};
use crate::error::{Error, Result};
use crate::event::{CycleSettings, Event, HandInTerms};
use crate::format::FormatKind;
use crate::history::HistoryAction;

/// An event as the store knows it.
#[derive(Clone, Debug)]
pub struct StoredEvent {
    pub id: String,
    pub name: String,
    /// The latest that the event file gave.
    pub terms: CycleSettings,
    /// The description of a league's schedule.
    pub schedule: Option<String>,
    pub counts_from: Option<Timestamp>,
    /// Every firing up to here has been played or skipped.
    pub handled_until: Timestamp,
    pub is_staged: bool,
    /// Whether only its teams and the organiser may see its results.
    pub is_private: bool,
    pub hand_in: HandInTerms,
}

impl StoredEvent {
    /// Whether it has no schedule.
    pub fn is_cup(&self) -> bool {
        self.schedule.is_none()
    }

    /// Whether the standings are over every cycle, given the format of the latest. A cup with a
    /// bracket is won in its latest one. A staged cup is won in its show, which is of the latest.
    pub(crate) fn adds_up_cycles(&self, latest: FormatKind) -> bool {
        let is_won_in_one = self.is_staged || latest.has_bracket();
        !(self.is_cup() && is_won_in_one)
    }

    /// Whether a cycle that fired then counts, and is not practice.
    pub fn counts(&self, fired: Timestamp) -> bool {
        self.counts_from.is_none_or(|from| fired >= from)
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<StoredEvent> {
        Ok(StoredEvent {
            id: row.get(0)?,
            name: row.get(1)?,
            terms: read_json(row, 2)?,
            schedule: row.get(3)?,
            counts_from: row.get::<_, Option<i64>>(4)?.map(from_unix_seconds),
            handled_until: from_unix_seconds(row.get(5)?),
            is_staged: row.get(6)?,
            is_private: row.get(7)?,
            hand_in: read_json(row, 8)?,
        })
    }
}

impl Store {
    /// Every event, by id.
    pub fn events(&self) -> Result<Vec<StoredEvent>> {
        let select = "SELECT id, name, terms, schedule, counts_from, accounted, is_staged,
                is_private, hand_in
                      FROM events ORDER BY id";
        self.select_all(select, [], StoredEvent::read)
    }

    /// The event `id`, or without an id, the only one.
    pub fn event(&self, id: Option<&str>) -> Result<StoredEvent> {
        let events = self.events()?;
        if events.is_empty() {
            let folder = self.folder.display();
            return Err(Error::organiser(format!(
                "{folder} has no event yet; `run`, `serve` or `grade` enters one"
            )));
        }
        let ids: Vec<&str> = events.iter().map(|event| event.id.as_str()).collect();
        match id {
            Some(id) => match events.iter().find(|event| event.id == id) {
                Some(event) => Ok(event.clone()),
                None => Err(Error::organiser(unknown("event", id, ids))),
            },
            None if events.len() == 1 => Ok(events[0].clone()),
            None => Err(Error::organiser(format!(
                "choose an event with --event: {}",
                ids.join(", ")
            ))),
        }
    }

    /// Notes what the event's file now says, records any change of rules, and commits to its
    /// rubric.
    pub fn register(&self, event: &Event) -> Result<()> {
        // Copying a game or staff bots can take a while, so it is done before the store is locked.
        self.keep_game_files(event)?;
        let mut grading_terms = None;
        if let Some(grading) = &event.grading {
            let (terms, _) = GradingTerms::of(event, grading, SeedUse::Marks, &self.snapshots())?;
            grading_terms = Some(terms);
        }
        self.write(|| {
            let select = "SELECT terms FROM events WHERE id = ?";
            let before: Option<CycleSettings> =
                self.select_optional(select, [&event.id], |row| read_json(row, 0))?;
            self.save_event(event)?;
            self.save_game(event)?;
            if let Some(before) = before
                && let Some(changes) = event.after_move(before).describe_changes(&event.terms)
            {
                tracing::info!(
                    event = event.id,
                    "the rules have changed for the next cycle: {changes}"
                );
                self.add_to_history(&event.id, &HistoryAction::RulesChanged, &changes)?;
            }
            if let Some(terms) = &grading_terms {
                self.commit(terms)?;
            }
            Ok(())
        })
    }

    /// A new schedule owes no past firings, so it counts as handled until now.
    fn save_event(&self, event: &Event) -> Result<()> {
        let upsert = "INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
                      ON CONFLICT DO UPDATE SET
                          name = ?2, terms = ?3, accounted = iif(schedule IS ?4, accounted, ?6),
                          schedule = ?4, counts_from = ?5, is_staged = ?7, hand_in = ?8, is_private = ?9";
        let schedule = event.schedule.as_ref();
        let counts_from = schedule.and_then(|schedule| schedule.counts_from);
        let values = params![
            event.id,
            event.name,
            to_json(&event.terms),
            schedule.map(|schedule| &schedule.description),
            counts_from.map(Timestamp::as_second),
            Timestamp::now().as_second(),
            event.is_staged,
            to_json(&event.hand_in),
            event.is_private,
        ];
        self.connection.execute(upsert, values)?;
        Ok(())
    }

    /// Notes that every firing up to `moment` has been played or skipped.
    pub(crate) fn set_handled_until(&self, event: &str, moment: Timestamp) -> Result<()> {
        let update = "UPDATE events SET accounted = ? WHERE id = ?";
        self.connection
            .execute(update, params![moment.as_second(), event])?;
        Ok(())
    }
}
