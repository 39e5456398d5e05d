//! What a reader of the store may see. Every query of matches goes by a [`View`], so standings,
//! brackets, lists and logs all stop at the same place.

use rusqlite::params;

use super::columns::to_json;
use super::connection::{Audience, Store};
use super::seating::IS_NOT_STRUCK;
use crate::error::Result;
use crate::history::TeamStatuses;

/// How much of a cycle's timeline is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Whole,
    /// Its beginning, as far as the show has got.
    Shown,
}

impl View {
    /// The SQL condition that holds for the rows of `matches` that are seen.
    pub(super) fn is_visible(self) -> &'static str {
        match self {
            View::Whole => "1",
            View::Shown => "is_shown",
        }
    }

    /// The SQL condition that holds for those of them that are seen to have left the timeline.
    pub(super) fn is_vacated(self) -> &'static str {
        match self {
            View::Whole => "vacated",
            View::Shown => "is_vacated_in_show",
        }
    }
}

impl Store {
    /// Whether the event's matches are hidden from this audience until they are shown.
    pub fn hides(&self, event: &str) -> Result<bool> {
        match self.audience {
            Audience::Organiser => Ok(false),
            Audience::Projector => Ok(true),
            Audience::Public => self.is_staged(event),
        }
    }

    pub(crate) fn is_staged(&self, event: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM events WHERE id = ? AND is_staged", [event])
    }

    /// This audience's view of an event.
    pub(super) fn view_of(&self, event: &str) -> Result<View> {
        Ok(if self.hides(event)? {
            View::Shown
        } else {
            View::Whole
        })
    }

    /// The same for one cycle. A show is of the latest cycle, and begins from what is public of the
    /// earlier ones.
    pub(super) fn view_of_cycle(&self, event: &str, number: u32) -> Result<View> {
        let is_before_show =
            self.audience == Audience::Projector && number < self.last_cycle(event)?;
        if is_before_show && !self.is_staged(event)? {
            return Ok(View::Whole);
        }
        self.view_of(event)
    }

    /// How many of the event's matches the audience may see, void ones included.
    pub fn count_matches(&self, event: &str) -> Result<u64> {
        let is_visible = self.view_of(event)?.is_visible();
        let select = format!("SELECT count(*) FROM matches WHERE event = ? AND {is_visible}");
        let count: i64 = self.select_one(&select, [event], |row| row.get(0))?;
        Ok(count as u64)
    }

    /// Whether the audience has more of the event to come.
    pub fn is_under_way(&self, event: &str) -> Result<bool> {
        if self.hides(event)? {
            return self.has_more_to_show(event);
        }
        Ok(self.open_cycle(event)?.is_some())
    }

    /// Whether the latest cycle has matches that its show has yet to reach. Every page asks this, so
    /// it is answered without planning the cycle.
    pub fn has_more_to_show(&self, event: &str) -> Result<bool> {
        let select = format!(
            "
            WITH struck AS (
                SELECT place FROM entries
                WHERE event = ?1 AND cycle = ?2 AND team IN (SELECT value FROM json_each(?3))
            )
            SELECT 1 FROM cycles WHERE event = ?1 AND number = ?2 AND is_open
            UNION ALL
            SELECT 1 FROM matches
            WHERE event = ?1 AND cycle = ?2 AND NOT vacated AND (NOT is_shown OR is_vacated_in_show)
                AND {IS_NOT_STRUCK}"
        );
        self.read(|| {
            let history = self.history(event)?;
            let disqualified = to_json(TeamStatuses::now(&history).disqualified());
            self.exists(
                &select,
                params![event, self.last_cycle(event)?, disqualified],
            )
        })
    }

    /// Whether the show has reached any match of a cycle.
    pub(crate) fn has_shown_any(&self, event: &str, cycle: u32) -> Result<bool> {
        let select = "SELECT 1 FROM matches WHERE event = ? AND cycle = ? AND is_shown";
        self.exists(select, params![event, cycle])
    }

    /// Marks all of an event's matches as not shown.
    pub fn conceal(&self, event: &str) -> Result<()> {
        let update =
            "UPDATE matches SET is_shown = 0, is_vacated_in_show = 0 WHERE event = ? AND is_shown";
        self.connection.execute(update, [event])?;
        Ok(())
    }
}
