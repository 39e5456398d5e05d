//! The state of an event's show, and the organiser's controls for it.

use crate::error::ApiResult;
use crate::lock::lock;
use crate::request::{Anyone, EventPath, JsonBody, OrganiserOnly, Path, RequestId};
use crate::response::JsonResponse;
use crate::show::{ShowCommand, ShowState};

pub async fn state(
    Path(path): Path<EventPath>,
    Anyone(caller): Anyone,
) -> ApiResult<JsonResponse<ShowState>> {
    caller
        .run(move |caller| {
            let served = caller.site.served_event(&path.event)?;
            caller.find_visible_event(&path.event)?;
            let mut show = lock(&served.show);
            show.follow_rulings(&caller.store)?;
            JsonResponse::new(&show.state())
        })
        .await
}

pub async fn command(
    Path(path): Path<EventPath>,
    OrganiserOnly(caller): OrganiserOnly,
    request_id: RequestId,
    JsonBody(command): JsonBody<ShowCommand>,
) -> ApiResult<JsonResponse<ShowState>> {
    caller
        .run(move |caller| {
            let request = request_id.with_body(&command);
            let mut show = lock(&caller.site.served_event(&path.event)?.show);
            show.apply(&caller.store, command, request.as_ref())?;
            JsonResponse::new(&show.state())
        })
        .await
}
