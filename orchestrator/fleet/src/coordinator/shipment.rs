//! One batch's way through the queue.
//!
//! A job's subject holds its hash, and the server takes a job only if that subject is empty. So after any doubt, such
//! as a restart on either side, every unfinished job is offered again, and only those that were lost go in.

use std::collections::{BTreeSet, HashMap};
use std::io::{Cursor, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::jetstream::Message;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::object_store::{GetErrorKind, InfoErrorKind};
use futures_util::StreamExt;
use mazearena_league::dispatch::{Batch, Order};
use mazearena_referee::PlayedMatch;
use mazearena_referee::log::{Reader, verify_against};
use mazearena_text::printable;
use serde_json::Value;
use tokio::io::AsyncReadExt;

use super::roll::Roll;
use crate::connection::Connection;
use crate::wire;
use crate::wire::{Job, LEASE, Lane, Outcome, Report, TRIES, Trouble, VERSION};

/// The fewest jobs kept on the queue. With a limit, coordinators that share the workers take turns.
const LEAST_WINDOW: usize = 256;
const TICK: Duration = Duration::from_millis(50);
/// How many times a match is queued afresh after workers have failed at it, or sent a wrong log.
const STRIKES: u32 = 3;
const MAX_LOG: u64 = 1 << 30;

/// A job that has no result yet.
struct Pending {
    index: usize,
    order: Order,
    job: Vec<u8>,
    /// The hash of its map's object.
    map: Option<String>,
    /// The last that a worker said of its tries on the present queue.
    news: Option<Outcome>,
    strikes: u32,
}

pub(super) struct Shipment<'a> {
    connection: &'a Connection,
    roll: &'a Roll,
    lane: String,
    batch: &'a dyn Batch,
    /// How many of the batch have been made into jobs.
    issued: usize,
    /// By key.
    pending: HashMap<String, Pending>,
    /// The pending jobs that are still to be offered, in order.
    unsent: BTreeSet<(usize, String)>,
    maps: Vec<(Arc<Value>, String)>,
    /// The objects that are known to be on the server.
    supplied: BTreeSet<String>,
    /// The identity of the queue that the jobs were last offered to.
    queue: String,
}

impl<'a> Shipment<'a> {
    pub fn new(
        connection: &'a Connection,
        roll: &'a Roll,
        lane: String,
        batch: &'a dyn Batch,
    ) -> Shipment<'a> {
        let (pending, unsent, maps, supplied, queue) = Default::default();
        Shipment {
            connection,
            roll,
            lane,
            batch,
            issued: 0,
            pending,
            unsent,
            maps,
            supplied,
            queue,
        }
    }

    fn unfinished(&self) -> usize {
        self.batch.size() - self.issued + self.pending.len()
    }

    /// Returns when every match has a result, or the batch is no longer wanted.
    pub async fn run(mut self) {
        let batch = self.batch;
        let mut complaint = String::new();
        let unwanted = async {
            while !batch.is_stopping() && !batch.is_called_off() {
                tokio::time::sleep(TICK).await;
            }
        };
        let shipping = async {
            while self.unfinished() > 0 {
                self.roll.set_unfinished(&self.lane, self.unfinished());
                if let Err(trouble) = self.ship().await {
                    if std::mem::replace(&mut complaint, trouble.to_string()) != complaint {
                        tracing::warn!(
                            "the queue can't be used just now, and will be tried again: {trouble}"
                        );
                    }
                    tokio::time::sleep(10 * TICK).await;
                }
            }
        };
        tokio::select! { () = shipping => {}, () = unwanted => {} }
        self.roll.set_unfinished(&self.lane, 0);
        // Jobs stay queued over a restart, but not after a ruling. Any that remain are played for nothing.
        if !self.pending.is_empty() && !batch.is_stopping() {
            let withdraw = async {
                Lane::open(&self.connection.jetstream, &self.lane)
                    .await?
                    .withdraw_jobs()
                    .await
            };
            _ = tokio::time::timeout(LEASE, withdraw).await;
        }
    }

    /// Starts from knowing nothing of the server, and goes on until there is reason to doubt it again.
    async fn ship(&mut self) -> Result<(), Trouble> {
        let epoch = self.connection.epoch();
        let lane = Lane::open(&self.connection.jetstream, &self.lane).await?;
        self.supplied.clear();
        if std::mem::replace(&mut self.queue, wire::identity(&lane.jobs)) != self.queue {
            for pending in self.pending.values_mut() {
                pending.news = None;
            }
        }
        self.unsent = self
            .pending
            .iter()
            .map(|(key, pending)| (pending.index, key.clone()))
            .collect();
        self.issue()?;
        // Results that came while nobody was listening are taken before any job is offered again.
        let mut backlog = lane.results.cached_info().num_pending;
        let results = lane
            .results
            .stream()
            .max_messages_per_batch(LEAST_WINDOW)
            .expires(LEASE)
            .messages()
            .await?;
        let mut results = results.ready_chunks(LEAST_WINDOW / 4);
        let mut heard = Instant::now();
        while self.unfinished() > 0 && epoch == self.connection.epoch() && heard.elapsed() < LEASE {
            if backlog == 0 {
                self.issue()?;
                self.offer(&lane).await?;
            }
            self.roll.set_unfinished(&self.lane, self.unfinished());
            let Ok(messages) = tokio::time::timeout(10 * TICK, results.next()).await else {
                backlog = 0;
                continue;
            };
            for message in messages.ok_or("the results have stopped coming")? {
                let message = message?;
                self.take(&lane, &message).await?;
                message.ack().await?;
                backlog = backlog.saturating_sub(1);
                heard = Instant::now();
            }
        }
        Ok(())
    }

    fn issue(&mut self) -> Result<(), Trouble> {
        let window = LEAST_WINDOW.max(4 * self.roll.slots());
        while self.issued < self.batch.size() && self.pending.len() < window {
            let order = self.batch.order(self.issued);
            let spec = &order.spec;
            let lane = self.lane.clone();
            let map = order.has_map_file.then(|| self.map_hash(&spec.map));
            let game = spec.game.description().name.into();
            let rules = spec.rules.table.clone();
            let bots = spec.bots.clone();
            let job = Job {
                version: VERSION.into(),
                lane,
                id: order.id.to_string(),
                game,
                rules,
                seed: spec.seed,
                map: map.clone(),
                bots,
            };
            let job = serde_json::to_vec(&job)?;
            self.unsent.insert((self.issued, wire::hash(&job)));
            self.pending.insert(
                wire::hash(&job),
                Pending {
                    index: self.issued,
                    order,
                    job,
                    map,
                    news: None,
                    strikes: 0,
                },
            );
            self.issued += 1;
        }
        Ok(())
    }

    fn map_hash(&mut self, map: &Arc<Value>) -> String {
        let known = self
            .maps
            .iter()
            .find(|(known, _)| Arc::ptr_eq(known, map))
            .map(|(_, hash)| hash.clone());
        known.unwrap_or_else(|| {
            self.maps
                .push_mut((map.clone(), wire::hash(map.to_string())))
                .1
                .clone()
        })
    }

    /// Makes sure that a job's bots and map are among the lane's objects.
    async fn supply(&mut self, lane: &Lane, key: &str) -> Result<(), Trouble> {
        let Pending { order, map, .. } = &self.pending[key];
        for hash in order
            .spec
            .bots
            .iter()
            .filter_map(|bot| bot.hash.as_ref())
            .chain(map)
        {
            if self.supplied.contains(hash) {
                continue;
            }
            match lane.objects.info(hash).await {
                Ok(_) => {}
                Err(error) if error.kind() != InfoErrorKind::NotFound => return Err(error.into()),
                Err(_) if map.as_ref() == Some(hash) => {
                    _ = lane
                        .objects
                        .put(hash.as_str(), &mut order.spec.map.to_string().as_bytes())
                        .await?
                }
                Err(_) => {
                    let mut archive = tempfile::tempfile()?;
                    self.batch.snapshots().pack(hash, ".", &mut archive)?;
                    archive.rewind()?;
                    let put = lane
                        .objects
                        .put(hash.as_str(), &mut tokio::fs::File::from_std(archive))
                        .await;
                    put.map_err(|error| {
                        format!("a bot of {} can't be put on the server, whose store may be full: {error}", order.id)
                    })?;
                }
            }
            self.supplied.insert(hash.clone());
        }
        Ok(())
    }

    async fn offer(&mut self, lane: &Lane) -> Result<(), Trouble> {
        let mut receipts = Vec::new();
        while let Some((_, key)) = self.unsent.pop_first() {
            self.supply(lane, &key).await?;
            let job = PublishMessage::build()
                .payload(self.pending[&key].job.clone().into())
                .expected_last_subject_sequence(0);
            match self
                .connection
                .jetstream
                .send_publish(wire::job_subject(&self.lane, &key), job)
                .await
            {
                Err(error) if error.kind() == PublishErrorKind::MaxPayloadExceeded => {
                    self.set_aside(&key, "a bot's commands are too long to send")
                }
                receipt => receipts.push(receipt?),
            }
        }
        for receipt in receipts {
            match receipt.await {
                Err(error) if error.kind() != PublishErrorKind::WrongLastSequence => {
                    return Err(error.into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn settle(&mut self, key: &str) -> Option<Pending> {
        self.pending
            .remove(key)
            .inspect(|pending| _ = self.unsent.remove(&(pending.index, key.into())))
    }

    fn set_aside(&mut self, key: &str, cause: &str) {
        self.settle(key)
            .into_iter()
            .for_each(|pending| self.batch.set_aside(pending.index, cause));
    }

    /// Queues a job afresh, unless that has been tried too often.
    fn strike(&mut self, key: &str, cause: &str) {
        let Some(pending) = self.pending.get_mut(key) else {
            return;
        };
        pending.strikes += 1;
        if pending.strikes < STRIKES {
            self.unsent.insert((pending.index, key.into()));
        } else {
            self.set_aside(key, cause);
        }
    }

    async fn take(&mut self, lane: &Lane, message: &Message) -> Result<(), Trouble> {
        let end = message
            .payload
            .iter()
            .position(|&byte| byte == b'\n')
            .unwrap_or(message.payload.len());
        let report = serde_json::from_slice::<Report>(&message.payload[..end])
            .ok()
            .filter(|report| report.version == VERSION);
        let Some(Report {
            key,
            worker,
            outcome,
            ..
        }) = report
        else {
            tracing::warn!("a result is dropped, since it is not from a worker of {VERSION}");
            return Ok(());
        };
        // A second copy of a result, or one that a ruling has overtaken, finds nothing waiting for it.
        let (Some(pending), worker) = (self.pending.get_mut(&key), printable(&worker, 64)) else {
            return Ok(());
        };
        let id = pending.order.id.to_string();
        match outcome {
            Outcome::Played { stderr, object } => {
                let mut log = message.payload.get(end + 1..).unwrap_or_default().to_vec();
                if let Some(name) = object {
                    let Some(large) = collect(lane, &name).await? else {
                        tracing::warn!("{id}: its log is no longer on the server");
                        self.strike(&key, "its logs were lost on the NATS server");
                        return Ok(());
                    };
                    log = large;
                }
                match Reader::new(Path::new(&id), Cursor::new(&log))
                    .and_then(|reader| verify_against(reader, &pending.order.spec))
                {
                    Ok(played) => {
                        self.roll.note_non_starters(&worker, &played.result);
                        self.batch.deliver(
                            pending.index,
                            PlayedMatch { stderr, ..played },
                            log,
                            worker,
                        );
                        self.settle(&key);
                    }
                    Err(cause) => {
                        tracing::warn!("the log from worker {worker} is refused: {cause}");
                        self.strike(&key, "the logs that came back for it did not verify");
                    }
                }
            }
            Outcome::Alone | Outcome::HandedBack => pending.news = Some(outcome),
            Outcome::Failed(cause) => {
                let cause = format!(
                    "worker {worker} could not play it: {}",
                    printable(&cause, 500)
                );
                tracing::warn!("{id}: {cause}");
                pending.news = Some(Outcome::Failed(cause));
            }
            Outcome::Exhausted => match pending.news.take() {
                Some(Outcome::Alone) => self.set_aside(
                    &key,
                    &format!("{TRIES} workers in turn died or fell silent while they had it"),
                ),
                Some(Outcome::Failed(cause)) => self.strike(&key, &cause),
                // Its tries went on workers that were stopped, or that another match killed.
                _ => _ = self.unsent.insert((pending.index, key)),
            },
        }
        Ok(())
    }
}

/// Takes a log from the lane's objects, if it is there.
async fn collect(lane: &Lane, name: &str) -> Result<Option<Vec<u8>>, Trouble> {
    let mut log = Vec::new();
    match lane.objects.get(name).await {
        Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(None),
        object => {
            tokio::time::timeout(6 * LEASE, object?.take(MAX_LOG).read_to_end(&mut log)).await??
        }
    };
    // A removal that fails may be half done, so this could be the only copy. What remains goes with the bucket.
    _ = lane.objects.delete(name).await;
    Ok(Some(log))
}
