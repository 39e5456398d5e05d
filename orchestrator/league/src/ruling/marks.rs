//! Rulings on deadlines and marks. None of them changes a match of a cycle.

use jiff::Timestamp;
use mazearena_text::{printable, unknown};

use super::decision::Decision;
use crate::disclosure::{are_seeds_opened, final_grading, is_published, platform_warning};
use crate::error::{Error, Result};
use crate::event::parse_deadline;
use crate::hand_in::{HandIn, Purpose};
use crate::history::HistoryAction;
use crate::store::{Store, StoredEvent};

/// The largest adjustment, up or down.
const MAX_ADJUSTMENT: f64 = 1e6;

/// A ruling that bears on marks alone. A team is given by its id or its name.
#[derive(Clone, Debug)]
pub enum MarksRuling {
    /// The team gets its own deadline, which is read in the event's time zone.
    Extend { team: String, until: String },
    /// Marks are added to the team's, or taken off if they are negative.
    Adjust { team: String, marks: f64 },
    /// The team's grading matches are played afresh, on the same seeds.
    Regrade { team: String },
    /// Each team may see its own marks.
    Publish,
}

pub(super) fn decide(store: &Store, event: &StoredEvent, ruling: &MarksRuling) -> Result<Decision> {
    match ruling {
        MarksRuling::Extend { team, until } => extend(store, event, team, until),
        MarksRuling::Adjust { team, marks } => adjust(store, event, team, *marks),
        MarksRuling::Regrade { team } => regrade(store, event, team),
        MarksRuling::Publish => publish(store, event),
    }
}

fn extend(store: &Store, event: &StoredEvent, given: &str, date: &str) -> Result<Decision> {
    let team = find_team(store, event, given)?;
    let mut terms = event.hand_in.clone();
    let adopted = store
        .grading(&event.id)?
        .and_then(|grading| grading.adopted_deadline);
    if let (None, Some(adopted)) = (terms.deadline, adopted) {
        terms.deadline = Some(adopted.at);
        terms.timezone = Some(adopted.timezone);
    }
    if terms.takes_uploads && terms.deadline.is_none() {
        let cause = "there is no deadline to extend; give [uploads] a `deadline` first";
        return Err(Error::organiser(cause));
    }
    let Some(until) = parse_deadline(date, &terms.zone()) else {
        return Err(Error::organiser(format!(
            "`{}` is not a date such as 2027-04-09 or 2027-04-09T18:00",
            printable(date, 60)
        )));
    };
    let mut effect = match terms.deadline {
        Some(deadline) if until <= deadline => format!(
            "the same deadline as every team, {}, since that date is no later.",
            terms.show(deadline)
        ),
        _ => format!("until {} to hand in.", terms.show(until)),
    };
    if until > Timestamp::now() && are_seeds_opened(store, &event.id)? {
        effect += " The grading seeds have been handed out, so it may learn them. \
            A new `seed` under [grading] grades everyone on others.";
    }
    Ok(Decision {
        proposal: format!("{team} will have {effect}"),
        message: format!("{team} has {effect}"),
        act: HistoryAction::Extend { team, until },
    })
}

fn adjust(store: &Store, event: &StoredEvent, given: &str, marks: f64) -> Result<Decision> {
    let team = find_team(store, event, given)?;
    if !(-MAX_ADJUSTMENT..=MAX_ADJUSTMENT).contains(&marks) {
        let cause = format!("an adjustment is from -{MAX_ADJUSTMENT} to {MAX_ADJUSTMENT} marks");
        return Err(Error::organiser(cause));
    }
    Ok(Decision {
        proposal: format!("The marks of {team} will change by {marks:+}."),
        message: format!("The marks of {team} change by {marks:+}."),
        act: HistoryAction::Adjust { team, marks },
    })
}

fn regrade(store: &Store, event: &StoredEvent, given: &str) -> Result<Decision> {
    let team = find_team(store, event, given)?;
    let message = format!(
        "The next `mazearena grade` will play the matches of {team} afresh, on the same seeds."
    );
    Ok(Decision {
        proposal: message.clone(),
        message,
        act: HistoryAction::Regrade { team },
    })
}

fn publish(store: &Store, event: &StoredEvent) -> Result<Decision> {
    let warning = platform_warning(&final_grading(store, event)?);
    let warning = warning.map_or(String::new(), |warning| format!(" But {warning}."));
    let message = if is_published(store, &event.id)? {
        "The marks were published already, and teams see the latest."
    } else {
        "The marks are published. Each team can see its own on the site."
    };
    Ok(Decision {
        proposal: format!(
            "Each team will be able to see its own marks, feedback and appeal bundle.{warning}"
        ),
        message: format!("{message}{warning}"),
        act: HistoryAction::Publish,
    })
}

/// A team's choice of which of its uploads counts. It holds until the team uploads again.
/// `is_displaced` says that a folder or a substitute plays for the team now.
pub fn pick_upload(
    store: &Store,
    event: &StoredEvent,
    team: &str,
    upload: i64,
    is_displaced: bool,
) -> Result<()> {
    store.write(|| {
        let hand_in = HandIn::of_stored(store, event)?;
        let eligible = hand_in.eligible(store, Some(team))?;
        let ids: Vec<i64> = eligible.iter().map(|accepted| accepted.id).collect();
        let Some(&latest) = ids.iter().max().filter(|_| ids.contains(&upload)) else {
            let cause = "the team has no accepted upload with that number for this event";
            return Err(Error::organiser(cause));
        };
        let chosen = hand_in.chosen_upload(store, team, Purpose::Grading)?;
        if !is_displaced && chosen.is_some_and(|chosen| chosen.upload.id == upload) {
            return Ok(());
        }
        let act = HistoryAction::Pick {
            team: team.into(),
            upload,
            latest,
            made: Some(Timestamp::now()),
        };
        store.add_to_history(&event.id, &act, "")
    })
}

/// The id of the team that has `given` as its id, or else as its name. It may be on the roster, in
/// the latest cycle or in the latest grading.
pub fn find_team(store: &Store, event: &StoredEvent, given: &str) -> Result<String> {
    let roster = store.teams()?.into_iter();
    let mut known: Vec<(String, String)> = roster.map(|team| (team.id, team.name)).collect();
    if store.last_cycle(&event.id)? > 0 {
        let entrants = store.latest_cycle(&event.id)?.entrants.into_iter();
        known.extend(entrants.map(|entrant| (entrant.id, entrant.name)));
    }
    if let Some(grading) = store.grading(&event.id)? {
        let teams = grading.teams.into_iter();
        known.extend(teams.map(|graded| (graded.team.clone(), graded.team)));
    }
    known.sort();
    if known.iter().any(|(id, _)| id == given) {
        return Ok(given.into());
    }
    let wanted = given.trim().to_lowercase();
    let named = known
        .iter()
        .filter(|(_, name)| name.to_lowercase() == wanted);
    let mut ids: Vec<&str> = named.map(|(id, _)| id.as_str()).collect();
    ids.dedup();
    let cause = match ids[..] {
        [id] => return Ok(id.into()),
        [] if known.is_empty() => format!(
            "{} has no teams yet; import the roster, or run `mazearena grade` once",
            event.id
        ),
        [] => {
            known.dedup_by(|a, b| a.0 == b.0);
            unknown("team", given, known.iter().map(|(id, _)| id.as_str()))
        }
        _ => format!(
            "several teams are called `{}`; give one of their ids: {}",
            printable(given, 100),
            ids.join(", ")
        ),
    };
    Err(Error::organiser(cause))
}
