//! The messages that coordinators and workers send each other.

use std::time::Duration;

use mazearena_league::dispatch::WorkerStatus;
use mazearena_referee::MatchSpec;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Coordinators and workers must be of one version, since house bots and clocks can differ between
/// versions.
pub const VERSION: &str = concat!("mazearena ", env!("CARGO_PKG_VERSION"));
pub const HEARTBEAT_SUBJECT: &str = "mazearena.workers";
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The hash that names jobs, maps and logs on the server.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// One match for a worker to play. The hash of its message is its key.
///
/// A worker first reads it with a plain JSON value for `Spec`, so that it knows where to report a
/// spec that it can't accept.
#[derive(Serialize, Deserialize)]
pub struct Job<Spec = MatchSpec<JobMap>> {
    pub version: String,
    /// The name of the namespace that has its bots and map, and takes its reports.
    pub namespace: String,
    /// The match's id, for the worker's own log.
    pub id: String,
    #[serde(flatten)]
    pub spec: Spec,
}

/// Where a worker gets a job's map, which may be too large for a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JobMap {
    /// It is generated from the match's seed.
    Generated,
    /// It is among the namespace's objects.
    Stored { hash: String },
}

/// A worker's report on a job. Its message is a line of JSON, and then the match's log if that is
/// small enough.
#[derive(Serialize, Deserialize)]
pub struct JobReport {
    pub version: String,
    /// The hash of the job.
    pub key: String,
    pub worker: String,
    pub outcome: JobOutcome,
}

impl JobReport {
    /// The message of this report, with `log` after it.
    pub fn encode(&self, log: &[u8]) -> serde_json::Result<Vec<u8>> {
        let mut payload = serde_json::to_vec(self)?;
        payload.push(b'\n');
        payload.extend_from_slice(log);
        Ok(payload)
    }

    /// The report in a message, and the log after it, if it is from a worker of this version.
    pub fn decode(payload: &[u8]) -> Option<(JobReport, &[u8])> {
        let mut parts = payload.splitn(2, |&byte| byte == b'\n');
        let report: JobReport = serde_json::from_slice(parts.next()?).ok()?;
        if report.version != VERSION {
            return None;
        }
        let log = parts.next().unwrap_or_default();
        Some((report, log))
    }
}

/// What became of one delivery of a job.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JobOutcome {
    /// The match was played to its end.
    Played {
        stderr: Vec<String>,
        /// The length of the bots' packed prints, which follow the log wherever it is.
        #[serde(default)]
        prints_bytes: usize,
        /// The name of the object that holds the log, if the message does not.
        object: Option<String>,
    },
    /// It is about to be played with nothing else on the worker, so if the worker dies from here
    /// on, this match killed it.
    Alone,
    /// The worker was stopped, and the job is back on the queue.
    HandedBack,
    /// The worker could not play it, and the job is back on the queue.
    Failed(String),
    /// Its outside game failed, as it would on any worker. It has left the queue.
    GameFailed(String),
    /// It has used up its deliveries, and has left the queue.
    Exhausted,
}

/// A worker's regular message that it is there.
#[derive(Serialize, Deserialize)]
pub struct Heartbeat {
    pub version: String,
    /// Tells apart workers of one name.
    pub instance: String,
    pub status: WorkerStatus,
}

#[cfg(test)]
mod tests {
    use mazearena_games::rules::Table;
    use mazearena_referee::rules::Rules;
    use serde_json::Value;

    use super::*;

    fn job_json() -> Value {
        let game = mazearena_games::find("maze").unwrap();
        let job = Job {
            version: VERSION.into(),
            namespace: "cup".into(),
            id: "cup-c1-r1-p1-m1".into(),
            spec: MatchSpec {
                game,
                rules: Rules::read(game, &Table::new()).unwrap(),
                map: JobMap::Stored { hash: hash("map") },
                seed: u64::MAX,
                bots: Vec::new(),
                has_public_log: false,
            },
        };
        serde_json::to_value(&job).unwrap()
    }

    fn receive(json: &Value) -> Job<Value> {
        serde_json::from_str(&json.to_string()).unwrap()
    }

    #[test]
    fn a_worker_reads_the_spec_that_was_sent() {
        let sent = job_json();
        let spec = MatchSpec::<JobMap>::deserialize(&receive(&sent).spec).unwrap();
        assert_eq!(spec.seed, u64::MAX);
        assert_eq!(spec.map, JobMap::Stored { hash: hash("map") });
        assert_eq!(Some(&spec.rules.table), sent["rules"].as_object());
    }

    #[test]
    fn a_job_with_an_unacceptable_spec_still_says_where_to_report() {
        let mut sent = job_json();
        sent["game"] = "chess".into();
        let job = receive(&sent);
        assert_eq!(job.namespace, "cup");

        let refusal = MatchSpec::<JobMap>::deserialize(&job.spec).err().unwrap();
        let expected = mazearena_games::find("chess").err().unwrap();
        assert_eq!(refusal.to_string(), expected);
    }
}
