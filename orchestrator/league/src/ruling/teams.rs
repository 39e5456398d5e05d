//! Rulings on one team. In a staged event, they take effect at the point that the show has reached.

use std::path::Path;

use jiff::Timestamp;
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_text::{printable, unknown};

use super::decision::Decision;
use crate::cycle::Cycle;
use crate::error::{Error, Result};
use crate::format::{TeamIndex, TeamStatus};
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::standings::has_entered;
use crate::store::{Place, Store, StoredEvent, TakeFilter, View};
use crate::timeline::set_aside;

pub(super) fn set_status(
    store: &Store,
    event: &StoredEvent,
    given: &str,
    wanted: TeamStatus,
) -> Result<Decision> {
    let cycle = store.latest_cycle(&event.id)?;
    let team = find_team(store, &cycle, given)?;
    let current = TeamStatuses::now(&store.history(&event.id)?).of(&team);
    check_change(&team, current, wanted)?;
    let index = cycle.team_index(&team);
    let name = index
        .map_or(&team, |index| &cycle.entrants[index].name)
        .clone();
    if let Some(index) = index
        && event.is_staged
        && wanted == TeamStatus::Withdrawn
    {
        give_up_unshown_matches(store, &cycle, index)?;
    }
    Ok(match wanted {
        TeamStatus::Active => Decision {
            proposal: format!("{name} will be back in."),
            message: format!("{team} is back in."),
            act: HistoryAction::Reinstate { team },
        },
        TeamStatus::Withdrawn => Decision {
            proposal: format!("{name} will play no more. Its results so far will stand."),
            message: format!("{team} plays no more. Its results so far stand."),
            act: HistoryAction::Withdraw { team },
        },
        TeamStatus::Disqualified => Decision {
            proposal: format!("{name} will be disqualified, and its results struck."),
            message: format!("{team} is disqualified. Its results are struck."),
            act: HistoryAction::Disqualify { team },
        },
    })
}

fn check_change(team: &str, current: TeamStatus, wanted: TeamStatus) -> Result<()> {
    let cause = match (current, wanted) {
        (TeamStatus::Active, TeamStatus::Active) => "is already active",
        (TeamStatus::Withdrawn, TeamStatus::Withdrawn) => "is already withdrawn",
        (TeamStatus::Disqualified, TeamStatus::Disqualified) => "is already disqualified",
        (TeamStatus::Disqualified, TeamStatus::Withdrawn) => "is disqualified; reinstate it first",
        _ => return Ok(()),
    };
    Err(Error::organiser(format!("{team} {cause}")))
}

/// The id of the team that has `given` as its id, or else as its name in the latest cycle.
fn find_team(store: &Store, latest: &Cycle, given: &str) -> Result<String> {
    if has_entered(store, &latest.event, given)? {
        return Ok(given.into());
    }
    let wanted = given.trim().to_lowercase();
    let entrants = latest.entrants.iter();
    let named = entrants.filter(|entrant| entrant.name.to_lowercase() == wanted);
    let ids: Vec<&str> = named.map(|entrant| entrant.id.as_str()).collect();
    match ids[..] {
        [] => Err(unknown_team(given, latest)),
        [id] => Ok(id.into()),
        _ => Err(Error::organiser(format!(
            "several teams are called `{}`; give one of their ids: {}",
            printable(given, 100),
            ids.join(", ")
        ))),
    }
}

fn unknown_team(team: &str, cycle: &Cycle) -> Error {
    Error::organiser(unknown("team", team, cycle.entrant_ids()))
}

/// Of a team that withdraws from a staged event, only the results that have been shown stand.
fn give_up_unshown_matches(store: &Store, cycle: &Cycle, team: TeamIndex) -> Result<()> {
    for mut take in store.takes(&cycle.event, cycle.number, TakeFilter::All)? {
        let Some(seat) = take.teams.iter().position(|&own| own == team) else {
            continue;
        };
        if take.absent.contains(&team) {
            continue;
        }
        take.withdrew[seat] = !take.is_shown;
        if take.place == Place::InTimeline && !take.is_shown {
            set_aside(store, cycle, take)?;
        } else {
            store.save_take(&take)?;
        }
    }
    Ok(())
}

/// Finds the bot that the organiser named, and puts a snapshot of it in `snapshots`.
pub(super) fn snapshot_substitute(
    store: &Store,
    event: &StoredEvent,
    bot: &str,
    snapshots: &SnapshotStore,
) -> Result<Entrant> {
    let (game, _) = event.terms.rules()?;
    match bot.strip_prefix("upload:") {
        Some(id) => store.uploaded_bot(id, game.description().name),
        None => {
            let source = Source::find(bot, Path::new(""), game)?.runnable()?;
            Ok(snapshots.add(&source)?)
        }
    }
}

pub(super) fn substitute(
    store: &Store,
    event: &StoredEvent,
    given: &str,
    bot: &Entrant,
) -> Result<Decision> {
    let cycle = store.latest_cycle(&event.id)?;
    let team = find_team(store, &cycle, given)?;
    let Some(index) = cycle.team_index(&team) else {
        return Err(unknown_team(given, &cycle));
    };
    let entered = &cycle.entrants[index];
    let bot = cycle.settings.apply_to(Entrant {
        id: entered.id.clone(),
        name: entered.name.clone(),
        ..bot.clone()
    });
    let (round, when) = start_of_substitute(store, event, cycle.number, index)?;
    for take in store.takes(&event.id, cycle.number, TakeFilter::All)? {
        let is_own = take.teams.contains(&index) && take.id.slot.round >= round;
        if is_own && take.place == Place::InTimeline {
            set_aside(store, &cycle, take)?;
        }
    }
    Ok(Decision {
        proposal: format!("The new bot will play for {} {when}.", entered.name),
        message: format!("The new bot plays for {team} {when}."),
        act: HistoryAction::Substitute {
            team,
            round,
            bot: Box::new(bot),
            replaces: hash_of_own_bot(&store.history(&event.id)?, entered),
            made: Some(Timestamp::now()),
        },
    })
}

/// The first round that a substitute for `team` plays, and when that is in words.
fn start_of_substitute(
    store: &Store,
    event: &StoredEvent,
    number: u32,
    team: TeamIndex,
) -> Result<(u32, String)> {
    let view = if event.is_staged {
        View::Shown
    } else {
        View::Whole
    };
    let cycle = store.ruled_cycle_in(view, &event.id, number)?;
    let plan = cycle.plan();
    let round = match plan.fixtures.first() {
        // The show may have begun a round, and not yet have come to this team.
        Some(next) if event.is_staged => next.slot.round.max(cycle.last_round_of(team) + 1),
        _ => cycle.last_played_round + 1,
    };
    let has_round_left = plan
        .fixtures
        .last()
        .is_some_and(|last| last.slot.round >= round || plan.later_matches > 0);
    let when = if has_round_left {
        format!("from round {round}")
    } else if event.is_cup() {
        "only in a further cycle, since this one has no round left for it".into()
    } else {
        "from the next cycle".into()
    };
    Ok((round, when))
}

/// If `entered` is an earlier substitute that was carried into this cycle, the team's own bot is
/// still the one that that replaced.
fn hash_of_own_bot(history: &[HistoryEntry], entered: &Entrant) -> Option<String> {
    for entry in history.iter().rev() {
        if let HistoryAction::Substitute { bot, replaces, .. } = &entry.act
            && **bot == *entered
        {
            return replaces.clone();
        }
    }
    entered.hash.clone()
}
