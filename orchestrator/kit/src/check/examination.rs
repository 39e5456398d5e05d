//! Takes a bot through its trials, and gathers the findings.

use std::path::Path;
use std::time::Duration;

use mazearena_games::Protocol;
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, Launch};
use mazearena_referee::rules::Rules;

use super::played::PlayedTrial;
use super::remedies::Remedies;
use super::report::{Finding, Report};
use super::runner::Checker;
use super::trial::TrialSpec;
use super::{forfeits, line_endings, maze, output, remedies, stderr, timing, trial};

/// How long a bot has to start before remedies are tried. One that is merely slow gets its full
/// time afterwards.
const QUICK_START_TIME: Duration = Duration::from_secs(2);
/// A `start_time` rule counts only up to this.
const MAX_START_TIME: Duration = Duration::from_secs(60);
const TRIALS_AT_ONCE: usize = 4;

/// Checks a bot that is run just as `bot` says.
pub(super) fn examine(
    checker: &Checker<'_>,
    bot: &Entrant,
    remedies: Remedies,
) -> Result<Report, Failure> {
    let rules = checker.rules;
    let folder = checker.snapshots.folder(bot).unwrap_or_default();
    if let Some(build) = checker.build(bot)? {
        let output = stderr::last_lines(&build.output);
        let finding = line_endings::finding(&bot.build, &folder.join(&bot.directory))
            .unwrap_or_else(|| forfeits::failed_build(&build.reason, &output));
        return Ok(Report::new(vec![finding], Vec::new(), output));
    }
    let trials = trials_for(checker, bot);
    // Twice the limit, so as to measure by how much a bot is late.
    let start_time = 2 * rules.start_time.min(MAX_START_TIME);

    let mut first = checker.play(bot, trials[0], QUICK_START_TIME.min(start_time))?;
    if !remedies::plays_properly(&first) {
        let finding =
            match line_endings::finding(bot.launch.command(), &folder.join(&bot.directory)) {
                Some(finding) if first.has_forfeited() => Some(finding),
                _ => remedies::find(checker, bot, &first, QUICK_START_TIME, remedies)?,
            };
        if let Some(finding) = finding {
            return Ok(make_report(vec![finding], &[first]));
        }
        if first.never_answered_in_time() {
            first = checker.play(bot, trials[0], start_time)?;
        }
    }

    let has_started = first.has_acted() && first.start_up_time() <= rules.start_time;
    let mut played = vec![first];
    if has_started {
        for group in trials[1..].chunks(trials_at_once(bot)) {
            let entries = group.iter().map(|&trial| (bot, trial));
            played.extend(checker.play_at_once(entries, start_time)?);
        }
    }
    let findings = gather_findings(&played, bot, rules, &folder);
    Ok(make_report(findings, &played))
}

fn trials_for(checker: &Checker<'_>, bot: &Entrant) -> Vec<TrialSpec> {
    if checker.game.outside().is_some() {
        trial::for_outside_game(checker.fewest_seats()).into()
    } else if checker.game.description().offers(Protocol::CourseFiles) {
        maze::trials(checker.is_solo).into()
    } else if matches!(bot.launch, Launch::Once { .. }) {
        [&trial::SMALL_PUZZLES[..1], &trial::FOR_ANY_GAME].concat()
    } else {
        trial::FOR_ANY_GAME.into()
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
fn gather_findings(
    played: &[PlayedTrial],
    bot: &Entrant,
    rules: &Rules,
    folder: &Path,
) -> Vec<Finding> {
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
        if let Some(finding) =
            maze::silent_after_block(trial).or_else(|| maze::silent_behind_rival(trial))
        {
            findings.push(finding);
        } else if let Some(finding) = forfeits::finding(trial, bot, folder) {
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
