//! The side that plays. It needs nothing but the server: no data folder and no shared disk.

mod errand;
mod supplies;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_nats::jetstream::AckKind;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use mazearena_league::dispatch::WorkerStatus;
use mazearena_league::{Error, Result};
use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::{Cancellation, Host, HostFault};
use mazearena_text::BadInput;
use serde::Deserialize;
use tokio::sync::{RwLock, Semaphore};

use self::supplies::Supplies;
use crate::connection::{Connection, Server};
use crate::wire;
use crate::wire::{HEARTBEAT, HEARTBEATS, Heartbeat, Trouble, VERSION};

/// How long one request for work waits on the server.
const PULL: Duration = Duration::from_secs(2);

/// Plays matches from the queue.
pub struct Worker {
    pub name: String,
    /// Matches at once.
    pub slots: u32,
    pub host: Arc<Host>,
    pub cancellation: Cancellation,
    /// Where bots and their builds are cached.
    pub snapshots: SnapshotStore,
}

/// A worker at work.
struct Shift {
    worker: Worker,
    connection: Connection,
    has_secrets: bool,
    supplies: Supplies,
    free: Arc<Semaphore>,
    /// A match that may have killed other workers is played alone, so that it takes no other down with it.
    stage: RwLock<()>,
    busy: AtomicU64,
    played: AtomicU64,
}

#[derive(Deserialize)]
struct Versioned {
    version: String,
}

impl Shift {
    async fn beat(&self) {
        let instance = wire::hash(format!(
            "{} {} {:?}",
            self.worker.name,
            std::process::id(),
            std::time::SystemTime::now()
        ));
        loop {
            let [busy, played] =
                [&self.busy, &self.played].map(|counter| counter.load(Ordering::Relaxed));
            let status = WorkerStatus {
                name: self.worker.name.clone(),
                slots: self.worker.slots,
                busy,
                played,
            };
            let beat = serde_json::to_vec(&Heartbeat {
                version: VERSION.into(),
                instance: instance.clone(),
                status,
            });
            // Beats that pile up in an outage would be old news.
            if self.connection.is_up() {
                _ = self
                    .connection
                    .jetstream
                    .client()
                    .publish(HEARTBEATS, beat.unwrap_or_default().into())
                    .await;
            }
            tokio::time::sleep(HEARTBEAT).await;
        }
    }

    /// Takes as many jobs as there are free slots, and no more. Returns the version of a job that is not of this one.
    async fn pull(
        self: &Arc<Self>,
        queue: &PullConsumer,
    ) -> std::result::Result<Option<String>, Trouble> {
        let mut slots = vec![self.free.clone().acquire_owned().await?];
        slots.extend(std::iter::from_fn(|| {
            self.free.clone().try_acquire_owned().ok()
        }));
        let mut jobs = queue
            .batch()
            .max_messages(slots.len())
            .expires(PULL)
            .messages()
            .await?;
        while let Some((job, slot)) = tokio::time::timeout(2 * PULL, jobs.next())
            .await?
            .transpose()?
            .zip(slots.pop())
        {
            if let Some(Versioned { version }) = serde_json::from_slice(&job.payload)
                .ok()
                .filter(|job: &Versioned| job.version != VERSION)
            {
                job.double_ack_with(AckKind::Nak(None)).await?;
                return Ok(Some(version));
            }
            let shift = self.clone();
            tokio::spawn(async move { (errand::run(&shift, &job).await, slot) });
        }
        Ok(None)
    }

    /// Returns only with the other version that the queue is for.
    async fn work(self: &Arc<Self>) -> std::result::Result<String, Trouble> {
        // Only a coordinator makes the queue, so no stray worker can mark it with another version.
        let jobs = self.connection.jetstream.get_stream(wire::JOBS).await?;
        let mut other = jobs
            .cached_info()
            .config
            .description
            .clone()
            .filter(|version| version != VERSION);
        let queue = wire::workers_queue(&jobs).await?;
        while other.is_none() {
            other = self.pull(&queue).await?;
        }
        Ok(other.unwrap_or_default())
    }

    async fn persevere(self: &Arc<Self>) -> BadInput {
        let mut complaint = String::new();
        loop {
            let epoch = self.connection.epoch();
            match self.work().await {
                Ok(other) => {
                    let other = mazearena_text::printable(&other, 64);
                    return BadInput(format!(
                        "this worker is {VERSION}, but the queue is for {other}; install the coordinator's version here, and start the coordinator first"
                    ));
                }
                Err(trouble)
                    if wire::is_gone(&trouble) || !self.connection.has_held_since(epoch) => {}
                Err(trouble)
                    if std::mem::replace(&mut complaint, trouble.to_string()) != complaint =>
                {
                    tracing::warn!(
                        "the queue can't be used just now, and will be tried again: {trouble}"
                    );
                }
                Err(_) => {}
            }
            tokio::time::sleep(PULL / 4).await;
        }
    }
}

impl Worker {
    /// Works until its host is told to stop, and then hands back the matches that were under way.
    pub fn run(self, server: &Server) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime
            .map_err(|error| HostFault(error.to_string()))?
            .block_on(async {
                let connection = server.connect().await?;
                let cancellation = self.cancellation.clone();
                let slots = self.slots;
                tracing::info!(
                    "worker {} is waiting for matches, to play {slots} at once",
                    self.name
                );
                let (supplies, stage, busy, played) = Default::default();
                let free = Arc::new(Semaphore::new(slots as usize));
                let has_secrets = server.has_secrets();
                let shift = Arc::new(Shift {
                    worker: self,
                    connection,
                    has_secrets,
                    supplies,
                    free,
                    stage,
                    busy,
                    played,
                });
                let outcome = tokio::select! {
                    refusal = shift.persevere() => Err(Error::Organiser(refusal)),
                    () = stopped(&cancellation) => Ok(()),
                    () = shift.beat() => Ok(()),
                };
                cancellation.cancel();
                // If the server is away, the leases run out instead.
                _ = tokio::time::timeout(PULL, shift.free.acquire_many(slots)).await;
                outcome
            })
    }
}

async fn stopped(cancellation: &Cancellation) {
    while !cancellation.is_cancelled() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
