//! The sentences that say why a team got its marks. The organiser and the team read the same ones.

use jiff::Timestamp;
use mazearena_league::event::{Doubt, Goal, Rubric};
use mazearena_league::store::{HistoryAction, HistoryEntry};
use mazearena_text::count;

use super::findings::{Origin, RankFacts, Work};
use super::sequential::{TierOutcome, Verdict};
use crate::adopt::TimeSource;

pub const LATE_WITHOUT_TIME: &str = "The learning platform marks it as late, but it is not known by how much, so nothing is taken off.";

/// A number with at most `decimals` decimals.
pub fn short(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// A share as a percentage, or a score as it is.
pub fn figure(is_share: bool, value: f64) -> String {
    if is_share {
        format!("{}%", short(value * 100.0, 1))
    } else {
        short(value, 2)
    }
}

pub fn moment(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// What a tier asks for, such as `60% of the points against house:shortest`.
pub fn goal(goal: &Goal) -> String {
    match goal {
        Goal::Share { against, share, .. } => {
            format!("{} of the points against {against}", figure(true, *share))
        }
        Goal::Score { score } => format!("A mean score of {} alone", figure(false, *score)),
    }
}

pub fn tier(goal: &Goal, doubt: Doubt, outcome: &TierOutcome) -> String {
    if outcome.seeds == 0 {
        return "There was no bot to play.".into();
    }
    let played = outcome.seeds * goal.seats() as u32;
    let matches = count(played, "match");
    if outcome.forfeits == played {
        return format!("It forfeited every one of its {matches}.");
    }
    let is_share = goal.against().is_some();
    let [mean, low, high, line] =
        [outcome.mean, outcome.low, outcome.high, goal.line()].map(|value| figure(is_share, value));
    let mut text = match goal.against() {
        Some(bot) => format!("It took {mean} of the points against {bot}"),
        None => format!("Its mean score was {mean}"),
    };
    text += &format!(" in {matches} (95% interval {low} to {high}). ");
    text += &match (outcome.verdict, doubt) {
        (Verdict::Above, _) => format!("That reaches the line of {line}."),
        (Verdict::Below, _) => format!("That is below the line of {line}."),
        (Verdict::Unsettled, Doubt::Student) => {
            format!(
                "That did not settle it against the line of {line}, so the doubt goes to the team."
            )
        }
        (Verdict::Unsettled, Doubt::Estimate) => {
            format!("That did not settle it against the line of {line}, so the {mean} decides.")
        }
    };
    if outcome.forfeits > 0 {
        text += &format!(" It forfeited {}.", count(outcome.forfeits, "match"));
    }
    text
}

pub fn rank(facts: Option<&RankFacts>) -> String {
    match facts.map(|facts| (&facts.tied_places[..], facts.teams)) {
        None | Some(([], _)) => "It is not in the standings.".into(),
        Some(([place], teams)) => format!("It is in place {place} of {teams}."),
        Some((places, teams)) => format!(
            "It can't be told apart from places {} of {teams}, and gets the mean of their marks.",
            spans(places)
        ),
    }
}

/// Such as `1 to 4, 6`.
fn spans(places: &[usize]) -> String {
    let runs = places.chunk_by(|a, b| a.checked_add(1) == Some(*b));
    let words: Vec<String> = runs
        .map(|run| match run {
            [first, .., last] => format!("{first} to {last}"),
            _ => run[0].to_string(),
        })
        .collect();
    words.join(", ")
}

pub fn work(work: Option<&Work>) -> String {
    let Some(work) = work else {
        return "No bot was handed in, or none that was accepted.".into();
    };
    if work.is_substitute {
        return "The organiser put another bot in place of the team's own, and that was graded."
            .into();
    }
    match work.origin {
        Origin::Upload {
            upload,
            at,
            by_organiser,
            is_picked,
            ref sent_to,
        } => {
            let sender = if by_organiser {
                "The organiser"
            } else {
                "The team"
            };
            let mut text = format!(
                "Upload {upload} was graded. {sender} sent it at {}.",
                moment(at)
            );
            if let Some(event) = sent_to {
                text += &format!(" It was sent to the event {event}.");
            }
            if is_picked {
                text += " The team picked it over a later one.";
            }
            text
        }
        Origin::Adopted(ref time) => match time.at.zip(time.known_from) {
            Some((at, source)) => {
                let witness = match source {
                    TimeSource::Platform => "the learning platform",
                    TimeSource::Commit => "its last commit",
                    TimeSource::FileDates => "the dates of its files",
                };
                format!(
                    "It was handed in at {}, according to {witness}.",
                    moment(at)
                )
            }
            None => "Its submission was graded. The time of it is not known.".into(),
        },
        Origin::EventFile => "The bot that the organiser entered for it was graded.".into(),
    }
}

pub fn lateness(rubric: &Rubric, days: u32, percent: f64, penalty: f64) -> String {
    let late = format!("It was {} late", count(days, "day"));
    match (rubric.late_penalty, rubric.late_days) {
        (None, _) => format!("{late}. The rubric has no penalty for that."),
        (Some(_), free) if days <= free => format!("{late}, which is within the free days."),
        (Some(_), free) => {
            let of_which = match free {
                0 => String::new(),
                _ => format!(", {free} of them free"),
            };
            let cost = count(short(penalty, 2), "mark");
            format!(
                "{late}{of_which}. That costs {}%, or {cost}.",
                short(percent, 2)
            )
        }
    }
}

/// A sentence for a ruling that bears on marks.
pub fn ruling(entry: &HistoryEntry) -> Option<String> {
    let what = match &entry.act {
        HistoryAction::Extend { until, .. } => {
            format!("It was given an extension until {}", moment(*until))
        }
        HistoryAction::Adjust { marks, .. } => format!("Its marks were adjusted by {marks:+}"),
        HistoryAction::UploadFor { upload, .. } if !entry.reason.is_empty() => {
            format!("The organiser sent upload {upload}")
        }
        HistoryAction::Regrade { .. } => "Its matches were played afresh".into(),
        HistoryAction::Disqualify { .. } => "It was disqualified, which leaves it no marks".into(),
        HistoryAction::Reinstate { .. } => return Some("It was reinstated.".into()),
        _ => return None,
    };
    Some(format!("{what}: {}.", entry.reason.trim_end_matches('.')))
}
