//! The state of the daemon and its workers.

use mazearena_league::dispatch::FleetStatus;

use crate::error::ApiResult;
use crate::request::Anyone;
use crate::response::{JsonResponse, TextResponse};

pub async fn health() -> TextResponse {
    TextResponse("ok\n".into())
}

pub async fn workers(Anyone(caller): Anyone) -> ApiResult<JsonResponse<Option<FleetStatus>>> {
    caller
        .run(|caller| JsonResponse::new(&caller.site.arena.fleet()))
        .await
}
