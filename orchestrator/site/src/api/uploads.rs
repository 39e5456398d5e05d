//! Uploads of bots: taking one, listing a team's, and giving back its source.

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use mazearena_classroom::IncomingUpload;
use mazearena_league::hand_in::{HandIn, Purpose};
use mazearena_league::ruling::MAX_REASON;
use mazearena_league::store::{Sender, Store, Upload};
use mazearena_text::printable;
use schemars::JsonSchema;
use serde::Deserialize;

use super::upload_body::UploadBody;
use crate::error::{ApiError, ApiResult};
use crate::job_limiter::JobKind;
use crate::request::{Caller, EventPath, Path, Query, TeamOrOrganiser, TeamQuery, Visitor};
use crate::response::{DescribedResponses, Download, JsonResponse};
use crate::team_job::TeamJob;
use crate::upload_checks;

/// The path of an upload that ends in the file's name, as `curl -T` makes it.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct NamedUploadPath {
    event: String,
    name: String,
}

/// The path of a route under `/api/uploads/{upload}`.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct UploadIdPath {
    upload: String,
}

/// What the sender says about an upload.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct UploadQuery {
    /// The file's name, whose suffix gives the language of a lone file.
    name: Option<String>,
    /// For the organiser: the team that it is for.
    team: Option<String>,
    /// For the organiser: why, which the history keeps.
    reason: Option<String>,
}

/// The record of an upload, with a status that says whether it was accepted.
pub struct UploadResponse(Upload);

impl IntoResponse for UploadResponse {
    fn into_response(self) -> Response {
        let status = if self.0.accepted {
            StatusCode::OK
        } else {
            StatusCode::UNPROCESSABLE_ENTITY
        };
        match JsonResponse::new(&self.0) {
            Ok(json) => (status, json).into_response(),
            Err(error) => error.into_response(),
        }
    }
}

impl OperationOutput for UploadResponse {
    type Inner = Upload;

    fn inferred_responses(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> DescribedResponses {
        JsonResponse::<Upload>::inferred_responses(context, operation)
    }
}

pub async fn upload(
    Path(path): Path<EventPath>,
    Query(query): Query<UploadQuery>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    body: UploadBody,
) -> ApiResult<UploadResponse> {
    receive(caller, path.event, query, body).await
}

/// Like [`upload`], with the file's name taken from the path unless the query gives one.
pub async fn upload_named(
    Path(path): Path<NamedUploadPath>,
    Query(mut query): Query<UploadQuery>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    body: UploadBody,
) -> ApiResult<UploadResponse> {
    if query.name.is_none() {
        query.name = Some(path.name);
    }
    receive(caller, path.event, query, body).await
}

async fn receive(
    caller: Visitor,
    event: String,
    query: UploadQuery,
    body: UploadBody,
) -> ApiResult<UploadResponse> {
    let UploadQuery { name, team, reason } = query;
    let same_caller = caller.for_later();
    let (job, incoming) = caller
        .run(move |caller| {
            let job = TeamJob::begin(caller, JobKind::Upload, &event, team.as_deref())?;
            admit(caller, &job, Timestamp::now(), None)?;
            Ok((job, IncomingUpload::new(&caller.site.arena)?))
        })
        .await?;
    body.save(incoming.path()).await?;

    // The hold comes before the clock is read, so no cycle can start without an upload that was in
    // time.
    let cycle_hold = job.reloader.hold_for_upload();
    let arrived = Timestamp::now();

    // A task of its own goes on even if the client leaves.
    let storing = tokio::spawn(same_caller.run(move |caller| {
        let sender = admit(caller, &job, arrived, reason)?;
        let event = job.reloader.current();
        let hand_in = HandIn::of(&caller.store, &event)?;
        let stored = incoming.store(&caller.store, &event, &job.team, arrived, name, &sender)?;
        drop(cycle_hold);
        Ok((upload_checks::start(job, stored), hand_in))
    }));
    let (checking, hand_in) = storing.await.map_err(ApiError::host_fault)??;
    let mut upload = checking.await.map_err(|_| {
        let message = "the upload is stored, but the server can't check it just now; \
                       its report will be in the team's list of uploads";
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message)
    })?;
    hand_in.mark_lateness(&mut upload);
    Ok(UploadResponse(upload))
}

/// Refuses an upload that arrives `at` a time when its team can hand in no more. The organiser can
/// upload at any time.
fn admit(
    caller: &Caller,
    job: &TeamJob,
    at: Timestamp,
    reason: Option<String>,
) -> ApiResult<Sender> {
    if caller.is_organiser() {
        let reason = printable(reason.unwrap_or_default().trim(), MAX_REASON);
        return Ok(Sender::Organiser { reason });
    }
    let hand_in = HandIn::of(&caller.store, &job.reloader.current())?;
    let team = &job.team;
    match hand_in.closing_of(team) {
        Some(closing) if at >= closing => {
            let is_late_window = hand_in.deadline_of(team) != Some(closing);
            let uploads = if is_late_window {
                "late uploads"
            } else {
                "uploads"
            };
            let message = format!("the deadline for {uploads} passed at {closing}");
            Err(ApiError::past_deadline(message, Some(closing)))
        }
        _ if hand_in.is_late(team, at) => Ok(Sender::LateTeam),
        _ => Ok(Sender::Team),
    }
}

pub async fn list(
    Path(path): Path<EventPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
    Query(query): Query<TeamQuery>,
) -> ApiResult<JsonResponse<Vec<Upload>>> {
    caller
        .run(move |caller| {
            let team = caller.resolve_team(query.team.as_deref())?;
            let event = caller.find_event(&path.event)?;
            let hand_in = HandIn::of_stored(&caller.store, &event)?;
            let graded = hand_in.chosen_upload(&caller.store, &team, Purpose::Grading)?;
            let mut in_use = Vec::from_iter(graded.map(|graded| graded.upload.id));
            if let Some(lineup) = caller.lineup(&event.id, &team)? {
                in_use.extend(lineup.upload_ids());
            }
            JsonResponse::new(&hand_in.listed_uploads(&caller.store, &team, &in_use)?)
        })
        .await
}

pub async fn source(
    Path(path): Path<UploadIdPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
) -> ApiResult<Download> {
    caller
        .run(move |caller| {
            let upload = find_upload(&caller.store, &path.upload)?;
            caller.check_may_act_for(&upload.team)?;
            pack_source(&caller.store, &upload)
        })
        .await
}

fn find_upload(store: &Store, id: &str) -> ApiResult<Upload> {
    let found = match id.parse() {
        Ok(number) => store.upload(number)?,
        Err(_) => None,
    };
    found.ok_or_else(|| ApiError::not_found("upload"))
}

fn pack_source(store: &Store, upload: &Upload) -> ApiResult<Download> {
    let Some(version) = &upload.version else {
        return Err(ApiError::not_found(
            "source: an upload that fails its trial is not kept",
        ));
    };
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    store
        .snapshots()
        .pack(version, &upload.team, &mut encoder)?;
    Ok(Download {
        file_name: format!("{}-{}.tar.gz", upload.team, upload.id),
        content: encoder.finish().map_err(ApiError::host_fault)?,
    })
}
