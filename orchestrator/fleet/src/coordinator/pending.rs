//! The coordinator's record of which of a batch's matches still lack a result. Nothing here talks
//! to the server.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use mazearena_league::dispatch::{Batch, MatchRequest};
use mazearena_referee::PlayedMatch;
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;
use serde_json::Value;

use crate::error::host_fault;
use crate::messages::{Job, JobMap, VERSION, hash};

/// A match is set aside once workers have failed at it, or sent a wrong log, this many times.
const MAX_FAILURES: u32 = 3;

/// A job that has no result yet.
pub(super) struct PendingJob {
    /// Its match's number in the batch.
    index: usize,
    pub request: MatchRequest,
    pub map: JobMap,
    /// The job as it is sent.
    pub payload: Vec<u8>,
    /// What a worker last said of it on the present queue.
    pub last_attempt: Option<FailedAttempt>,
    failures: u32,
}

/// What a worker said of a delivery that has brought no result.
pub(super) enum FailedAttempt {
    /// It was about to play the match with nothing else under way.
    Alone,
    /// It was stopped.
    HandedBack,
    /// It could not play the match, for this cause.
    Failed(String),
}

/// A map from a file, with its hash.
struct HashedMap {
    map: Arc<Value>,
    hash: String,
}

/// The jobs of one batch that have no result yet.
pub(super) struct PendingJobs<'a> {
    batch: &'a dyn Batch,
    namespace: &'a str,
    /// How many of the batch's matches have been made into jobs.
    issued: usize,
    by_key: HashMap<String, PendingJob>,
    /// The keys of the jobs that are still to be offered, by their matches' numbers.
    unsent: BTreeMap<usize, String>,
    /// Many matches share one map, which is hashed only once.
    maps: Vec<HashedMap>,
}

impl<'a> PendingJobs<'a> {
    pub fn new(batch: &'a dyn Batch, namespace: &'a str) -> PendingJobs<'a> {
        PendingJobs {
            batch,
            namespace,
            issued: 0,
            by_key: HashMap::new(),
            unsent: BTreeMap::new(),
            maps: Vec::new(),
        }
    }

    /// How many of the batch's matches have no result, whether or not they are jobs yet.
    pub fn unfinished(&self) -> usize {
        self.batch.size() - self.issued + self.by_key.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&PendingJob> {
        self.by_key.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut PendingJob> {
        self.by_key.get_mut(key)
    }

    /// Makes the batch's next matches into jobs, until `window` jobs are pending.
    pub fn issue(&mut self, window: usize) -> Result<(), HostFault> {
        while self.issued < self.batch.size() && self.by_key.len() < window {
            let job = self.make_job(self.issued)?;
            let key = hash(&job.payload);
            self.unsent.insert(job.index, key.clone());
            self.by_key.insert(key, job);
            self.issued += 1;
        }
        Ok(())
    }

    fn make_job(&mut self, index: usize) -> Result<PendingJob, HostFault> {
        let request = self.batch.request(index);
        let map = if request.has_map_file {
            let hash = self.map_hash(&request.spec.map);
            JobMap::Stored { hash }
        } else {
            JobMap::Generated
        };
        let job = Job {
            version: VERSION.into(),
            namespace: self.namespace.into(),
            id: request.id.to_string(),
            spec: request.spec.clone().with_map(map.clone()),
        };
        Ok(PendingJob {
            index,
            request,
            map,
            payload: serde_json::to_vec(&job).map_err(host_fault)?,
            last_attempt: None,
            failures: 0,
        })
    }

    fn map_hash(&mut self, map: &Arc<Value>) -> String {
        if let Some(known) = self.maps.iter().find(|known| Arc::ptr_eq(&known.map, map)) {
            return known.hash.clone();
        }
        let hash = hash(map.to_string());
        self.maps.push(HashedMap {
            map: map.clone(),
            hash: hash.clone(),
        });
        hash
    }

    /// Takes the key of the earliest job that is still to be offered.
    pub fn pop_unsent(&mut self) -> Option<String> {
        let (_, key) = self.unsent.pop_first()?;
        Some(key)
    }

    /// Has a job offered again.
    pub fn requeue(&mut self, key: &str) {
        if let Some(job) = self.by_key.get(key) {
            self.unsent.insert(job.index, key.into());
        }
    }

    /// Has every job offered again.
    pub fn requeue_all(&mut self) {
        for (key, job) in &self.by_key {
            self.unsent.insert(job.index, key.clone());
        }
    }

    /// Forgets what workers have said of their attempts.
    pub fn forget_attempts(&mut self) {
        for job in self.by_key.values_mut() {
            job.last_attempt = None;
        }
    }

    /// Has a job offered again, or sets it aside for `cause` if it has failed too often.
    pub fn count_failure(&mut self, key: &str, cause: &str) {
        let Some(job) = self.by_key.get_mut(key) else {
            return;
        };
        job.failures += 1;
        if job.failures < MAX_FAILURES {
            self.requeue(key);
        } else {
            self.set_aside(key, cause);
        }
    }

    /// Gives up on a job's match.
    pub fn set_aside(&mut self, key: &str, cause: &str) {
        if let Some(job) = self.remove(key) {
            self.batch.set_aside(job.index, cause);
        }
    }

    /// Stops the batch, because a job's game has failed.
    pub fn fail(&mut self, key: &str, cause: BadInput) {
        if self.remove(key).is_some() {
            self.batch.fail(cause);
        }
    }

    /// Hands a job's verified result to the batch.
    pub fn deliver(&mut self, key: &str, played: PlayedMatch, log: Vec<u8>, worker: String) {
        if let Some(job) = self.remove(key) {
            self.batch.deliver(job.index, played, log, worker);
        }
    }

    fn remove(&mut self, key: &str) -> Option<PendingJob> {
        let job = self.by_key.remove(key)?;
        self.unsent.remove(&job.index);
        Some(job)
    }
}
