//! Which workers are there, and how much is waiting for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use futures_util::StreamExt;
use mazearena_league::dispatch::{Fleet, WorkerStatus};
use mazearena_referee::log::{MatchResult, Status};
use mazearena_text::{count, printable};

use crate::connection::Connection;
use crate::wire::{HEARTBEAT, HEARTBEATS, Heartbeat, VERSION};

const MAX_WORKERS: usize = 10_000;

#[derive(Default)]
struct Entries {
    /// By instance, with when each was last heard.
    workers: BTreeMap<String, (WorkerStatus, Instant)>,
    strangers: BTreeSet<String>,
    /// Each worker and team that have been reported together.
    non_starters: BTreeSet<(String, String)>,
    /// By lane: the matches that can be played now and have no result yet.
    unfinished: BTreeMap<String, usize>,
}

#[derive(Default)]
pub(super) struct Roll(Mutex<Entries>);

impl Roll {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_unfinished(&self, lane: &str, matches: usize) {
        self.entries().unfinished.insert(lane.into(), matches);
    }

    /// How many matches the workers can play at once.
    pub fn slots(&self) -> usize {
        self.entries()
            .workers
            .values()
            .map(|(worker, _)| worker.slots as usize)
            .sum()
    }

    pub fn fleet(&self) -> Fleet {
        let entries = self.entries();
        let mut workers: Vec<WorkerStatus> = entries
            .workers
            .values()
            .map(|(worker, _)| worker.clone())
            .collect();
        workers.sort_by(|a, b| a.name.cmp(&b.name));
        Fleet {
            queued: entries.unfinished.values().sum::<usize>() as u64,
            workers,
        }
    }

    /// Warns once of each bot that can't start on a worker, since the fault may be that machine's.
    pub fn note_non_starters(&self, worker: &str, result: &MatchResult) {
        for player in result
            .players
            .iter()
            .filter(|player| player.status == Status::Forfeited && player.actions == 0)
        {
            if self
                .entries()
                .non_starters
                .insert((worker.into(), player.id.clone()))
            {
                let reason = printable(player.reason.as_deref().unwrap_or_default(), 500);
                tracing::warn!(
                    "{} forfeits on worker {worker} without an action: {reason}",
                    player.id
                );
            }
        }
    }

    fn hear(
        &self,
        Heartbeat {
            version,
            instance,
            status,
        }: Heartbeat,
    ) {
        let mut entries = self.entries();
        let status = WorkerStatus {
            name: printable(&status.name, 64),
            ..status
        };
        if entries.workers.len() + entries.strangers.len() >= MAX_WORKERS {
            return;
        }
        if version != VERSION {
            if entries.strangers.insert(instance) {
                tracing::warn!(
                    "worker {} is turned away: it is {}, and this is {VERSION}",
                    status.name,
                    printable(&version, 64)
                );
            }
        } else if entries
            .workers
            .insert(instance, (status.clone(), Instant::now()))
            .is_none()
        {
            tracing::info!(
                "worker {} is here, to play {} at once",
                status.name,
                status.slots
            );
        }
    }

    /// Listens for as long as the client lives, and says when work is waiting with nobody to do it.
    pub async fn keep(self: Arc<Self>, connection: Connection) {
        let Ok(mut beats) = connection.jetstream.client().subscribe(HEARTBEATS).await else {
            return;
        };
        let mut ticks = tokio::time::interval(HEARTBEAT);
        let mut lonely = 0u64;
        loop {
            tokio::select! {
                Some(beat) = beats.next() => serde_json::from_slice(&beat.payload).into_iter().for_each(|beat| self.hear(beat)),
                _ = ticks.tick() => {
                    for (_, (worker, _)) in self.entries().workers.extract_if(.., |_, (_, heard)| heard.elapsed() > 5 * HEARTBEAT) {
                        tracing::info!("worker {} has gone", worker.name);
                    }
                    let Fleet { queued, workers } = self.fleet();
                    lonely = if queued > 0 && workers.is_empty() { lonely + 1 } else { 0 };
                    if lonely % 60 != 3 {
                        continue;
                    }
                    if connection.is_up() {
                        tracing::warn!("no worker is there to play the {queued} waiting matches; start `mazearena worker --nats URL`");
                    } else {
                        tracing::warn!("the NATS server is still away, with {} waiting", count(queued, "match"));
                    }
                }
            }
        }
    }
}
