//! Finding a match by its id. It may be stored, live, on the projector, or a team's practice.
//!
//! A match that the caller may not see yet is treated like one that does not exist.

use jiff::Timestamp;
use mazearena_league::Error;
use mazearena_league::store::{MatchId, Practice};
use mazearena_referee::log::MatchResult;
use mazearena_replay::Recording;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{ApiError, ApiResult};
use crate::lock::lock;
use crate::request::Caller;

/// A finished match that the caller may see.
pub struct VisibleMatch {
    event: String,
    pub log: Vec<u8>,
    pub result: MatchResult,
    /// In seat order. Nothing is kept of the opponents in a practice match.
    pub stderr: Vec<Option<String>>,
    /// Packed.
    pub prints: Vec<u8>,
    /// Whether its seed would predict a match that has not been played.
    pub is_sealed: bool,
}

/// How much of a match can be seen.
#[derive(Serialize, JsonSchema)]
pub struct MatchVisibility {
    pub event: String,
    /// Whether more steps are to come.
    pub live: bool,
    /// When this attempt at a live match began. It changes if the match starts again.
    #[schemars(with = "Option<String>")]
    began: Option<Timestamp>,
    /// Whether its seed and its log are kept back for now.
    pub sealed: bool,
    /// For a match on the projector, the step that it has reached.
    #[serde(skip)]
    pub last_visible_step: Option<u64>,
    /// For a match on the projector, why a ruling has stopped it.
    #[serde(skip)]
    pub called_off: Option<String>,
}

pub fn finished_match(caller: &Caller, id: &str) -> ApiResult<VisibleMatch> {
    find_finished(caller, id)?.ok_or_else(no_such_match)
}

/// Calls `view` with the recording of a match, whether or not it has finished.
pub fn with_recording<T>(
    caller: &Caller,
    id: &str,
    view: impl FnOnce(&mut Recording, MatchVisibility) -> T,
) -> ApiResult<T> {
    let site = &caller.site;
    // A match loses its feed only once it is stored, so in this order it is never missed.
    let feed = site
        .public_feeds()
        .into_iter()
        .find(|feed| feed.id.to_string() == id);
    let finished = find_finished(caller, id)?;

    if let Some(finished) = finished {
        let visibility = MatchVisibility {
            event: finished.event,
            live: false,
            began: None,
            sealed: finished.is_sealed,
            last_visible_step: None,
            called_off: None,
        };
        let viewed = site
            .recording_cache
            .with_stored(id, finished.result, finished.log, |recording| {
                view(recording, visibility)
            })
            .map_err(ApiError::host_fault)?;
        return Ok(viewed);
    }

    let id = parse_match_id(id)?;
    let mut visibility = MatchVisibility {
        event: id.event.clone(),
        live: true,
        began: feed.as_ref().map(|feed| feed.began),
        sealed: true,
        last_visible_step: None,
        called_off: None,
    };
    if let Some(feed) = feed {
        let viewed = site
            .recording_cache
            .with_live(&feed, |recording| view(recording, visibility))?;
        return Ok(viewed);
    }

    let served = site
        .served_events
        .get(&id.event)
        .ok_or_else(no_such_match)?;
    let mut show = lock(&served.show);
    let scene = show.state();
    visibility.last_visible_step = Some(scene.step);
    visibility.called_off = scene.verdict.filter(|_| scene.void);
    let recording = show.recording_of(&id).ok_or_else(no_such_match)?;
    Ok(view(recording, visibility))
}

fn find_finished(caller: &Caller, id: &str) -> ApiResult<Option<VisibleMatch>> {
    match Practice::number(id) {
        Some(number) => find_practice(caller, number),
        None => find_stored(caller, parse_match_id(id)?),
    }
}

fn find_practice(caller: &Caller, number: i64) -> ApiResult<Option<VisibleMatch>> {
    let Some(stored) = caller.store.practice(number)? else {
        return Ok(None);
    };
    let practice = stored.practice;
    caller.check_may_act_for(&practice.team)?;
    let mut stderr = vec![None; practice.setting.seat];
    stderr.push(Some(practice.stderr));
    Ok(Some(VisibleMatch {
        event: practice.event,
        log: stored.log,
        result: practice.result,
        stderr,
        prints: stored.prints,
        is_sealed: false,
    }))
}

fn find_stored(caller: &Caller, id: MatchId) -> ApiResult<Option<VisibleMatch>> {
    let events = caller.store.events()?;
    if events.iter().any(|event| event.id == id.event) {
        caller.find_visible_event(&id.event)?;
    }
    let stored = match caller.store.stored_match(&id) {
        Ok(stored) => stored,
        // The store takes an id that it can't find for the organiser's mistake.
        Err(Error::Organiser(_)) => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    let is_sealed = caller.store.seals(&id.event)?.is_sealed(&id)?;
    if is_sealed && caller.store.would_tell_secrets(&id)? {
        return Err(ApiError::forbidden(
            "this match has the same secrets as one that is not over, and is kept back until then",
        ));
    }
    Ok(Some(VisibleMatch {
        event: id.event,
        log: stored.log,
        result: stored.result,
        stderr: stored.stderr.into_iter().map(Some).collect(),
        prints: stored.prints,
        is_sealed,
    }))
}

fn parse_match_id(id: &str) -> ApiResult<MatchId> {
    id.parse().map_err(|_| no_such_match())
}

fn no_such_match() -> ApiError {
    ApiError::not_found("match")
}
