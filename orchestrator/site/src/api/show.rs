//! The state of an event's show, and the organiser's controls for it.

use crate::error::ApiResult;
use crate::lock::lock;
use crate::request::{Anyone, EventPath, JsonBody, OrganiserOnly, Path};
use crate::response::JsonResponse;
use crate::show::{ShowCommand, ShowState};
use crate::site::Site;

pub async fn state(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<ShowState>> {
    caller
        .run(move |caller| current_state(&caller.site, &path.event))
        .await
}

pub async fn command(
    Path(path): Path<EventPath>,
    OrganiserOnly(caller): OrganiserOnly,
    JsonBody(command): JsonBody<ShowCommand>,
) -> ApiResult<JsonResponse<ShowState>> {
    caller
        .run(move |caller| {
            caller.site.command_show(&path.event, command)?;
            current_state(&caller.site, &path.event)
        })
        .await
}

fn current_state(site: &Site, event: &str) -> ApiResult<JsonResponse<ShowState>> {
    let served = site.served_event(event)?;
    let state = lock(&served.show).state();
    JsonResponse::new(&state)
}
