//! Plays one event's cycles, one after another, as they fall due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;

use crate::event::Event;
use crate::reloader::Reloader;
use crate::ruling::is_start_requested;
use crate::store::Store;
use crate::{Arena, Halt};

/// How often the wall clock and the rulings are looked at. A long sleep would miss a clock that was set, or a suspend.
const TICK: Duration = Duration::from_millis(100);
/// How long to wait after the host has failed, such as with a full disk.
const RETRY: Duration = Duration::from_secs(15);

pub struct CycleScheduler {
    arena: Arc<Arena>,
    reloader: Arc<Reloader>,
    store: Store,
    /// What there was when it last found nothing to do.
    idle: Option<Idle>,
}

struct Idle {
    event: Arc<Event>,
    history_mark: i64,
    next_firing: Option<Timestamp>,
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

    /// Runs until the host is told to stop.
    pub async fn keep(mut self) -> Result<()> {
        let mut not_before = Instant::now();
        while !self.arena.cancellation.is_cancelled() {
            if Instant::now() >= not_before && self.has_news() {
                let outcome;
                (outcome, self) = tokio::task::spawn_blocking(move || (self.work(), self)).await?;
                if let Err(error) = outcome {
                    tracing::error!(
                        event = self.reloader.current().id,
                        "{error}; trying again in {} s",
                        RETRY.as_secs()
                    );
                    not_before = Instant::now() + RETRY;
                }
            } else {
                tokio::time::sleep(TICK).await;
            }
        }
        Ok(())
    }

    fn has_news(&self) -> bool {
        self.idle.as_ref().is_none_or(|idle| {
            !Arc::ptr_eq(&idle.event, &self.reloader.current())
                || idle
                    .next_firing
                    .is_some_and(|next| next <= Timestamp::now())
                || self.store.history_mark(&idle.event.id) != Ok(idle.history_mark)
        })
    }

    /// Plays the open cycle, or else starts one that is due, or else goes idle.
    fn work(&mut self) -> crate::Result<()> {
        let before = self.idle.take();
        let event = self.reloader.current();
        let store = &self.store;
        let id = event.id.as_str();
        let history_mark = store.history_mark(&event.id)?;
        if let Some(cycle) = store.open_cycle(id)? {
            let mut matches = 0;
            match self
                .arena
                .play_cycle(store, id, cycle, event.concurrency, &mut |pace| {
                    matches = pace.played
                })? {
                Halt::Finished => tracing::info!(event = id, cycle, matches, "cycle finished"),
                Halt::Held(round) => {
                    tracing::info!(
                        event = id,
                        cycle,
                        round,
                        "the round is held until it is released"
                    );
                    self.idle = Some(Idle {
                        event,
                        history_mark,
                        next_firing: None,
                    });
                }
                Halt::Stopped => {}
            }
            return Ok(());
        }

        // File events can be missed, so a cycle never starts without a fresh look.
        let event = self.reloader.reload();
        let accounted = store.event(Some(id))?.accounted;
        let due = event
            .schedule
            .as_ref()
            .and_then(|schedule| schedule.due(accounted, Timestamp::now()));
        let is_new_cup = event.schedule.is_none() && store.last_cycle(id)? == 0;
        // A cup that takes uploads waits for its deadline, or without one, for the organiser.
        let deadline = event.uploads.and_then(|uploads| uploads.deadline);
        let now = Timestamp::now();
        let has_closed = deadline.is_some_and(|deadline| deadline <= now);
        if has_closed && self.reloader.has_uploads_in_trial() {
            std::thread::sleep(TICK);
            return Ok(());
        }
        let is_cup_due = is_new_cup && (event.uploads.is_none() || has_closed);
        if (due.is_some() || is_cup_due || is_start_requested(store, id)?)
            && let Some(cycle) = self.arena.begin_cycle(store, &event, due)?
        {
            tracing::info!(event = id, cycle, "cycle started");
            return Ok(());
        }
        let next_firing = event
            .schedule
            .as_ref()
            .and_then(|schedule| schedule.next_after(due.map_or(accounted, |due| due.last)));
        if let Some(schedule) = event
            .schedule
            .as_ref()
            .filter(|_| before.is_none_or(|before| before.next_firing != next_firing))
        {
            match next_firing {
                Some(next) => {
                    tracing::info!(event = id, "the next cycle fires {}", schedule.show(next))
                }
                None => tracing::info!(event = id, "the schedule has ended"),
            }
        }
        let next_firing = next_firing.or(deadline.filter(|_| is_new_cup && !has_closed));
        let history_mark = if is_cup_due {
            store.history_mark(id)?
        } else {
            history_mark
        };
        self.idle = Some(Idle {
            event,
            history_mark,
            next_firing,
        });
        Ok(())
    }
}
