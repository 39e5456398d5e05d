//! Uploads and practice matches, which run teams' code on request and so are rationed.

use std::collections::BTreeSet;
use std::io::Write;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use bytesize::ByteSize;
use futures_util::StreamExt;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;
use mazearena_classroom::Parcel;
use mazearena_classroom::archive::MAX_UPLOAD;
use mazearena_games::json::tree;
use mazearena_kit::check::{Report, check};
use mazearena_league::event::Event;
use mazearena_league::store::{Practice, Upload};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::call::{Access, Call, Refusal, Reply};
use super::routes::{Data, Input, Json, Knock, apart, read_body};
use super::{Site, lock};

/// For each team, uploads and practice matches together.
const RATE: Quota =
    Quota::per_minute(NonZeroU32::new(2).unwrap()).allow_burst(NonZeroU32::new(30).unwrap());
const UPLOAD_TIME: Duration = Duration::from_secs(300);
/// How many teams' bots are built or played at once. The others wait their turn.
static BENCHES: Semaphore = Semaphore::const_new(2);

pub(super) struct Workshop {
    rates: DefaultKeyedRateLimiter<String>,
    busy: Mutex<BTreeSet<String>>,
}

impl Default for Workshop {
    fn default() -> Workshop {
        Workshop {
            rates: RateLimiter::keyed(RATE),
            busy: Mutex::default(),
        }
    }
}

/// A team's one job at a time.
struct Job {
    site: Arc<Site>,
    event: Arc<Event>,
    team: String,
}

impl Job {
    fn begin(call: Call, team: Option<&str>) -> Reply<Job> {
        let event = call.served()?.reloader.current();
        let team = call.team(team)?;
        let workshop = &call.site.workshop;
        if event.uploads.is_none() {
            return Err(Refusal::forbidden(
                "this event takes no uploads; that needs an [uploads] table in its file",
            ));
        }
        let mut busy = lock(&workshop.busy);
        if busy.contains(&team) {
            return Err(Refusal::too_often(
                "the team's last upload or practice match has not finished",
                Duration::from_secs(5),
            ));
        }
        workshop.rates.check_key(&team).map_err(|refusal| {
            let wait = refusal.wait_time_from(workshop.rates.clock().now());
            Refusal::too_often(
                "the team has used up its uploads and practice matches for now",
                wait,
            )
        })?;
        busy.insert(team.clone());
        Ok(Job {
            site: call.site.clone(),
            event,
            team,
        })
    }

    /// Goes on to its end even if the client leaves.
    async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Job) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let queued = async {
            let bench = BENCHES.acquire().await.map_err(Refusal::failed)?;
            apart(move || (work(&self), bench).0).await
        };
        tokio::spawn(queued).await.map_err(Refusal::failed)?
    }

    /// The time now, unless the deadline has passed.
    fn in_time(&self) -> Reply<Timestamp> {
        let now = Timestamp::now();
        let deadline = self.event.uploads.and_then(|uploads| uploads.deadline);
        let passed = deadline.filter(|&deadline| now >= deadline);
        passed.map_or(Ok(now), |deadline| {
            Err(Refusal::forbidden(format!(
                "the deadline for uploads passed at {deadline}"
            )))
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        lock(&self.site.workshop.busy).remove(&self.team);
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Label {
    /// The file's name, whose suffix gives the language of a lone file.
    name: Option<String>,
    /// For the organiser: the team that it is for.
    team: Option<String>,
}

async fn spool(body: Body, file: &mut std::fs::File) -> Reply<()> {
    let too_large = || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("an upload may have at most {}", ByteSize(MAX_UPLOAD)),
        )
    };
    if body.size_hint().lower() > MAX_UPLOAD {
        return Err(too_large());
    }
    let mut chunks = body.into_data_stream();
    let mut room = MAX_UPLOAD;
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|_| Refusal::bad("the upload was cut short"))?;
        room = room.checked_sub(chunk.len() as u64).ok_or_else(too_large)?;
        file.write_all(&chunk).map_err(Refusal::failed)?;
    }
    Ok(())
}

pub(super) async fn upload(State(site): State<Arc<Site>>, request: Request) -> Reply<Response> {
    let is_form = request
        .headers()
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
    let (knock, body) = Knock::of(site.clone(), request).await?;
    let Query(label): Query<Label> = Input::read(&knock.uri, Bytes::new())?;
    let call = knock.admit(Access::Team).await?;
    if is_form {
        let cause = "send the file itself as the body, as `curl -T FILE` does, and not a form";
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause));
    }
    let name = label
        .name
        .or(Some(call.part("name").to_owned()).filter(|name| !name.is_empty()));
    let reloader = call.served()?.reloader.clone();
    let job = apart(move || Job::begin(call, label.team.as_deref())).await?;
    job.in_time()?;

    let folder = site.host.temporary_folder()?;
    let path = folder.path().join("upload");
    let mut file = std::fs::File::create(&path).map_err(Refusal::failed)?;
    let spooled = tokio::time::timeout(UPLOAD_TIME, spool(body, &mut file)).await;
    spooled.map_err(|_| {
        Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "the upload took too long to arrive",
        )
    })??;
    let intake = reloader.hold_for_upload();
    let at = job.in_time()?;

    let upload = job.run(move |Job { site, event, team }| {
        let _kept = (intake, folder);
        let (game, rules) = event.terms.rules()?;
        let parcel = Parcel {
            team,
            at,
            name: name.as_deref(),
            file: &path,
        };
        let upload =
            mazearena_classroom::take_upload(&site.arena, event, &parcel, |snapshots, bot| {
                let report = bot.map_or_else(
                    |cause| Ok(Report::unreadable(&cause.0)),
                    |bot| {
                        check(
                            &site.host,
                            snapshots,
                            game,
                            &rules,
                            &bot,
                            event.terms.format.kind.seats() == 1,
                            &site.arena.cancellation,
                        )
                    },
                )?;
                Ok((report.passed, tree(report)))
            })?;
        site.counters.count_upload(upload.accepted);
        tracing::info!(
            event = event.id,
            team,
            accepted = upload.accepted,
            "a bot was uploaded"
        );
        Ok(upload)
    });
    let upload: Upload = upload.await?;
    let status = if upload.accepted {
        StatusCode::OK
    } else {
        StatusCode::UNPROCESSABLE_ENTITY
    };
    Ok((status, Data::of(&upload)?).into_response())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Challenge {
    /// A house bot. The default is the game's best.
    opponent: Option<String>,
    /// For the organiser: the team that plays.
    team: Option<String>,
}

pub(super) async fn practise(
    State(site): State<Arc<Site>>,
    request: Request,
) -> Reply<Data<Practice>> {
    let (knock, body) = Knock::of(site, request).await?;
    let uri = knock.uri.clone();
    let call = knock.admit(Access::Team).await?;
    let Json(Challenge { opponent, team }) = Input::read(&uri, read_body(body).await?)?;
    let job = apart(move || Job::begin(call, team.as_deref())).await?;
    job.run(move |Job { site, event, team }| {
        let best = || {
            mazearena_bots::names(&event.terms.game)
                .last()
                .unwrap_or_default()
                .to_owned()
        };
        Data::of(&mazearena_classroom::practise(
            &site.arena,
            event,
            team,
            &opponent.unwrap_or_else(best),
        )?)
    })
    .await
}
