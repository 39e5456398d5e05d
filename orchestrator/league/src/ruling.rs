//! The organiser's rulings. Each is one transaction, so it can be made while another process plays.

use std::path::Path;

use mazearena_referee::bot::{Entrant, Source};
use mazearena_text::{printable, unknown};

use crate::cycle::{Cycle, standings_in};
use crate::format::Standing;
use crate::store::{Act, MatchId, Store};
use crate::{Error, Result};

/// What the organiser asks for.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// The match does not count.
    Void(MatchId),
    /// The match does not count, and is played again on the same seed.
    Replay(MatchId),
    /// A team's new standing.
    Stand(String, Standing),
    /// A team, and the bot that plays for it from the next round. That may be `upload:ID`.
    Substitute(String, String),
    /// The next held round may be played.
    Release,
    /// A new cycle, at once.
    Start,
}

/// Makes a ruling on `event`, and says what it did.
pub fn rule(store: &Store, event: &str, ruling: &Ruling, reason: &str) -> Result<String> {
    let reason = &printable(reason.trim(), 2000);
    if reason.is_empty() && !matches!(ruling, Ruling::Release | Ruling::Start) {
        return Err(Error::input(
            "a ruling is kept with its reason; give one, as with --reason",
        ));
    }
    // Copying a bot can take a while, so it is done before the store is locked.
    let substitute = match ruling {
        Ruling::Substitute(_, bot) => {
            let snapshots = store.snapshots();
            let game = store.event(Some(event))?.terms.rules()?.0;
            let entrant = match bot.strip_prefix("upload:") {
                Some(id) => store.uploaded_bot(id, game.description().name)?,
                None => snapshots.add(&Source::find(bot, Path::new(""), game)?)?,
            };
            snapshots.sync(&entrant).map(|()| Some(entrant))?
        }
        _ => None,
    };
    store.write(|| {
        let mut cycle = store.last_cycle(event)?;
        let (act, outcome) = match (ruling, substitute) {
            (Ruling::Void(id) | Ruling::Replay(id), _) => {
                cycle = id.cycle;
                void(store, id, reason, matches!(ruling, Ruling::Replay(_)))?
            }
            (Ruling::Stand(team, standing), _) => stand(store, event, team, *standing)?,
            (Ruling::Substitute(team, _), Some(bot)) => self::substitute(store, event, team, bot)?,
            (Ruling::Release, _) => release(store, event)?,
            _ => (
                Act::Start,
                format!(
                    "Cycle {} will start as soon as the event is served and no cycle is under way.",
                    cycle + 1
                ),
            ),
        };
        store.record(event, &act, reason)?;
        // A disqualification, and its undoing, reach back to every cycle.
        let first = if matches!(act, Act::Disqualify { .. } | Act::Reinstate { .. }) {
            1
        } else {
            cycle.max(1)
        };
        let stale = (first..=cycle)
            .map(|cycle| Ok(Cycle::reconcile(store, event, cycle)?.1.stale.len()))
            .sum::<Result<usize>>()?;
        Ok(if stale > 0 {
            format!(
                "{outcome} That changes who went through, so {stale} later matches are void too."
            )
        } else {
            outcome
        })
    })
}

/// Whether a ruling has asked for a cycle that has not been started or skipped since.
pub fn is_start_requested(store: &Store, event: &str) -> Result<bool> {
    let last = store.last_cycle(event)?;
    let history = store.history(event)?;
    let latest = history
        .iter()
        .rfind(|entry| entry.cycle == last && matches!(entry.act, Act::Start | Act::Skipped));
    Ok(latest.is_some_and(|entry| entry.act == Act::Start))
}

fn void(store: &Store, id: &MatchId, reason: &str, again: bool) -> Result<(Act, String)> {
    store.stored(id)?;
    if !store.void_match(id, reason, again)? {
        return Err(Error::input(format!("{id} is already void")));
    }
    Ok(match again {
        true => (
            Act::Replay {
                r#match: id.to_string(),
            },
            format!("{id} is void, and `run` or `serve` will play it again."),
        ),
        false => (
            Act::Void {
                r#match: id.to_string(),
            },
            format!("{id} is void."),
        ),
    })
}

fn latest(store: &Store, event: &str) -> Result<Cycle> {
    match store.last_cycle(event)? {
        0 => Err(Error::input(format!("{event} has not started"))),
        number => store.cycle(event, number, &store.history(event)?),
    }
}

fn stand(store: &Store, event: &str, team: &str, standing: Standing) -> Result<(Act, String)> {
    let history = store.history(event)?;
    let now = standings_in(&history, u32::MAX).get(team).copied();
    if now.is_none() && !crate::standings::has_entered(store, event, team)? {
        return Err(Error::input(unknown(
            "team",
            team,
            latest(store, event)?
                .entrants
                .iter()
                .map(|entrant| entrant.id.as_str()),
        )));
    }
    let id = team.to_owned();
    match (now.unwrap_or_default(), standing) {
        (now, wanted) if now == wanted => Err(Error::input(format!(
            "{team} is already {}",
            format!("{now:?}").to_lowercase()
        ))),
        (Standing::Disqualified, Standing::Withdrawn) => Err(Error::input(format!(
            "{team} is disqualified; reinstate it first"
        ))),
        (_, Standing::Active) => Ok((Act::Reinstate { team: id }, format!("{team} is back in."))),
        (_, Standing::Withdrawn) => Ok((
            Act::Withdraw { team: id },
            format!("{team} plays no more. Its results stand."),
        )),
        (_, Standing::Disqualified) => Ok((
            Act::Disqualify { team: id },
            format!("{team} is disqualified. Its results are struck."),
        )),
    }
}

fn substitute(store: &Store, event: &str, team: &str, bot: Entrant) -> Result<(Act, String)> {
    let cycle = latest(store, event)?;
    let ids = cycle.entrants.iter().map(|entrant| entrant.id.as_str());
    let own = &cycle.entrants[cycle
        .team(team)
        .ok_or_else(|| Error::input(unknown("team", team, ids)))?];
    // If an earlier substitute was carried into this cycle, the team's own bot is still the one that that replaced.
    let carried = store
        .history(event)?
        .into_iter()
        .rev()
        .find_map(|entry| match entry.act {
            Act::Substitute { bot, replaces, .. } if *bot == *own => Some(replaces),
            _ => None,
        });
    let bot = Box::new(cycle.terms.apply_to(Entrant {
        id: own.id.clone(),
        name: own.name.clone(),
        ..bot
    }));
    let round = cycle.last_round + 1;
    let when = if cycle.plan().fixtures.is_empty() {
        "the next cycle".into()
    } else {
        format!("round {round}")
    };
    let act = Act::Substitute {
        team: team.into(),
        round,
        bot,
        replaces: carried.unwrap_or_else(|| own.hash.clone()),
    };
    Ok((act, format!("The new bot plays for {team} from {when}.")))
}

fn release(store: &Store, event: &str) -> Result<(Act, String)> {
    let cycle = latest(store, event)?;
    if !cycle.terms.hold {
        return Err(Error::input(format!(
            "{event} holds no rounds; that needs `hold = true` in its file"
        )));
    }
    let plan = cycle.plan();
    let round = plan
        .fixtures
        .iter()
        .find(|fixture| cycle.is_held(fixture))
        .map(|fixture| fixture.slot.round);
    let round = round.or((plan.later > 0).then_some(cycle.released + 1));
    let round =
        round.ok_or_else(|| Error::input(format!("{event} has no round left to release")))?;
    Ok((
        Act::Release { round },
        format!("Round {round} is released."),
    ))
}
