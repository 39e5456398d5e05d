//! Judges the output of a one-shot solver.

use mazearena_games::{Effect, IMPOSSIBLE, Play};

use crate::forfeit::{Breakdown, ForfeitReason, WrongAnswer};

/// The actions that a solver's `output` comes to. `puzzle` is the first state.
pub(super) fn read_answer(
    puzzle: &dyn Play,
    output: &str,
    crash: Option<Breakdown>,
) -> Result<Vec<String>, ForfeitReason> {
    let actions = puzzle
        .one_shot()
        .and_then(|one_shot| one_shot.read_answer(output));
    // A solver that crashed may have printed only the map that it started from.
    let says_impossible = actions
        .as_ref()
        .is_some_and(|actions| actions == &[IMPOSSIBLE]);
    if let Some(crash) = crash
        && !says_impossible
    {
        return Err(ForfeitReason::BrokeDown(crash));
    }
    let Some(actions) = actions else {
        let last_line = output.lines().rfind(|line| !line.trim().is_empty());
        let last_line = last_line.unwrap_or_default().to_owned();
        return Err(ForfeitReason::WrongAnswer(WrongAnswer::Missing {
            last_line,
        }));
    };
    check_route(puzzle, &actions).map_err(ForfeitReason::WrongAnswer)?;
    Ok(actions)
}

/// A route is one answer, so a part of it that can't be played makes it wrong, even if the rest
/// would get there.
fn check_route(puzzle: &dyn Play, actions: &[String]) -> Result<(), WrongAnswer> {
    let mut play = puzzle.duplicate();
    for (move_number, action) in (1..).zip(actions) {
        let mut effects = [Effect::Done];
        play.step(&[0], &[play.action(action)], &mut effects);
        if effects != [Effect::Done] {
            return Err(WrongAnswer::IntoWall { move_number });
        }
        if play.ending().is_none() {
            continue;
        }
        if play.is_live(0) && move_number < actions.len() {
            return Err(WrongAnswer::PastTheEnd { move_number });
        }
        break;
    }
    Ok(())
}
