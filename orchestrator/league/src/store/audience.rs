//! What a reader of the store may see. Every query of matches goes by [`Store::in_sight`], so standings, brackets,
//! lists and logs all stop at the same place.

use rusqlite::{OptionalExtension, params, params_from_iter};

use super::matches::KEY;
use super::{MatchId, Store};
use crate::Result;

/// Whom a connection reads for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Sees everything.
    Organiser,
    /// Sees of a staged event only what has been shown.
    Public,
    /// Sees of any event only what has been shown.
    Projector,
}

impl Store {
    /// This connection, reading for `audience`.
    pub fn seen_by(self, audience: Audience) -> Store {
        Store { audience, ..self }
    }

    /// A new connection that sees everything.
    pub fn backstage(&self) -> Result<Store> {
        Store::open(&self.folder)
    }

    /// Whether the event's matches are out of sight until they are shown.
    pub fn hides(&self, event: &str) -> Result<bool> {
        if self.audience != Audience::Public {
            return Ok(self.audience == Audience::Projector);
        }
        let mut query = self
            .connection
            .prepare_cached("SELECT is_staged FROM events WHERE id = ?")?;
        Ok(query
            .query_row([event], |row| row.get(0))
            .optional()?
            .unwrap_or(false))
    }

    /// The condition on a row of `matches`.
    pub(super) fn in_sight(&self, event: &str) -> Result<&'static str> {
        Ok(if self.hides(event)? { "is_shown" } else { "1" })
    }

    /// Whether the audience has more of the event's cycles to come.
    pub fn is_under_way(&self, event: &str) -> Result<bool> {
        let unshown =
            "SELECT 1 FROM matches WHERE event = ? AND cycle = ? AND NOT is_shown AND NOT vacated";
        Ok(self.open_cycle(event)?.is_some()
            || (self.hides(event)?
                && self
                    .connection
                    .prepare_cached(unshown)?
                    .exists(params![event, self.last_cycle(event)?])?))
    }

    /// How many of the event's matches are in sight, void ones included.
    pub fn count_matches(&self, event: &str) -> Result<u64> {
        let select = format!(
            "SELECT count(*) FROM matches WHERE event = ? AND {}",
            self.in_sight(event)?
        );
        Ok(self
            .connection
            .prepare_cached(&select)?
            .query_row([event], |row| row.get::<_, i64>(0))? as u64)
    }

    /// Whether a match's seed is also that of a match that the audience has not seen played. A pair shares one seed,
    /// and so does a round of a time-trial.
    pub fn is_sealed(&self, id: &MatchId) -> Result<bool> {
        if self.audience == Audience::Organiser {
            return Ok(false);
        }
        let select = format!(
            "SELECT is_open, terms ->> '$.format.kind' = 'time-trial', (SELECT count(*) FROM matches WHERE event = ?1
             AND cycle = ?2 AND round = ?3 AND pairing = ?4 AND number IN (?5, ?5 + 1) AND NOT vacated AND {})
             FROM cycles WHERE event = ?1 AND number = ?2",
            self.in_sight(&id.event)?
        );
        let first = id.slot.number.saturating_sub(1) | 1;
        let values = params![id.event, id.cycle, id.slot.round, id.slot.pairing, first];
        let (is_open, is_trial, played): (bool, bool, u32) = self
            .connection
            .prepare_cached(&select)?
            .query_row(values, |row| row.try_into())?;
        let has_more = is_open || (self.hides(&id.event)? && self.is_under_way(&id.event)?);
        Ok(has_more && (is_trial || played < 2))
    }

    /// The match that now holds the place of `id`, whatever its take, and whether it is void.
    pub(crate) fn holder(&self, id: &MatchId) -> Result<Option<(MatchId, bool)>> {
        let select = "SELECT take, void IS NOT NULL FROM matches
                      WHERE (event, cycle, round, pairing, number) = (?, ?, ?, ?, ?) AND NOT vacated";
        let mut query = self.connection.prepare_cached(select)?;
        let found = query
            .query_row(params_from_iter(&id.key()[..5]), |row| row.try_into())
            .optional()?;
        Ok(found.map(|(take, is_void)| (MatchId { take, ..id.clone() }, is_void)))
    }

    /// Brings a match into the room's sight.
    pub(crate) fn reveal(&self, id: &MatchId) -> Result<()> {
        self.connection.execute(
            &format!("UPDATE matches SET is_shown = 1 WHERE {KEY}"),
            params_from_iter(id.key()),
        )?;
        Ok(())
    }

    /// Takes all of an event's matches out of the room's sight again.
    pub fn conceal(&self, event: &str) -> Result<()> {
        self.connection.execute(
            "UPDATE matches SET is_shown = 0 WHERE event = ? AND is_shown",
            [event],
        )?;
        Ok(())
    }
}
