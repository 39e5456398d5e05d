//! Plays a bot in a few short matches, called trials, and says what is wrong with it and how to
//! mend it.
//!
//! Every finding rests on what the bot did. Where that leaves the cause open, a remedy is tried,
//! and is named only if it works.

mod advice;
mod forfeits;
mod hard_coded;
mod maze;
mod output;
mod played;
mod remedies;
mod report;
mod runner;
mod stderr;
mod timing;
mod trial;

use std::time::Duration;

use mazearena_games::{Game, Protocol};
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, Launch, SnapshotStore};
use mazearena_referee::rules::Rules;
use mazearena_sandbox::{Cancellation, Host};

use self::played::PlayedTrial;
pub use self::report::{Finding, Report, Severity, TrialSummary};
use self::runner::TrialRunner;
use self::trial::TrialSpec;

/// How long a bot has to start before remedies are tried. One that is merely slow gets its full
/// time afterwards.
const QUICK_START_TIME: Duration = Duration::from_secs(2);
/// A `start_time` rule counts only up to this.
const MAX_START_TIME: Duration = Duration::from_secs(60);
const TRIALS_AT_ONCE: usize = 4;

/// Checks `bot`, whose snapshot is in `snapshots`. With `is_solo`, it meets no rival.
///
/// # Errors
/// The host failed, the check was cancelled, or the game and its rules allow no trial. What is
/// wrong with the bot is in the report, and is never an error.
pub fn check(
    host: &Host,
    snapshots: &SnapshotStore,
    game: &'static dyn Game,
    rules: &Rules,
    bot: &Entrant,
    is_solo: bool,
    cancellation: &Cancellation,
) -> Result<Report, Failure> {
    if let Some(build) = snapshots.build(host, bot, rules, cancellation)? {
        let output = stderr::last_lines(&build.output);
        let finding = forfeits::failed_build(&build.reason, &output);
        return Ok(Report::new(vec![finding], Vec::new(), output));
    }
    let runner = TrialRunner {
        host,
        cancellation,
        snapshots,
        game,
        rules,
        is_solo,
    };
    let trials = trials_for(game, is_solo);
    // Twice the limit, so as to measure by how much a bot is late.
    let start_time = 2 * rules.start_time.min(MAX_START_TIME);

    let mut first = runner.play(bot, trials[0], QUICK_START_TIME.min(start_time))?;
    if !remedies::plays_properly(&first) {
        if let Some(finding) = remedies::find(&runner, bot, &first, QUICK_START_TIME)? {
            return Ok(make_report(vec![finding], &[first]));
        }
        if first.never_answered_in_time() {
            first = runner.play(bot, trials[0], start_time)?;
        }
    }

    let has_started = first.has_acted() && first.start_up_time() <= rules.start_time;
    let mut played = vec![first];
    if has_started {
        for group in trials[1..].chunks(trials_at_once(bot)) {
            let entries = group.iter().map(|&trial| (bot, trial));
            played.extend(runner.play_at_once(entries, start_time)?);
        }
    }
    Ok(make_report(diagnose(&played, bot, rules), &played))
}

fn trials_for(game: &dyn Game, is_solo: bool) -> &'static [TrialSpec] {
    if game.description().offers(Protocol::CourseFiles) {
        maze::trials(is_solo)
    } else {
        &trial::FOR_ANY_GAME
    }
}

fn trials_at_once(bot: &Entrant) -> usize {
    match bot.launch {
        // A bot that insists on a port, or that somebody else runs, can play only one match at a
        // time.
        Launch::Http { .. } | Launch::Url { .. } => 1,
        _ => TRIALS_AT_ONCE,
    }
}

/// Everything that the trials show to be wrong.
fn diagnose(played: &[PlayedTrial], bot: &Entrant, rules: &Rules) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut relevant: Vec<&PlayedTrial> = played.iter().collect();
    if let Some(misreading) = maze::misreading(played) {
        findings.push(misreading);
        // A bot that misreads the board goes on to crash or to hit walls, which would only
        // distract from the cause.
        relevant.retain(|trial| maze::heads_for_the_coin(trial) && trial.player.score > 0);
    }
    for trial in &relevant {
        if let Some(finding) = output::finding(trial, bot, rules) {
            findings.push(finding);
        }
        if let Some(finding) = maze::silent_after_block(trial) {
            findings.push(finding);
        } else if let Some(finding) = forfeits::finding(trial, bot) {
            findings.push(finding);
        }
    }
    findings.extend(timing::findings(&relevant, bot, rules));
    if !findings.iter().any(Finding::is_error) {
        findings.extend(maze::weaknesses(played));
    }
    findings
}

fn make_report(findings: Vec<Finding>, played: &[PlayedTrial]) -> Report {
    let first_forfeited = played.iter().find(|trial| trial.has_forfeited());
    let stderr = first_forfeited.unwrap_or(&played[0]).stderr.clone();
    let summaries = played.iter().map(PlayedTrial::summary).collect();
    Report::new(findings, summaries, stderr)
}
