//! Re-simulates a log, and finds where it first departs from the rules.

use mazearena_games::json::tree;
use mazearena_text::{BadInput, printable};
use serde_json::Value;

use super::{FaultKind, Line, LoggedBot, MatchResult, Progress, Reader, Step};
use crate::bot::Entrant;
use crate::rules::ExtraActions;
use crate::{MatchSpec, PlayedMatch};

/// What re-simulating a log found.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It keeps to the rules. If it was cut short, the result's ending is [`MatchResult::UNFINISHED`].
    Sound(MatchResult),
    /// The first place where it does not, and how.
    Departs(String),
}

/// Checks every step of a log, and its result.
pub fn verify(mut reader: Reader<'_>) -> Result<Verdict, BadInput> {
    let progress = reader.begin()?;
    verify_rest(reader, progress)
}

/// Checks that a log is whole and sound, and is of the match that `spec` describes. A log has no stderr.
pub fn verify_against(mut reader: Reader<'_>, spec: &MatchSpec) -> Result<PlayedMatch, BadInput> {
    let progress = reader.begin()?;
    let header = progress.header();
    let wrong = |what: &str| reader.error(format!("the log differs from the match in {what}"));
    let is_same_bot = |(logged, bot): (&LoggedBot, &Entrant)| {
        (&logged.id, &logged.hash, logged.transport.as_str())
            == (&printable(&bot.id, 300), &bot.hash, bot.launch.transport())
    };
    if header.game != spec.game.description().name || header.rules != spec.rules.table {
        return Err(wrong("its rules"));
    } else if header.seed != spec.seed || header.map != spec.map {
        return Err(wrong("its seed or its map"));
    } else if header.bots.len() != spec.bots.len()
        || !header.bots.iter().zip(&spec.bots).all(is_same_bot)
    {
        return Err(wrong("its bots"));
    }
    let bots = header.bots.clone();
    let cut_short = reader.error("the log has no result");
    match verify_rest(reader, progress)? {
        Verdict::Sound(result) if result.ending == MatchResult::UNFINISHED => Err(cut_short),
        Verdict::Sound(result) => Ok(PlayedMatch {
            result,
            bots,
            stderr: Vec::new(),
            timeouts: Vec::new(),
            habits: Vec::new(),
            forfeits: Vec::new(),
        }),
        Verdict::Departs(place) => Err(BadInput(format!(
            "the log departs from the rules at {place}"
        ))),
    }
}

fn verify_rest(mut reader: Reader<'_>, mut progress: Progress) -> Result<Verdict, BadInput> {
    while let Some(line) = reader.next_line()? {
        let departure = match &line {
            Line::Step(step) => check_step(&mut progress, step)
                .map_err(|cause| (format!("step {}", step.step), cause)),
            Line::Result(result) => {
                check_result(&progress, result).map_err(|cause| ("the result".into(), cause))
            }
        };
        if let Err((place, cause)) = departure {
            return Ok(Verdict::Departs(format!(
                "line {}, {place}: {cause}",
                reader.line_number()
            )));
        }
        if let Line::Result(result) = line {
            return Ok(match reader.next_line()? {
                Some(_) => Verdict::Departs(format!(
                    "line {}: the log goes on after its result",
                    reader.line_number()
                )),
                None => Verdict::Sound(result),
            });
        }
    }
    Ok(Verdict::Sound(MatchResult {
        ending: MatchResult::UNFINISHED.into(),
        ..progress.result()
    }))
}

/// Plays a logged step, and returns it as the rules complete it.
pub(crate) fn play_again(progress: &mut Progress, logged: &Step) -> Step {
    let mut step = logged.clone();
    step.faults.retain(|fault| fault.kind != FaultKind::Blocked);
    progress.advance(&mut step);
    step
}

pub(super) fn check_step(progress: &mut Progress, logged: &Step) -> Result<(), String> {
    if logged.step != progress.next_step() {
        return Err(format!("step {} should come here", progress.next_step()));
    }
    if let Some(ending) = progress.ending().filter(|_| logged.step > 0) {
        return Err(format!("the match had already ended ({ending})"));
    }
    for seat in 0..logged.actions.len() {
        check_seat(progress, logged, seat).map_err(|cause| {
            format!(
                "{} (seat {seat}) {cause}",
                progress.header().bots[seat].name
            )
        })?;
    }
    let played = play_again(progress, logged);
    if played.order != logged.order {
        Err(format!(
            "the actions are in the order {:?}, but the rules give {:?}",
            logged.order, played.order
        ))
    } else if played.hash != logged.hash {
        Err(format!(
            "these actions lead to the state hash {:04x}, but the log has {:04x}",
            played.hash, logged.hash
        ))
    } else if played.faults != logged.faults {
        Err("the log's blocked moves are not those that the rules give".into())
    } else {
        Ok(())
    }
}

fn check_seat(progress: &Progress, step: &Step, seat: usize) -> Result<(), String> {
    let fault = |kind| {
        step.faults
            .iter()
            .find(|fault| fault.seat == seat && fault.kind == kind)
    };
    let forfeits = step.forfeits.iter().any(|forfeit| forfeit.seat == seat);
    let action = &step.actions[seat];
    let timeout = fault(FaultKind::Timeout);
    let rules = progress.rules();
    let allowance = progress.allowance(seat).as_micros() as u64;
    let charged = step.us[seat].unwrap_or(0);
    if !progress.play().is_live(seat) {
        let takes_part =
            action.is_some() || forfeits || step.faults.iter().any(|fault| fault.seat == seat);
        return if takes_part {
            Err("takes part, though it is out of the match".into())
        } else {
            Ok(())
        };
    }
    if let Some(action) = action
        .as_ref()
        .filter(|action| progress.play().action(action).as_ref() != Some(*action))
    {
        Err(format!(
            "plays `{}`, which is no action",
            printable(action, 40)
        ))
    } else if action.is_some() && (timeout.is_some() || forfeits || step.step == 0) {
        Err("acts in a step that it has no part in".into())
    } else if charged > allowance && timeout.is_none() && !forfeits {
        Err(format!(
            "was charged {charged} µs of {allowance}, but has no time-out"
        ))
    } else if charged < allowance && timeout.is_some_and(|fault| fault.text.is_none()) {
        Err(format!(
            "has a time-out, but was charged only {charged} µs of {allowance}"
        ))
    } else if action.is_none() && timeout.is_none() && !forfeits && step.step > 0 {
        Err("has neither an action nor a time-out".into())
    } else if timeout.is_some()
        && !forfeits
        && progress.missed_in_a_row(seat) + 1 >= rules.max_missed
    {
        Err(format!(
            "missed {} steps in a row, but did not forfeit",
            rules.max_missed
        ))
    } else if rules.extra_actions == ExtraActions::Forfeit
        && fault(FaultKind::ExtraAction).is_some()
        && !forfeits
    {
        Err("sent an extra action, but did not forfeit".into())
    } else {
        Ok(())
    }
}

/// The result that the rules give for a log that closes with `logged`.
pub(super) fn closing_result(progress: &Progress, logged: &MatchResult) -> MatchResult {
    let mut result = progress.result();
    // Only the referee's clock knew when `duration` ran out.
    if progress.ending().is_none()
        && logged.ending == "duration"
        && progress.rules().duration.is_some()
    {
        result.ending.clone_from(&logged.ending);
    }
    result
}

pub(super) fn check_result(progress: &Progress, logged: &MatchResult) -> Result<(), String> {
    let result = closing_result(progress, logged);
    if result.ending == MatchResult::UNFINISHED {
        return Err(format!("the match is not over after step {}", result.steps));
    }
    first_difference("", &tree(logged), &tree(result)).map_or(Ok(()), Err)
}

fn first_difference(path: &str, logged: &Value, played: &Value) -> Option<String> {
    match (logged, played) {
        _ if logged == played => None,
        (Value::Object(logged), Value::Object(played)) if logged.len() == played.len() => {
            played.iter().find_map(|(key, played)| {
                first_difference(
                    &format!("{path}.{key}"),
                    logged.get(key).unwrap_or(&Value::Null),
                    played,
                )
            })
        }
        (Value::Array(logged), Value::Array(played)) if logged.len() == played.len() => {
            (0..played.len()).find_map(|index| {
                first_difference(&format!("{path}[{index}]"), &logged[index], &played[index])
            })
        }
        _ => {
            let [logged, played] = [logged, played].map(|value| printable(&value.to_string(), 100));
            Some(format!(
                "`{}` is {logged}, but the steps give {played}",
                path.trim_start_matches('.')
            ))
        }
    }
}
