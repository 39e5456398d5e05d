//! Takes jobs from the queue as the worker's slots come free.

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::AckKind;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use mazearena_text::{BadInput, printable};
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::job;
use super::state::WorkerState;
use crate::error::{RetryWarning, ServerError};
use crate::messages::VERSION;
use crate::queue;

/// How long one request for jobs waits on the server.
const PULL_EXPIRY: Duration = Duration::from_secs(2);
const RETRY_DELAY: Duration = Duration::from_millis(500);

/// The one field that a job of any version has.
#[derive(Deserialize)]
struct Versioned {
    version: String,
}

/// Takes jobs, and waits out every failure of the server. It returns only if the queue turns out
/// to be for another version.
pub(super) async fn take_jobs(worker: &Arc<WorkerState>) -> BadInput {
    let mut warning = RetryWarning::default();
    loop {
        let epoch = worker.connection.epoch();
        let error = match pull_until_other_version(worker).await {
            Ok(other) => return wrong_version(&other),
            Err(error) => error,
        };
        // A worker may start before its coordinator, and the connection warns of outages itself.
        let is_expected = error.is_missing_stream() || !worker.connection.has_held_since(epoch);
        if !is_expected {
            warning.warn(error);
        }
        sleep(RETRY_DELAY).await;
    }
}

fn wrong_version(other: &str) -> BadInput {
    let other = printable(other, 64);
    BadInput(format!(
        "this worker is {VERSION}, but the queue is for {other}; install the coordinator's \
         version here, and start the coordinator first"
    ))
}

/// Takes jobs until the queue or a job is of another version, and returns that version.
async fn pull_until_other_version(worker: &Arc<WorkerState>) -> Result<String, ServerError> {
    // Only a coordinator makes the queue, so no stray worker can mark it with another version.
    let jetstream = &worker.connection.jetstream;
    let jobs = jetstream.get_stream(queue::JOBS_STREAM).await?;
    let consumer = queue::workers_consumer(&jobs).await?;
    if let Some(other) = queue::other_version(&jobs) {
        return Ok(other);
    }
    loop {
        if let Some(other) = pull_once(worker, &consumer).await? {
            return Ok(other);
        }
    }
}

/// Takes as many jobs as there are free slots, and no more, and starts a task for each. If a job
/// is of another version, it hands that job back and returns the version.
async fn pull_once(
    worker: &Arc<WorkerState>,
    consumer: &PullConsumer,
) -> Result<Option<String>, ServerError> {
    let mut slots = reserve_free_slots(&worker.free_slots).await;
    let mut messages = consumer
        .batch()
        .max_messages(slots.len())
        .expires(PULL_EXPIRY)
        .messages()
        .await?;
    while let Some(message) = timeout(2 * PULL_EXPIRY, messages.next()).await? {
        let message = message?;
        let Some(slot) = slots.pop() else {
            break;
        };
        if let Some(other) = other_version(&message.payload) {
            message.double_ack_with(AckKind::Nak(None)).await?;
            return Ok(Some(other));
        }
        let worker = worker.clone();
        tokio::spawn(async move {
            job::run(&worker, &message).await;
            drop(slot);
        });
    }
    Ok(None)
}

/// Waits for one slot, and takes any others that are free as well.
async fn reserve_free_slots(free_slots: &Arc<Semaphore>) -> Vec<OwnedSemaphorePermit> {
    let first = free_slots.clone().acquire_owned().await;
    let mut slots = vec![first.expect("the semaphore is never closed")];
    while let Ok(slot) = free_slots.clone().try_acquire_owned() {
        slots.push(slot);
    }
    slots
}

/// A job's version, if it has one and that is not this one.
fn other_version(payload: &[u8]) -> Option<String> {
    let job: Versioned = serde_json::from_slice(payload).ok()?;
    if job.version == VERSION {
        None
    } else {
        Some(job.version)
    }
}
