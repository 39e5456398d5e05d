//! The limits on uploads and practice matches, which run teams' code on request.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;
use mazearena_classroom::Stage;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{ApiError, ApiResult};
use crate::lock::lock;

/// For uploads and practice matches together.
const JOBS_PER_TEAM: Quota =
    Quota::per_minute(NonZeroU32::new(2).unwrap()).allow_burst(NonZeroU32::new(30).unwrap());
/// How long a team is told to wait while its last job is unfinished.
const BUSY_RETRY_AFTER: Duration = Duration::from_secs(5);

/// What a team has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Upload,
    Practice,
}

/// A team's upload or practice that has not finished.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub struct JobState {
    kind: JobKind,
    stage: Stage,
    /// When the team asked for it.
    #[schemars(with = "String")]
    since: Timestamp,
}

impl JobState {
    fn new(kind: JobKind) -> JobState {
        JobState {
            kind,
            stage: Stage::Waiting,
            since: Timestamp::now(),
        }
    }
}

/// The record of teams' jobs, by which their rate and their number are limited.
pub struct JobLimiter {
    rate_limiter: DefaultKeyedRateLimiter<String>,
    busy_teams: Mutex<BTreeMap<String, JobState>>,
}

impl Default for JobLimiter {
    fn default() -> JobLimiter {
        JobLimiter {
            rate_limiter: RateLimiter::keyed(JOBS_PER_TEAM),
            busy_teams: Mutex::default(),
        }
    }
}

impl JobLimiter {
    /// Marks `team` as busy, unless it is already or has had too many jobs of late.
    pub fn reserve(&self, team: String, kind: JobKind) -> ApiResult<()> {
        let mut busy_teams = lock(&self.busy_teams);
        if busy_teams.contains_key(&team) {
            let cause = "the team's last upload or practice match has not finished";
            return Err(ApiError::too_many_requests(cause, BUSY_RETRY_AFTER));
        }
        let allowance = self.rate_limiter.check_key(&team);
        if let Err(not_until) = allowance {
            let cause = "the team has used up its uploads and practice matches for now";
            let wait = not_until.wait_time_from(self.rate_limiter.clock().now());
            return Err(ApiError::too_many_requests(cause, wait));
        }
        busy_teams.insert(team, JobState::new(kind));
        Ok(())
    }

    /// Marks `team` as busy, whatever its limits.
    pub fn mark_busy(&self, team: String, kind: JobKind) {
        lock(&self.busy_teams).insert(team, JobState::new(kind));
    }

    pub fn set_stage(&self, team: &str, stage: Stage) {
        if let Some(job) = lock(&self.busy_teams).get_mut(team) {
            job.stage = stage;
        }
    }

    pub fn job_of(&self, team: &str) -> Option<JobState> {
        lock(&self.busy_teams).get(team).cloned()
    }

    /// Every job that is under way.
    pub fn jobs(&self) -> Vec<JobState> {
        lock(&self.busy_teams).values().cloned().collect()
    }

    pub fn release(&self, team: &str) {
        lock(&self.busy_teams).remove(team);
    }
}
