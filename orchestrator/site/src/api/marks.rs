//! Marks, feedback and appeal bundles. A team sees only its own, and only once they are published.

use jiff::Timestamp;
use mazearena_classroom::grading::{Graded, MarkSheet, appeal, feedback};
use mazearena_league::Error;
use mazearena_league::disclosure::is_published;
use mazearena_league::store::{Bearer, StoredEvent};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{ApiError, ApiResult};
use crate::request::{Caller, EventPath, Path, Query, TeamOrOrganiser, TeamQuery};
use crate::response::{Download, JsonResponse};

/// The marks that the caller may see.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Marks")]
pub struct MarksResponse {
    #[serde(flatten)]
    sheet: MarkSheet,
    #[schemars(with = "String")]
    graded_at: Timestamp,
    published: bool,
    /// What the organiser should know of them. A team gets none.
    warnings: Vec<String>,
}

pub async fn marks(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
) -> ApiResult<JsonResponse<MarksResponse>> {
    caller
        .run(move |caller| {
            let event = event_with_marks(caller, &path.event)?;
            let graded = Graded::latest(&caller.store, &event)?
                .ok_or_else(|| ApiError::not_found("grading: the event has not been graded"))?;
            let (sheet, warnings) = match caller.bearer.as_ref().and_then(Bearer::team) {
                Some(team) => (graded.sheet_of(team)?, Vec::new()),
                None => (graded.sheet(), graded.warnings(&caller.store)?),
            };
            JsonResponse::new(&MarksResponse {
                sheet,
                graded_at: graded.at(),
                published: is_published(&caller.store, &event.id)?,
                warnings,
            })
        })
        .await
}

pub async fn feedback(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    Query(query): Query<TeamQuery>,
) -> ApiResult<Download> {
    caller
        .run(move |caller| {
            let (graded, team) = graded_team(caller, &path.event, query.team)?;
            Ok(Download {
                file_name: format!("{}-{team}.html", path.event),
                content: feedback::page(&caller.store, &graded, &team)?.into(),
            })
        })
        .await
}

pub async fn appeal(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    Query(query): Query<TeamQuery>,
) -> ApiResult<Download> {
    caller
        .run(move |caller| {
            let (graded, team) = graded_team(caller, &path.event, query.team)?;
            Ok(Download {
                file_name: format!("{}-{team}.zip", path.event),
                content: appeal::write(&caller.store, &graded, &team)?,
            })
        })
        .await
}

fn event_with_marks(caller: &Caller, id: &str) -> ApiResult<StoredEvent> {
    let event = caller.find_event(id)?;
    if !caller.is_organiser() && !is_published(&caller.store, &event.id)? {
        return Err(ApiError::forbidden("the marks have not been published"));
    }
    Ok(event)
}

/// The final grading, and the team that the request is for. That team need not be on the roster.
fn graded_team(caller: &Caller, event: &str, named: Option<String>) -> ApiResult<(Graded, String)> {
    let event = event_with_marks(caller, event)?;
    let team = match named {
        Some(team) if caller.is_organiser() => team,
        named => caller.resolve_team(named.as_deref())?,
    };
    match Graded::for_teams(&caller.store, &event) {
        // The cause may name another team's extension.
        Err(Error::Organiser(_)) if !caller.is_organiser() => Err(ApiError::forbidden(
            "the organiser has reopened the grading, so this is kept back for now",
        )),
        graded => Ok((graded?, team)),
    }
}
