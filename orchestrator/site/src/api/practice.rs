//! A team's practice matches.

use axum::http::StatusCode;
use mazearena_classroom::{PracticeRequest, practise};
use mazearena_league::store::Practice;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::blocking::run_blocking;
use crate::error::{ApiError, ApiResult};
use crate::job_limiter::JobKind;
use crate::request::{EventPath, JsonBody, Path, Query, TeamOrOrganiser};
use crate::response::JsonResponse;
use crate::team_job::TeamJob;

/// Whose practice matches to list.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct PracticeListQuery {
    /// For the organiser: the team.
    team: Option<String>,
    /// Leaves each `stderr` empty.
    #[serde(default)]
    brief: bool,
}

pub async fn play(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    JsonBody(request): JsonBody<PracticeRequest>,
) -> ApiResult<JsonResponse<Practice>> {
    let team = request.team.clone();
    let job = caller
        .run(move |caller| TeamJob::begin(caller, JobKind::Practice, &path.event, team.as_deref()))
        .await?;
    // It goes on to its end even if the client leaves.
    run_blocking(move || {
        let event = job.reloader.current();
        let on_stage = |stage| job.set_stage(stage);
        let arena = &job.site.arena;
        match practise(arena, &event, &job.team, &request, &on_stage) {
            Err(_) if arena.cancellation.is_cancelled() => Err(ApiError::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server was stopped during your practice; try again when it is back",
            )),
            played => JsonResponse::new(&played?),
        }
    })
    .await
}

pub async fn list(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    Query(query): Query<PracticeListQuery>,
) -> ApiResult<JsonResponse<Vec<Practice>>> {
    caller
        .run(move |caller| {
            let event = caller.find_event(&path.event)?;
            let team = caller.resolve_team(query.team.as_deref())?;
            let mut practices = caller.store.practices(&team)?;
            practices.retain(|practice| practice.event == event.id);
            if query.brief {
                for practice in &mut practices {
                    practice.stderr.clear();
                }
            }
            JsonResponse::new(&practices)
        })
        .await
}
