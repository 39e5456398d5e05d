//! Finds out whether a game follows from its seed alone, and if not, at which line it strays.

use std::time::{Duration, Instant};

use mazearena_referee::outside::{
    FaultCode, GameError, GameFault, GameProcess, GameProgram, GameSession, Purpose,
};
use mazearena_text::printable;

use super::random_match::RandomMatch;

/// Two runs agree half the time if a coin's toss is all that parts them, so many pairs are traced
/// before the search is given up.
const TRACED_PAIRS: u32 = 40;
/// A slow game gets fewer: no pair begins after this long.
const TRACING_TIME: Duration = Duration::from_secs(30);

/// Plays `original` again in `session`, and gives a fault where it first goes otherwise.
pub(super) fn difference(
    session: &mut GameSession<'_>,
    original: &RandomMatch,
) -> Result<Option<GameFault>, GameError> {
    for (step, expected) in original.frames.iter().enumerate() {
        let frame = original.replay_step(session, step);
        let what = match frame {
            Ok(frame) => match expected.first_difference(&frame) {
                Some(part) => format!("a difference in the {part}"),
                None => continue,
            },
            Err(GameError::Game(_)) => "a failure in only one of them".into(),
            Err(host) => return Err(host),
        };
        let problem = format!(
            "its state does not follow from the seed: two runs with the same seed and actions \
             gave {what} at step {step}"
        );
        let method = if step == 0 { "__init__" } else { "play" };
        let fault = GameFault::new(FaultCode::NotRepeatable, problem).in_method(method);
        return Ok(Some(session.placed(fault)));
    }
    Ok(None)
}

/// The line of a Python game at which two runs of `original` first differ, with its text.
/// `number` is that of the rerun which differed.
pub(super) fn straying_line(
    program: &GameProgram<'_>,
    original: &RandomMatch,
    number: u32,
) -> Result<Option<String>, GameError> {
    let traced = |number| {
        let is_traced = true;
        let process =
            GameProcess::launch(program.for_purpose(Purpose::Rerun { number, is_traced }));
        process.map(|process| GameSession::new(process, original.seats, original.seed))
    };
    let began = Instant::now();
    for attempt in (0..TRACED_PAIRS).take_while(|_| began.elapsed() < TRACING_TIME) {
        let mut pair = [traced(0)?, traced(number + attempt)?];
        for step in 0..original.frames.len() {
            let mut has_failed = false;
            for session in &mut pair {
                let frame = original.replay_step(session, step);
                has_failed |= frame.is_err();
            }
            let traces = pair
                .each_mut()
                .map(|it| std::mem::take(&mut it.process.trace));
            let mut entries = traces[0].iter().zip(&traces[1]);
            if let Some(((place, _), _)) = entries.find(|(first, second)| first != second) {
                return Ok(Some(printable(place, 300)));
            }
            if has_failed {
                break;
            }
        }
    }
    Ok(None)
}
