//! Takes one batch of matches through the queue.
//!
//! A job's subject holds its hash, and the server takes a job only if that subject is empty. So
//! after any doubt, such as a restart on either side, every unfinished job is offered again, and
//! only those that were lost go in.

use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::context::{PublishAckFuture, PublishErrorKind};
use async_nats::jetstream::message::PublishMessage;
use futures_util::StreamExt;
use mazearena_league::dispatch::Batch;
use tokio::time::{sleep, timeout};

use super::objects::InputUploader;
use super::pending::PendingJobs;
use super::registry::WorkerRegistry;
use super::reports;
use crate::connection::Connection;
use crate::error::{FleetError, RetryWarning, ServerError};
use crate::namespace::Namespace;
use crate::queue;
use crate::queue::LEASE;

/// The smallest limit on a batch's jobs on the queue. With a limit, coordinators that share the
/// workers take turns.
const MIN_WINDOW: usize = 256;
/// The limit rises to this many jobs for each match that the workers can play at once.
const JOBS_PER_SLOT: usize = 4;
/// The most reports that are handled before the queue is topped up.
const REPORTS_AT_ONCE: usize = MIN_WINDOW / 4;
/// How often the batch is asked whether it is still wanted.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for a report before the connection and the queue are looked at again.
const REPORT_TIMEOUT: Duration = Duration::from_millis(500);
const RETRY_DELAY: Duration = Duration::from_millis(500);

/// A batch whose matches are being played through the work queue.
pub(super) struct QueuedBatch<'a> {
    connection: &'a Connection,
    workers: &'a WorkerRegistry,
    namespace: &'a str,
    batch: &'a dyn Batch,
    jobs: PendingJobs<'a>,
    /// The identity of the queue that the jobs were last offered to.
    queue_identity: String,
}

impl<'a> QueuedBatch<'a> {
    pub fn new(
        connection: &'a Connection,
        workers: &'a WorkerRegistry,
        namespace: &'a str,
        batch: &'a dyn Batch,
    ) -> QueuedBatch<'a> {
        QueuedBatch {
            connection,
            workers,
            namespace,
            batch,
            jobs: PendingJobs::new(batch, namespace),
            queue_identity: String::new(),
        }
    }

    /// Returns when every match has a result, or the batch is no longer wanted.
    pub async fn run(mut self) {
        let batch = self.batch;
        tokio::select! {
            () = self.finish_all() => {}
            () = until_unwanted(batch) => {}
        }
        self.workers.set_unfinished(self.namespace, 0);
        // Jobs stay queued over a restart, but not after a ruling. Any that can't be withdrawn are
        // played for nothing.
        if !self.jobs.is_empty() && !batch.is_stopping() {
            _ = timeout(LEASE, self.withdraw_jobs()).await;
        }
    }

    async fn finish_all(&mut self) {
        let mut warning = RetryWarning::default();
        while self.jobs.unfinished() > 0 {
            self.publish_progress();
            if let Err(error) = self.exchange().await {
                warning.warn(error);
                sleep(RETRY_DELAY).await;
            }
        }
    }

    /// Offers jobs and takes reports. It starts from knowing nothing of the server, and returns
    /// when there is reason to doubt it again: a reconnection, or a whole lease with no report.
    async fn exchange(&mut self) -> Result<(), FleetError> {
        let epoch = self.connection.epoch();
        let namespace = Namespace::open(&self.connection.jetstream, self.namespace).await?;
        let mut uploader = InputUploader::new(&namespace.objects, self.batch.snapshots());
        self.note_queue(queue::identity(&namespace.jobs));
        self.jobs.requeue_all();
        self.jobs.issue(self.window())?;

        // Reports that came while nobody was listening are taken before any job is offered again.
        let mut backlog = namespace.results.cached_info().num_pending;
        let mut incoming = subscribe(&namespace).await?.ready_chunks(REPORTS_AT_ONCE);
        let mut last_heard = Instant::now();
        while self.jobs.unfinished() > 0
            && self.connection.epoch() == epoch
            && last_heard.elapsed() < LEASE
        {
            if backlog == 0 {
                self.jobs.issue(self.window())?;
                self.offer_unsent(&mut uploader).await?;
            }
            self.publish_progress();
            let Ok(chunk) = timeout(REPORT_TIMEOUT, incoming.next()).await else {
                backlog = 0;
                continue;
            };
            let Some(messages) = chunk else {
                return Err(ServerError::new("the results have stopped coming").into());
            };
            for message in messages {
                let message = message.map_err(ServerError::from)?;
                let objects = &namespace.objects;
                reports::handle(&message.payload, &mut self.jobs, objects, self.workers).await?;
                message.ack().await.map_err(ServerError::from)?;
                backlog = backlog.saturating_sub(1);
                last_heard = Instant::now();
            }
        }
        Ok(())
    }

    /// A new queue counts deliveries from the start, so attempts on the old one no longer count.
    fn note_queue(&mut self, identity: String) {
        if identity != self.queue_identity {
            self.jobs.forget_attempts();
            self.queue_identity = identity;
        }
    }

    /// How many jobs may be pending at once.
    fn window(&self) -> usize {
        MIN_WINDOW.max(JOBS_PER_SLOT * self.workers.slots())
    }

    fn publish_progress(&self) {
        self.workers
            .set_unfinished(self.namespace, self.jobs.unfinished());
    }

    /// Sends every unsent job after its bots and map, and then waits for the server to confirm all.
    async fn offer_unsent(&mut self, uploader: &mut InputUploader<'_>) -> Result<(), FleetError> {
        let jetstream = &self.connection.jetstream;
        let mut confirmations = Vec::new();
        while let Some(key) = self.jobs.pop_unsent() {
            let job = self.jobs.get(&key).expect("an unsent job is pending");
            uploader.upload_for(job).await?;
            let subject = queue::job_subject(self.namespace, &key);
            let message = PublishMessage::build()
                .payload(job.payload.clone().into())
                .expected_last_subject_sequence(0);
            match jetstream.send_publish(subject, message).await {
                Ok(confirmation) => confirmations.push(confirmation),
                Err(error) if error.kind() == PublishErrorKind::MaxPayloadExceeded => {
                    self.jobs
                        .set_aside(&key, "a bot's commands are too long to send");
                }
                Err(error) => return Err(ServerError::from(error).into()),
            }
        }
        for confirmation in confirmations {
            confirm(confirmation).await?;
        }
        Ok(())
    }

    async fn withdraw_jobs(&self) -> Result<(), ServerError> {
        let namespace = Namespace::open(&self.connection.jetstream, self.namespace).await?;
        namespace.withdraw_jobs().await
    }
}

async fn until_unwanted(batch: &dyn Batch) {
    while !batch.is_stopping() && !batch.is_abandoned() {
        sleep(POLL_INTERVAL).await;
    }
}

async fn subscribe(namespace: &Namespace) -> Result<pull::Stream, ServerError> {
    let reports = namespace
        .results
        .stream()
        .max_messages_per_batch(MIN_WINDOW)
        .expires(LEASE)
        .messages()
        .await?;
    Ok(reports)
}

/// Waits until the server has a job.
async fn confirm(confirmation: PublishAckFuture) -> Result<(), ServerError> {
    match confirmation.await {
        Ok(_) => Ok(()),
        // The job was on the queue already.
        Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(()),
        Err(error) => Err(error.into()),
    }
}
