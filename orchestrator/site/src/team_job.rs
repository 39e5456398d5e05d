//! Running a team's code on request.

use std::sync::Arc;

use mazearena_league::event::Event;

use crate::blocking::run_blocking;
use crate::error::{ApiError, ApiResult};
use crate::request::Caller;
use crate::site::Site;

/// An upload or a practice match that is under way. A team has one at a time.
pub struct TeamJob {
    pub site: Arc<Site>,
    pub event: Arc<Event>,
    pub team: String,
}

impl TeamJob {
    /// Begins a job for the caller's team, or for the team that the organiser names.
    pub fn begin(caller: &Caller, event: &str, named_team: Option<&str>) -> ApiResult<TeamJob> {
        let site = caller.site.clone();
        let event = site.served_event(event)?.reloader.current();
        let team = caller.resolve_team(named_team)?;
        if event.uploads.is_none() {
            return Err(ApiError::forbidden(
                "this event takes no uploads; that needs an [uploads] table in its file",
            ));
        }
        site.job_limiter.reserve(team.clone())?;
        Ok(TeamJob { site, event, team })
    }

    /// Runs `work` when its turn comes. It goes on to its end even if the client leaves.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&TeamJob) -> ApiResult<T> + Send + 'static,
    ) -> ApiResult<T> {
        let task = tokio::spawn(async move {
            let permit = self.site.job_limiter.wait_for_turn().await?;
            let result = run_blocking(move || work(&self)).await;
            drop(permit);
            result
        });
        task.await.map_err(ApiError::host_fault)?
    }
}

impl Drop for TeamJob {
    fn drop(&mut self) {
        self.site.job_limiter.release(&self.team);
    }
}
