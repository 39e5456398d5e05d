//! Plays one event's cycles, one after another, as they fall due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use crate::arena::{Arena, CycleStop};
use crate::error::{Error, Result};
use crate::event::Event;
use crate::hand_in::HandIn;
use crate::reloader::Reloader;
use crate::ruling::is_start_requested;
use crate::schedule::Schedule;
use crate::store::Store;

/// How often the clock and the rulings are looked at. A long sleep would miss a clock that was set,
/// or a suspend.
const TICK: Duration = Duration::from_millis(100);
/// How often a cycle that waits for the checks of uploads looks at them.
const UPLOAD_POLL: Duration = Duration::from_millis(250);
/// How long to wait after a failure, such as a full disk.
const RETRY_DELAY: Duration = Duration::from_secs(15);

/// The daemon's task that starts and plays the cycles of one event.
pub struct CycleScheduler {
    arena: Arc<Arena>,
    reloader: Arc<Reloader>,
    store: Store,
    /// Present while there is nothing to do.
    idle: Option<Idle>,
}

/// How things stood when the scheduler found nothing to do. A change in any of them wakes it.
struct Idle {
    event: Arc<Event>,
    history_mark: i64,
    /// The next firing, or a cup's deadline for uploads.
    wake_at: Option<Timestamp>,
}

impl CycleScheduler {
    pub fn new(arena: Arc<Arena>, reloader: Arc<Reloader>) -> Result<CycleScheduler> {
        Ok(CycleScheduler {
            store: arena.store()?,
            arena,
            reloader,
            idle: None,
        })
    }

    /// Runs until the arena is cancelled. Work that fails is logged and tried again.
    pub async fn run(mut self) -> Result<()> {
        let mut not_before = Instant::now();
        while !self.arena.cancellation.is_cancelled() {
            if Instant::now() < not_before || !self.may_have_work() {
                tokio::time::sleep(TICK).await;
                continue;
            }
            // The work blocks, so the scheduler moves to another thread for it, and comes back.
            let task = tokio::task::spawn_blocking(move || {
                let result = self.work();
                (self, result)
            });
            let (scheduler, result) = task.await.map_err(Error::lost_task)?;
            self = scheduler;
            if let Err(error) = result
                && !self.arena.cancellation.is_cancelled()
            {
                tracing::error!(
                    event = self.reloader.current().id,
                    "{error}; trying again in {} s",
                    RETRY_DELAY.as_secs()
                );
                not_before = Instant::now() + RETRY_DELAY;
            }
        }
        Ok(())
    }

    fn may_have_work(&self) -> bool {
        let Some(idle) = &self.idle else {
            return true;
        };
        let was_reloaded = !Arc::ptr_eq(&idle.event, &self.reloader.current());
        let is_time = idle
            .wake_at
            .is_some_and(|moment| moment <= Timestamp::now());
        was_reloaded || is_time || self.store.history_mark(&idle.event.id) != Ok(idle.history_mark)
    }

    /// Plays the open cycle, or else starts one that is due, or else goes idle.
    fn work(&mut self) -> Result<()> {
        let before = self.idle.take();
        let event = self.reloader.current();
        // This is read first, so that a ruling made during the work still wakes the scheduler.
        let history_mark = self.store.history_mark(&event.id)?;
        self.idle = match self.store.open_cycle(&event.id)? {
            Some(cycle) => self.play(event, cycle, history_mark)?,
            None => self.start_if_due(before, history_mark)?,
        };
        Ok(())
    }

    /// Returns what to wait for, if a round is held.
    fn play(&self, event: Arc<Event>, cycle: u32, history_mark: i64) -> Result<Option<Idle>> {
        let id = event.id.as_str();
        let mut matches = 0;
        let halt = self
            .arena
            .play_cycle(&self.store, &event, cycle, &mut |pace| {
                matches = pace.played;
            })?;
        match halt {
            CycleStop::Finished => {
                tracing::info!(event = id, cycle, matches, "cycle finished");
                Ok(None)
            }
            CycleStop::Held(round) => {
                tracing::info!(
                    event = id,
                    cycle,
                    round,
                    "the round is held until it is released"
                );
                Ok(Some(Idle {
                    event,
                    history_mark,
                    wake_at: None,
                }))
            }
            CycleStop::Cancelled => Ok(None),
        }
    }

    /// Whether an upload that met the deadline has yet to be stored or checked. It passes from the
    /// one state to the other, so they are looked at in that order.
    fn has_unchecked_uploads(&self, event: &Event) -> Result<bool> {
        Ok(self.reloader.has_uploads_being_stored() || self.store.awaits_uploads(event)?)
    }

    /// Returns what to wait for, if there is nothing more to do now.
    fn start_if_due(&self, before: Option<Idle>, mut history_mark: i64) -> Result<Option<Idle>> {
        // File events can be missed, so a cycle never starts without a fresh look.
        let event = self.reloader.reload();
        let store = &self.store;
        let id = event.id.as_str();
        let handled_until = store.event(Some(id))?.handled_until;
        let due = match &event.schedule {
            Some(schedule) => schedule.due(handled_until, Timestamp::now()),
            None => None,
        };

        let deadline = if event.is_cup() {
            HandIn::of(store, &event)?.start_of_cup(&event)
        } else {
            event.upload_deadline()
        };
        let is_past_deadline = deadline.is_some_and(|deadline| deadline <= Timestamp::now());
        let is_new_cup = event.is_cup() && store.last_cycle(id)? == 0;
        // A cup that takes uploads waits for its deadline, or without one, for the organiser.
        let is_cup_due = is_new_cup && (event.uploads.is_none() || is_past_deadline);

        if due.is_some() || is_cup_due || is_start_requested(store, id)? {
            if is_past_deadline && self.has_unchecked_uploads(&event)? {
                std::thread::sleep(UPLOAD_POLL);
                return Ok(None);
            }
            let begun = self.arena.begin_cycle(store, &event, due)?;
            if let Some(cycle) = begun {
                tracing::info!(event = id, cycle, "cycle started");
                return Ok(None);
            }
        }
        if is_cup_due {
            // The cup was skipped for want of teams. The record of that must not wake the
            // scheduler, or it would try again at once.
            history_mark = store.history_mark(id)?;
        }

        let mut wake_at = None;
        if let Some(schedule) = &event.schedule {
            wake_at = schedule.next_after(due.map_or(handled_until, |due| due.last));
            if before.is_none_or(|before| before.wake_at != wake_at) {
                log_next_firing(id, schedule, wake_at);
            }
        } else if is_new_cup && !is_past_deadline {
            wake_at = deadline;
        }
        Ok(Some(Idle {
            event,
            history_mark,
            wake_at,
        }))
    }
}

fn log_next_firing(event: &str, schedule: &Schedule, next: Option<Timestamp>) {
    match next {
        Some(next) => tracing::info!(event, "the next cycle fires {}", schedule.show(next)),
        None => tracing::info!(event, "the schedule has ended"),
    }
}
