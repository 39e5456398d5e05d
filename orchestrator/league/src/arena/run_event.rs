//! Playing one event to its end, without a daemon.

use std::time::Duration;

use mazearena_text::BadInput;

use super::data_folder::Arena;
use super::play_cycle::{CycleProgress, CycleStop};
use crate::error::Result;
use crate::event::Event;
use crate::ruling::is_start_requested;
use crate::standings::Standings;
use crate::store::Store;

/// How long the release of a held round can go unnoticed.
const RELEASE_POLL: Duration = Duration::from_millis(50);

/// What [`Arena::run_event`] reports as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunProgress {
    /// The event's last cycle had finished, and no other was asked for.
    AlreadyPlayed,
    /// A cycle has got this far.
    Playing(CycleProgress),
    /// Play has stopped, for whatever reason, an error included. It may go on later.
    Stopped,
    /// This round waits for the organiser's release.
    Held { round: u32 },
}

impl Arena {
    /// Plays an event to its end, waiting out held rounds, and returns its standings. It returns
    /// `None` if the arena is cancelled first.
    ///
    /// It goes on with a cycle that is under way. Otherwise it starts one if the event has had
    /// none, or if `new_cycle` or a ruling asks for one.
    pub fn run_event(
        &self,
        event: &Event,
        new_cycle: bool,
        report: &mut dyn FnMut(RunProgress),
    ) -> Result<Option<Standings>> {
        let store = self.store()?;
        let is_idle = store.open_cycle(&event.id)?.is_none();
        if is_idle && (new_cycle || is_cycle_owed(&store, event)?) {
            store.register(event)?;
            let begun = match self.begin_cycle(&store, event, None) {
                Err(_) if self.cancellation.is_cancelled() => return Ok(None),
                begun => begun?,
            };
            if begun.is_none() {
                return Err(BadInput::at(&event.path, "there are too few teams to play").into());
            }
        } else {
            self.check_unchanged(&store, event)?;
            store.register(event)?;
            if is_idle {
                report(RunProgress::AlreadyPlayed);
            }
        }

        while let Some(cycle) = store.open_cycle(&event.id)? {
            let history_mark = store.history_mark(&event.id)?;
            let halt = self.play_cycle(&store, event, cycle, &mut |pace| {
                report(RunProgress::Playing(pace))
            });
            report(RunProgress::Stopped);
            match halt? {
                CycleStop::Finished => {}
                CycleStop::Held(round) => {
                    report(RunProgress::Held { round });
                    self.wait_for_ruling(&store, event, history_mark)?;
                }
                CycleStop::Cancelled => return Ok(None),
            }
        }
        let stored_event = store.event(Some(&event.id))?;
        Ok(Some(Standings::of(&store, &stored_event)?))
    }

    /// Returns once the event's history has grown past `history_mark`, or the arena is cancelled.
    fn wait_for_ruling(&self, store: &Store, event: &Event, history_mark: i64) -> Result<()> {
        while store.history_mark(&event.id)? == history_mark && !self.cancellation.is_cancelled() {
            std::thread::sleep(RELEASE_POLL);
        }
        Ok(())
    }
}

/// Whether the event has had no cycle yet, or a ruling has asked for another.
fn is_cycle_owed(store: &Store, event: &Event) -> Result<bool> {
    Ok(store.last_cycle(&event.id)? == 0 || is_start_requested(store, &event.id)?)
}
