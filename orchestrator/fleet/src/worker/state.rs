//! What the tasks of a running worker share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use mazearena_referee::bot::SnapshotStore;
use mazearena_sandbox::{Cancellation, Host};
use tokio::sync::{RwLock, Semaphore};

use super::inputs::InputCache;
use crate::connection::Connection;

const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The state of a worker that has connected.
pub(super) struct WorkerState {
    pub name: String,
    /// How many matches it plays at once.
    pub slots: u32,
    pub host: Arc<Host>,
    pub cancellation: Cancellation,
    pub snapshots: Arc<SnapshotStore>,
    pub inputs: InputCache,
    pub connection: Connection,
    /// Whether it has credentials that a bot must not see.
    pub has_secrets: bool,
    /// Has a permit for each slot that has no job.
    pub free_slots: Arc<Semaphore>,
    /// Most matches hold this for reading. One that may have killed other workers holds it for
    /// writing, so that it is played alone and takes no other match down with it.
    pub isolation: RwLock<()>,
    /// How many jobs it has now.
    pub busy: AtomicU64,
    /// How many matches it has played and reported.
    pub played: AtomicU64,
}

impl WorkerState {
    /// Returns once the worker is told to stop.
    pub async fn cancelled(&self) {
        while !self.cancellation.is_cancelled() {
            tokio::time::sleep(CANCELLATION_POLL_INTERVAL).await;
        }
    }
}
