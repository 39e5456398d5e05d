//! Rulings that let play go on, and the pairing of rounds that a ruling has overtaken.

use super::decision::Decision;
use crate::error::{Error, Result};
use crate::history::HistoryAction;
use crate::store::{Place, Store, StoredEvent, TakeFilter};
use crate::timeline::set_aside;

pub(super) fn release(store: &Store, event: &str) -> Result<Decision> {
    let cycle = store.latest_cycle(event)?;
    if !cycle.settings.hold {
        return Err(Error::organiser(format!(
            "{event} holds no rounds; that needs `hold = true` in its file"
        )));
    }
    let plan = cycle.plan();
    let round = match plan.fixtures.iter().find(|fixture| cycle.is_held(fixture)) {
        Some(held) => held.slot.round,
        // A round can be released before its teams are known.
        None if plan.later_matches > 0 => cycle.last_released_round + 1,
        None => {
            return Err(Error::organiser(format!(
                "{event} has no round left to release"
            )));
        }
    };
    Ok(Decision {
        act: HistoryAction::Release { round },
        proposal: format!("Round {round} will be released."),
        message: format!("Round {round} is released."),
    })
}

pub(super) fn request_start(store: &Store, event: &StoredEvent) -> Result<Decision> {
    let next = store.last_cycle(&event.id)? + 1;
    let mut message = format!(
        "Cycle {next} will start as soon as the event is served and no cycle is under way."
    );
    if next > 1 && !event.adds_up_cycles(event.terms.format.kind) {
        message += " The whole event is then played again, and its results so far no longer count.";
    }
    Ok(Decision {
        act: HistoryAction::Start,
        proposal: message.clone(),
        message,
    })
}

/// Whether a ruling has asked for a cycle that has not been started or skipped since.
pub fn is_start_requested(store: &Store, event: &str) -> Result<bool> {
    let last = store.last_cycle(event)?;
    let history = store.history(event)?;
    let latest = history.iter().rfind(|entry| {
        entry.cycle == last && matches!(entry.act, HistoryAction::Start | HistoryAction::Skipped)
    });
    Ok(latest.is_some_and(|entry| entry.act == HistoryAction::Start))
}

/// Forgets the Swiss rounds that were paired ahead of the show, so that they are paired again by the
/// results as a ruling leaves them. Their matches come back wherever the pairings come out the same.
pub(super) fn unpair_rounds_ahead(store: &Store, event: &str, number: u32) -> Result<()> {
    let mut cycle = store.ruled_cycle(event, number)?;
    if cycle.state.swiss_rounds.is_empty() {
        return Ok(());
    }
    let takes = store.takes(event, number, TakeFilter::All)?;
    let shown = takes.iter().filter(|take| take.is_shown);
    let last_shown = shown.map(|take| take.id.slot.round).max().unwrap_or(0);
    let fixed = store.fix_rounds(&cycle, last_shown)?;
    for take in takes {
        if take.id.slot.round > fixed && take.place == Place::InTimeline {
            set_aside(store, &cycle, take)?;
        }
    }
    cycle.state.swiss_rounds.truncate(fixed as usize);
    store.update_cycle(&cycle, true)
}
