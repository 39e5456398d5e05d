//! What bots printed in a match. Only a bot's own team and the organiser may read it.

use mazearena_referee::prints::{self, Print};

use super::match_lookup::{VisibleMatch, finished_match};
use crate::error::{ApiError, ApiResult};
use crate::request::{Caller, MatchPath, Path, TeamOrOrganiser};
use crate::response::JsonResponse;

pub async fn stderr(
    Path(path): Path<MatchPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
) -> ApiResult<JsonResponse<Vec<Option<String>>>> {
    caller
        .run(move |caller| {
            let finished = finished_match(caller, &path.match_id)?;
            let by_seat = for_readable_seats(caller, &finished, |_, stderr| stderr.to_owned())?;
            JsonResponse::new(&by_seat)
        })
        .await
}

pub async fn by_step(
    Path(path): Path<MatchPath>,
    TeamOrOrganiser(caller): TeamOrOrganiser,
) -> ApiResult<JsonResponse<Vec<Option<Vec<Print>>>>> {
    caller
        .run(move |caller| {
            let finished = finished_match(caller, &path.match_id)?;
            let stored = prints::unpack(&finished.prints).map_err(ApiError::host_fault)?;
            let by_seat = for_readable_seats(caller, &finished, |seat, stderr| {
                match stored.get(seat) {
                    Some(prints) => prints.clone(),
                    // An older release kept only the end of stderr, with no steps.
                    None => prints::at_step(finished.result.steps, stderr),
                }
            })?;
            JsonResponse::new(&by_seat)
        })
        .await
}

/// Calls `read` with each seat that is the caller's, and the end of its stderr.
fn for_readable_seats<T>(
    caller: &Caller,
    finished: &VisibleMatch,
    read: impl Fn(usize, &str) -> T,
) -> ApiResult<Vec<Option<T>>> {
    let mut by_seat = Vec::new();
    for (seat, stderr) in finished.stderr.iter().enumerate() {
        let player = finished.result.players.get(seat);
        let may_read = player.is_some_and(|player| caller.check_may_act_for(&player.id).is_ok());
        let readable = stderr.as_deref().filter(|_| may_read);
        by_seat.push(readable.map(|stderr| read(seat, stderr)));
    }
    if by_seat.iter().all(Option::is_none) {
        return Err(ApiError::forbidden("the team did not play in that match"));
    }
    Ok(by_seat)
}
