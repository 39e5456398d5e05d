//! Where a bot's time goes.

use std::time::Duration;

use mazearena_referee::bot::Entrant;
use mazearena_referee::log::FaultKind;
use mazearena_referee::rules::Rules;

use super::report::Finding;
use super::trial::Outcome;

/// A start-up worth a remark, however long the rules allow.
const SLOW_START: Duration = Duration::from_secs(2);
/// Time asleep, for each move, that is worth a remark.
const LONG_SLEEP: Duration = Duration::from_millis(15);

fn show(time: Duration) -> String {
    if time.as_secs() > 0 {
        format!("{:.1} s", time.as_secs_f64())
    } else {
        format!("{} ms", time.as_millis())
    }
}

pub(super) fn of(outcomes: &[&Outcome], bot: &Entrant, rules: &Rules) -> Vec<Finding> {
    let playing: Vec<&Outcome> = outcomes
        .iter()
        .copied()
        .filter(|outcome| outcome.has_acted())
        .collect();
    // A one-shot solver has no start-up apart from its thinking.
    let start = start(&playing, rules).filter(|_| bot.launch.transport() != "once");
    [start, moves(&playing, rules), waste(&playing, bot)]
        .into_iter()
        .flatten()
        .collect()
}

fn start(outcomes: &[&Outcome], rules: &Rules) -> Option<Finding> {
    let time = outcomes.iter().map(|outcome| outcome.times().0).min()?;
    let problem = format!(
        "Its start-up is slow: it took {}, and the limit is {}.",
        show(time),
        show(rules.start_time)
    );
    let advice =
        "Import only what it needs, and leave long tables for later or ship them as a file.";
    let finding = if time > rules.start_time {
        Finding::error
    } else {
        Finding::warning
    };
    (time > SLOW_START.min(rules.start_time / 2)).then(|| finding("slow-start", problem, advice))
}

fn moves(outcomes: &[&Outcome], rules: &Rules) -> Option<Finding> {
    let advice = "Stop thinking well before the limit, which each step message gives as `time_ms`, and take out any sleep. \
                  The machine that plays the event may be slower than this one.";
    let limit = show(rules.move_time);
    let unblocked = || {
        outcomes
            .iter()
            .filter(|outcome| outcome.silence_after_standstill().is_none())
    };
    for outcome in unblocked() {
        if let Some((step, fault)) = outcome
            .faults()
            .find(|(_, fault)| fault.kind == FaultKind::Timeout)
        {
            let cause = fault
                .evidence
                .map(|evidence| evidence.to_string())
                .or(fault.text.clone())
                .unwrap_or_default();
            let problem = format!(
                "It missed the time limit of {limit} in step {step} of {}: {cause}.",
                outcome.trial.name
            );
            let finding = if outcome.forfeit().is_some() || outcome.player.faults.timeout > 1 {
                Finding::error
            } else {
                Finding::warning
            };
            return Some(finding("too-slow", problem, advice));
        }
    }
    let slowest = unblocked().flat_map(|outcome| outcome.times().1).max()?;
    let problem = format!(
        "Its moves come near the limit: the slowest took {} of {limit}.",
        show(slowest)
    );
    (slowest > rules.move_time.mul_f64(0.6))
        .then(|| Finding::warning("near-limit", problem, advice))
}

fn waste(outcomes: &[&Outcome], bot: &Entrant) -> Option<Finding> {
    let mut times: Vec<Duration> = outcomes
        .iter()
        .flat_map(|outcome| outcome.times().1)
        .collect();
    times.sort();
    let median = *times.get(times.len() / 2)?;
    let moves = times.len() as u32;
    if outcomes.iter().any(|outcome| outcome.habits.launches > 2) {
        let problem = format!(
            "It exits after each action, and its relaunches are on the clock: about {} a move.",
            show(median)
        );
        let advice = "Keep running: read the metadata in a loop, and act whenever `step` changes.";
        return Some(Finding::warning("relaunches", problem, advice));
    }
    let asleep = outcomes
        .iter()
        .map(|outcome| outcome.habits.asleep)
        .sum::<Duration>()
        / moves;
    let problem = format!(
        "It loses about {} a move to sleeps, such as those between polls of a file.",
        show(asleep)
    );
    let advice = match bot.launch.transport() {
        "files" => {
            "Sleeping is on the clock, and the quicker bot moves first. Poll with a sleep of 1 ms, or use the stdio transport."
        }
        _ => {
            "Sleeping is on the clock, and the quicker bot moves first. Reading a message waits by itself, so take the sleep out."
        }
    };
    (asleep.min(median) > LONG_SLEEP).then(|| Finding::warning("polling-sleep", problem, advice))
}
