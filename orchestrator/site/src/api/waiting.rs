//! What an event is waiting for.

use jiff::Timestamp;
use mazearena_league::event::Event;
use mazearena_league::hand_in::HandIn;
use mazearena_league::ruling::is_start_requested;
use mazearena_league::store::{HistoryAction, StoredEvent};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::ApiResult;
use crate::request::Caller;

/// What must happen for an event to go on.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WaitingFor {
    /// The ruling `start`.
    Start,
    /// The deadline for uploads.
    Deadline,
    /// The checks of uploads that met the deadline.
    Checks,
    /// Enough teams to play.
    Teams,
    /// The ruling `release`.
    Release,
    /// A worker to play its matches.
    Workers,
    /// Its matches to be played.
    Matches,
    /// The show to reach its end.
    Show,
    /// The next time in its schedule.
    Schedule,
}

/// `None` if nothing more will come of the event by itself.
pub(super) fn waiting_for(
    caller: &Caller,
    event: &StoredEvent,
    file: &Event,
) -> ApiResult<Option<WaitingFor>> {
    let store = &caller.store;
    if store.is_under_way(&event.id)? {
        return Ok(Some(wait_in_cycle(caller, &event.id)?));
    }
    if event.is_staged && store.has_more_to_show(&event.id)? {
        return Ok(Some(WaitingFor::Show));
    }
    if let Some(schedule) = &file.schedule {
        let next_cycle = schedule.next_after(Timestamp::now());
        return Ok(next_cycle.map(|_| WaitingFor::Schedule));
    }
    if store.last_cycle(&event.id)? > 0 {
        return Ok(None);
    }
    Ok(Some(wait_before_cup(caller, file)?))
}

fn wait_in_cycle(caller: &Caller, event: &str) -> ApiResult<WaitingFor> {
    let fleet = caller.site.arena.fleet();
    Ok(if caller.store.held_round(event)?.is_some() {
        WaitingFor::Release
    } else if caller.store.hides(event)? {
        // The audience is not told whether matches are being played ahead.
        WaitingFor::Show
    } else if fleet.is_some_and(|fleet| fleet.workers.is_empty()) {
        WaitingFor::Workers
    } else {
        WaitingFor::Matches
    })
}

fn wait_before_cup(caller: &Caller, file: &Event) -> ApiResult<WaitingFor> {
    let store = &caller.store;
    let deadline = HandIn::of(store, file)?.start_of_cup(file);
    let is_past_deadline = deadline.is_some_and(|deadline| deadline <= Timestamp::now());
    let is_due = file.uploads.is_none() || is_past_deadline || is_start_requested(store, &file.id)?;
    let last_act = store.history(&file.id)?.pop().map(|entry| entry.act);
    Ok(if last_act == Some(HistoryAction::Skipped) {
        WaitingFor::Teams
    } else if is_past_deadline && store.awaits_uploads(file)? {
        WaitingFor::Checks
    } else if is_due {
        WaitingFor::Matches
    } else if deadline.is_some() {
        WaitingFor::Deadline
    } else {
        WaitingFor::Start
    })
}
