//! Running a team's code on request.

use std::sync::Arc;

use mazearena_classroom::Stage;
use mazearena_league::Reloader;

use crate::error::{ApiError, ApiResult};
use crate::job_limiter::JobKind;
use crate::request::Caller;
use crate::site::Site;

/// An upload or a practice match that is under way. A team has one of each at a time.
pub struct TeamJob {
    pub site: Arc<Site>,
    /// Of the event that it is for.
    pub reloader: Arc<Reloader>,
    pub team: String,
    kind: JobKind,
}

impl TeamJob {
    /// Begins a job for the caller's team, or for the team that the organiser names.
    pub fn begin(
        caller: &Caller,
        kind: JobKind,
        event: &str,
        named_team: Option<&str>,
    ) -> ApiResult<TeamJob> {
        let site = caller.site.clone();
        let reloader = site.served_event(event)?.reloader.clone();
        let team = caller.resolve_team(named_team)?;
        if reloader.current().uploads.is_none() {
            return Err(ApiError::forbidden(
                "this event takes no uploads; that needs an [uploads] table in its file",
            ));
        }
        site.job_limiter.reserve(&team, kind)?;
        Ok(TeamJob {
            site,
            reloader,
            team,
            kind,
        })
    }

    /// Takes up an upload that an earlier run of the daemon had let in.
    pub fn resume(site: Arc<Site>, reloader: Arc<Reloader>, team: String) -> TeamJob {
        let kind = JobKind::Upload;
        site.job_limiter.mark_busy(&team, kind);
        TeamJob {
            site,
            reloader,
            team,
            kind,
        }
    }

    pub fn set_stage(&self, stage: Stage) {
        self.site
            .job_limiter
            .set_stage(&self.team, self.kind, stage);
    }
}

impl Drop for TeamJob {
    fn drop(&mut self) {
        self.site.job_limiter.release(&self.team, self.kind);
    }
}
