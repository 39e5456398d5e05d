//! What the coordinator does with each report from a worker.

use std::io::Cursor;
use std::path::Path;

use async_nats::jetstream::object_store::ObjectStore;
use mazearena_league::dispatch::MatchRequest;
use mazearena_referee::PlayedMatch;
use mazearena_referee::log::{Reader, verify_against};
use mazearena_text::{BadInput, printable};

use super::objects::take_log;
use super::pending::{FailedAttempt, PendingJobs};
use super::registry::WorkerRegistry;
use crate::error::ServerError;
use crate::messages::{JobOutcome, JobReport, VERSION};
use crate::queue::MAX_DELIVERIES;

/// Acts on the report in `payload`. After an error it must not be acknowledged, so that it comes
/// again.
pub(super) async fn handle(
    payload: &[u8],
    jobs: &mut PendingJobs<'_>,
    objects: &ObjectStore,
    workers: &WorkerRegistry,
) -> Result<(), ServerError> {
    let Some((report, attached_log)) = JobReport::decode(payload) else {
        tracing::warn!("a result is dropped, since it is not from a worker of {VERSION}");
        return Ok(());
    };
    let key = &report.key;
    // A second copy of a result, or one that a ruling has overtaken, finds nothing waiting for it.
    let Some(job) = jobs.get_mut(key) else {
        return Ok(());
    };
    let worker = printable(&report.worker, 64);
    match report.outcome {
        JobOutcome::Played {
            stderr,
            prints_bytes,
            object,
        } => {
            let log = match object {
                Some(name) => take_log(objects, &name).await?,
                None => Some(attached_log.to_vec()),
            };
            let Some(mut log) = log else {
                tracing::warn!("{}: its log is no longer on the server", job.request.id);
                jobs.count_failure(key, "its logs were lost on the NATS server");
                return Ok(());
            };
            let packed_prints = log.split_off(log.len().saturating_sub(prints_bytes));
            // No result depends on them, so damaged prints are no reason to play again.
            let prints = mazearena_referee::prints::unpack(&packed_prints).unwrap_or_default();
            match verify(&log, &job.request) {
                Ok(played) => {
                    workers.warn_of_failed_starts(&worker, &played.result);
                    jobs.deliver(
                        key,
                        PlayedMatch {
                            stderr,
                            prints,
                            ..played
                        },
                        log,
                        worker,
                    );
                }
                Err(cause) => {
                    tracing::warn!("the log from worker {worker} is refused: {cause}");
                    jobs.count_failure(key, "the logs that came back for it did not verify");
                }
            }
        }
        JobOutcome::Alone => job.last_attempt = Some(FailedAttempt::Alone),
        JobOutcome::HandedBack => job.last_attempt = Some(FailedAttempt::HandedBack),
        JobOutcome::Failed(cause) => {
            let cause = printable(&cause, 500);
            tracing::warn!(
                "{}: worker {worker} could not play it: {cause}",
                job.request.id
            );
            // A void match's reason is public, and the cause may name the worker's paths.
            let message = format!("worker {worker} could not play it, as the log explains");
            job.last_attempt = Some(FailedAttempt::Failed(message));
        }
        JobOutcome::GameFailed(cause) => {
            let lines: Vec<String> = cause.lines().map(|line| printable(line, 1 << 16)).collect();
            let cause = format!("on worker {worker}, {}", lines.join("\n"));
            jobs.fail(key, BadInput(cause));
        }
        JobOutcome::Exhausted => {
            let last_attempt = job.last_attempt.take();
            handle_exhausted(jobs, key, last_attempt);
        }
    }
    Ok(())
}

fn verify(log: &[u8], request: &MatchRequest) -> Result<PlayedMatch, BadInput> {
    let id = request.id.to_string();
    let reader = Reader::new(Path::new(&id), Cursor::new(log))?;
    verify_against(reader, &request.spec)
}

/// Decides, from its last attempt, what becomes of a job that has used up its deliveries.
fn handle_exhausted(jobs: &mut PendingJobs<'_>, key: &str, last_attempt: Option<FailedAttempt>) {
    match last_attempt {
        Some(FailedAttempt::Alone) => {
            let cause =
                format!("{MAX_DELIVERIES} workers in turn died or fell silent while they had it");
            jobs.set_aside(key, &cause);
        }
        Some(FailedAttempt::Failed(cause)) => jobs.count_failure(key, &cause),
        // Its deliveries went to workers that were stopped, or that another match killed.
        Some(FailedAttempt::HandedBack) | None => jobs.requeue(key),
    }
}
