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
use mazearena_league::event::Event;
use mazearena_league::store::{Store, Upload};
use schemars::JsonSchema;
use serde::Deserialize;

use super::upload_body::UploadBody;
use crate::error::{ApiError, ApiResult};
use crate::request::{EventPath, Path, Query, TeamOrOrganiser, TeamQuery, Visitor};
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
    let UploadQuery { name, team } = query;
    let same_caller = caller.for_later();
    let (job, incoming) = caller
        .run(move |caller| {
            let job = TeamJob::begin(caller, &event, team.as_deref())?;
            check_deadline(&job.reloader.current(), Timestamp::now())?;
            Ok((job, IncomingUpload::new(&caller.site.arena)?))
        })
        .await?;
    body.save(incoming.path()).await?;

    // The hold comes before the clock is read, so no cycle can start without an upload that was in
    // time.
    let cycle_hold = job.reloader.hold_for_upload();
    let arrived = Timestamp::now();
    let event = job.reloader.current();
    check_deadline(&event, arrived)?;

    // A task of its own goes on even if the client leaves.
    let storing = tokio::spawn(same_caller.run(move |caller| {
        let stored = incoming.store(&caller.store, &event, &job.team, arrived, name)?;
        drop(cycle_hold);
        Ok(upload_checks::start(job, stored))
    }));
    let checking = storing.await.map_err(ApiError::host_fault)??;
    checking.await.map(UploadResponse).map_err(|_| {
        let message = "the upload is stored, but the server can't check it just now; \
                       its report will be in the team's list of uploads";
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message)
    })
}

fn check_deadline(event: &Event, now: Timestamp) -> ApiResult<()> {
    if let Some(uploads) = event.uploads
        && let Some(deadline) = uploads.deadline
        && now >= deadline
    {
        let message = format!("the deadline for uploads passed at {deadline}");
        return Err(ApiError::forbidden(message));
    }
    Ok(())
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
            JsonResponse::new(&caller.store.uploads(&team, &event.terms.game)?)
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
