//! A team's practice matches against house bots.

use mazearena_league::store::Practice;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::blocking::run_blocking;
use crate::error::ApiResult;
use crate::request::{EventPath, JsonBody, Path, Query, TeamOrOrganiser, TeamQuery};
use crate::response::JsonResponse;
use crate::team_job::TeamJob;

/// A request for a practice match.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    /// A house bot. The default is the game's best.
    opponent: Option<String>,
    /// For the organiser: the team that plays.
    team: Option<String>,
}

pub async fn play(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    JsonBody(request): JsonBody<Challenge>,
) -> ApiResult<JsonResponse<Practice>> {
    let Challenge { opponent, team } = request;
    let job = caller
        .run(move |caller| TeamJob::begin(caller, &path.event, team.as_deref()))
        .await?;
    // It goes on to its end even if the client leaves.
    run_blocking(move || {
        let event = job.reloader.current();
        let opponent = match &opponent {
            Some(named) => named,
            None => mazearena_bots::best(event.terms.game()?),
        };
        let practice = mazearena_classroom::practise(&job.site.arena, &event, &job.team, opponent)?;
        JsonResponse::new(&practice)
    })
    .await
}

pub async fn list(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    Query(query): Query<TeamQuery>,
) -> ApiResult<JsonResponse<Vec<Practice>>> {
    caller
        .run(move |caller| {
            let event = caller.find_event(&path.event)?;
            let team = caller.resolve_team(query.team.as_deref())?;
            let mut practices = caller.store.practices(&team)?;
            practices.retain(|practice| practice.event == event.id);
            JsonResponse::new(&practices)
        })
        .await
}
