//! Every route of the daemon.

mod events;
mod matches;
mod organiser;
mod teams;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::Query;
use axum::http::{Method, StatusCode};
use axum::routing::{get, post, put};
use mazearena_league::store::{Practice, Upload};
use serde_json::{Value, json};

use super::call::Access::{Anyone, Organiser, Team};
use super::call::Refusal;
use super::routes::{Data, Input, Json, Output, Route, Routes};
use super::workshop::{Challenge, Label};
use super::{Site, assets, hub, metrics, workshop};

fn public(routes: &mut Routes) {
    let read = |path, summary| Route(Method::GET, path, Anyone, summary);
    routes.add_own(
        read("/healthz", "Whether the daemon is up"),
        <()>::describe,
        String::content,
        get(async || "ok\n"),
    );
    routes.add(read("/metrics", "Figures for Prometheus"), metrics::metrics);
    routes.add_own(
        read(
            "/api/stream",
            "Server-sent events: `changed`, `frames` and `show`",
        ),
        Query::<hub::Interest>::describe,
        |_| json!({"text/event-stream": {}}),
        get(hub::follow),
    );
    routes.add(
        read(
            "/api/workers",
            "The workers and the queue; null without --nats",
        ),
        |call, ()| Data::of(&call.site.arena.fleet()),
    );
    routes.add(read("/api/events", "Every event"), events::list);
    routes.add(read("/api/events/{event}", "One event"), events::one);
    routes.add(
        read(
            "/api/events/{event}/standings",
            "Standings, cross table and bracket",
        ),
        events::standings,
    );
    routes.add(
        read("/api/events/{event}/ratings", "Ratings after each cycle"),
        events::ratings,
    );
    routes.add(
        read("/api/events/{event}/matches", "A page of matches"),
        matches::list,
    );
    routes.add(
        read("/api/events/{event}/live", "The matches being played"),
        events::live,
    );
    routes.add(
        read("/api/events/{event}/show", "What the projector is showing"),
        events::show,
    );
    routes.add(
        read(
            "/api/events/{event}/show/standings",
            "The standings as far as the show has got",
        ),
        events::shown,
    );
    routes.add(
        read(
            "/api/matches/{match}",
            "A stored, live or practice match, for a viewer",
        ),
        matches::synopsis,
    );
    routes.add(
        read("/api/matches/{match}/frames", "Up to 128 steps' frames"),
        matches::frames,
    );
    routes.add(
        read(
            "/api/matches/{match}/log",
            "The match log, compressed with zstd",
        ),
        matches::log,
    );
}

fn private(routes: &mut Routes) {
    let summary = "Upload a bot, and wait for its trial. A bot that fails gets the same answer with status 422";
    let input = |operation: &mut Value, schemas: &mut _| {
        Query::<Label>::describe(operation, schemas);
        Bytes::describe(operation, schemas);
        operation["responses"]["422"] =
            json!({"description": "Not accepted", "content": Data::<Upload>::content(schemas)});
    };
    let uploads = "/api/events/{event}/uploads";
    let output = Data::<Upload>::content;
    routes.add_own(
        Route(Method::POST, uploads, Team, summary),
        input,
        output,
        post(workshop::upload),
    );
    routes.add_own(
        Route(
            Method::PUT,
            "/api/events/{event}/uploads/{name}",
            Team,
            summary,
        ),
        input,
        output,
        put(workshop::upload),
    );
    routes.add_own(
        Route(
            Method::POST,
            "/api/events/{event}/practice",
            Team,
            "Play a practice match, and wait for its result",
        ),
        Json::<Challenge>::describe,
        Data::<Practice>::content,
        post(workshop::practise),
    );
    let read = |path, summary| Route(Method::GET, path, Team, summary);
    routes.add(read("/api/me", "Whose token this is"), teams::me);
    routes.add(
        read(uploads, "A team's latest uploads, with their reports"),
        teams::uploads,
    );
    routes.add(
        read(
            "/api/events/{event}/practice",
            "A team's latest practice matches",
        ),
        teams::practices,
    );
    routes.add(
        read(
            "/api/uploads/{upload}/source",
            "An accepted upload's files, as a .tar.gz",
        ),
        teams::source,
    );
    routes.add(
        read(
            "/api/matches/{match}/stderr",
            "The end of each bot's stderr; null for a rival's",
        ),
        matches::stderr,
    );

    let rule = |method, path, summary| Route(method, path, Organiser, summary);
    routes.add(
        rule(Method::GET, "/api/teams", "The roster"),
        organiser::roster,
    );
    routes.add(
        rule(
            Method::POST,
            "/api/teams",
            "Import a roster's CSV; new teams get tokens",
        ),
        organiser::import,
    );
    routes.add(
        rule(
            Method::POST,
            "/api/teams/{team}/token",
            "Replace a team's token",
        ),
        organiser::issue,
    );
    routes.add(
        rule(
            Method::DELETE,
            "/api/teams/{team}/token",
            "Revoke a team's token",
        ),
        organiser::revoke,
    );
    routes.add(
        rule(
            Method::GET,
            "/api/events/{event}/rulings",
            "The event's history, as `rule list` gives it",
        ),
        organiser::history,
    );
    routes.add(
        rule(Method::POST, "/api/events/{event}/rulings", "Make a ruling"),
        organiser::rule,
    );
    routes.add(
        rule(Method::POST, "/api/events/{event}/show", "Direct the show"),
        organiser::direct,
    );
}

pub(super) fn router() -> Router<Arc<Site>> {
    let mut routes = Routes::new();
    public(&mut routes);
    private(&mut routes);
    let (router, document) = routes.finish();
    let document = Bytes::from(document.to_string());
    let router = assets::PAGES
        .iter()
        .fold(router, |router, path| router.route(path, get(assets::page)));
    router
        // An upload is taken whichever way its URL ends.
        .route("/api/events/{event}/uploads", put(workshop::upload))
        .route(
            "/api/events/{event}/uploads/",
            post(workshop::upload).put(workshop::upload),
        )
        .route("/api/events/{event}/uploads/{name}", post(workshop::upload))
        .route("/assets/{*path}", get(assets::file))
        .route(
            "/api/openapi.json",
            get(async move || Data::<Value>::ready(document)),
        )
        .fallback(async || Refusal::missing("page or route"))
        .method_not_allowed_fallback(async || {
            Refusal::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "that route has no such method",
            )
        })
}
