//! What lies on the NATS server, and the messages that pass through it.
//!
//! A lane is one event of one data folder. It has its own subjects, results and objects, so coordinators never mix.
//!
//! Jobs and results are kept in the server's memory. On disk a stream and its consumers are saved apart, and a server
//! that is killed can come back with the two at odds: it then holds messages that it will never deliver, and that keep
//! their jobs from being offered again. An empty queue is simply filled again.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::context::{
    CreateStreamErrorKind, GetStreamError, GetStreamErrorKind, PublishError, PublishErrorKind,
};
use async_nats::jetstream::object_store::ObjectStore;
use async_nats::jetstream::stream::{
    LastRawMessageErrorKind, RetentionPolicy, StorageType, Stream,
};
use async_nats::jetstream::{Context, ErrorCode, object_store, stream};
use futures_util::TryStreamExt;
use mazearena_games::rules::Table;
use mazearena_league::dispatch::WorkerStatus;
use mazearena_referee::bot::Entrant;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A failure that may pass, such as an outage.
pub type Trouble = async_nats::Error;

/// Coordinators and workers must be of one version, since house bots and clocks can differ between versions.
pub const VERSION: &str = concat!("mazearena ", env!("CARGO_PKG_VERSION"));
pub const JOBS: &str = "MAZEARENA_JOBS";
const RESULTS: &str = "MAZEARENA_RESULTS";
/// Where workers say that they are there.
pub const HEARTBEATS: &str = "mazearena.workers";
pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// How long a worker may be silent before its match goes to another.
pub const LEASE: Duration = Duration::from_secs(10);
/// How many times a job is delivered before the coordinator is asked what to do with it.
pub const TRIES: i64 = 4;
/// What a coordinator leaves behind and never returns for goes after this long.
const ABANDONED: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Whether the server has no such stream or bucket: its cycle has ended, or a coordinator has yet to make it.
pub fn is_gone(trouble: &Trouble) -> bool {
    let outermost: &dyn std::error::Error = &**trouble;
    std::iter::successors(Some(outermost), |error| error.source()).any(|error| {
        let lookup = error.downcast_ref().map(GetStreamError::kind);
        matches!(lookup, Some(GetStreamErrorKind::JetStream(error)) if error.error_code() == ErrorCode::STREAM_NOT_FOUND)
            || error.downcast_ref().map(PublishError::kind) == Some(PublishErrorKind::StreamNotFound)
    })
}

pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// One match to play.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub version: String,
    pub lane: String,
    /// The match's id, for messages.
    pub id: String,
    pub game: String,
    pub rules: Table,
    pub seed: u64,
    /// The hash of a map among the lane's objects. Without one, the map is generated from the seed.
    pub map: Option<String>,
    pub bots: Vec<Entrant>,
}

/// What became of a job. On the wire it is a line of JSON, and then the log if that is small enough.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub version: String,
    /// The hash of the job.
    pub key: String,
    pub worker: String,
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// `object` holds the log, if the message does not.
    Played {
        stderr: Vec<String>,
        object: Option<String>,
    },
    /// It is about to be played with nothing else on the worker, so a death from here on is its own doing.
    Alone,
    /// The worker was stopped, and the job is back on the queue.
    HandedBack,
    /// The worker's host could not play it, and the job is back on the queue.
    Failed(String),
    /// It has used up its tries, and has left the queue.
    Exhausted,
}

#[derive(Serialize, Deserialize)]
pub struct Heartbeat {
    pub version: String,
    /// Tells apart workers of one name.
    pub instance: String,
    pub status: WorkerStatus,
}

pub fn job_subject(lane: &str, key: &str) -> String {
    format!("mazearena.jobs.{lane}.{key}")
}

pub fn result_subject(lane: &str) -> String {
    format!("mazearena.results.{lane}")
}

pub fn bucket(lane: &str) -> String {
    format!("mazearena-{lane}")
}

/// The work queue's settings. Its description says which version uses it.
pub fn jobs_config() -> stream::Config {
    stream::Config {
        name: JOBS.into(),
        description: Some(VERSION.into()),
        subjects: vec![job_subject("*", "*")],
        retention: RetentionPolicy::WorkQueue,
        storage: StorageType::Memory,
        max_age: ABANDONED,
        ..Default::default()
    }
}

/// Finds a stream that coordinators share, or makes it.
pub async fn shared_stream(jetstream: &Context, config: stream::Config) -> Result<Stream, Trouble> {
    // If two make it at once, the slower is told that its subjects are taken, and finds it on a second look.
    let is_taken = |kind| matches!(kind, CreateStreamErrorKind::JetStream(error) if error.error_code() == ErrorCode::STREAM_SUBJECT_OVERLAP);
    match jetstream.get_or_create_stream(&config).await {
        Err(error) if is_taken(error.kind()) => Ok(jetstream.get_or_create_stream(config).await?),
        stream => Ok(stream?),
    }
}

/// Tells a stream from an earlier one of its name, which the server has lost.
pub fn identity(stream: &Stream) -> String {
    hash(format!("{:?}", stream.cached_info().created))[..12].into()
}

/// The one consumer that all workers pull from.
pub async fn workers_queue(jobs: &Stream) -> Result<PullConsumer, Trouble> {
    // An acknowledgement names a consumer and a number. Under a new name, those of a lost queue reach no job of this one.
    let fresh = || format!("workers-{}", identity(jobs));
    let name = jobs
        .consumer_names()
        .try_next()
        .await?
        .unwrap_or_else(fresh);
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

/// What one lane has on the server. Opening it makes whatever is missing.
pub struct Lane {
    pub name: String,
    pub jobs: Stream,
    pub results: PullConsumer,
    pub objects: ObjectStore,
}

impl Lane {
    pub async fn open(jetstream: &Context, name: &str) -> Result<Lane, Trouble> {
        // A result is kept only while its lane is open, so a late copy leaves nothing behind.
        let results = stream::Config {
            name: RESULTS.into(),
            subjects: vec![result_subject("*")],
            retention: RetentionPolicy::Interest,
            storage: StorageType::Memory,
            ..Default::default()
        };
        let reader = pull::Config {
            durable_name: Some(name.into()),
            filter_subject: result_subject(name),
            ack_wait: LEASE / 2,
            inactive_threshold: ABANDONED,
            ..Default::default()
        };
        let objects = object_store::Config {
            bucket: bucket(name),
            max_age: ABANDONED,
            ..Default::default()
        };
        Ok(Lane {
            name: name.into(),
            jobs: shared_stream(jetstream, jobs_config()).await?,
            results: shared_stream(jetstream, results)
                .await?
                .get_or_create_consumer(name, reader)
                .await?,
            objects: jetstream.create_object_store(objects).await?,
        })
    }

    pub async fn withdraw_jobs(&self) -> Result<(), Trouble> {
        delete_all(&self.jobs, &job_subject(&self.name, "*")).await
    }

    pub async fn remove(self, jetstream: &Context) -> Result<(), Trouble> {
        self.withdraw_jobs().await?;
        jetstream
            .delete_consumer_from_stream(&self.name, RESULTS)
            .await?;
        delete_all(
            &jetstream.get_stream(RESULTS).await?,
            &result_subject(&self.name),
        )
        .await?;
        Ok(jetstream.delete_object_store(bucket(&self.name)).await?)
    }
}

/// One by one, since a purge by subject makes a 2.9 server move every consumer past the other subjects' messages too.
async fn delete_all(stream: &Stream, subject: &str) -> Result<(), Trouble> {
    let mut previous = None;
    loop {
        let sequence = match stream.get_last_raw_message_by_subject(subject).await {
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => return Ok(()),
            message => message?.sequence,
        };
        // It fails harmlessly if a worker has just finished that job.
        match stream.delete_message(sequence).await {
            Err(error) if previous == Some(sequence) => return Err(error.into()),
            _ => previous = Some(sequence),
        }
    }
}
