//! Every route of the daemon.
//!
//! A route that is added with `api_route` is also described in the OpenAPI document. Who may use a
//! route is decided by its handler's arguments, and not by the list that it is in.

use std::sync::Arc;

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with, put_with};
use aide::transform::TransformOperation;
use axum::Router;
use axum::extract::State;
use axum::http::header::ACCEPT;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use mazearena_league::store::Upload;

use crate::api::{
    events, hand_in, learn, marks, matches, metrics, practice, prints, rulings, show, standings,
    status, stream, teams, uploads,
};
use crate::base_path::BasePath;
use crate::error::ApiError;
use crate::request::Anyone;
use crate::response::JsonResponse;
use crate::site::Site;
use crate::{assets, openapi};

/// The addresses of the pages. All are the one document, whose script draws what its address names.
const PAGES: [&str; 9] = [
    "/",
    "/events/{event}",
    "/events/{event}/learn",
    "/events/{event}/matches",
    "/events/{event}/teams/{team}",
    "/events/{event}/projector",
    "/matches/{match}",
    "/organiser",
    "/my-bot",
];

pub fn router(base_path: &BasePath) -> Router<Arc<Site>> {
    let mut router = openapi::router_with_document(base_path, "/api/openapi.json", api_routes);
    for path in PAGES {
        router = router.route(path, get(assets::page));
        if !path.ends_with('/') {
            router = router.route(&format!("{path}/"), get(assets::page));
        }
    }
    router
        .route("/assets/{*path}", get(assets::file))
        .fallback(no_such_route)
        .method_not_allowed_fallback(no_such_method)
}

fn api_routes() -> ApiRouter<Arc<Site>> {
    public_routes()
        .merge(learning_routes())
        .merge(team_routes())
        .merge(organiser_routes())
}

fn public_routes() -> ApiRouter<Arc<Site>> {
    ApiRouter::new()
        // The handlers of this route and of the stream look at no token, so their types don't say
        // that they are public.
        .api_route(
            "/healthz",
            get_with(status::health, |op| {
                op.summary("Whether the daemon is up").input::<Anyone>()
            }),
        )
        .api_route(
            "/metrics",
            get_with(metrics::metrics, |op| op.summary("Figures for Prometheus")),
        )
        .api_route(
            "/api/stream",
            get_with(stream::subscribe, |op| {
                op.summary("Server-sent events: `changed`, `frames` and `show`")
                    .input::<Anyone>()
            }),
        )
        .api_route(
            "/api/workers",
            get_with(status::workers, |op| {
                op.summary("The workers and the queue; null without --nats")
            }),
        )
        .api_route(
            "/api/events",
            get_with(events::list, |op| op.summary("Every event")),
        )
        .api_route(
            "/api/events/{event}",
            get_with(events::one, |op| op.summary("One event")),
        )
        .api_route(
            "/api/events/{event}/standings",
            get_with(standings::standings, |op| {
                op.summary("Standings, cross table and bracket")
            }),
        )
        .api_route(
            "/api/events/{event}/ratings",
            get_with(standings::ratings, |op| {
                op.summary("Ratings after each cycle")
            }),
        )
        .api_route(
            "/api/events/{event}/matches",
            get_with(matches::list, |op| op.summary("A page of matches")),
        )
        .api_route(
            "/api/events/{event}/live",
            get_with(matches::list_live, |op| {
                op.summary("The matches being played")
            }),
        )
        .api_route(
            "/api/events/{event}/show",
            get_with(show::state, |op| {
                op.summary("What the projector is showing")
            }),
        )
        .api_route(
            "/api/events/{event}/show/standings",
            get_with(standings::shown_standings, |op| {
                op.summary("The standings as far as the show has got")
            }),
        )
        .api_route(
            "/api/matches/{match}",
            get_with(matches::synopsis, |op| {
                op.summary("A stored, live or practice match, for a viewer")
            }),
        )
        .api_route(
            "/api/matches/{match}/frames",
            get_with(matches::frames, |op| op.summary("Up to 128 steps' frames")),
        )
        .api_route(
            "/api/matches/{match}/log",
            get_with(matches::log, |op| {
                op.summary("The match log, compressed with zstd")
            }),
        )
}

fn learning_routes() -> ApiRouter<Arc<Site>> {
    ApiRouter::new()
        .api_route(
            "/api/events/{event}/learn",
            get_with(learn::lesson, |op| {
                op.summary("The game's rules, the event's limits, and an example match")
            }),
        )
        .api_route(
            "/api/events/{event}/learn/frames",
            get_with(learn::frames, |op| {
                op.summary("Up to 128 steps' frames of the example match")
            }),
        )
        .api_route(
            "/api/events/{event}/starter",
            get_with(learn::starter, |op| {
                op.summary("A bot that plays the event's game, as a zip file")
            }),
        )
}

fn team_routes() -> ApiRouter<Arc<Site>> {
    ApiRouter::new()
        .api_route(
            "/api/events/{event}/uploads",
            post_with(uploads::upload, describe_upload).put_with(uploads::upload, describe_upload),
        )
        .api_route(
            "/api/events/{event}/uploads/{name}",
            put_with(uploads::upload_named, describe_upload)
                .post_with(uploads::upload_named, describe_upload),
        )
        .api_route(
            "/api/events/{event}/practice",
            post_with(practice::play, |op| {
                op.summary("Play a practice match or a series, and wait for its last result")
            }),
        )
        .api_route(
            "/api/me",
            get_with(teams::me, |op| op.summary("Whose token this is")),
        )
        .api_route(
            "/api/events/{event}/uploads",
            get_with(uploads::list, |op| {
                op.summary("A team's latest uploads, with their reports")
            }),
        )
        .api_route(
            "/api/events/{event}/practice",
            get_with(practice::list, |op| {
                op.summary("A team's latest practice matches")
            }),
        )
        .api_route(
            "/api/events/{event}/hand-in",
            get_with(hand_in::state, |op| {
                op.summary("A team's own deadline, which of its bots plays, and its jobs under way")
            }),
        )
        .api_route(
            "/api/events/{event}/hand-in",
            post_with(hand_in::pick, |op| {
                op.summary("Pick the upload that counts, until the next one")
            }),
        )
        .api_route(
            "/api/events/{event}/marks",
            get_with(marks::marks, |op| {
                op.summary("Every team's marks, or once they are published a team's own")
            }),
        )
        .api_route(
            "/api/events/{event}/feedback",
            get_with(marks::feedback, |op| {
                op.summary("A team's feedback, as one HTML file")
            }),
        )
        .api_route(
            "/api/events/{event}/appeal",
            get_with(marks::appeal, |op| {
                op.summary("A team's appeal bundle, as a zip file")
            }),
        )
        .api_route(
            "/api/uploads/{upload}/source",
            get_with(uploads::source, |op| {
                op.summary("An accepted upload's files, as a .tar.gz")
            }),
        )
        .api_route(
            "/api/matches/{match}/stderr",
            get_with(prints::stderr, |op| {
                op.summary("The end of each bot's stderr; null for a rival's")
            }),
        )
        .api_route(
            "/api/matches/{match}/prints",
            get_with(prints::by_step, |op| {
                op.summary("What each bot printed in each step; null for a rival's")
            }),
        )
        // `curl -T` adds the file's name to a URL that ends in a slash, unless it sends stdin.
        .route(
            "/api/events/{event}/uploads/",
            post(uploads::upload).put(uploads::upload),
        )
}

fn describe_upload(op: TransformOperation<'_>) -> TransformOperation<'_> {
    let summary = "Upload a bot, and wait for its trial. \
        A bot that fails gets the same answer with status 422";
    op.summary(summary)
        .response_with::<422, JsonResponse<Upload>, _>(|response| {
            response.description("Not accepted")
        })
}

fn organiser_routes() -> ApiRouter<Arc<Site>> {
    ApiRouter::new()
        .api_route(
            "/api/teams",
            get_with(teams::roster, |op| op.summary("The roster")),
        )
        .api_route(
            "/api/teams",
            post_with(teams::import_roster, |op| {
                op.summary("Import a roster's CSV or .xlsx file; new teams get tokens")
            }),
        )
        .api_route(
            "/api/roster-preview",
            post_with(teams::preview_roster, |op| {
                op.summary("Say what a roster's file holds, and import nothing")
            }),
        )
        .api_route(
            "/api/teams/{team}/token",
            post_with(teams::replace_token, |op| {
                op.summary("Replace a team's token")
            }),
        )
        .api_route(
            "/api/teams/{team}/token",
            delete_with(teams::revoke_token, |op| {
                op.summary("Revoke a team's token")
            }),
        )
        .api_route(
            "/api/events/{event}/rulings",
            get_with(rulings::history, |op| {
                op.summary("The event's history, as `rule list` gives it")
            }),
        )
        .api_route(
            "/api/events/{event}/rulings",
            post_with(rulings::make, |op| op.summary("Make a ruling")),
        )
        .api_route(
            "/api/events/{event}/show",
            post_with(show::command, |op| op.summary("Direct the show")),
        )
}

/// A browser gets the site's own document, which says that there is no such page.
async fn no_such_route(site: State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let accepted = headers.get(ACCEPT).and_then(|types| types.to_str().ok());
    let wants_page = accepted.is_some_and(|types| types.contains("text/html"));
    if wants_page && !uri.path().starts_with("/api/") {
        let page = assets::page(site, HeaderMap::new()).await;
        return (StatusCode::NOT_FOUND, page).into_response();
    }
    ApiError::not_found("page or route").into_response()
}

async fn no_such_method() -> ApiError {
    ApiError::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "that route has no such method",
    )
}
