//! What a reader of the store may see. Every query of matches goes by
//! [`Store::visibility_condition`], so standings, brackets, lists and logs all stop at the same
//! place.

use rusqlite::params;

use super::columns::{IS_MATCH, match_key, read_json};
use super::connection::{Audience, Store};
use crate::error::Result;
use crate::event::SeedScheme;
use crate::format::{FormatKind, Slot};
use crate::match_id::MatchId;

/// The match that is in a slot now, whatever its take.
pub(crate) struct MatchInSlot {
    pub id: MatchId,
    pub is_void: bool,
}

impl Store {
    /// Whether the event's matches are hidden from this audience until they are shown.
    pub fn hides(&self, event: &str) -> Result<bool> {
        match self.audience {
            Audience::Organiser => Ok(false),
            Audience::Projector => Ok(true),
            Audience::Public => {
                self.exists("SELECT 1 FROM events WHERE id = ? AND is_staged", [event])
            }
        }
    }

    /// The SQL condition that holds for the rows of `matches` that this audience may see.
    pub(super) fn visibility_condition(&self, event: &str) -> Result<&'static str> {
        Ok(if self.hides(event)? { "is_shown" } else { "1" })
    }

    /// Whether the audience has more of the event's cycles to come.
    pub fn is_under_way(&self, event: &str) -> Result<bool> {
        if self.open_cycle(event)?.is_some() {
            return Ok(true);
        }
        if !self.hides(event)? {
            return Ok(false);
        }
        let unshown =
            "SELECT 1 FROM matches WHERE event = ? AND cycle = ? AND NOT is_shown AND NOT vacated";
        self.exists(unshown, params![event, self.last_cycle(event)?])
    }

    /// How many of the event's matches the audience may see, void ones included.
    pub fn count_matches(&self, event: &str) -> Result<u64> {
        let is_visible = self.visibility_condition(event)?;
        let select = format!("SELECT count(*) FROM matches WHERE event = ? AND {is_visible}");
        let count: i64 = self.select_one(&select, [event], |row| row.get(0))?;
        Ok(count as u64)
    }

    /// Whether a match's seed is also that of a match that the audience has not seen played. A pair
    /// shares one seed, a round of solo play does too, and a gauntlet has the same seeds
    /// throughout.
    pub fn is_sealed(&self, id: &MatchId) -> Result<bool> {
        if self.audience == Audience::Organiser {
            return Ok(false);
        }
        let is_visible = self.visibility_condition(&id.event)?;
        let select = format!(
            "SELECT is_open, terms -> '$.format.kind', ifnull(terms -> '$.seed_scheme', '\"V1\"'), (
                 SELECT count(*) FROM matches
                 WHERE event = ?1 AND cycle = ?2 AND round = ?3 AND pairing = ?4
                     AND number IN (?5, ?5 + 1) AND NOT vacated AND {is_visible}
             ) FROM cycles WHERE event = ?1 AND number = ?2"
        );
        let first_of_pair = id.slot.number.saturating_sub(1) / 2 * 2 + 1;
        let values = params![
            id.event,
            id.cycle,
            id.slot.round,
            id.slot.pairing,
            first_of_pair
        ];
        let progress = self.select_one(&select, values, |row| {
            Ok(PairProgress {
                is_cycle_open: row.get(0)?,
                kind: read_json(row, 1)?,
                scheme: read_json(row, 2)?,
                visible_matches: row.get(3)?,
            })
        })?;
        let has_more_to_come =
            progress.is_cycle_open || (self.hides(&id.event)? && self.is_under_way(&id.event)?);
        let is_shared = progress.kind.is_solo() || progress.scheme.has_common_pairs(progress.kind);
        Ok(has_more_to_come && (is_shared || progress.visible_matches < 2))
    }

    /// The match in `slot`, whether or not it has been shown.
    pub(crate) fn match_in_slot(
        &self,
        event: &str,
        cycle: u32,
        slot: Slot,
    ) -> Result<Option<MatchInSlot>> {
        let select = "SELECT take, void IS NOT NULL FROM matches
                      WHERE (event, cycle, round, pairing, number) = (?, ?, ?, ?, ?)
                          AND NOT vacated";
        let values = params![event, cycle, slot.round, slot.pairing, slot.number];
        self.select_optional(select, values, |row| {
            let id = MatchId {
                event: event.into(),
                cycle,
                slot,
                take: row.get(0)?,
            };
            Ok(MatchInSlot {
                id,
                is_void: row.get(1)?,
            })
        })
    }

    /// Marks a match as shown.
    pub(crate) fn reveal(&self, id: &MatchId) -> Result<()> {
        let update = format!("UPDATE matches SET is_shown = 1 WHERE {IS_MATCH}");
        self.connection.execute(&update, match_key(id))?;
        Ok(())
    }

    /// Marks all of an event's matches as not shown.
    pub fn conceal(&self, event: &str) -> Result<()> {
        let update = "UPDATE matches SET is_shown = 0 WHERE event = ? AND is_shown";
        self.connection.execute(update, [event])?;
        Ok(())
    }
}

/// How much of a pair an audience has seen, and of what kind of cycle.
struct PairProgress {
    is_cycle_open: bool,
    kind: FormatKind,
    scheme: SeedScheme,
    visible_matches: u32,
}
