//! Which seeds are kept back from an audience, because they would predict a match.

use rusqlite::params;

use super::columns::read_json;
use super::connection::{Audience, Store};
use super::visibility::View;
use crate::error::Result;
use crate::event::SeedScheme;
use crate::format::FormatKind;
use crate::match_id::MatchId;

/// Says which matches of one event are sealed for one audience.
pub struct Seals<'a> {
    store: &'a Store,
    view: View,
    is_show_under_way: bool,
}

/// How much of a pair an audience has seen, and of what kind of cycle.
struct PairProgress {
    is_cycle_open: bool,
    kind: FormatKind,
    scheme: SeedScheme,
    visible_matches: u32,
    /// How many matches the pair has.
    seats: u32,
}

impl Store {
    pub fn seals(&self, event: &str) -> Result<Seals<'_>> {
        let view = self.view_of(event)?;
        Ok(Seals {
            store: self,
            view,
            is_show_under_way: view == View::Shown && self.is_under_way(event)?,
        })
    }
}

impl Seals<'_> {
    /// Whether a match's seed is also that of a match that the audience has not seen played. A pair
    /// shares one seed, a round of solo play does too, and a gauntlet has the same seeds
    /// throughout.
    pub fn is_sealed(&self, id: &MatchId) -> Result<bool> {
        if self.store.audience == Audience::Organiser {
            return Ok(false);
        }
        let progress = self.progress_of_pair(id)?;
        let has_more_to_come = progress.is_cycle_open || self.is_show_under_way;
        let is_shared = progress.kind.is_solo() || progress.scheme.has_common_pairs(progress.kind);
        Ok(has_more_to_come && (is_shared || progress.visible_matches < progress.seats))
    }

    fn progress_of_pair(&self, id: &MatchId) -> Result<PairProgress> {
        let is_visible = self.view.is_visible();
        let is_vacated = self.view.is_vacated();
        let select = format!(
            "SELECT is_open, terms -> '$.format.kind', ifnull(terms -> '$.seed_scheme', '\"V1\"'), (
                 SELECT count(*) FROM matches
                 WHERE event = ?1 AND cycle = ?2 AND round = ?3 AND pairing = ?4
                     AND (number - 1) / seats = (?5 - 1) / seats
                     AND number BETWEEN ?5 - seats AND ?5 + seats
                     AND NOT {is_vacated} AND {is_visible}
             ), seats FROM (
                 SELECT is_open, terms, ifnull(terms ->> '$.format.seats', 2) AS seats
                 FROM cycles WHERE event = ?1 AND number = ?2
             )"
        );
        let values = params![
            id.event,
            id.cycle,
            id.slot.round,
            id.slot.pairing,
            id.slot.number
        ];
        self.store.select_one(&select, values, |row| {
            Ok(PairProgress {
                is_cycle_open: row.get(0)?,
                kind: read_json(row, 1)?,
                scheme: read_json(row, 2)?,
                visible_matches: row.get(3)?,
                seats: row.get(4)?,
            })
        })
    }
}
