//! The coordinator: the process that owns the data folder. It plays no matches itself.

mod batch;
mod objects;
mod pending;
mod registry;
mod reports;

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::Context;
use mazearena_league::dispatch::{Batch, Dispatcher, FleetStatus};
use mazearena_text::BadInput;
use tokio::runtime::{Builder, Runtime};
use tokio::time::{sleep, timeout};

use self::batch::QueuedBatch;
use self::registry::WorkerRegistry;
use crate::connection::Connection;
use crate::error::{ServerError, host_fault};
use crate::messages::{VERSION, hash};
use crate::namespace::Namespace;
use crate::queue;
use crate::server::Server;

/// How long the end of a cycle waits for the server. A restart can leave two requests unanswered,
/// for 10 s each.
const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(25);
const CLEAN_UP_RETRY_DELAY: Duration = Duration::from_millis(500);

/// A [`Dispatcher`] that puts matches on the work queue, and takes in their results.
pub struct Coordinator {
    runtime: Runtime,
    connection: Connection,
    workers: Arc<WorkerRegistry>,
}

impl Coordinator {
    /// Connects to the server, and fails at once if it can't be used.
    pub fn connect(server: &Server) -> mazearena_league::Result<Coordinator> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(host_fault)?;
        let connection = runtime.block_on(server.connect())?;
        runtime.block_on(claim_queue(&connection.jetstream))?;
        let workers = Arc::new(WorkerRegistry::default());
        runtime.spawn(workers.clone().listen(connection.clone()));
        Ok(Coordinator {
            runtime,
            connection,
            workers,
        })
    }
}

impl Dispatcher for Coordinator {
    fn play(&self, event_key: &str, batch: &dyn Batch) {
        let namespace = namespace_name(event_key);
        let queued = QueuedBatch::new(&self.connection, &self.workers, &namespace, batch);
        self.runtime.block_on(queued.run());
    }

    fn close(&self, event_key: &str) {
        let namespace = namespace_name(event_key);
        let removal = remove_with_retries(&self.connection.jetstream, &namespace);
        if let Err(error) = self.runtime.block_on(removal) {
            tracing::warn!(
                "the event's bots could not be cleared from the NATS server, and will expire \
                 there: {error}"
            );
        }
    }

    fn fleet(&self) -> FleetStatus {
        self.workers.fleet()
    }
}

fn namespace_name(event_key: &str) -> String {
    hash(event_key)[..20].into()
}

/// Makes the queue this version's, unless another version has work on it. Workers of other
/// versions then leave.
async fn claim_queue(jetstream: &Context) -> Result<(), BadInput> {
    let jobs = queue::shared_stream(jetstream, queue::config())
        .await
        .map_err(cannot_set_up)?;
    let Some(other) = queue::other_version(&jobs) else {
        return Ok(());
    };
    if jobs.cached_info().state.messages > 0 {
        return Err(BadInput(format!(
            "the NATS server has work queued by {other}, and this is {VERSION}; let that finish \
             first"
        )));
    }
    jetstream
        .update_stream(queue::config())
        .await
        .map_err(|error| cannot_set_up(error.into()))?;
    Ok(())
}

/// A server that can't be used at the start is the organiser's to mend.
fn cannot_set_up(error: ServerError) -> BadInput {
    BadInput(format!(
        "can't set up the queue on the NATS server: {error}"
    ))
}

/// Tries to remove a namespace until [`CLEAN_UP_TIMEOUT`], and then returns the last error.
async fn remove_with_retries(jetstream: &Context, namespace: &str) -> Result<(), ServerError> {
    let mut last_error = ServerError::new("it does not answer");
    let attempts = async {
        while let Err(error) = remove(jetstream, namespace).await {
            last_error = error;
            sleep(CLEAN_UP_RETRY_DELAY).await;
        }
    };
    let finished = timeout(CLEAN_UP_TIMEOUT, attempts).await;
    finished.map_err(|_| last_error)
}

async fn remove(jetstream: &Context, name: &str) -> Result<(), ServerError> {
    let namespace = Namespace::open(jetstream, name).await?;
    namespace.remove(jetstream).await
}
