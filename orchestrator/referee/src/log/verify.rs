//! Re-simulates a log, and finds where it first departs from the rules.

use mazearena_games::Play;
use mazearena_games::json::tree;
use mazearena_text::{BadInput, printable};
use serde_json::Value;

use super::outside_play::OutsidePlay;
use super::{FaultKind, Header, Line, LoggedBot, MatchResult, Progress, Reader, Step};
use crate::bot::Entrant;
use crate::host_paths::public_rules;
use crate::rules::ExtraActions;
use crate::{MatchSpec, PlayedMatch};

/// What re-simulating a log found.
#[derive(Clone, Debug, PartialEq)]
pub enum Verification {
    /// It keeps to the rules. If it was cut short, the result's ending is
    /// [`MatchResult::UNFINISHED`].
    Sound(MatchResult),
    /// The first place where it does not, and how.
    Departs(String),
}

/// Checks every step of a log, and its result. An outside game's frames are taken as the log has
/// them; [`crate::Referee::verify`] checks those too.
pub fn verify(mut reader: Reader<'_>) -> Result<Verification, BadInput> {
    let progress = reader.begin()?;
    verify_rest(reader, progress)
}

/// Checks that a log is whole and sound, and is of the match that `spec` describes. A log has no
/// stderr, so the match comes back without it.
pub fn verify_against(mut reader: Reader<'_>, spec: &MatchSpec) -> Result<PlayedMatch, BadInput> {
    let progress = reader.begin()?;
    if let Some(what) = difference_from_spec(progress.header(), spec) {
        return Err(reader.error(format!("the log differs from the match in {what}")));
    }
    let bots = progress.header().bots.clone();
    let cut_short = reader.error("the log has no result");
    match verify_rest(reader, progress)? {
        Verification::Sound(result) if result.ending == MatchResult::UNFINISHED => Err(cut_short),
        Verification::Sound(result) => Ok(PlayedMatch {
            result,
            bots,
            stderr: Vec::new(),
            prints: Vec::new(),
            timeouts: Vec::new(),
            habits: Vec::new(),
            forfeits: Vec::new(),
        }),
        Verification::Departs(place) => Err(BadInput(format!(
            "the log departs from the rules at {place}"
        ))),
    }
}

fn difference_from_spec(header: &Header, spec: &MatchSpec) -> Option<&'static str> {
    let game = spec.game.description();
    if header.game != game.name
        || header.game_hash.as_ref() != spec.game.outside().map(|game| &game.hash)
        || header.rules_version != game.rules_version
        || header.rules != public_rules(&spec.rules)
    {
        return Some("its rules");
    }
    if header.seed != spec.seed || header.map != spec.map {
        return Some("its seed or its map");
    }
    let mut pairs = header.bots.iter().zip(&spec.bots);
    if header.bots.len() != spec.bots.len() || !pairs.all(|(logged, bot)| is_same_bot(logged, bot))
    {
        return Some("its bots");
    }
    None
}

fn is_same_bot(logged: &LoggedBot, bot: &Entrant) -> bool {
    logged.id == printable(&bot.id, 300)
        && logged.hash == bot.hash
        && logged.transport == bot.launch.transport()
}

/// The same for a log whose header has been read, and has given `progress`.
pub fn verify_rest(reader: Reader<'_>, progress: Progress) -> Result<Verification, BadInput> {
    verify_steps(reader, progress, |_| Ok(None))
}

/// Checks all that follows the header. `also_check` is given each step that keeps to the referee's
/// rules, and says how else it departs, if it does.
pub(crate) fn verify_steps<E: From<BadInput>>(
    mut reader: Reader<'_>,
    mut progress: Progress,
    mut also_check: impl FnMut(&Step) -> Result<Option<String>, E>,
) -> Result<Verification, E> {
    while let Some(line) = reader.next_line()? {
        let line_number = reader.line_number();
        let departs = |place: &str, cause: String| {
            Ok(Verification::Departs(format!(
                "line {line_number}, {place}: {cause}"
            )))
        };
        match line {
            Line::Step(step) => {
                let departure = match check_step(&mut progress, &step) {
                    Ok(()) => also_check(&step)?,
                    Err(cause) => Some(cause),
                };
                if let Some(cause) = departure {
                    return departs(&format!("step {}", step.step), cause);
                }
            }
            Line::Result(result) => {
                if let Err(cause) = check_result(&progress, &result) {
                    return departs("the result", cause);
                }
                if reader.next_line()?.is_some() {
                    let line_number = reader.line_number();
                    return Ok(Verification::Departs(format!(
                        "line {line_number}: the log goes on after its result"
                    )));
                }
                return Ok(Verification::Sound(result));
            }
        }
    }
    Ok(Verification::Sound(MatchResult {
        ending: MatchResult::UNFINISHED.into(),
        ..progress.result()
    }))
}

/// Plays a logged step, and returns it as the rules complete it.
pub(super) fn play_again(progress: &mut Progress, logged: &Step) -> Step {
    let mut step = logged.clone();
    step.faults.retain(|fault| fault.kind != FaultKind::Blocked);
    progress.advance(&mut step);
    step
}

pub(super) fn check_step(progress: &mut Progress, logged: &Step) -> Result<(), String> {
    if logged.step != progress.next_step() {
        return Err(format!("step {} should come here", progress.next_step()));
    }
    if logged.step > 0
        && let Some(ending) = progress.ending()
    {
        return Err(format!("the match had already ended ({ending})"));
    }
    check_frame(progress, logged)?;
    for seat in 0..logged.actions.len() {
        let checked = match progress.outside() {
            Some(play) => check_outside_seat(progress, play, logged, seat),
            None => check_seat(progress, logged, seat),
        };
        checked.map_err(|cause| {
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

fn check_frame(progress: &Progress, step: &Step) -> Result<(), String> {
    let playing = progress.outside().filter(|play| play.plays(step));
    match (playing, &step.frame) {
        (Some(play), Some(frame)) => play.check(frame),
        (Some(_), None) => Err("it has no frame".into()),
        (None, None) if step.played_for.is_empty() => Ok(()),
        (None, _) => Err("it has what only a step that an outside game plays can have".into()),
    }
}

fn check_outside_seat(
    progress: &Progress,
    play: &OutsidePlay,
    step: &Step,
    seat: usize,
) -> Result<(), String> {
    let forfeits = step.has_forfeit(seat);
    let has_fault = step.faults.iter().any(|fault| fault.seat == seat);
    if !play.is_live(seat) && (forfeits || has_fault) {
        return Err("takes part, though it is out of the match".into());
    }
    let has_part = step.step > 0 && play.needs_action_of(seat);
    let can_act = play.is_live(seat) && !forfeits && !progress.is_missed(step, seat);
    let is_played_for = has_part && !can_act && play.plays(step);
    if step.played_for.contains(&seat) != is_played_for || step.retried.contains(&seat) {
        return Err("is played for when it should not be, or the reverse".into());
    }
    if step.actions[seat].is_some() != (is_played_for || (has_part && can_act)) {
        return Err("has an action in a step that needs none of it, or the reverse".into());
    }
    check_charge(progress, step, seat)?;
    if !forfeits {
        check_no_forfeit_is_due(progress, step, seat)?;
    }
    Ok(())
}

fn check_seat(progress: &Progress, step: &Step, seat: usize) -> Result<(), String> {
    let play = progress.play();
    let action = &step.actions[seat];
    let forfeits = step.has_forfeit(seat);
    if !play.is_live(seat) {
        let has_fault = step.faults.iter().any(|fault| fault.seat == seat);
        if action.is_some() || forfeits || has_fault {
            return Err("takes part, though it is out of the match".into());
        }
        return Ok(());
    }
    let must_act = step.step > 0
        && play.is_to_move(seat)
        && !forfeits
        && step.fault(seat, FaultKind::Timeout).is_none();
    if let Some(action) = action {
        if play.action(action).as_ref() != Some(action) {
            return Err(format!(
                "plays `{}`, which is no action",
                printable(action, 40)
            ));
        }
        if !must_act {
            return Err("acts in a step that it has no part in".into());
        }
    }
    check_charge(progress, step, seat)?;
    if must_act && action.is_none() {
        return Err("has neither an action nor a time-out".into());
    }
    if !forfeits {
        check_no_forfeit_is_due(progress, step, seat)?;
    }
    Ok(())
}

/// A seat has a time-out if it was charged over its allowance, and else only one that says why.
fn check_charge(progress: &Progress, step: &Step, seat: usize) -> Result<(), String> {
    if step.is_in_doubt(seat) && !progress.has_benefit_of_doubt(seat) {
        return Err("has the benefit of the doubt once too often".into());
    }
    let allowance = progress.allowance(seat).as_micros() as u64;
    let charged = step.us[seat].unwrap_or(0);
    match step.fault(seat, FaultKind::Timeout) {
        None if charged > allowance && !step.has_forfeit(seat) => Err(format!(
            "was charged {charged} µs of {allowance}, but has no time-out"
        )),
        Some(timeout) if charged < allowance && timeout.text.is_none() => Err(format!(
            "has a time-out, but was charged only {charged} µs of {allowance}"
        )),
        _ => Ok(()),
    }
}

fn check_no_forfeit_is_due(progress: &Progress, step: &Step, seat: usize) -> Result<(), String> {
    let rules = progress.rules();
    if progress.is_missed(step, seat) && progress.missed_in_a_row(seat) + 1 >= rules.max_missed {
        return Err(format!(
            "missed {} steps in a row, but did not forfeit",
            rules.max_missed
        ));
    }
    let has_extra = step.fault(seat, FaultKind::ExtraAction).is_some();
    if has_extra && rules.extra_actions == ExtraActions::Forfeit {
        return Err("sent an extra action, but did not forfeit".into());
    }
    Ok(())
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
    match first_difference("", &tree(logged), &tree(result)) {
        Some(difference) => Err(difference),
        None => Ok(()),
    }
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
            let logged = printable(&logged.to_string(), 100);
            let played = printable(&played.to_string(), 100);
            Some(format!(
                "`{}` is {logged}, but the steps give {played}",
                path.trim_start_matches('.')
            ))
        }
    }
}
