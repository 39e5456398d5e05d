//! The organiser's rulings, and an event's history of them.

use mazearena_league::format::TeamStatus;
use mazearena_league::ruling::{self, MarksRuling, Ruling};
use mazearena_league::store::MatchId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{ApiError, ApiResult};
use crate::request::{EventPath, JsonBody, OrganiserOnly, Path, RequestId};
use crate::response::JsonResponse;

/// A ruling to make, and the reason for it.
#[derive(Debug, Deserialize, JsonSchema)]
// A refusal calls the body by its name in the OpenAPI document.
#[serde(expecting = "struct Order")]
#[schemars(rename = "Order")]
pub struct RulingRequest {
    #[serde(flatten)]
    act: RulingAct,
    /// Required, except to release, start or publish.
    #[serde(default)]
    reason: String,
    /// Only say what the ruling would do.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "act", rename_all = "lowercase")]
enum RulingAct {
    Void {
        r#match: String,
    },
    Replay {
        r#match: String,
    },
    Unvoid {
        r#match: String,
    },
    Withdraw {
        team: String,
    },
    Disqualify {
        team: String,
    },
    Reinstate {
        team: String,
    },
    /// `bot` is `upload:ID` or `house:NAME`.
    Substitute {
        team: String,
        bot: String,
    },
    Release,
    Start,
    /// `until` is a date or a time, in the event's time zone unless it has an offset.
    Extend {
        team: String,
        until: String,
    },
    /// `marks` are added to the team's.
    Adjust {
        team: String,
        marks: f64,
    },
    Regrade {
        team: String,
    },
    Publish,
}

/// The answer to a ruling.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Outcome")]
pub struct RulingResponse {
    /// What the ruling did, or would do.
    outcome: String,
}

pub async fn history(
    Path(path): Path<EventPath>,
    OrganiserOnly(caller): OrganiserOnly,
) -> ApiResult<JsonResponse<Vec<Value>>> {
    caller
        .run(move |caller| {
            let event = caller.find_event(&path.event)?;
            JsonResponse::from_equivalent(&caller.store.history(&event.id)?)
        })
        .await
}

pub async fn make(
    Path(path): Path<EventPath>,
    OrganiserOnly(caller): OrganiserOnly,
    request_id: RequestId,
    JsonBody(request): JsonBody<RulingRequest>,
) -> ApiResult<JsonResponse<RulingResponse>> {
    caller
        .run(move |caller| {
            let event = caller.find_event(&path.event)?;
            let identified = request_id.with_body(&request);
            let ruling = to_ruling(request.act, &event.id)?;
            let store = &caller.store;
            let outcome = if request.dry_run {
                ruling::preview(store, &event, &ruling)?
            } else {
                ruling::rule(store, &event, &ruling, &request.reason, identified.as_ref())?
            };
            JsonResponse::new(&RulingResponse { outcome })
        })
        .await
}

fn to_ruling(act: RulingAct, event: &str) -> ApiResult<Ruling> {
    let ruling = match act {
        RulingAct::Void { r#match } => Ruling::Void(match_in_event(&r#match, event)?),
        RulingAct::Replay { r#match } => Ruling::Replay(match_in_event(&r#match, event)?),
        RulingAct::Unvoid { r#match } => Ruling::Unvoid(match_in_event(&r#match, event)?),
        RulingAct::Withdraw { team } => Ruling::SetStatus(team, TeamStatus::Withdrawn),
        RulingAct::Disqualify { team } => Ruling::SetStatus(team, TeamStatus::Disqualified),
        RulingAct::Reinstate { team } => Ruling::SetStatus(team, TeamStatus::Active),
        RulingAct::Substitute { team, bot } => {
            check_is_not_a_folder(&bot)?;
            Ruling::Substitute { team, bot }
        }
        RulingAct::Release => Ruling::Release,
        RulingAct::Start => Ruling::Start,
        RulingAct::Extend { team, until } => Ruling::Marks(MarksRuling::Extend { team, until }),
        RulingAct::Adjust { team, marks } => Ruling::Marks(MarksRuling::Adjust { team, marks }),
        RulingAct::Regrade { team } => Ruling::Marks(MarksRuling::Regrade { team }),
        RulingAct::Publish => Ruling::Marks(MarksRuling::Publish),
    };
    Ok(ruling)
}

fn match_in_event(id: &str, event: &str) -> ApiResult<MatchId> {
    let id: MatchId = id.parse()?;
    if id.event != event {
        return Err(ApiError::not_found("match in this event"));
    }
    Ok(id)
}

fn check_is_not_a_folder(bot: &str) -> ApiResult<()> {
    if bot.starts_with("upload:") || bot.starts_with("house:") {
        return Ok(());
    }
    Err(ApiError::bad_request(
        "`bot` must be `upload:ID` or `house:NAME`; a folder needs `mazearena rule`",
    ))
}
