//! The limits on uploads and practice matches, which run teams' code on request.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::error::{ApiError, ApiResult};
use crate::lock::lock;

/// For uploads and practice matches together.
const JOBS_PER_TEAM: Quota =
    Quota::per_minute(NonZeroU32::new(2).unwrap()).allow_burst(NonZeroU32::new(30).unwrap());
/// How long a team is told to wait while its last job is unfinished.
const BUSY_RETRY_AFTER: Duration = Duration::from_secs(5);

/// The record of teams' jobs, by which their rate and their number are limited.
pub struct JobLimiter {
    rate_limiter: DefaultKeyedRateLimiter<String>,
    busy_teams: Mutex<BTreeSet<String>>,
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
    pub fn reserve(&self, team: String) -> ApiResult<()> {
        let mut busy_teams = lock(&self.busy_teams);
        if busy_teams.contains(&team) {
            let cause = "the team's last upload or practice match has not finished";
            return Err(ApiError::too_many_requests(cause, BUSY_RETRY_AFTER));
        }
        let allowance = self.rate_limiter.check_key(&team);
        if let Err(not_until) = allowance {
            let cause = "the team has used up its uploads and practice matches for now";
            let wait = not_until.wait_time_from(self.rate_limiter.clock().now());
            return Err(ApiError::too_many_requests(cause, wait));
        }
        busy_teams.insert(team);
        Ok(())
    }

    /// Marks `team` as busy, whatever its limits.
    pub fn mark_busy(&self, team: String) {
        lock(&self.busy_teams).insert(team);
    }

    pub fn release(&self, team: &str) {
        lock(&self.busy_teams).remove(team);
    }
}
