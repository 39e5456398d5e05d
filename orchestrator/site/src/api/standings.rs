//! An event's standings and ratings, which the standings page draws.
//!
//! The league's [`Standings`] are sent as they are. So a field that is added to them, or to their
//! rows, reaches the page and the OpenAPI document with no change here.

use mazearena_league::standings::Standings;
use mazearena_league::store::{Store, StoredEvent};
use mazearena_league::trend::{TrendPoint, trend};
use serde::Serialize;

use crate::cache::ResponseKey;
use crate::error::ApiResult;
use crate::request::{Anyone, Caller, EventPath, Path};
use crate::response::JsonResponse;

pub async fn standings(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<Standings>> {
    caller
        .run(move |caller| {
            cached(
                caller,
                &caller.store,
                &path.event,
                "standings",
                Standings::of,
            )
        })
        .await
}

/// The standings of the matches that the show has reached, whoever asks.
pub async fn shown_standings(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<Standings>> {
    caller
        .run(move |caller| {
            let store = caller.site.projector_store()?;
            cached(caller, &store, &path.event, "standings", Standings::of)
        })
        .await
}

pub async fn ratings(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<Vec<TrendPoint>>> {
    caller
        .run(move |caller| cached(caller, &caller.store, &path.event, "ratings", trend))
        .await
}

/// What `compute` makes of an event. It is shared among all who have the same view of `store`.
fn cached<T: Serialize>(
    caller: &Caller,
    store: &Store,
    event_id: &str,
    subject: &'static str,
    compute: fn(&Store, &StoredEvent) -> mazearena_league::Result<T>,
) -> ApiResult<JsonResponse<T>> {
    let event = caller.find_visible_event(event_id)?;
    let key = ResponseKey {
        subject,
        event: event.id.clone(),
        hides_unshown: store.hides(&event.id)?,
    };
    let site = &caller.site;
    site.response_cache
        .get_or_compute(key, &site.store_watcher, caller.arrived, || {
            JsonResponse::new(&compute(store, &event)?)
        })
}
