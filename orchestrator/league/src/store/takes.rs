//! Where each stored match stands in its cycle's timeline. A match's result never changes, but this
//! does.

use mazearena_referee::bot::Entrant;
use rusqlite::{Row, params};

use super::columns::{read_json, read_optional_json, to_json};
use super::connection::Store;
use super::seating::{SEATING_COLUMNS, Seating, first_two, table_json};
use crate::error::Result;
use crate::format::{BySeat, Fixture, Slot, TeamIndex};
use crate::match_id::MatchId;

/// Why a match does not count, if the organiser has not ruled on the match itself.
pub(crate) const RESULT_CHANGED: &str = "a result that led to it has changed";
const PLAYED_AHEAD: &str = "it was played ahead of the show, and a ruling has set it aside";

/// One playing of a slot, without its result.
#[derive(Clone, Debug)]
pub(crate) struct Take {
    pub id: MatchId,
    /// Tells it from every other, even if its id changes.
    pub key: i64,
    /// In seat order.
    pub teams: BySeat<TeamIndex>,
    /// As in its [`Fixture`].
    pub absent: Vec<TeamIndex>,
    /// The reason of the ruling that made it void.
    pub void: Option<String>,
    pub place: Place,
    /// Each seat's bot. It is noted when the match leaves the timeline.
    pub played_by: Option<Vec<Entrant>>,
    pub is_shown: bool,
    /// Whether it has been shown, and is not part of the timeline as far as the show has got.
    pub is_vacated_in_show: bool,
    /// By seat: whether the team withdrew before the show had reached it.
    pub withdrew: Vec<bool>,
}

/// Whether a take is in its cycle's timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    InTimeline,
    /// The timeline has no place for it now. It comes back if that changes.
    SetAside,
    /// The organiser has ruled that another take replaces it.
    Replaced,
}

/// Which of a cycle's takes to fetch.
#[derive(Clone, Copy)]
pub(crate) enum TakeFilter {
    All,
    InSlot(Slot),
    SetAside,
    /// Those that have been shown, and are out of the timeline or of the show's part of it.
    ShownAndVacated,
}

impl TakeFilter {
    fn condition(self) -> String {
        match self {
            TakeFilter::All => "1".into(),
            TakeFilter::InSlot(Slot {
                round,
                pairing,
                number,
            }) => format!("(round, pairing, number) = ({round}, {pairing}, {number})"),
            TakeFilter::SetAside => "is_set_aside".into(),
            TakeFilter::ShownAndVacated => "is_shown AND (vacated OR is_vacated_in_show)".into(),
        }
    }
}

impl Take {
    pub fn fixture(&self) -> Fixture {
        Fixture {
            slot: self.id.slot,
            teams: self.teams.clone(),
            absent: self.absent.clone(),
        }
    }

    /// Whether it is part of the timeline as far as the show has got.
    pub fn is_in_show(&self) -> bool {
        self.is_shown && !self.is_vacated_in_show
    }

    fn read(row: &Row<'_>, event: &str, cycle: u32) -> rusqlite::Result<Take> {
        let Seating { teams, absent } = Seating::read(row, 2)?;
        let mut withdrew = match read_optional_json(row, 1)? {
            Some(table) => table,
            None => vec![row.get("withdrew0")?, row.get("withdrew1")?],
        };
        withdrew.resize(teams.len(), false);
        let place = match (row.get("vacated")?, row.get("is_set_aside")?) {
            (false, _) => Place::InTimeline,
            (true, true) => Place::SetAside,
            (true, false) => Place::Replaced,
        };
        Ok(Take {
            id: MatchId {
                event: event.into(),
                cycle,
                slot: Slot::new(row.get("round")?, row.get("pairing")?, row.get("number")?),
                take: row.get("take")?,
            },
            key: row.get("details")?,
            teams,
            absent,
            void: row.get("void")?,
            place,
            played_by: read_json(row, 0)?,
            is_shown: row.get("is_shown")?,
            is_vacated_in_show: row.get("is_vacated_in_show")?,
            withdrew,
        })
    }
}

/// Why the match `id` does not count, if it has left the timeline with no ruling of its own.
pub(crate) fn why_set_aside(id: &MatchId) -> &'static str {
    if id.is_out_of_sight() {
        PLAYED_AHEAD
    } else {
        RESULT_CHANGED
    }
}

impl Store {
    /// Some of a cycle's takes, in the order of their ids, whether or not they have been shown.
    pub(crate) fn takes(&self, event: &str, cycle: u32, filter: TakeFilter) -> Result<Vec<Take>> {
        let select = format!(
            "SELECT ifnull(played_by, 'null'), table_withdrew, {SEATING_COLUMNS},
                 round, pairing, number, take, details, void, vacated, is_set_aside, is_shown,
                 is_vacated_in_show, withdrew0, withdrew1
             FROM matches WHERE event = ? AND cycle = ? AND {}
             ORDER BY round, pairing, number, take",
            filter.condition()
        );
        self.select_all(&select, params![event, cycle], |row| {
            Take::read(row, event, cycle)
        })
    }

    /// The take that the timeline has in `slot`, whether or not it has been shown.
    pub(crate) fn take_in_slot(&self, event: &str, cycle: u32, slot: Slot) -> Result<Option<Take>> {
        let mut takes = self
            .takes(event, cycle, TakeFilter::InSlot(slot))?
            .into_iter();
        Ok(takes.find(|take| take.place == Place::InTimeline))
    }

    /// Stores the changes that have been made to a take.
    pub(crate) fn save_take(&self, take: &Take) -> Result<()> {
        let update = "UPDATE matches SET
                          take = ?, void = ?, vacated = ?, is_set_aside = ?, played_by = ?,
                          is_shown = ?, is_vacated_in_show = ?, withdrew0 = ?, withdrew1 = ?,
                          table_withdrew = ?
                      WHERE (event, cycle, round, pairing, number, details) = (?, ?, ?, ?, ?, ?)";
        let id = &take.id;
        let [withdrew0, withdrew1] = first_two(&take.withdrew);
        let values = params![
            id.take,
            take.void,
            take.place != Place::InTimeline,
            take.place == Place::SetAside,
            take.played_by.as_ref().map(to_json),
            take.is_shown,
            take.is_vacated_in_show,
            withdrew0,
            withdrew1,
            table_json(&take.withdrew),
            id.event,
            id.cycle,
            id.slot.round,
            id.slot.pairing,
            id.slot.number,
            take.key,
        ];
        self.connection.prepare_cached(update)?.execute(values)?;
        Ok(())
    }

    /// The log of the take that has `key`, whether or not it has been shown.
    pub(crate) fn log_of_take(&self, key: i64) -> Result<Vec<u8>> {
        self.select_one("SELECT log FROM details WHERE id = ?", [key], |row| {
            row.get(0)
        })
    }
}
