//! Rulings on one match.

use super::decision::Decision;
use crate::cycle::Cycle;
use crate::error::{Error, Result};
use crate::format::TeamStatus;
use crate::history::HistoryAction;
use crate::match_id::MatchId;
use crate::store::{NEVER_PLAYED, Place, Store, Take, TakeFilter, why_set_aside};
use crate::timeline::{has_current_bots, is_given_up};

pub(super) fn void(store: &Store, id: &MatchId, reason: &str) -> Result<Decision> {
    let (cycle, mut take) = find_in_timeline(store, id)?;
    if take.void.is_some() {
        return Err(Error::organiser(format!("{id} is already void")));
    }
    take.void = Some(reason.into());
    store.save_take(&take)?;
    Ok(Decision {
        act: HistoryAction::Void {
            r#match: id.to_string(),
        },
        proposal: format!("{} will not count.", describe(&cycle, &take)),
        message: format!("{id} is void."),
    })
}

pub(super) fn replay(store: &Store, id: &MatchId, reason: &str) -> Result<Decision> {
    let (cycle, take) = find_in_timeline(store, id)?;
    let seated = take.teams.iter().copied();
    let mut teams = seated.filter(|team| !take.absent.contains(team));
    if let Some(team) = teams.find(|&team| cycle.state.statuses[team] == TeamStatus::Withdrawn) {
        let team = &cycle.entrants[team].id;
        return Err(Error::organiser(format!(
            "{id} can't be played again, because {team} has withdrawn; reinstate it first"
        )));
    }
    let described = describe(&cycle, &take);
    replace(store, &cycle, take, reason)?;
    Ok(Decision {
        act: HistoryAction::Replay {
            r#match: id.to_string(),
        },
        proposal: format!("{described} will not count, and will be played again."),
        message: format!("{id} is void, and `run` or `serve` will play it again."),
    })
}

/// Takes back a `void` or a `replay`.
pub(super) fn unvoid(store: &Store, id: &MatchId, reason: &str) -> Result<Decision> {
    let (cycle, mut take) = find(store, id)?;
    check_can_count_again(&cycle, &take)?;
    if take.place == Place::Replaced {
        for other in store.takes(&id.event, id.cycle, TakeFilter::InSlot(id.slot))? {
            if stands_in_for(&cycle, &other, &take) && could_count(&cycle, &other) {
                replace(store, &cycle, other, reason)?;
            }
        }
        take.place = Place::SetAside;
    }
    take.void = None;
    store.save_take(&take)?;
    Ok(Decision {
        act: HistoryAction::Unvoid {
            r#match: id.to_string(),
        },
        proposal: format!("{} will no longer be void.", describe(&cycle, &take)),
        message: format!("{id} is no longer void."),
    })
}

/// Whether `other`, of the same slot, must give way if `take` is to count again.
fn stands_in_for(cycle: &Cycle, other: &Take, take: &Take) -> bool {
    // A table's match may have been played again without a team that has left since.
    let holds_its_place = other.place == Place::InTimeline && !is_given_up(cycle, take);
    other.teams == take.teams && (other.absent == take.absent || holds_its_place)
}

/// Whether a take is in the timeline, or would come back to it with its teams.
fn could_count(cycle: &Cycle, take: &Take) -> bool {
    match take.place {
        Place::InTimeline => true,
        Place::SetAside => has_current_bots(cycle, take),
        Place::Replaced => false,
    }
}

fn check_can_count_again(cycle: &Cycle, take: &Take) -> Result<()> {
    let id = &take.id;
    let cause = match &take.void {
        None if take.place == Place::SetAside => format!(
            "{id} is void because {}; undo the ruling that caused that",
            why_set_aside(id)
        ),
        None => format!("no ruling has made {id} void"),
        Some(reason) if reason.starts_with(NEVER_PLAYED) => {
            format!("{id} was never played, so it has no result to count; replay it")
        }
        Some(_) if take.place == Place::Replaced && !has_current_bots(cycle, take) => {
            format!("{id} can't count again, because a substitute has come in for that round")
        }
        Some(_) if take.place == Place::Replaced && cycle.state.is_any_active(&take.absent) => {
            format!("{id} can't count again, because it was played without a team that is back in")
        }
        Some(_) => return Ok(()),
    };
    Err(Error::organiser(cause))
}

/// Makes a take void, and leaves its slot to another.
fn replace(store: &Store, cycle: &Cycle, mut take: Take, reason: &str) -> Result<()> {
    if take.place == Place::InTimeline {
        take.played_by = Some(cycle.bots(&take.fixture()));
    }
    take.void.get_or_insert_with(|| reason.into());
    take.place = Place::Replaced;
    take.is_vacated_in_show = take.is_shown;
    store.save_take(&take)
}

fn find(store: &Store, id: &MatchId) -> Result<(Cycle, Take)> {
    let takes = store.takes(&id.event, id.cycle, TakeFilter::InSlot(id.slot))?;
    let take = takes.into_iter().find(|take| take.id == *id);
    let take = take.ok_or_else(|| id.not_found())?;
    Ok((store.ruled_cycle(&id.event, id.cycle)?, take))
}

fn find_in_timeline(store: &Store, id: &MatchId) -> Result<(Cycle, Take)> {
    let (cycle, take) = find(store, id)?;
    if take.place != Place::InTimeline {
        return Err(Error::organiser(format!("{id} is already void")));
    }
    Ok((cycle, take))
}

/// Such as `cup-c1-r1-p1-m1 (Ada v Bob)`.
fn describe(cycle: &Cycle, take: &Take) -> String {
    let bots = cycle.bots(&take.fixture());
    let names: Vec<&str> = bots.iter().map(|bot| bot.name.as_str()).collect();
    format!("{} ({})", take.id, names.join(" v "))
}
