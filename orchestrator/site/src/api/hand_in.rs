//! A team's own deadline, which of its bots plays, and its choice among them.

use jiff::Timestamp;
use mazearena_classroom::BotStatus;
use mazearena_league::hand_in::{HandIn, Purpose};
use mazearena_league::lineup::BotVersion;
use mazearena_league::ruling::pick_upload;
use mazearena_league::store::StoredEvent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{ApiError, ApiResult};
use crate::job_limiter::JobState;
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
    /// It is blank for an event that is not served.
    #[serde(flatten)]
    bot: BotStatus,
    /// The team's upload and practice that are under way, in any event.
    jobs: Vec<JobState>,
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
            let state = state_of(caller, &event, &team)?;
            if !caller.is_organiser() && !state.open {
                let message = "the time for handing in is over";
                return Err(ApiError::past_deadline(message, state.closes));
            }
            let is_displaced = matches!(
                state.bot.current,
                Some(BotVersion::Folder | BotVersion::Substitute { .. })
            );
            pick_upload(&caller.store, &event, &team, request.upload, is_displaced)?;
            JsonResponse::new(&state_of(caller, &event, &team)?)
        })
        .await
}

fn state_of(caller: &Caller, event: &StoredEvent, team: &str) -> ApiResult<TeamHandIn> {
    let hand_in = HandIn::of_stored(&caller.store, event)?;
    let own = hand_in.chosen_upload(&caller.store, team, Purpose::Grading)?;
    let site = &caller.site;
    let bot = match site.served_events.get(&event.id) {
        Some(served) => {
            BotStatus::of(&site.arena, &caller.store, &served.reloader.current(), team)?
        }
        None => BotStatus::default(),
    };
    let now = Timestamp::now();
    Ok(TeamHandIn {
        deadline: hand_in.deadline_of(team),
        closes: hand_in.closing_of(team),
        open: hand_in.is_open_to(team, now),
        late: hand_in.is_late(team, now),
        upload: own.map(|chosen| chosen.upload.id),
        bot,
        jobs: site.job_limiter.jobs_of(team),
    })
}
