//! Whether an event's marks, and the seeds behind them, can be handed to its teams.

use std::collections::BTreeSet;

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::hand_in::{HandIn, Purpose};
use crate::history::HistoryAction;
use crate::store::{Store, StoredEvent, StoredGrading};

/// How many teams an error names.
const MAX_NAMED: usize = 5;

/// Refuses while any team can still hand in. Every team plays the same seeds, so one team's logs
/// would tell another what it is to play.
pub fn check_nobody_can_hand_in(store: &Store, event: &StoredEvent) -> Result<()> {
    let hand_in = HandIn::of_stored(store, event)?;
    let roster = store.teams()?;
    let roster_ids = roster.iter().map(|team| team.id.as_str());
    let mut teams: BTreeSet<&str> = roster_ids.chain(hand_in.extended_teams()).collect();
    // A team that is not on the roster can't upload, but the deadline is its own too.
    let graded = store
        .grading(&event.id)?
        .filter(|_| event.hand_in.deadline.is_some());
    let graded_teams = graded.iter().flat_map(|grading| &grading.teams);
    teams.extend(graded_teams.map(|graded| graded.team.as_str()));
    let now = Timestamp::now();
    let open: Vec<&str> = teams
        .into_iter()
        .filter(|team| hand_in.is_open_to(team, now))
        .collect();
    if open.is_empty() {
        return Ok(());
    }
    let closings: Option<Vec<Timestamp>> =
        open.iter().map(|team| hand_in.closing_of(team)).collect();
    let is_past = |team: &&str| hand_in.is_late(team, now);
    let when = match closings.and_then(|closings| closings.into_iter().max()) {
        None => "at any time. Give [uploads] a `deadline`".into(),
        Some(last) if open.iter().all(is_past) => format!(
            "late, until {}. Wait until then, or set `late_until` under [grading]",
            hand_in.terms.show(last)
        ),
        Some(last) => format!("until {}. Wait until then", hand_in.terms.show(last)),
    };
    Err(Error::organiser(format!(
        "all teams play the same seeds, and {} can still hand in {when}",
        name_some(&open)
    )))
}

/// The event's latest grading, if its marks are final: nobody can still hand in, and nothing that
/// needs matches to be played has changed since.
pub fn final_grading(store: &Store, event: &StoredEvent) -> Result<StoredGrading> {
    check_nobody_can_hand_in(store, event)?;
    let Some(grading) = store.grading(&event.id)? else {
        return Err(Error::organiser(format!(
            "{} has not been graded; run `mazearena grade` first",
            event.id
        )));
    };
    match why_out_of_date(store, event, &grading)? {
        Some(cause) => Err(Error::organiser(format!(
            "{cause} since the marks were worked out; run `mazearena grade` again"
        ))),
        None => Ok(grading),
    }
}

/// What has happened that `grading` does not know of, if anything has.
pub fn why_out_of_date(
    store: &Store,
    event: &StoredEvent,
    grading: &StoredGrading,
) -> Result<Option<String>> {
    let latest = store.commitments(&event.id)?.pop();
    let Some(used) = latest.filter(|commitment| commitment.digest() == grading.commitment) else {
        return Ok(Some(
            "the rubric, its rules or a staff bot has changed".into(),
        ));
    };
    let since = store.history_after(&event.id, grading.history_mark)?;
    if used.terms()?.rubric.rank.is_some()
        && since.iter().any(|entry| entry.act.changes_standings())
    {
        return Ok(Some("a ruling has changed the standings".into()));
    }
    let hand_in = HandIn::of_stored(store, event)?;
    let mut changed = BTreeSet::new();
    for chosen in hand_in.chosen_uploads(store, Purpose::Grading)? {
        let upload = chosen.upload;
        let graded = grading.teams.iter().find(|then| then.team == upload.team);
        if graded.is_none_or(|then| then.upload != Some(upload.id)) {
            changed.insert(upload.team);
        }
    }
    let waiting = store.waiting_uploads()?.into_iter();
    changed.extend(waiting.filter_map(|upload| (upload.event == event.id).then_some(upload.team)));
    for entry in since {
        if let HistoryAction::Substitute { team, .. } | HistoryAction::Regrade { team } = entry.act
        {
            changed.insert(team);
        }
    }
    if changed.is_empty() {
        return Ok(None);
    }
    let teams: Vec<&str> = changed.iter().map(String::as_str).collect();
    Ok(Some(format!(
        "what is to be played has changed for {}",
        name_some(&teams)
    )))
}

/// A warning if the deadline on the learning platform is still to come. Whether the platform takes
/// work until then is not known here, so nothing is refused.
pub fn platform_warning(grading: &StoredGrading) -> Option<String> {
    let deadline = grading.adopted_deadline.as_ref()?.at;
    (deadline > Timestamp::now()).then(|| {
        format!(
            "the deadline that `adopt` was given is {deadline}; no team should get feedback or a \
             bundle while the platform takes work, since all teams play the same seeds"
        )
    })
}

/// Whether the organiser has let teams see their marks.
pub fn is_published(store: &Store, event: &str) -> Result<bool> {
    let history = store.history(event)?;
    Ok(history
        .iter()
        .any(|entry| entry.act == HistoryAction::Publish))
}

/// Notes, the first time, that logs with the event's grading seeds have left the data folder.
pub fn note_seeds_opened(store: &Store, event: &str) -> Result<()> {
    if are_seeds_opened(store, event)? {
        return Ok(());
    }
    let reason = "feedback or an appeal bundle was written";
    store.add_to_history(event, &HistoryAction::SeedsOpened, reason)
}

/// Whether a team may have seen the event's grading seeds.
pub(crate) fn are_seeds_opened(store: &Store, event: &str) -> Result<bool> {
    let history = store.history(event)?;
    let mut acts = history.iter().map(|entry| &entry.act);
    Ok(acts.any(|act| *act == HistoryAction::SeedsOpened))
}

/// Such as `ada, grace and 12 more teams`.
fn name_some(teams: &[&str]) -> String {
    if teams.len() <= MAX_NAMED + 1 {
        return teams.join(", ");
    }
    let more = teams.len() - MAX_NAMED;
    format!("{} and {more} more teams", teams[..MAX_NAMED].join(", "))
}
