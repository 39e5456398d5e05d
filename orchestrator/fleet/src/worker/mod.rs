//! The worker: the process that plays matches. It needs nothing but the server: no data folder and
//! no shared disk.

mod heartbeat;
mod inputs;
mod job;
mod pull;
mod state;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use mazearena_league::{Error, Result};
use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::{Cancellation, Host};
use tokio::runtime::Builder;
use tokio::sync::{RwLock, Semaphore};
use tokio::time::timeout;

use self::inputs::InputCache;
use self::state::WorkerState;
use crate::connection::Connection;
use crate::error::host_fault;
use crate::server::Server;

/// How long a worker that is stopping waits for its jobs to be handed back.
const HAND_BACK_TIMEOUT: Duration = Duration::from_secs(2);

/// A worker's settings. [`Worker::run`] plays matches from the queue.
pub struct Worker {
    pub name: String,
    /// How many matches it plays at once.
    pub slots: u32,
    pub host: Arc<Host>,
    /// Stops the worker. The worker also cancels this itself when it has to leave the queue, to
    /// stop its matches.
    pub cancellation: Cancellation,
    /// Where bots and their builds are cached.
    pub snapshots: SnapshotStore,
}

impl Worker {
    /// Works until it is cancelled, and then hands back the matches that were under way.
    ///
    /// # Errors
    /// The server can't be used at the start, or the queue is for another version.
    pub fn run(self, server: &Server) -> Result<()> {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(host_fault)?;
        runtime.block_on(self.work(server))
    }

    async fn work(self, server: &Server) -> Result<()> {
        let connection = server.connect().await?;
        tracing::info!(
            "worker {} is waiting for matches, to play {} at once",
            self.name,
            self.slots
        );
        let worker = Arc::new(self.into_state(server, connection));
        let result = tokio::select! {
            wrong_version = pull::take_jobs(&worker) => Err(Error::Organiser(wrong_version)),
            () = worker.cancelled() => Ok(()),
            () = heartbeat::send_forever(&worker) => Ok(()),
        };
        worker.cancellation.cancel();
        // If the server is away, the leases run out instead.
        let all_slots_free = worker.free_slots.acquire_many(worker.slots);
        _ = timeout(HAND_BACK_TIMEOUT, all_slots_free).await;
        result
    }

    fn into_state(self, server: &Server, connection: Connection) -> WorkerState {
        let snapshots = Arc::new(self.snapshots);
        WorkerState {
            name: self.name,
            slots: self.slots,
            host: self.host,
            cancellation: self.cancellation,
            inputs: InputCache::new(connection.jetstream.clone(), snapshots.clone()),
            snapshots,
            connection,
            has_secrets: server.has_secrets(),
            free_slots: Arc::new(Semaphore::new(self.slots as usize)),
            isolation: RwLock::new(()),
            busy: AtomicU64::new(0),
            played: AtomicU64::new(0),
        }
    }
}
