//! One job, from its lease to its report.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_sandbox::SandboxPolicy;

use super::{Shift, stopped};
use crate::wire;
use crate::wire::{Job, LEASE, Outcome, Report, TRIES, Trouble, VERSION};

/// How long a slot rests after its host has failed, so that a broken machine can't use up every match's tries.
const REST: Duration = Duration::from_secs(15);

struct Errand<'a> {
    shift: &'a Arc<Shift>,
    message: &'a Message,
    job: Job,
}

pub(super) async fn run(shift: &Arc<Shift>, message: &Message) {
    let Ok(job) = serde_json::from_slice(&message.payload) else {
        tracing::warn!("a job that can't be read is dropped");
        _ = message.ack().await;
        return;
    };
    let errand = Errand {
        shift,
        message,
        job,
    };
    let cancellation = &shift.worker.cancellation;
    shift.busy.fetch_add(1, Ordering::Relaxed);
    let done = tokio::select! {
        done = errand.carry_out() => done,
        () = errand.keep_lease() => Ok(()),
        () = stopped(cancellation) => Err("stopped".into()),
    };
    shift.busy.fetch_sub(1, Ordering::Relaxed);
    // Whatever of this does not reach the server, the lease's end or the coordinator makes good.
    let outcome = match done {
        Ok(()) => return,
        Err(_) if cancellation.is_cancelled() => {
            tracing::info!("{} is handed back", errand.job.id);
            Outcome::HandedBack
        }
        Err(trouble) if wire::is_gone(&trouble) => {
            tracing::info!(
                "{} is no longer on the server, and will be queued again if it is wanted",
                errand.job.id
            );
            _ = message.ack().await;
            return;
        }
        Err(trouble) => {
            tracing::error!("{} can't be played here: {trouble}", errand.job.id);
            Outcome::Failed(trouble.to_string())
        }
    };
    _ = errand.report(outcome, &[]).await;
    _ = message.double_ack_with(AckKind::Nak(None)).await;
    _ = tokio::time::timeout(REST, stopped(cancellation)).await;
}

impl Errand<'_> {
    async fn keep_lease(&self) {
        loop {
            tokio::time::sleep(LEASE / 4).await;
            _ = self.message.ack_with(AckKind::Progress).await;
        }
    }

    async fn report(&self, outcome: Outcome, log: &[u8]) -> Result<(), Trouble> {
        let key = wire::hash(&self.message.payload);
        let worker = self.shift.worker.name.clone();
        let payload = [
            &serde_json::to_vec(&Report {
                version: VERSION.into(),
                key,
                worker,
                outcome,
            })?[..],
            b"\n",
            log,
        ]
        .concat();
        self.shift
            .connection
            .jetstream
            .publish(wire::result_subject(&self.job.lane), payload.into())
            .await?
            .await?;
        Ok(())
    }

    async fn hand_in(&self, stderr: &[String], log: &[u8]) -> Result<(), Trouble> {
        let jetstream = &self.shift.connection.jetstream;
        let stderr = stderr.to_vec();
        if log.len() < jetstream.client().max_payload() / 2 {
            return self
                .report(
                    Outcome::Played {
                        stderr,
                        object: None,
                    },
                    log,
                )
                .await;
        }
        let name = wire::hash(log);
        jetstream
            .get_object_store(wire::bucket(&self.job.lane))
            .await?
            .put(name.as_str(), &mut &*log)
            .await?;
        self.report(
            Outcome::Played {
                stderr,
                object: Some(name),
            },
            &[],
        )
        .await
    }

    async fn carry_out(&self) -> Result<(), Trouble> {
        let shift = self.shift;
        let tries = self.message.info()?.delivered;
        if tries > TRIES {
            // It leaves the queue first, so that the coordinator can put it back at once.
            self.message.double_ack().await?;
            return self.report(Outcome::Exhausted, &[]).await;
        }
        let _place = if tries > 2 {
            (Some(shift.stage.write().await), None)
        } else {
            (None, Some(shift.stage.read().await))
        };
        let spec = self
            .in_spite_of_outages(|| shift.supplies.spec(shift, &self.job))
            .await?;
        let Some(spec) = spec else {
            return self.message.ack().await;
        };
        if shift.has_secrets && spec.rules.sandbox == SandboxPolicy::Off {
            shift
                .worker
                .host
                .say_once("this event turns the sandbox off, so its bots could read this worker's NATS credentials");
        }
        if tries > 2 {
            self.in_spite_of_outages(|| self.report(Outcome::Alone, &[]))
                .await?;
        }
        let playing = shift.clone();
        let (played, log) = tokio::task::spawn_blocking(move || {
            let mut log = MemorySink::default();
            mazearena_referee::play(
                &playing.worker.host,
                &playing.worker.snapshots,
                &spec,
                &mut log,
                &playing.worker.cancellation,
            )
            .map(|played| (played, log.bytes))
        })
        .await??;
        if played.result.ending == MatchResult::UNFINISHED {
            return Err("stopped".into());
        }
        self.in_spite_of_outages(|| self.hand_in(&played.stderr, &log))
            .await?;
        shift.played.fetch_add(1, Ordering::Relaxed);
        self.message.ack().await
    }

    /// Tries `work` a few times, and for as long as its failure comes with a break in the connection.
    async fn in_spite_of_outages<T, F: Future<Output = Result<T, Trouble>>>(
        &self,
        work: impl Fn() -> F,
    ) -> Result<T, Trouble> {
        let connection = &self.shift.connection;
        let mut failures = 0;
        loop {
            let epoch = connection.epoch();
            let outcome = work().await;
            failures += u32::from(connection.has_held_since(epoch));
            if outcome.is_ok() || failures > 3 {
                return outcome;
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}
