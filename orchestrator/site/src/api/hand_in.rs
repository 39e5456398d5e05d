//! A team's own deadline, and its choice of the upload that counts.

use jiff::Timestamp;
use mazearena_league::hand_in::{HandIn, Purpose};
use mazearena_league::ruling::pick_upload;
use mazearena_league::store::StoredEvent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{ApiError, ApiResult};
use crate::request::{Caller, EventPath, JsonBody, Path, Query, TeamOrOrganiser, TeamQuery};
use crate::response::JsonResponse;

/// Where one team stands with handing in.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "HandIn")]
pub struct TeamHandIn {
    /// The event's, or the team's extension.
    #[schemars(with = "Option<String>")]
    deadline: Option<Timestamp>,
    /// When its last chance ends, late uploads included.
    #[schemars(with = "Option<String>")]
    closes: Option<Timestamp>,
    /// Whether it can upload and pick now.
    open: bool,
    /// Whether an upload would be late now.
    late: bool,
    /// The upload that counts for its marks.
    upload: Option<i64>,
}

/// A choice among a team's accepted uploads.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    upload: i64,
    /// For the organiser: the team that it is for.
    team: Option<String>,
}

pub async fn state(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    Query(query): Query<TeamQuery>,
) -> ApiResult<JsonResponse<TeamHandIn>> {
    caller
        .run(move |caller| {
            let team = caller.resolve_team(query.team.as_deref())?;
            JsonResponse::new(&state_of(caller, &caller.find_event(&path.event)?, &team)?)
        })
        .await
}

pub async fn pick(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    JsonBody(request): JsonBody<Pick>,
) -> ApiResult<JsonResponse<TeamHandIn>> {
    caller
        .run(move |caller| {
            let team = caller.resolve_team(request.team.as_deref())?;
            let event = caller.find_event(&path.event)?;
            if !caller.is_organiser() && !state_of(caller, &event, &team)?.open {
                return Err(ApiError::forbidden("the time for handing in is over"));
            }
            pick_upload(&caller.store, &event, &team, request.upload)?;
            JsonResponse::new(&state_of(caller, &event, &team)?)
        })
        .await
}

fn state_of(caller: &Caller, event: &StoredEvent, team: &str) -> ApiResult<TeamHandIn> {
    let hand_in = HandIn::of_stored(&caller.store, event)?;
    let chosen = hand_in.chosen_uploads(&caller.store, Purpose::Grading)?;
    let own = chosen.iter().find(|chosen| chosen.upload.team == team);
    let now = Timestamp::now();
    Ok(TeamHandIn {
        deadline: hand_in.deadline_of(team),
        closes: hand_in.closing_of(team),
        open: hand_in.is_open_to(team, now),
        late: hand_in.is_late(team, now),
        upload: own.map(|chosen| chosen.upload.id),
    })
}
