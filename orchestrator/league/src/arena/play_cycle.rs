//! Plays a cycle, one batch of matches after another. A pool of threads, or a dispatcher, plays
//! each batch, and the calling thread stores the results.

use std::sync::mpsc;
use std::thread;

use mazearena_text::BadInput;

use super::builds::CycleBuilds;
use super::data_folder::Arena;
use super::match_batch::{BatchRunner, MatchBatch};
use super::store_results::{BACKLOG, store_results};
use crate::cycle::Cycle;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::specs::SpecMaker;
use crate::store::Store;
use crate::timeline::{Reconciled, reconcile};

/// Why playing a cycle came to a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CycleStop {
    Finished,
    /// This round waits for the organiser's release.
    Held(u32),
    /// The arena was cancelled.
    Cancelled,
}

/// How far a cycle has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CycleProgress {
    pub played: u64,
    /// About how many matches the cycle has in all.
    pub total: u64,
}

impl Arena {
    /// Plays what is left of a cycle, reporting how far it has got as results are stored.
    pub fn play_cycle(
        &self,
        store: &Store,
        event: &Event,
        number: u32,
        report: &mut dyn FnMut(CycleProgress),
    ) -> Result<CycleStop> {
        let teams = store.team_count(&event.id, number)?;
        let builds = CycleBuilds::new(self, teams);
        thread::scope(|scope| {
            let prepare = |cycle: &Cycle| {
                let specs = self.specs_of(store, event, cycle)?;
                builds.start(scope, self, cycle, &specs.rules);
                Ok(specs)
            };
            let stop = self.play_batches(store, event, number, &builds, &prepare, report);
            builds.stop();
            stop
        })
    }

    /// `prepare` is called before the first batch.
    fn play_batches(
        &self,
        store: &Store,
        event: &Event,
        number: u32,
        builds: &CycleBuilds,
        prepare: &dyn Fn(&Cycle) -> Result<SpecMaker>,
        report: &mut dyn FnMut(CycleProgress),
    ) -> Result<CycleStop> {
        let concurrency = event.concurrency;
        let event = event.id.as_str();
        let mut prepared = None;
        while !self.cancellation.is_cancelled() {
            // One transaction, so that no ruling comes between the plan and the mark.
            let (cycle, plan, history_mark) = store.write(|| {
                let Reconciled { cycle, plan, .. } = reconcile(store, event, number)?;
                Ok((cycle, plan, store.history_mark(event)?))
            })?;
            let played = cycle.state.records.len() as u64;
            let mut progress = CycleProgress {
                played,
                total: played + plan.matches_left(),
            };
            report(progress);

            let mut fixtures = plan.fixtures;
            let Some(first) = fixtures.first() else {
                if let Some(remote) = &self.remote {
                    remote.dispatcher.close(&remote.event_key(event));
                }
                return Ok(CycleStop::Finished);
            };
            if cycle.is_held(first) {
                return Ok(CycleStop::Held(first.slot.round));
            }
            fixtures.retain(|fixture| !cycle.is_held(fixture));

            let specs = match &prepared {
                Some(specs) => specs,
                None => prepared.insert(prepare(&cycle)?),
            };
            let batch = MatchBatch::new(&cycle, &fixtures, specs, builds, history_mark);
            let played = self.play_batch(store, &batch, concurrency, &mut |stored| {
                progress.played += stored;
                report(progress);
            });
            if let Err(Error::Organiser(BadInput(cause))) = &played
                && cycle.settings.outside.is_some()
            {
                store.note_game_failure(event, number)?;
                let advice = "Mend the game or its rules. The cycle then goes on from here";
                return Err(Error::organiser(format!("{cause}\n{advice}")));
            }
            played?;
        }
        Ok(CycleStop::Cancelled)
    }

    fn specs_of(&self, store: &Store, event: &Event, cycle: &Cycle) -> Result<SpecMaker> {
        let settings = event.after_move(cycle.settings.clone());
        let specs = SpecMaker::new(&settings, &event.id, cycle.number, store.maps_of(cycle)?)?;
        // No bot must lose for a path that the organiser has taken away since the cycle began.
        if self.remote.is_none()
            && let Err(error) = specs.rules.check_host()
        {
            let cause = format!("in cycle {}, {}", cycle.number, error.message);
            return Err(BadInput::at(&event.path, cause).into());
        }
        Ok(specs)
    }

    fn play_batch(
        &self,
        store: &Store,
        batch: &MatchBatch<'_>,
        concurrency: usize,
        report: &mut dyn FnMut(u64),
    ) -> Result<()> {
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(BACKLOG);
            let runner = BatchRunner {
                arena: self,
                batch,
                results: sender,
            };
            if let Some(remote) = &self.remote {
                let event_key = remote.event_key(&batch.cycle.event);
                scope.spawn(move || remote.dispatcher.play(&event_key, &runner));
            } else {
                let threads = self
                    .host
                    .max_concurrent_matches(concurrency)
                    .min(batch.fixtures.len());
                for runner in std::iter::repeat_n(runner, threads) {
                    scope.spawn(move || runner.play_locally());
                }
            }
            store_results(store, batch, receiver, &self.cancellation, report)
        })
    }
}
