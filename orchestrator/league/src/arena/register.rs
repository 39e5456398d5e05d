//! Entering events in the store, unless their files have changed in a way that is not allowed.

use mazearena_text::BadInput;

use super::data_folder::Arena;
use crate::error::Result;
use crate::event::Event;
use crate::store::Store;

impl Arena {
    /// Enters the events that are to be served in the store, in order. It stops at a cup that has
    /// started under other rules.
    pub fn register(&self, events: &[Event]) -> Result<()> {
        let store = self.store()?;
        for event in events {
            // A league's edits are for its next cycle, but a cup has only the one.
            if event.is_cup() {
                self.check_unchanged(&store, event)?;
            }
            store.register(event)?;
        }
        Ok(())
    }

    /// Refuses an event file that would change the rules of a cycle that is under way, or of a cup
    /// that has started.
    pub fn check_unchanged(&self, store: &Store, event: &Event) -> Result<()> {
        let last = store.last_cycle(&event.id)?;
        if last == 0 {
            return Ok(());
        }
        let are_rules_fixed = event.is_cup() || store.open_cycle(&event.id)? == Some(last);
        if !are_rules_fixed {
            return Ok(());
        }
        let settings = match store.mended_cycle(event)? {
            Some((_, mended)) => mended,
            None => store.cycle(&event.id, last, &[])?.settings,
        };
        let Some(changes) = event.after_move(settings).describe_changes(&event.terms) else {
            return Ok(());
        };
        let cause = format!(
            "cycle {last} has already started under other rules: {changes}. \
             Change it back, or play it afresh under another file name or in another data folder"
        );
        Err(BadInput::at(&event.path, cause).into())
    }
}
