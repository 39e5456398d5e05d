//! An outside game's part in a step: in a match, and when a log is checked against the game.

use mazearena_text::printable;

use crate::failure::Failure;
use crate::log::{GameFrame, Progress, Step};
use crate::outside::{GameError, GameSession, WhileWaiting};

/// The failure of a match in which the game could not go on.
pub(super) fn void_match(name: &str, error: GameError) -> Failure {
    error.into_failure(format!(
        "the game {name} failed, so the match is void and no team loses"
    ))
}

/// Gives `step` a stand-in for each action that it lacks, and has the game play it.
pub(super) fn play_step(
    session: &mut GameSession<'_>,
    progress: &Progress,
    step: &mut Step,
    while_waiting: WhileWaiting<'_>,
) -> Result<Option<GameFrame>, GameError> {
    if !progress.outside().is_some_and(|play| play.plays(step)) {
        return Ok(None);
    }
    for prompt in session.prompts().iter() {
        if step.actions[prompt.seat].is_none() {
            step.actions[prompt.seat] = Some(session.stand_in(prompt));
            step.played_for.push(prompt.seat);
        }
    }
    session.play(&step.actions, while_waiting).map(Some)
}

/// Plays a logged step that keeps to the referee's rules, and says how the game differs, if it does.
pub(super) fn check_step(
    session: &mut GameSession<'_>,
    logged: &Step,
) -> Result<Option<String>, Failure> {
    match difference(session, logged) {
        Ok(difference) => Ok(difference),
        Err(GameError::Game(fault)) => Ok(Some(format!("the game fails here: {fault}"))),
        Err(GameError::Host(fault)) => Err(fault.into()),
    }
}

fn difference(session: &mut GameSession<'_>, logged: &Step) -> Result<Option<String>, GameError> {
    let Some(logged_frame) = &logged.frame else {
        return Ok(None);
    };
    if logged.step == 0 {
        return Ok(difference_of_frames(logged_frame, &session.start()?));
    }
    for prompt in session.prompts().clone().iter() {
        let seat = prompt.seat;
        let action = logged.actions[seat].as_deref().unwrap_or_default();
        let shown = printable(action, 40);
        if logged.played_for.contains(&seat) {
            if session.stand_in(prompt) != action {
                return Ok(Some(format!(
                    "`{shown}` is not what the referee would play for seat {seat}"
                )));
            }
        } else if !session.is_legal(prompt, action, &mut || {})? {
            return Ok(Some(format!(
                "seat {seat} plays `{shown}`, which is illegal"
            )));
        }
    }
    let frame = session.play(&logged.actions, &mut || {})?;
    Ok(difference_of_frames(logged_frame, &frame))
}

fn difference_of_frames(logged: &GameFrame, played: &GameFrame) -> Option<String> {
    let part = logged.first_difference(played)?;
    Some(format!("the game does not give the log's {part}"))
}
