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

/// Of each kind.
const JOBS_PER_TEAM: Quota =
    Quota::per_minute(NonZeroU32::new(2).unwrap()).allow_burst(NonZeroU32::new(30).unwrap());
/// How long a team is told to wait while its last job is unfinished.
const BUSY_RETRY_AFTER: Duration = Duration::from_secs(5);

/// What a team has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    Upload,
    Practice,
}

impl JobKind {
    fn noun(self) -> &'static str {
        match self {
            JobKind::Upload => "upload",
            JobKind::Practice => "practice match",
        }
    }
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

/// A team's id, with one kind of its jobs.
type JobKey = (String, JobKind);

/// The record of teams' jobs, by which their rate and their number are limited. Each kind has its
/// own limits, so that no amount of practice can keep an upload from its deadline.
pub struct JobLimiter {
    rate_limiter: DefaultKeyedRateLimiter<JobKey>,
    under_way: Mutex<BTreeMap<JobKey, JobState>>,
}

impl Default for JobLimiter {
    fn default() -> JobLimiter {
        JobLimiter {
            rate_limiter: RateLimiter::keyed(JOBS_PER_TEAM),
            under_way: Mutex::default(),
        }
    }
}

impl JobLimiter {
    /// Notes a new job, unless the team is busy or has had too many of late.
    pub fn reserve(&self, team: &str, kind: JobKind) -> ApiResult<()> {
        let mut under_way = lock(&self.under_way);
        // Practice waits for an upload too, which is likely to be the bot that the team means.
        for earlier in [JobKind::Upload, kind] {
            if under_way.contains_key(&(team.into(), earlier)) {
                let cause = format!("the team's last {} has not finished", earlier.noun());
                return Err(ApiError::too_many_requests(&cause, BUSY_RETRY_AFTER));
            }
        }
        let key = (team.into(), kind);
        if let Err(not_until) = self.rate_limiter.check_key(&key) {
            let cause = format!("the team has no {} left for now", kind.noun());
            let wait = not_until.wait_time_from(self.rate_limiter.clock().now());
            return Err(ApiError::too_many_requests(&cause, wait));
        }
        under_way.insert(key, JobState::new(kind));
        Ok(())
    }

    /// Notes a job, whatever the team's limits.
    pub fn mark_busy(&self, team: &str, kind: JobKind) {
        lock(&self.under_way).insert((team.into(), kind), JobState::new(kind));
    }

    pub fn set_stage(&self, team: &str, kind: JobKind, stage: Stage) {
        if let Some(job) = lock(&self.under_way).get_mut(&(team.into(), kind)) {
            job.stage = stage;
        }
    }

    pub fn jobs_of(&self, team: &str) -> Vec<JobState> {
        let under_way = lock(&self.under_way);
        let own = under_way.iter().filter(|((owner, _), _)| owner == team);
        own.map(|(_, job)| job.clone()).collect()
    }

    /// Every job that is under way.
    pub fn jobs(&self) -> Vec<JobState> {
        lock(&self.under_way).values().cloned().collect()
    }

    pub fn release(&self, team: &str, kind: JobKind) {
        lock(&self.under_way).remove(&(team.into(), kind));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn practice_never_keeps_an_upload_out() {
        let limiter = JobLimiter::default();
        while limiter.reserve("ada", JobKind::Practice).is_ok() {
            limiter.release("ada", JobKind::Practice);
        }
        limiter.mark_busy("ada", JobKind::Practice);
        assert!(limiter.reserve("ada", JobKind::Upload).is_ok());
        assert_eq!(limiter.jobs_of("ada").len(), 2);

        assert!(limiter.reserve("bob", JobKind::Upload).is_ok());
        for kind in [JobKind::Upload, JobKind::Practice] {
            assert!(limiter.reserve("bob", kind).is_err());
        }
    }
}
