//! What one event has on the NATS server.

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::ObjectStore;
use async_nats::jetstream::stream::{
    LastRawMessageErrorKind, RetentionPolicy, StorageType, Stream,
};
use async_nats::jetstream::{Context, object_store, stream};

use crate::error::ServerError;
use crate::queue;
use crate::queue::{EXPIRY, LEASE, job_subject, shared_stream};

const RESULTS_STREAM: &str = "MAZEARENA_RESULTS";

pub fn result_subject(namespace: &str) -> String {
    format!("mazearena.results.{namespace}")
}

/// The name of a namespace's object store.
pub fn bucket(namespace: &str) -> String {
    format!("mazearena-{namespace}")
}

/// The subjects, results and objects of one event of one data folder. Each has its own, so that
/// coordinators never mix.
pub struct Namespace {
    name: String,
    /// The whole work queue, of which this namespace has some subjects.
    pub jobs: Stream,
    /// The workers' reports on its jobs.
    pub results: PullConsumer,
    /// Its bots, its maps, and the logs that are too large for a message.
    pub objects: ObjectStore,
}

impl Namespace {
    /// Finds the namespace on the server, and makes whatever of it is missing.
    pub async fn open(jetstream: &Context, name: &str) -> Result<Namespace, ServerError> {
        let jobs = shared_stream(jetstream, queue::config()).await?;
        let results = open_results(jetstream, name).await?;
        let objects_config = object_store::Config {
            bucket: bucket(name),
            max_age: EXPIRY,
            ..Default::default()
        };
        let objects = jetstream.create_object_store(objects_config).await?;
        Ok(Namespace {
            name: name.into(),
            jobs,
            results,
            objects,
        })
    }

    /// Takes all of its jobs off the queue.
    pub async fn withdraw_jobs(&self) -> Result<(), ServerError> {
        delete_all(&self.jobs, &job_subject(&self.name, "*")).await
    }

    /// Removes everything that it has on the server.
    pub async fn remove(self, jetstream: &Context) -> Result<(), ServerError> {
        self.withdraw_jobs().await?;
        jetstream
            .delete_consumer_from_stream(&self.name, RESULTS_STREAM)
            .await?;
        let results = jetstream.get_stream(RESULTS_STREAM).await?;
        delete_all(&results, &result_subject(&self.name)).await?;
        jetstream.delete_object_store(bucket(&self.name)).await?;
        Ok(())
    }
}

async fn open_results(jetstream: &Context, namespace: &str) -> Result<PullConsumer, ServerError> {
    let stream_config = stream::Config {
        name: RESULTS_STREAM.into(),
        subjects: vec![result_subject("*")],
        // A result is kept only while its namespace is open, so a late copy leaves nothing behind.
        retention: RetentionPolicy::Interest,
        storage: StorageType::Memory,
        ..Default::default()
    };
    let consumer_config = pull::Config {
        durable_name: Some(namespace.into()),
        filter_subject: result_subject(namespace),
        ack_wait: LEASE / 2,
        inactive_threshold: EXPIRY,
        ..Default::default()
    };
    let stream = shared_stream(jetstream, stream_config).await?;
    let consumer = stream
        .get_or_create_consumer(namespace, consumer_config)
        .await?;
    Ok(consumer)
}

/// Deletes a subject's messages one by one, since a purge by subject makes a 2.9 server move every
/// consumer past the other subjects' messages too.
async fn delete_all(stream: &Stream, subject: &str) -> Result<(), ServerError> {
    let mut previous = None;
    loop {
        let sequence = match stream.get_last_raw_message_by_subject(subject).await {
            Ok(message) => message.sequence,
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        // One failure is harmless: a worker may have just finished that job.
        let deletion = stream.delete_message(sequence).await;
        if previous == Some(sequence) {
            deletion?;
        }
        previous = Some(sequence);
    }
}
