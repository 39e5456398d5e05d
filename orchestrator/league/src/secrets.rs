//! In a game with hidden information, matches on one seed have the same secrets. So a match that is
//! over must not be watched while another on its seed is still to be played.

use crate::cycle::Cycle;
use crate::error::Result;
use crate::format::Slot;
use crate::match_id::MatchId;
use crate::specs::SpecMaker;
use crate::store::{Store, View};

impl Store {
    /// Whether watching the match `id` would tell what is hidden in one that is not over.
    pub fn would_tell_secrets(&self, id: &MatchId) -> Result<bool> {
        if !self.is_open_with_secrets(&id.event, id.cycle)? {
            return Ok(false);
        }
        let cycle = self.ruled_cycle_in(View::Whole, &id.event, id.cycle)?;
        shares_seed_with_unplayed(&cycle, id.slot)
    }
}

fn shares_seed_with_unplayed(cycle: &Cycle, slot: Slot) -> Result<bool> {
    let specs = SpecMaker::new(&cycle.settings, &cycle.event, cycle.number, Vec::new())?;
    let seed = specs.seed_of(slot);
    let mut unplayed = cycle.plan().fixtures.into_iter();
    Ok(unplayed.any(|fixture| specs.seed_of(fixture.slot) == seed))
}
