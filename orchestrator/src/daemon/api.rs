//! The daemon's read-only JSON API.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use jiff::Timestamp;
use mazearena_league::standings::Standings;
use mazearena_league::store::{Filter, Store, StoredEvent};
use mazearena_league::{Arena, Error};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Semaphore;

use super::reloader::Reloader;

const DEFAULT_PAGE: usize = 100;
const MAX_PAGE: usize = 1000;
/// Requests that may read the store at once, which bounds the memory that they take.
const READERS: usize = 2;

struct Api {
    arena: Arc<Arena>,
    served: Vec<Arc<Reloader>>,
    readers: Arc<Semaphore>,
}

type Shared = State<Arc<Api>>;
type Refusal = (StatusCode, String);

pub fn routes(arena: Arc<Arena>, served: Vec<Arc<Reloader>>) -> Router {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/api/events", get(events))
        .route("/api/events/{id}/standings", get(standings))
        .route("/api/events/{id}/matches", get(matches))
        .with_state(Arc::new(Api { arena, served, readers: Arc::new(Semaphore::new(READERS)) }))
}

fn refusal(error: Error) -> Refusal {
    (
        if matches!(error, Error::Input(_)) { StatusCode::BAD_REQUEST } else { StatusCode::SERVICE_UNAVAILABLE },
        error.to_string(),
    )
}

/// Runs `read` off the executor's thread, and answers with its JSON.
async fn answer<T: Serialize>(
    api: Arc<Api>,
    read: impl FnOnce(&Api, &Store) -> Result<T, Refusal> + Send + 'static,
) -> Response {
    let turn = api.readers.clone().acquire_owned().await;
    let respond = move || {
        let _turn = turn;
        match api.arena.store().map_err(refusal).and_then(|store| read(&api, &store)) {
            Ok(value) => Json(value).into_response(),
            Err((status, message)) => (status, Json(json!({"error": message}))).into_response(),
        }
    };
    tokio::task::spawn_blocking(respond).await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn find(store: &Store, id: &str) -> Result<StoredEvent, Refusal> {
    let event = store.events().map_err(refusal)?.into_iter().find(|event| event.id == id);
    event.ok_or((StatusCode::NOT_FOUND, "there is no such event".into()))
}

async fn events(State(api): Shared) -> Response {
    answer(api, |api, store| {
        let describe = |event: StoredEvent| {
            let served = api.served.iter().map(|reloader| reloader.current()).find(|served| served.id == event.id);
            let next = served.and_then(|served| served.schedule.as_ref()?.next_after(Timestamp::now()));
            Ok(json!({
                "id": event.id, "name": event.name, "game": event.terms.game, "format": event.terms.format.kind,
                "cycles": store.last_cycle(&event.id)?, "playing": store.open_cycle(&event.id)?.is_some(), "next_cycle": next,
            }))
        };
        store.events().and_then(|events| events.into_iter().map(describe).collect::<Result<Vec<_>, Error>>()).map_err(refusal)
    })
    .await
}

async fn standings(State(api): Shared, Path(id): Path<String>) -> Response {
    answer(api, move |_, store| Standings::of(store, &find(store, &id)?).map_err(refusal)).await
}

#[derive(Deserialize)]
struct Page {
    limit: Option<usize>,
    after: Option<String>,
    team: Option<String>,
}

async fn matches(State(api): Shared, Path(id): Path<String>, Query(page): Query<Page>) -> Response {
    answer(api, move |_, store| {
        let after = page.after.filter(|id| !id.is_empty()).map(|id| id.parse()).transpose().map_err(refusal)?;
        let (limit, mut found) = (page.limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE), Vec::new());
        let listed =
            store.each_match(&find(store, &id)?.id, &Filter { team: page.team, with_void: false, after }, |summary| {
                found.push(summary);
                Ok(found.len() < limit)
            });
        listed.map(|()| found).map_err(refusal)
    })
    .await
}
