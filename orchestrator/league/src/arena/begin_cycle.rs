//! Starting a cycle.

use jiff::Timestamp;
use mazearena_text::count;

use super::data_folder::Arena;
use crate::error::Result;
use crate::event::Event;
use crate::history::HistoryAction;
use crate::schedule::{DueFirings, Schedule};
use crate::store::Store;

impl Arena {
    /// Starts the event's next cycle with snapshots of its bots, for the firings in `due` or else
    /// on request. Returns its number, or `None` if too few teams are there to play.
    pub fn begin_cycle(
        &self,
        store: &Store,
        event: &Event,
        due: Option<DueFirings>,
    ) -> Result<Option<u32>> {
        let entrants = self.entrants(store, event)?;
        // The snapshots must be on the disk before a cycle refers to them.
        for entrant in &entrants {
            self.snapshots.sync(entrant)?;
        }
        store.write(|| {
            if let (Some(due), Some(schedule)) = (due, &event.schedule) {
                mark_handled(store, event, schedule, due)?;
            }
            if entrants.len() < event.terms.format.kind.seats() {
                let teams = count(entrants.len(), "team");
                let reason = format!("skipped a cycle, since there is only {teams} to play it");
                record_skip(store, event, &reason)?;
                return Ok(None);
            }
            let fired = due.map_or_else(Timestamp::now, |due| due.last);
            let number = store.add_cycle(event, fired, &entrants)?;
            Ok(Some(number))
        })
    }
}

fn mark_handled(store: &Store, event: &Event, schedule: &Schedule, due: DueFirings) -> Result<()> {
    store.set_handled_until(&event.id, due.last)?;
    if due.skipped > 0 {
        let skipped = count(due.skipped, "firing");
        let first = schedule.show(due.first);
        let last = schedule.show(due.last);
        let reason = format!("skipped {skipped} from {first} on, and caught up once for {last}");
        record_skip(store, event, &reason)?;
    }
    Ok(())
}

fn record_skip(store: &Store, event: &Event, reason: &str) -> Result<()> {
    tracing::warn!(event = event.id, "{reason}");
    store.add_to_history(&event.id, &HistoryAction::Skipped, reason)
}
