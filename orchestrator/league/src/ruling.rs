//! The organiser's rulings. Each is one transaction, so it can be made while another process plays.

use std::ops::RangeInclusive;
use std::path::Path;

use mazearena_referee::bot::{Entrant, Source};
use mazearena_text::{printable, unknown};

use crate::cycle::Cycle;
use crate::error::{Error, Result};
use crate::format::TeamStatus;
use crate::history::{HistoryAction, HistoryEntry, TeamStatuses};
use crate::match_id::MatchId;
use crate::standings::has_entered;
use crate::store::{AfterVoiding, Store};

/// The most characters of a reason that are kept.
const MAX_REASON: usize = 2000;

/// A change that the organiser makes to an event.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// The match does not count.
    Void(MatchId),
    /// The match does not count, and is played again on the same seed.
    Replay(MatchId),
    /// A team, and its new status.
    SetStatus(String, TeamStatus),
    /// Another bot plays for a team from the next round. The bot may be `upload:ID`.
    Substitute { team: String, bot: String },
    /// The next held round may be played.
    Release,
    /// A new cycle, at once.
    Start,
}

/// A ruling that has been found to be in order.
struct Decision {
    /// What goes into the history.
    act: HistoryAction,
    /// What the organiser is told.
    message: String,
}

/// Makes a ruling on `event`, and says what it did.
pub fn rule(store: &Store, event: &str, ruling: &Ruling, reason: &str) -> Result<String> {
    let reason = &printable(reason.trim(), MAX_REASON);
    let needs_reason = !matches!(ruling, Ruling::Release | Ruling::Start);
    if needs_reason && reason.is_empty() {
        let cause = "a ruling is kept with its reason; give one, as with --reason";
        return Err(Error::organiser(cause));
    }
    let enact = |decide: &dyn Fn() -> Result<Decision>| {
        store.write(|| record(store, event, ruling, decide()?, reason))
    };
    match ruling {
        Ruling::Void(id) => enact(&|| void(store, id, reason)),
        Ruling::Replay(id) => enact(&|| replay(store, id, reason)),
        Ruling::SetStatus(team, status) => enact(&|| set_status(store, event, team, *status)),
        Ruling::Substitute { team, bot } => {
            // Copying a bot can take a while, so it is done before the store is locked.
            let bot = snapshot_substitute(store, event, bot)?;
            enact(&|| substitute(store, event, team, &bot))
        }
        Ruling::Release => enact(&|| release(store, event)),
        Ruling::Start => enact(&|| request_start(store, event)),
    }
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

/// Adds a decision to the history, and brings the cycles that it bears on into line with it.
/// Returns what the organiser is told.
fn record(
    store: &Store,
    event: &str,
    ruling: &Ruling,
    decision: Decision,
    reason: &str,
) -> Result<String> {
    let Decision { act, message } = decision;
    store.add_to_history(event, &act, reason)?;
    let mut stale = 0;
    for number in affected_cycles(ruling, &act, store.last_cycle(event)?) {
        let (_, plan) = store.reconcile_cycle(event, number)?;
        stale += plan.stale.len();
    }
    if stale == 0 {
        return Ok(message);
    }
    Ok(format!(
        "{message} That changes who went through, so {stale} later matches are void too."
    ))
}

/// `last` is the latest cycle. If it is 0, no cycle is affected.
fn affected_cycles(ruling: &Ruling, act: &HistoryAction, last: u32) -> RangeInclusive<u32> {
    if let Ruling::Void(id) | Ruling::Replay(id) = ruling {
        return id.cycle..=id.cycle;
    }
    match act {
        // A disqualification, and its undoing, reach back to every cycle.
        HistoryAction::Disqualify { .. } | HistoryAction::Reinstate { .. } => 1..=last,
        _ => last.max(1)..=last,
    }
}

fn void(store: &Store, id: &MatchId, reason: &str) -> Result<Decision> {
    void_existing_match(store, id, reason, AfterVoiding::KeepSlot)?;
    Ok(Decision {
        act: HistoryAction::Void {
            r#match: id.to_string(),
        },
        message: format!("{id} is void."),
    })
}

fn replay(store: &Store, id: &MatchId, reason: &str) -> Result<Decision> {
    void_existing_match(store, id, reason, AfterVoiding::VacateSlot)?;
    Ok(Decision {
        act: HistoryAction::Replay {
            r#match: id.to_string(),
        },
        message: format!("{id} is void, and `run` or `serve` will play it again."),
    })
}

fn void_existing_match(
    store: &Store,
    id: &MatchId,
    reason: &str,
    after: AfterVoiding,
) -> Result<()> {
    // This refuses an id that no match has.
    store.stored_match(id)?;
    let has_changed = store.void_match(id, reason, after)?;
    if !has_changed {
        return Err(Error::organiser(format!("{id} is already void")));
    }
    Ok(())
}

fn set_status(store: &Store, event: &str, team: &str, wanted: TeamStatus) -> Result<Decision> {
    let history = store.history(event)?;
    let current = TeamStatuses::now(&history).of(team);
    if current == TeamStatus::Active && !has_entered(store, event, team)? {
        return Err(unknown_team(team, &latest_cycle(store, event)?));
    }
    if current == wanted {
        let status = match current {
            TeamStatus::Active => "active",
            TeamStatus::Withdrawn => "withdrawn",
            TeamStatus::Disqualified => "disqualified",
        };
        return Err(Error::organiser(format!("{team} is already {status}")));
    }
    if current == TeamStatus::Disqualified && wanted == TeamStatus::Withdrawn {
        return Err(Error::organiser(format!(
            "{team} is disqualified; reinstate it first"
        )));
    }
    Ok(match wanted {
        TeamStatus::Active => Decision {
            act: HistoryAction::Reinstate { team: team.into() },
            message: format!("{team} is back in."),
        },
        TeamStatus::Withdrawn => Decision {
            act: HistoryAction::Withdraw { team: team.into() },
            message: format!("{team} plays no more. Its results stand."),
        },
        TeamStatus::Disqualified => Decision {
            act: HistoryAction::Disqualify { team: team.into() },
            message: format!("{team} is disqualified. Its results are struck."),
        },
    })
}

/// Finds the bot that the organiser named, and takes its snapshot.
fn snapshot_substitute(store: &Store, event: &str, bot: &str) -> Result<Entrant> {
    let snapshots = store.snapshots();
    let (game, _) = store.event(Some(event))?.terms.rules()?;
    match bot.strip_prefix("upload:") {
        Some(id) => store.uploaded_bot(id, game.description().name),
        None => Ok(snapshots.add(&Source::find(bot, Path::new(""), game)?)?),
    }
}

fn substitute(store: &Store, event: &str, team: &str, bot: &Entrant) -> Result<Decision> {
    let cycle = latest_cycle(store, event)?;
    let Some(index) = cycle.team_index(team) else {
        return Err(unknown_team(team, &cycle));
    };
    let entered = &cycle.entrants[index];
    let bot = cycle.settings.apply_to(Entrant {
        id: entered.id.clone(),
        name: entered.name.clone(),
        ..bot.clone()
    });
    let round = cycle.last_played_round + 1;
    let when = if cycle.plan().fixtures.is_empty() {
        "the next cycle".into()
    } else {
        format!("round {round}")
    };
    Ok(Decision {
        act: HistoryAction::Substitute {
            team: team.into(),
            round,
            bot: Box::new(bot),
            replaces: hash_of_own_bot(&store.history(event)?, entered),
        },
        message: format!("The new bot plays for {team} from {when}."),
    })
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

fn release(store: &Store, event: &str) -> Result<Decision> {
    let cycle = latest_cycle(store, event)?;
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
        message: format!("Round {round} is released."),
    })
}

fn request_start(store: &Store, event: &str) -> Result<Decision> {
    let next = store.last_cycle(event)? + 1;
    Ok(Decision {
        act: HistoryAction::Start,
        message: format!(
            "Cycle {next} will start as soon as the event is served and no cycle is under way."
        ),
    })
}

fn latest_cycle(store: &Store, event: &str) -> Result<Cycle> {
    match store.last_cycle(event)? {
        0 => Err(Error::organiser(format!("{event} has not started"))),
        number => store.ruled_cycle(event, number),
    }
}

fn unknown_team(team: &str, cycle: &Cycle) -> Error {
    Error::organiser(unknown("team", team, cycle.entrant_ids()))
}
