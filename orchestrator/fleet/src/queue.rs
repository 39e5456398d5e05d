//! The work queue, which all coordinators and workers of one server share.
//!
//! Jobs and results are kept in the server's memory. On disk a stream and its consumers are saved
//! apart, and a server that is killed can come back with the two at odds: it then holds messages
//! that it will never deliver, and that keep their jobs from being offered again. An empty queue
//! is simply filled again.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::context::{CreateStreamError, CreateStreamErrorKind};
use async_nats::jetstream::stream::{RetentionPolicy, StorageType, Stream};
use async_nats::jetstream::{Context, ErrorCode, stream};
use futures_util::TryStreamExt;

use crate::error::ServerError;
use crate::messages::{VERSION, hash};

pub const JOBS_STREAM: &str = "MAZEARENA_JOBS";
/// How long a worker may be silent before its match goes to another.
pub const LEASE: Duration = Duration::from_secs(10);
/// How many times a job is delivered before the coordinator is asked what to do with it.
pub const MAX_DELIVERIES: i64 = 4;
/// How long the server keeps what a coordinator leaves behind and never returns for.
pub const EXPIRY: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub fn job_subject(namespace: &str, key: &str) -> String {
    format!("mazearena.jobs.{namespace}.{key}")
}

/// The queue's settings. Its description says which version uses it.
pub fn config() -> stream::Config {
    stream::Config {
        name: JOBS_STREAM.into(),
        description: Some(VERSION.into()),
        subjects: vec![job_subject("*", "*")],
        retention: RetentionPolicy::WorkQueue,
        storage: StorageType::Memory,
        max_age: EXPIRY,
        ..Default::default()
    }
}

/// The version that the queue is for, if that is not this one.
pub fn other_version(jobs: &Stream) -> Option<String> {
    let version = jobs.cached_info().config.description.clone();
    version.filter(|version| version != VERSION)
}

/// Finds a stream that coordinators share, or makes it.
pub async fn shared_stream(
    jetstream: &Context,
    config: stream::Config,
) -> Result<Stream, ServerError> {
    match jetstream.get_or_create_stream(&config).await {
        // If two make it at once, the slower is told that its subjects are taken, and finds it on
        // a second look.
        Err(error) if is_subject_overlap(&error) => {
            Ok(jetstream.get_or_create_stream(config).await?)
        }
        stream => Ok(stream?),
    }
}

fn is_subject_overlap(error: &CreateStreamError) -> bool {
    match error.kind() {
        CreateStreamErrorKind::JetStream(error) => {
            error.error_code() == ErrorCode::STREAM_SUBJECT_OVERLAP
        }
        _ => false,
    }
}

/// Tells a stream from an earlier one of its name, which the server has lost.
pub fn identity(stream: &Stream) -> String {
    let created = format!("{:?}", stream.cached_info().created);
    hash(created)[..12].into()
}

/// The one consumer that all workers pull from.
pub async fn workers_consumer(jobs: &Stream) -> Result<PullConsumer, ServerError> {
    let existing = jobs.consumer_names().try_next().await?;
    // An acknowledgement names a consumer and a number. Under a new name, those of a lost queue
    // reach no job of this one.
    let name = existing.unwrap_or_else(|| format!("workers-{}", identity(jobs)));
    let config = pull::Config {
        durable_name: Some(name.clone()),
        ack_policy: AckPolicy::Explicit,
        ack_wait: LEASE,
        max_ack_pending: 100_000,
        max_waiting: 10_000,
        ..Default::default()
    };
    Ok(jobs.get_or_create_consumer(&name, config).await?)
}
