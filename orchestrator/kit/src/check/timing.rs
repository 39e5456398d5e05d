//! Findings about where a bot's time goes.

use std::time::Duration;

use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::log::FaultKind;
use mazearena_referee::rules::Rules;

use super::maze;
use super::played::PlayedTrial;
use super::report::Finding;

/// A start-up that is worth a warning, however long the rules allow.
const SLOW_START: Duration = Duration::from_secs(2);
/// Time asleep, for each move, that is worth a warning.
const LONG_SLEEP: Duration = Duration::from_millis(15);
/// The share of `move_time` above which a move is near the limit.
const NEAR_LIMIT: f64 = 0.6;
/// A file bot that is started more often than this in a trial exits after each action.
const MAX_LAUNCHES: u64 = 2;

const SLOW_MOVE_ADVICE: &str = "Stop thinking well before the limit, which each step message \
                                gives as `time_ms`, and take out any sleep. The machine that \
                                plays the event may be slower than this one.";

pub(super) fn findings(trials: &[&PlayedTrial], bot: &Entrant, rules: &Rules) -> Vec<Finding> {
    let mut with_actions = trials.to_vec();
    with_actions.retain(|trial| trial.has_acted());

    let mut findings = Vec::new();
    if let Some(finding) = slow_start(&with_actions, bot, rules) {
        findings.push(finding);
    }
    if let Some(finding) = slow_moves(&with_actions, rules) {
        findings.push(finding);
    }
    if let Some(finding) = wasted_time(&with_actions, bot) {
        findings.push(finding);
    }
    findings
}

fn slow_start(trials: &[&PlayedTrial], bot: &Entrant, rules: &Rules) -> Option<Finding> {
    // A one-shot solver has no start-up apart from its thinking.
    if matches!(bot.launch, Launch::Once { .. }) {
        return None;
    }
    let quickest = trials.iter().map(|trial| trial.start_up_time()).min()?;
    if quickest <= SLOW_START.min(rules.start_time / 2) {
        return None;
    }
    let problem = format!(
        "Its start-up is slow: it took {}, and the limit is {}.",
        format_time(quickest),
        format_time(rules.start_time)
    );
    let advice =
        "Import only what it needs, and leave long tables for later or ship them as a file.";
    if quickest > rules.start_time {
        Some(Finding::error("slow-start", problem, advice))
    } else {
        Some(Finding::warning("slow-start", problem, advice))
    }
}

fn slow_moves(trials: &[&PlayedTrial], rules: &Rules) -> Option<Finding> {
    // A bot that falls silent when it is blocked is not slow, and has a finding of its own.
    let mut trials = trials.to_vec();
    trials.retain(|trial| maze::standstill_before_silence(trial).is_none());

    if let Some(finding) = trials.iter().find_map(|trial| too_slow(trial, rules)) {
        return Some(finding);
    }
    let slowest = trials.iter().flat_map(|trial| trial.move_times()).max()?;
    if slowest <= rules.move_time.mul_f64(NEAR_LIMIT) {
        return None;
    }
    let problem = format!(
        "Its moves come near the limit: the slowest took {} of {}.",
        format_time(slowest),
        format_time(rules.move_time)
    );
    Some(Finding::warning("near-limit", problem, SLOW_MOVE_ADVICE))
}

/// The finding for a trial's first time-out.
fn too_slow(trial: &PlayedTrial, rules: &Rules) -> Option<Finding> {
    let (step, fault) = trial.first_fault(FaultKind::Timeout)?;
    let cause = match &fault.evidence {
        Some(evidence) => evidence.to_string(),
        None => fault.text.clone().unwrap_or_default(),
    };
    let problem = format!(
        "It missed the time limit of {} in step {step} of {}: {cause}.",
        format_time(rules.move_time),
        trial.spec.name
    );
    if trial.has_forfeited() || trial.player.faults.timeout > 1 {
        Some(Finding::error("too-slow", problem, SLOW_MOVE_ADVICE))
    } else {
        Some(Finding::warning("too-slow", problem, SLOW_MOVE_ADVICE))
    }
}

/// The finding for time that is on the bot's clock and is not spent thinking.
fn wasted_time(trials: &[&PlayedTrial], bot: &Entrant) -> Option<Finding> {
    let mut times: Vec<Duration> = trials.iter().flat_map(|trial| trial.move_times()).collect();
    times.sort();
    let median = *times.get(times.len() / 2)?;
    if trials
        .iter()
        .any(|trial| trial.habits.launches > MAX_LAUNCHES)
    {
        return Some(relaunches(median));
    }
    let asleep: Duration = trials.iter().map(|trial| trial.habits.asleep).sum();
    let asleep_per_move = asleep / times.len() as u32;
    if asleep_per_move > LONG_SLEEP && median > LONG_SLEEP {
        return Some(polling_sleep(asleep_per_move, bot));
    }
    None
}

fn relaunches(time_per_move: Duration) -> Finding {
    let problem = format!(
        "It exits after each action, and its relaunches are on the clock: about {} a move.",
        format_time(time_per_move)
    );
    let advice = "Keep running: read the metadata in a loop, and act whenever `step` changes.";
    Finding::warning("relaunches", problem, advice)
}

fn polling_sleep(asleep_per_move: Duration, bot: &Entrant) -> Finding {
    let problem = format!(
        "It loses about {} a move to sleeps, such as those between polls of a file.",
        format_time(asleep_per_move)
    );
    let advice = match bot.launch {
        Launch::Files { .. } => {
            "Sleeping is on the clock, and the quicker bot moves first. Poll with a sleep of \
             1 ms, or use the stdio transport."
        }
        _ => {
            "Sleeping is on the clock, and the quicker bot moves first. Reading a message waits \
             by itself, so take the sleep out."
        }
    };
    Finding::warning("polling-sleep", problem, advice)
}

fn format_time(time: Duration) -> String {
    if time.as_secs() > 0 {
        format!("{:.1} s", time.as_secs_f64())
    } else {
        format!("{} ms", time.as_millis())
    }
}
