//! Which workers are there, and how many matches are waiting for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use mazearena_league::dispatch::{FleetStatus, WorkerStatus};
use mazearena_referee::log::{MatchResult, Status};
use mazearena_text::{count, printable};

use crate::connection::Connection;
use crate::messages::{HEARTBEAT_INTERVAL, HEARTBEAT_SUBJECT, Heartbeat, VERSION};

const MAX_WORKERS: usize = 10_000;
/// A worker that is silent for longer than this has gone.
const MAX_SILENCE: Duration = HEARTBEAT_INTERVAL.saturating_mul(5);
/// How many heartbeat intervals matches wait with no worker before the first warning.
const FIRST_WARNING_TICK: u64 = 3;
const TICKS_BETWEEN_WARNINGS: u64 = 60;

/// The workers that a coordinator has heard from lately.
#[derive(Default)]
pub(super) struct WorkerRegistry(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// By instance.
    workers: BTreeMap<String, KnownWorker>,
    /// The instances of other versions, each of which has been warned of.
    turned_away: BTreeSet<String>,
    /// The failures to start that have been warned of.
    failed_starts: BTreeSet<FailedStart>,
    /// By namespace: how many matches can be played now and have no result yet.
    unfinished: BTreeMap<String, usize>,
}

struct KnownWorker {
    status: WorkerStatus,
    last_heard: Instant,
}

/// A bot that forfeited on a worker without an action.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FailedStart {
    worker: String,
    bot: String,
}

impl WorkerRegistry {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_unfinished(&self, namespace: &str, matches: usize) {
        self.entries().unfinished.insert(namespace.into(), matches);
    }

    /// How many matches the workers can play at once.
    pub fn slots(&self) -> usize {
        self.entries()
            .workers
            .values()
            .map(|worker| worker.status.slots as usize)
            .sum()
    }

    pub fn fleet(&self) -> FleetStatus {
        let entries = self.entries();
        let mut workers: Vec<WorkerStatus> = entries
            .workers
            .values()
            .map(|worker| worker.status.clone())
            .collect();
        workers.sort_by(|a, b| a.name.cmp(&b.name));
        FleetStatus {
            queued: entries.unfinished.values().sum::<usize>() as u64,
            workers,
        }
    }

    /// Warns once of each bot that can't start on a worker, since that machine may be to blame.
    pub fn warn_of_failed_starts(&self, worker: &str, result: &MatchResult) {
        for player in &result.players {
            if player.status != Status::Forfeited || player.actions > 0 {
                continue;
            }
            let is_new = self.entries().failed_starts.insert(FailedStart {
                worker: worker.into(),
                bot: player.id.clone(),
            });
            if is_new {
                let reason = printable(player.reason.as_deref().unwrap_or_default(), 500);
                tracing::warn!(
                    "{} forfeits on worker {worker} without an action: {reason}",
                    player.id
                );
            }
        }
    }

    /// Listens to heartbeats for as long as the connection lives, and warns when matches are
    /// waiting with no worker to play them.
    pub async fn listen(self: Arc<Self>, connection: Connection) {
        let client = connection.jetstream.client();
        let Ok(mut heartbeats) = client.subscribe(HEARTBEAT_SUBJECT).await else {
            return;
        };
        let mut ticks = tokio::time::interval(HEARTBEAT_INTERVAL);
        let mut unattended_ticks = 0;
        loop {
            tokio::select! {
                Some(message) = heartbeats.next() => {
                    if let Ok(heartbeat) = serde_json::from_slice(&message.payload) {
                        self.record(heartbeat);
                    }
                }
                _ = ticks.tick() => {
                    self.forget_silent_workers();
                    let fleet = self.fleet();
                    if fleet.queued > 0 && fleet.workers.is_empty() {
                        unattended_ticks += 1;
                    } else {
                        unattended_ticks = 0;
                    }
                    if unattended_ticks % TICKS_BETWEEN_WARNINGS == FIRST_WARNING_TICK {
                        warn_of_waiting_matches(&connection, fleet.queued);
                    }
                }
            }
        }
    }

    fn record(&self, heartbeat: Heartbeat) {
        let mut entries = self.entries();
        if entries.workers.len() + entries.turned_away.len() >= MAX_WORKERS {
            return;
        }
        let name = printable(&heartbeat.status.name, 64);
        if heartbeat.version != VERSION {
            let is_new = entries.turned_away.insert(heartbeat.instance);
            if is_new {
                let version = printable(&heartbeat.version, 64);
                tracing::warn!(
                    "worker {name} is turned away: it is {version}, and this is {VERSION}"
                );
            }
            return;
        }
        if !entries.workers.contains_key(&heartbeat.instance) {
            let slots = heartbeat.status.slots;
            tracing::info!("worker {name} is here, to play {slots} at once");
        }
        let worker = KnownWorker {
            status: WorkerStatus {
                name,
                ..heartbeat.status
            },
            last_heard: Instant::now(),
        };
        entries.workers.insert(heartbeat.instance, worker);
    }

    fn forget_silent_workers(&self) {
        let mut entries = self.entries();
        let silent = entries
            .workers
            .extract_if(.., |_, worker| worker.last_heard.elapsed() > MAX_SILENCE);
        for (_, worker) in silent {
            tracing::info!("worker {} has gone", worker.status.name);
        }
    }
}

fn warn_of_waiting_matches(connection: &Connection, queued: u64) {
    if connection.is_up() {
        tracing::warn!(
            "no worker is there to play the {queued} waiting matches; start `mazearena worker \
             --nats URL`"
        );
    } else {
        tracing::warn!(
            "the NATS server is still away, with {} waiting",
            count(queued, "match")
        );
    }
}
