//! Uploads of bots: taking one, listing a team's, and giving back its source.

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use mazearena_classroom::{CheckedUpload, UploadedFile, take_upload};
use mazearena_games::json::tree;
use mazearena_kit::check::{Report, check};
use mazearena_league::event::Event;
use mazearena_league::store::{Store, Upload};
use schemars::JsonSchema;
use serde::Deserialize;

use super::upload_body::UploadBody;
use crate::error::{ApiError, ApiResult};
use crate::request::{Caller, EventPath, Path, Query, TeamOrOrganiser, TeamQuery};
use crate::response::{DescribedResponses, Download, JsonResponse};
use crate::team_job::TeamJob;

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
    caller: Caller,
    event: String,
    query: UploadQuery,
    body: UploadBody,
) -> ApiResult<UploadResponse> {
    let UploadQuery { name, team } = query;
    let reloader = caller.site.served_event(&event)?.reloader.clone();
    let job = caller
        .run(move |caller| TeamJob::begin(caller, &event, team.as_deref()))
        .await?;
    check_deadline(&job.event, Timestamp::now())?;

    let folder = job.site.host.temporary_folder()?;
    let file = folder.path().join("upload");
    body.save(&file).await?;

    // The hold comes before the clock is read, so no cycle can start without an upload that was in
    // time.
    let cycle_hold = reloader.hold_for_upload();
    let arrived = Timestamp::now();
    check_deadline(&job.event, arrived)?;

    job.run(move |job| {
        let received = UploadedFile {
            team: &job.team,
            at: arrived,
            name: name.as_deref(),
            file: &file,
        };
        let upload = check_and_store(job, &received);
        // These belong to the job, which may outlast the request.
        drop(cycle_hold);
        drop(folder);
        upload.map(UploadResponse)
    })
    .await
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

/// Tries the bot as `mazearena check` would, and keeps it if it passes.
fn check_and_store(job: &TeamJob, received: &UploadedFile<'_>) -> ApiResult<Upload> {
    let TeamJob { site, event, team } = job;
    let (game, rules) = event.terms.rules()?;
    let is_solo = event.terms.format.kind.is_solo();
    let cancellation = &site.arena.cancellation;
    let upload = take_upload(&site.arena, event, received, |snapshots, bot| {
        let report = match bot {
            Ok(bot) => check(
                &site.host,
                snapshots,
                game,
                &rules,
                &bot,
                is_solo,
                cancellation,
            )?,
            Err(bad_bot) => Report::unreadable(&bad_bot.0),
        };
        Ok(CheckedUpload {
            has_passed: report.passed,
            report: tree(report),
        })
    })?;
    site.counters.count_upload(upload.accepted);
    tracing::info!(
        event = event.id,
        team,
        accepted = upload.accepted,
        "a bot was uploaded"
    );
    Ok(upload)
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
