//! The one thread that stores a batch's results. It also looks out for rulings.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use mazearena_referee::Failure;
use mazearena_referee::log::MatchResult;
use mazearena_sandbox::Cancellation;

use super::match_batch::{FinishedMatch, MatchBatch};
use crate::error::Result;
use crate::format::Fixture;
use crate::store::Store;
use crate::timeline::{Reconciled, reconcile};

/// How many results can wait for the disk before the threads that play do.
pub(super) const BACKLOG: usize = 256;
/// How long a new ruling can go unnoticed.
const RULINGS_POLL: Duration = Duration::from_millis(100);
/// Results that come this close together are stored with one flush of the disk.
const GROUPING_WINDOW: Duration = Duration::from_millis(20);

/// What comes of trying to play one match.
type Attempt = std::result::Result<FinishedMatch, Failure>;

/// Stores results as they come, and tells `report` how many each time, until the batch is over. A
/// match that fails calls the batch off, but those that are under way are still stored.
pub(super) fn store_results(
    store: &Store,
    batch: &MatchBatch<'_>,
    results: Receiver<Attempt>,
    cancellation: &Cancellation,
    report: &mut dyn FnMut(u64),
) -> Result<()> {
    let mut last_failure = None;
    while let Some(attempts) = receive_group(&results) {
        let mut matches = Vec::new();
        for attempt in attempts {
            match attempt {
                Ok(finished) if was_cut_short(&finished) => {}
                Ok(finished) => matches.push(finished),
                Err(failure) => {
                    batch.abandon();
                    last_failure = Some(failure);
                }
            }
        }
        let stored = store_group(store, batch, matches).inspect_err(|_| batch.abandon())?;
        report(stored);
    }
    match last_failure {
        // Stopping can itself make a match fail.
        Some(failure) if !cancellation.is_cancelled() => Err(failure.into()),
        _ => Ok(()),
    }
}

fn was_cut_short(finished: &FinishedMatch) -> bool {
    finished.to_store.played.result.ending == MatchResult::UNFINISHED
}

/// The next results that come close together. There are none if it is time to look for rulings, and
/// it is `None` once the batch is over.
pub(super) fn receive_group<T>(results: &Receiver<T>) -> Option<Vec<T>> {
    let mut group = Vec::new();
    match results.recv_timeout(RULINGS_POLL) {
        Ok(first) => group.push(first),
        Err(RecvTimeoutError::Timeout) => {}
        Err(RecvTimeoutError::Disconnected) => return None,
    }
    let window_end = Instant::now() + GROUPING_WINDOW;
    while group.len() < BACKLOG {
        let Some(time_left) = window_end.checked_duration_since(Instant::now()) else {
            break;
        };
        match results.recv_timeout(time_left) {
            Ok(next) => group.push(next),
            Err(_) => break,
        }
    }
    Some(group)
}

/// Stores matches in one transaction, and returns how many. After a ruling the batch is called off,
/// and only what is still wanted is stored.
fn store_group(
    store: &Store,
    batch: &MatchBatch<'_>,
    mut matches: Vec<FinishedMatch>,
) -> Result<u64> {
    if has_history_grown(store, batch)? {
        batch.abandon();
    }
    if matches.is_empty() {
        return Ok(0);
    }
    store.write(|| {
        // A ruling may have been made before the lock was had.
        if has_history_grown(store, batch)? {
            drop_unwanted(store, batch, &mut matches)?;
        }
        for finished in &matches {
            store.add_match(&finished.to_store)?;
        }
        Ok(matches.len() as u64)
    })
}

fn has_history_grown(store: &Store, batch: &MatchBatch<'_>) -> Result<bool> {
    Ok(store.history_mark(&batch.cycle.event)? != batch.history_mark)
}

/// Leaves the matches that the cycle would still play now, as the same take and with the same bots.
fn drop_unwanted(
    store: &Store,
    batch: &MatchBatch<'_>,
    matches: &mut Vec<FinishedMatch>,
) -> Result<()> {
    let before = batch.cycle;
    let Reconciled {
        cycle: now, plan, ..
    } = reconcile(store, &before.event, before.number)?;
    let wanted: BTreeSet<Fixture> = plan.fixtures.into_iter().collect();
    matches.retain(|finished| {
        let id = &finished.to_store.id;
        let fixture = &finished.to_store.fixture;
        wanted.contains(fixture)
            && now.match_id(id.slot) == *id
            && now.bots(fixture) == before.bots(fixture)
    });
    Ok(())
}
