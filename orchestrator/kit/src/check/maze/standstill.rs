//! The finding for a bot that waits for its position to change, and so falls silent after a step
//! that leaves it where it was.

use mazearena_referee::log::FaultKind;

use super::trials::CORRIDOR;
use crate::check::played::PlayedTrial;
use crate::check::report::Finding;

/// The first step that left the bot where it was, and after which it said nothing.
pub fn standstill_before_silence(trial: &PlayedTrial) -> Option<u64> {
    (0..trial.last_step()).find(|&step| stood_still(trial, step) && falls_silent(trial, step + 1))
}

fn stood_still(trial: &PlayedTrial, step: u64) -> bool {
    trial.has_fault(step, FaultKind::Blocked) || trial.action(step) == Some("wait")
}

/// Whether the referee had to retry the bot's move in `step`, or the bot timed out there and never
/// acted again.
fn falls_silent(trial: &PlayedTrial, step: u64) -> bool {
    let retried = &trial.steps[step as usize].logged.retried;
    if retried.contains(&trial.spec.seat) {
        return true;
    }
    let acts_again = (step..=trial.last_step()).any(|later| trial.action(later).is_some());
    trial.has_fault(step, FaultKind::Timeout) && !acts_again
}

pub fn silent_after_block(trial: &PlayedTrial) -> Option<Finding> {
    const CODE: &str = "silent-after-block";
    let step = standstill_before_silence(trial)?;
    let advice = "A blocked move leaves the bot where it was, so a bot that waits for its \
                  position to change waits for ever. Act whenever `step` changes.";
    if trial.has_fault(step + 1, FaultKind::Timeout) && trial.spec != CORRIDOR {
        let problem = format!(
            "It fell silent after a blocked move or a pass, in step {step} of {}.",
            trial.spec.name
        );
        Some(Finding::error(CODE, problem, advice).showing(trial.drawing(step)))
    } else {
        let problem = "It falls silent after a move that a rival blocked. That matters only under \
                       `collision = \"block\"`.";
        Some(Finding::warning(CODE, problem, advice))
    }
}

/// The warning for a bot that takes its rival for a wall, and says nothing if it then has no way.
pub fn silent_behind_rival(trial: &PlayedTrial) -> Option<Finding> {
    if trial.spec != CORRIDOR || !trial.never_answered_in_time() {
        return None;
    }
    let problem = "It does not answer while a rival stands in its only way to the coin.";
    let advice = "Answer in every step. If there is no way round the rival, follow it, or `wait`.";
    Some(Finding::warning("silent-behind-rival", problem, advice).showing(trial.drawing(1)))
}
