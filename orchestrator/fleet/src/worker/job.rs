//! Takes one job from its delivery to its report.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_referee::{Failure, MatchSpec};
use mazearena_sandbox::{HostFault, SandboxPolicy};
use mazearena_text::BadInput;
use serde::Deserialize;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::state::WorkerState;
use crate::error::{FleetError, ServerError, host_fault};
use crate::messages::{Job, JobMap, JobOutcome, JobReport, VERSION, hash};
use crate::namespace;
use crate::queue::{LEASE, MAX_DELIVERIES};

/// How long a slot stays idle after a job has failed, so that a broken machine can't use up every
/// match's deliveries.
const IDLE_AFTER_FAILURE: Duration = Duration::from_secs(15);
/// From this delivery on, a job is suspected of killing the workers that had it before.
const FIRST_SUSPECT_DELIVERY: i64 = 3;
/// How many times a step may fail while the connection holds.
const MAX_ATTEMPTS: u32 = 4;
const RETRY_DELAY: Duration = Duration::from_millis(500);

/// Why a worker did not finish a job.
#[derive(Debug, thiserror::Error)]
enum JobError {
    #[error(transparent)]
    Server(#[from] ServerError),
    /// This worker failed, or can't accept the spec. Another worker may do better.
    #[error(transparent)]
    Host(#[from] HostFault),
    /// The referee could not play the match. The failure says whose fault that is.
    #[error(transparent)]
    Referee(#[from] Failure),
    /// The worker was told to stop.
    #[error("stopped")]
    Cancelled,
}

impl From<FleetError> for JobError {
    fn from(error: FleetError) -> JobError {
        match error {
            FleetError::Server(error) => JobError::Server(error),
            FleetError::Host(fault) => JobError::Host(fault),
        }
    }
}

/// A job that this worker holds the lease of.
struct LeasedJob<'a> {
    worker: &'a Arc<WorkerState>,
    message: &'a Message,
    job: Job<Value>,
}

/// What a worker sends back of a match that it has played to its end.
struct MatchOutput {
    stderr: Vec<String>,
    /// The log, and then the packed prints.
    attachment: Vec<u8>,
    prints_bytes: usize,
}

/// Plays the job in `message`, or hands it back. Its slot is free again when this returns.
pub(super) async fn run(worker: &Arc<WorkerState>, message: &Message) {
    // What can't be read even this far does not say where to report.
    let Ok(job) = serde_json::from_slice(&message.payload) else {
        tracing::warn!("a job that can't be read is dropped");
        _ = message.ack().await;
        return;
    };
    let leased = LeasedJob {
        worker,
        message,
        job,
    };
    worker.busy.fetch_add(1, Ordering::Relaxed);
    let result = tokio::select! {
        result = leased.carry_out() => result,
        () = leased.renew_lease_forever() => Ok(()),
        () = worker.cancelled() => Err(JobError::Cancelled),
    };
    worker.busy.fetch_sub(1, Ordering::Relaxed);
    if let Err(error) = result {
        leased.give_up(error).await;
    }
}

impl LeasedJob<'_> {
    async fn renew_lease_forever(&self) {
        loop {
            sleep(LEASE / 4).await;
            _ = self.message.ack_with(AckKind::Progress).await;
        }
    }

    async fn carry_out(&self) -> Result<(), JobError> {
        let delivery = self.message.info().map_err(ServerError::from)?.delivered;
        if delivery > MAX_DELIVERIES {
            // It leaves the queue first, so that the coordinator can put it back at once.
            self.message.double_ack().await.map_err(ServerError::from)?;
            return self.report(JobOutcome::Exhausted, &[]).await;
        }
        let is_suspect = delivery >= FIRST_SUSPECT_DELIVERY;
        if is_suspect {
            let _exclusive = self.worker.isolation.write().await;
            self.play_and_report(is_suspect).await
        } else {
            let _shared = self.worker.isolation.read().await;
            self.play_and_report(is_suspect).await
        }
    }

    async fn play_and_report(&self, is_alone: bool) -> Result<(), JobError> {
        let Some(spec) = self.with_retries(|| self.prepare()).await? else {
            return self.acknowledge().await;
        };
        if self.worker.has_secrets && spec.rules.sandbox == SandboxPolicy::Off {
            self.worker.host.warn_once(
                "this event turns the sandbox off, so its bots could read this worker's NATS \
                 credentials",
            );
        }
        if is_alone {
            self.with_retries(|| self.report(JobOutcome::Alone, &[]))
                .await?;
        }
        let worker = self.worker.clone();
        let playing = tokio::task::spawn_blocking(move || play(&worker, &spec));
        let finished = playing.await.map_err(host_fault)??;
        self.with_retries(|| self.report_played(&finished)).await?;
        self.worker.played.fetch_add(1, Ordering::Relaxed);
        self.acknowledge().await
    }

    /// The job's spec, ready to play, or `None` if the server no longer has its bots or its map.
    async fn prepare(&self) -> Result<Option<MatchSpec>, JobError> {
        let spec = accept_spec(&self.job.spec)?;
        let inputs = &self.worker.inputs;
        Ok(inputs.resolve(&self.job.namespace, spec).await?)
    }

    /// Takes the job off the queue.
    async fn acknowledge(&self) -> Result<(), JobError> {
        self.message.ack().await.map_err(ServerError::from)?;
        Ok(())
    }

    async fn report(&self, outcome: JobOutcome, log: &[u8]) -> Result<(), JobError> {
        let report = JobReport {
            version: VERSION.into(),
            key: hash(&self.message.payload),
            worker: self.worker.name.clone(),
            outcome,
        };
        let payload = report.encode(log).map_err(host_fault)?;
        Ok(self.publish_report(payload).await?)
    }

    async fn publish_report(&self, payload: Vec<u8>) -> Result<(), ServerError> {
        let jetstream = &self.worker.connection.jetstream;
        let subject = namespace::result_subject(&self.job.namespace);
        let confirmation = jetstream.publish(subject, payload.into()).await?;
        confirmation.await?;
        Ok(())
    }

    /// Sends a small log with the report, and a large one ahead of it as an object.
    async fn report_played(&self, finished: &MatchOutput) -> Result<(), JobError> {
        let outcome = |object| JobOutcome::Played {
            stderr: finished.stderr.clone(),
            prints_bytes: finished.prints_bytes,
            object,
        };
        let max_payload = self.worker.connection.jetstream.client().max_payload();
        if finished.attachment.len() < max_payload / 2 {
            self.report(outcome(None), &finished.attachment).await
        } else {
            let object = self.upload_log(&finished.attachment).await?;
            self.report(outcome(Some(object)), &[]).await
        }
    }

    /// Puts a log among the namespace's objects, and returns its name there.
    async fn upload_log(&self, mut log: &[u8]) -> Result<String, ServerError> {
        let name = hash(log);
        let jetstream = &self.worker.connection.jetstream;
        let bucket = namespace::bucket(&self.job.namespace);
        let objects = jetstream.get_object_store(bucket).await?;
        objects.put(name.as_str(), &mut log).await?;
        Ok(name)
    }

    /// Tries `step` a few times, and for as long as it fails with a break in the connection.
    async fn with_retries<T, F>(&self, step: impl Fn() -> F) -> Result<T, JobError>
    where
        F: Future<Output = Result<T, JobError>>,
    {
        let connection = &self.worker.connection;
        let mut failures = 0;
        loop {
            let epoch = connection.epoch();
            let error = match step().await {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            if connection.has_held_since(epoch) {
                failures += 1;
            }
            if failures == MAX_ATTEMPTS {
                return Err(error);
            }
            sleep(RETRY_DELAY).await;
        }
    }

    /// Lets go of a job that was not finished. If the server does not hear of it, the end of the
    /// lease or the coordinator makes that good.
    async fn give_up(&self, error: JobError) {
        let id = &self.job.id;
        // Stopping can also show as another error, such as a build that was interrupted.
        if self.worker.cancellation.is_cancelled() {
            tracing::info!("{id} is handed back");
            self.hand_back(JobOutcome::HandedBack).await;
        } else if matches!(&error, JobError::Server(error) if error.is_missing_stream()) {
            tracing::info!(
                "{id} is no longer on the server, and will be queued again if it is wanted"
            );
            _ = self.acknowledge().await;
        } else if let JobError::Referee(Failure::Organiser(BadInput(cause))) = error {
            tracing::error!("{id}: {cause}");
            if self
                .report(JobOutcome::GameFailed(cause), &[])
                .await
                .is_ok()
            {
                _ = self.acknowledge().await;
            }
        } else {
            tracing::error!("{id} can't be played here: {error}");
            self.hand_back(JobOutcome::Failed(error.to_string())).await;
        }
    }

    async fn hand_back(&self, outcome: JobOutcome) {
        _ = self.report(outcome, &[]).await;
        _ = self.message.double_ack_with(AckKind::Nak(None)).await;
        _ = timeout(IDLE_AFTER_FAILURE, self.worker.cancelled()).await;
    }
}

/// Reads a job's spec, and checks that this worker has the game, the paths and the tools that it
/// names. A team must not forfeit for what one machine lacks.
fn accept_spec(json: &Value) -> Result<MatchSpec<JobMap>, HostFault> {
    let spec = MatchSpec::<JobMap>::deserialize(json).map_err(host_fault)?;
    let rules = &spec.rules;
    rules
        .check_host()
        .map_err(|error| HostFault(error.message))?;
    if let Some(tool) = spec.bots.iter().find_map(|bot| bot.missing_tool(rules)) {
        return Err(HostFault(format!(
            "`{tool}` is not installed on the worker"
        )));
    }
    Ok(spec)
}

/// Plays a match on this thread.
fn play(worker: &WorkerState, spec: &MatchSpec) -> Result<MatchOutput, JobError> {
    let mut log = MemorySink::default();
    let played = mazearena_referee::play(
        &worker.host,
        &worker.snapshots,
        spec,
        &mut log,
        &worker.cancellation,
    )?;
    if played.result.ending == MatchResult::UNFINISHED {
        return Err(JobError::Cancelled);
    }
    let prints = mazearena_referee::prints::pack(&played.prints).map_err(host_fault)?;
    Ok(MatchOutput {
        stderr: played.stderr,
        prints_bytes: prints.len(),
        attachment: [log.bytes, prints].concat(),
    })
}
