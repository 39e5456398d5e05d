//! Plays a cycle: a pool of threads, or a dispatcher, plays what the format allows, and one thread stores the results.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::Duration;

use mazearena_referee::bot::Launch;
use mazearena_referee::log::MatchResult;

use crate::cycle::{Cycle, Specs};
use crate::format::Slot;
use crate::store::{Finished, Store};
use crate::wave::{Player, Wave};
use crate::{Arena, Result};

/// How long a new ruling can go unnoticed.
const RULINGS_POLL: Duration = Duration::from_millis(100);
/// Results that come this close together are stored with one flush of the disk.
const BATCH_WINDOW: Duration = Duration::from_millis(20);
/// How many results can wait for the disk before the players do.
const BACKLOG: usize = 256;

/// Why playing a cycle came to a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Finished,
    /// This round waits for the organiser's release.
    Held(u32),
    /// The host was told to stop.
    Stopped,
}

/// How far a cycle has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    pub played: u64,
    /// About how many matches the cycle has in all.
    pub total: u64,
}

impl Arena {
    /// Plays what is left of a cycle, reporting its pace as results are stored.
    pub fn play_cycle(
        &self,
        store: &Store,
        event: &str,
        number: u32,
        concurrency: usize,
        report: &mut dyn FnMut(Pace),
    ) -> Result<Halt> {
        let mut specs = None;
        while !self.cancellation.is_cancelled() {
            let ((cycle, mut plan), history_mark) = store.write(|| {
                Ok((
                    Cycle::reconcile(store, event, number)?,
                    store.history_mark(event)?,
                ))
            })?;
            let played = cycle.state.records.len() as u64;
            let mut pace = Pace {
                played,
                total: played + plan.fixtures.len() as u64 + plan.later,
            };
            report(pace);
            let Some(first) = plan.fixtures.first().copied() else {
                for remote in self.remote.iter() {
                    remote.dispatcher.close(&remote.lane(event));
                }
                return Ok(Halt::Finished);
            };
            if cycle.is_held(&first) {
                return Ok(Halt::Held(first.slot.round));
            }
            plan.fixtures.retain(|fixture| !cycle.is_held(fixture));
            let ready = match specs.take() {
                Some(ready) => ready,
                None => match self.prepare(store, &cycle) {
                    Err(_) if self.cancellation.is_cancelled() => break,
                    ready => ready?,
                },
            };
            let wave = Wave {
                arena: self,
                cycle: &cycle,
                specs: specs.insert(ready),
                fixtures: &plan.fixtures,
                next: Default::default(),
                is_called_off: Default::default(),
                history_mark,
            };
            self.play_wave(store, &wave, concurrency, &mut |stored| {
                pace.played += stored;
                report(pace);
            })?;
        }
        Ok(Halt::Stopped)
    }

    /// Builds the cycle's bots, unless workers will, and says which of them will forfeit.
    fn prepare(&self, store: &Store, cycle: &Cycle) -> Result<Specs> {
        let specs = Specs::new(
            &cycle.terms,
            cycle
                .terms
                .maps
                .iter()
                .map(|hash| store.map(hash))
                .collect::<Result<_>>()?,
        )?;
        for entrant in &cycle.entrants {
            let trouble = match &entrant.launch {
                Launch::Broken { reason } => Some(reason.clone()),
                _ if self.remote.is_some() => None,
                _ => self
                    .snapshots
                    .build(&self.host, entrant, &specs.rules, &self.cancellation)?
                    .map(|build| build.reason.to_string()),
            };
            trouble.into_iter().for_each(|reason| {
                tracing::warn!(
                    event = cycle.event,
                    "{} will forfeit its matches: {reason}",
                    entrant.id
                )
            });
        }
        Ok(specs)
    }

    fn play_wave(
        &self,
        store: &Store,
        wave: &Wave<'_>,
        concurrency: usize,
        report: &mut dyn FnMut(u64),
    ) -> Result<()> {
        thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(BACKLOG);
            let player = Player {
                wave,
                results: sender,
            };
            match &self.remote {
                Some(remote) => {
                    _ = scope.spawn(move || {
                        remote
                            .dispatcher
                            .play(&remote.lane(&wave.cycle.event), &player)
                    })
                }
                None => vec![player; self.host.room_for(concurrency).min(wave.fixtures.len())]
                    .into_iter()
                    .for_each(|player| _ = scope.spawn(move || player.play())),
            }
            let mut fault = None;
            loop {
                let first = match results.recv_timeout(RULINGS_POLL) {
                    Ok(first) => Some(first),
                    Err(RecvTimeoutError::Timeout) => None,
                    Err(RecvTimeoutError::Disconnected) => {
                        return fault
                            .filter(|_| !self.cancellation.is_cancelled())
                            .map_or(Ok(()), Err);
                    }
                };
                let window = std::time::Instant::now() + BATCH_WINDOW;
                let more = std::iter::from_fn(|| {
                    results
                        .recv_timeout(window.checked_duration_since(std::time::Instant::now())?)
                        .ok()
                });
                let mut batch = Vec::new();
                for outcome in first.into_iter().chain(more).take(BACKLOG) {
                    match outcome {
                        Ok(finished)
                            if finished.played.result.ending == MatchResult::UNFINISHED => {}
                        Ok(finished) => batch.push(finished),
                        Err(error) => {
                            wave.call_off();
                            fault = Some(error.into());
                        }
                    }
                }
                report(keep(store, wave, batch).inspect_err(|_| wave.call_off())?);
            }
        })
    }
}

/// Stores results, and returns how many. After a ruling the wave ends, and only what is still wanted is kept.
fn keep(store: &Store, wave: &Wave<'_>, mut batch: Vec<Finished>) -> Result<u64> {
    let event = &wave.cycle.event;
    let number = wave.cycle.number;
    let is_overtaken = || {
        store
            .history_mark(event)
            .map(|mark| mark != wave.history_mark)
    };
    if is_overtaken()? {
        wave.call_off();
    }
    if batch.is_empty() {
        return Ok(0);
    }
    store.write(|| {
        if is_overtaken()? {
            let (now, plan) = Cycle::reconcile(store, event, number)?;
            let wanted: BTreeSet<(Slot, [usize; 2])> = plan
                .fixtures
                .iter()
                .map(|fixture| (fixture.slot, fixture.teams))
                .collect();
            batch.retain(|Finished { fixture, take, .. }| {
                wanted.contains(&(fixture.slot, fixture.teams))
                    && now.take(fixture.slot) == *take
                    && now.bots(fixture) == wave.cycle.bots(fixture)
            });
        }
        batch
            .iter()
            .try_for_each(|finished| store.add_match(wave.cycle, finished))?;
        Ok(batch.len() as u64)
    })
}
