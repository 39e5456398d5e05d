//! Making a ruling, or only finding out what it would do.

use std::ops::RangeInclusive;

use mazearena_referee::bot::{Entrant, SnapshotStore};
use mazearena_sandbox::HostFault;
use mazearena_text::printable;

use super::decision::Decision;
use super::effect::{CountedMatches, Effect};
use super::marks::MarksRuling;
use super::{marks, matches, rounds, teams};
use crate::error::{Error, Result};
use crate::format::TeamStatus;
use crate::match_id::MatchId;
use crate::store::{IdentifiedRequest, Store, StoredEvent};
use crate::timeline::{reconcile, reconcile_show};

/// The most characters of a reason that are kept.
pub const MAX_REASON: usize = 2000;

/// A change that the organiser makes to an event. A team is given by its id or its name.
#[derive(Clone, Debug)]
pub enum Ruling<Bot = String> {
    /// The match does not count.
    Void(MatchId),
    /// The match does not count, and is played again on the same seed.
    Replay(MatchId),
    /// A match that was made void counts again, in place of any later take.
    Unvoid(MatchId),
    /// A team, and its new status.
    SetStatus(String, TeamStatus),
    /// Another bot plays for a team from the next round. The bot may be `upload:ID`.
    Substitute {
        team: String,
        bot: Bot,
    },
    /// The next held round may be played.
    Release,
    /// A new cycle, at once.
    Start,
    Marks(MarksRuling),
}

impl<Bot> Ruling<Bot> {
    /// The match that it is about, if it is about one.
    pub fn match_id(&self) -> Option<&MatchId> {
        match self {
            Ruling::Void(id) | Ruling::Replay(id) | Ruling::Unvoid(id) => Some(id),
            _ => None,
        }
    }

    /// Whether it can change the result of a cycle.
    fn bears_on_results(&self) -> bool {
        !matches!(self, Ruling::Release | Ruling::Start | Ruling::Marks(_))
    }

    /// Whether it does more than let things go on.
    fn needs_reason(&self) -> bool {
        !matches!(
            self,
            Ruling::Release | Ruling::Start | Ruling::Marks(MarksRuling::Publish)
        )
    }

    /// `last` is the latest cycle. If it is 0, no cycle is affected.
    fn affected_cycles(&self, last: u32) -> RangeInclusive<u32> {
        if let Some(id) = self.match_id() {
            return id.cycle.max(1)..=id.cycle.min(last);
        }
        match self {
            // A disqualification, and its undoing, reach back to every cycle.
            Ruling::SetStatus(_, TeamStatus::Disqualified | TeamStatus::Active) => 1..=last,
            _ => last.max(1)..=last,
        }
    }
}

/// Makes a ruling on `event`, and says what it did. A `request` that is repeated acts only once.
pub fn rule(
    store: &Store,
    event: &StoredEvent,
    ruling: &Ruling,
    reason: &str,
    request: Option<&IdentifiedRequest>,
) -> Result<String> {
    let reason = &printable(reason.trim(), MAX_REASON);
    if ruling.needs_reason() && reason.is_empty() {
        let cause = "a ruling is kept with its reason; give one, as with --reason";
        return Err(Error::organiser(cause));
    }
    // Copying a bot can take a while, so it is done before the store is locked.
    let ruling = with_snapshot(store, event, ruling, &store.snapshots())?;
    store.once(request, || {
        let (decision, effect) = enact(store, event, &ruling, reason)?;
        Ok([vec![decision.message], effect].concat().join(" "))
    })
}

/// Says what a ruling would do, and changes nothing.
pub fn preview(store: &Store, event: &StoredEvent, ruling: &Ruling) -> Result<String> {
    let scratch = tempfile::tempdir()
        .map_err(|error| HostFault(format!("can't make a temporary folder: {error}")))?;
    let snapshots = SnapshotStore::new(scratch.path(), scratch.path());
    let ruling = with_snapshot(store, event, ruling, &snapshots)?;
    let (decision, effect) = store.try_out(|| enact(store, event, &ruling, ""))?;
    Ok([vec![decision.proposal], effect].concat().join(" "))
}

/// The same ruling, with a snapshot of any bot that it names.
fn with_snapshot(
    store: &Store,
    event: &StoredEvent,
    ruling: &Ruling,
    snapshots: &SnapshotStore,
) -> Result<Ruling<Entrant>> {
    Ok(match ruling.clone() {
        Ruling::Void(id) => Ruling::Void(id),
        Ruling::Replay(id) => Ruling::Replay(id),
        Ruling::Unvoid(id) => Ruling::Unvoid(id),
        Ruling::SetStatus(team, status) => Ruling::SetStatus(team, status),
        Ruling::Substitute { team, bot } => Ruling::Substitute {
            team,
            bot: teams::snapshot_substitute(store, event, &bot, snapshots)?,
        },
        Ruling::Release => Ruling::Release,
        Ruling::Start => Ruling::Start,
        Ruling::Marks(ruling) => Ruling::Marks(ruling),
    })
}

/// Adds a ruling to the history, and brings the cycles that it bears on into line with it. Returns
/// it with the sentences that describe its effect.
fn enact(
    store: &Store,
    event: &StoredEvent,
    ruling: &Ruling<Entrant>,
    reason: &str,
) -> Result<(Decision, Vec<String>)> {
    let id = &event.id;
    if !ruling.bears_on_results() {
        let decision = decide(store, event, ruling, reason)?;
        store.add_to_history(id, &decision.act, reason)?;
        return Ok((decision, Vec::new()));
    }
    let last = store.last_cycle(id)?;
    let cycles = ruling.affected_cycles(last);
    let counted_cycles = if event.adds_up_cycles(event.terms.format.kind) {
        cycles.clone()
    } else {
        last.max(1)..=*cycles.end()
    };
    let before = CountedMatches::of(store, id, counted_cycles.clone())?;
    let decision = decide(store, event, ruling, reason)?;
    if event.is_staged {
        for number in cycles.clone() {
            rounds::unpair_rounds_ahead(store, id, number)?;
        }
    }
    store.add_to_history(id, &decision.act, reason)?;

    let mut has_bracket_changed = false;
    let mut matches_left = 0;
    for number in cycles {
        let reconciled = reconcile(store, id, number)?;
        has_bracket_changed |= reconciled.has_bracket_changed;
        matches_left += reconciled.plan.matches_left();
        reconcile_show(store, id, number)?;
    }
    let effect = Effect {
        before,
        after: CountedMatches::of(store, id, counted_cycles)?,
        has_bracket_changed,
        matches_left,
    };
    Ok((decision, effect.sentences(event.is_staged)))
}

fn decide(
    store: &Store,
    event: &StoredEvent,
    ruling: &Ruling<Entrant>,
    reason: &str,
) -> Result<Decision> {
    match ruling {
        Ruling::Void(id) => matches::void(store, id, reason),
        Ruling::Replay(id) => matches::replay(store, id, reason),
        Ruling::Unvoid(id) => matches::unvoid(store, id, reason),
        Ruling::SetStatus(team, status) => teams::set_status(store, event, team, *status),
        Ruling::Substitute { team, bot } => teams::substitute(store, event, team, bot),
        Ruling::Release => rounds::release(store, &event.id),
        Ruling::Start => rounds::request_start(store, event),
        Ruling::Marks(ruling) => marks::decide(store, event, ruling),
    }
}
