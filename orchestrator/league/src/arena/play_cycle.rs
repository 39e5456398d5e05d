//! Plays a cycle, one batch of matches after another. A pool of threads, or a dispatcher, plays
//! each batch, and the calling thread stores the results.

use std::sync::mpsc;
use std::thread;

use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::rules::Rules;

use super::data_folder::Arena;
use super::match_batch::{BatchRunner, MatchBatch};
use super::store_results::{BACKLOG, store_results};
use crate::cycle::Cycle;
use crate::error::Result;
use crate::specs::SpecMaker;
use crate::store::Store;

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
        event: &str,
        number: u32,
        concurrency: usize,
        report: &mut dyn FnMut(CycleProgress),
    ) -> Result<CycleStop> {
        let mut prepared = None;
        while !self.cancellation.is_cancelled() {
            // One transaction, so that no ruling comes between the plan and the mark.
            let (cycle, plan, history_mark) = store.write(|| {
                let (cycle, plan) = store.reconcile_cycle(event, number)?;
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
                None => match self.prepare(store, &cycle) {
                    Ok(specs) => prepared.insert(specs),
                    Err(_) if self.cancellation.is_cancelled() => break,
                    Err(error) => return Err(error),
                },
            };
            let batch = MatchBatch::new(&cycle, &fixtures, specs, history_mark);
            self.play_batch(store, &batch, concurrency, &mut |stored| {
                progress.played += stored;
                report(progress);
            })?;
        }
        Ok(CycleStop::Cancelled)
    }

    /// Loads the cycle's maps, builds its bots, and warns of those that will forfeit.
    fn prepare(&self, store: &Store, cycle: &Cycle) -> Result<SpecMaker> {
        let specs = SpecMaker::new(&cycle.settings, cycle.number, store.maps_of(cycle)?)?;
        for entrant in &cycle.entrants {
            if let Some(reason) = self.build(entrant, &specs.rules)? {
                tracing::warn!(
                    event = cycle.event,
                    "{} will forfeit its matches: {reason}",
                    entrant.id
                );
            }
        }
        Ok(specs)
    }

    /// Builds a bot, unless workers will. Returns why it will forfeit, if that is known now.
    fn build(&self, entrant: &Entrant, rules: &Rules) -> Result<Option<String>> {
        if let Launch::Broken { reason } = &entrant.launch {
            return Ok(Some(reason.clone()));
        }
        if self.remote.is_some() {
            return Ok(None);
        }
        let failed_build = self
            .snapshots
            .build(&self.host, entrant, rules, &self.cancellation)?;
        Ok(failed_build.map(|build| build.reason.to_string()))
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
