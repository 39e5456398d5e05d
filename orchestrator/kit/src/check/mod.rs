//! Walks a bot through a few telling matches, and says what is wrong with it and how to mend it.
//!
//! Every finding rests on what the bot did. Where that leaves the cause open, a remedy is tried, and is named only if
//! it works.

mod bearings;
mod remedies;
mod report;
mod symptoms;
mod timing;
mod trial;

use std::time::Duration;

use mazearena_games::{Game, Protocol};
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, FailedBuild, SnapshotStore};
use mazearena_referee::rules::Rules;
use mazearena_sandbox::{Cancellation, Host};

pub use self::report::{Finding, Report, Severity, TrialSummary};
use self::trial::{Bench, Map, Outcome, Trial};

/// How long a bot has to start before remedies are tried. One that is merely slow gets its full time afterwards.
const FIRST_PATIENCE: Duration = Duration::from_secs(2);
/// The trials of a game that has none of its own.
const ANY_GAME: [Trial; 2] = [
    Trial {
        name: "a generated map",
        map: Map::Generated,
        steps: 200,
        rival: None,
        rules: &[],
    },
    Trial {
        name: "a second generated map",
        map: Map::Generated,
        steps: 201,
        rival: None,
        rules: &[],
    },
];

/// Checks `bot`, whose snapshot is on `snapshots`. With `is_solo`, it meets no rival.
pub fn check(
    host: &Host,
    snapshots: &SnapshotStore,
    game: &'static dyn Game,
    rules: &Rules,
    bot: &Entrant,
    is_solo: bool,
    cancellation: &Cancellation,
) -> Result<Report, Failure> {
    if let Some(FailedBuild { reason, output }) = snapshots.build(host, bot, rules, cancellation)? {
        let output = trial::last_lines(&output);
        return Ok(Report::new(
            vec![symptoms::failed_build(&reason.to_string(), &output)],
            Vec::new(),
            output,
        ));
    }
    let bench = Bench {
        host,
        cancellation,
        snapshots,
        game,
        rules,
        is_solo,
    };
    let trials: &[Trial] = match (game.description().offers(Protocol::CourseFiles), is_solo) {
        (true, true) => &bearings::TRIALS[..bearings::SOLO_TRIALS],
        (true, false) => &bearings::TRIALS,
        (false, _) => &ANY_GAME,
    };
    let patience = 2 * rules.start_time.min(Duration::from_secs(60));

    let mut first = bench.play(bot, trials[0], FIRST_PATIENCE.min(patience))?;
    if !is_sound(&first) {
        if let Some(finding) = remedies::find(&bench, bot, &first, FIRST_PATIENCE)? {
            return Ok(report(vec![finding], &[first]));
        }
        if !first.has_acted() && first.player.faults.timeout > 0 {
            first = bench.play(bot, trials[0], patience)?;
        }
    }
    let mut outcomes = vec![first];
    if outcomes[0].has_acted() && outcomes[0].times().0 <= rules.start_time {
        // A bot that insists on a port, or that somebody else runs, can play only one match at a time.
        let at_once = if bot.launch.transport() == "http" {
            1
        } else {
            4
        };
        let rest: Vec<_> = trials[1..]
            .iter()
            .map(|&trial| (bot.clone(), trial))
            .collect();
        for batch in rest.chunks(at_once) {
            outcomes.extend(bench.play_all(batch, patience)?);
        }
    }

    // A bot that has lost its bearings goes on to crash or to hit walls, which would only distract from the cause.
    let lost = bearings::mistake(&outcomes);
    let is_telling = |outcome: &&Outcome| {
        lost.is_none() || (bearings::heads_for_the_coin(outcome) && outcome.player.score > 0)
    };
    let telling: Vec<&Outcome> = outcomes.iter().filter(is_telling).collect();
    let mut findings: Vec<Finding> = lost.iter().cloned().collect();
    findings.extend(
        telling
            .iter()
            .flat_map(|outcome| symptoms::of(outcome, bot, rules)),
    );
    findings.extend(timing::of(&telling, bot, rules));
    if findings
        .iter()
        .all(|finding| finding.severity != Severity::Error)
    {
        findings.extend(bearings::weaknesses(&outcomes));
    }
    Ok(report(findings, &outcomes))
}

/// Whether the bot played the first trial to its end, and as one that knows where it is.
fn is_sound(outcome: &Outcome) -> bool {
    outcome.forfeit().is_none() && outcome.has_acted() && bearings::heads_for_the_coin(outcome)
}

fn report(findings: Vec<Finding>, outcomes: &[Outcome]) -> Report {
    let telling = outcomes
        .iter()
        .find(|outcome| outcome.forfeit().is_some())
        .unwrap_or(&outcomes[0]);
    Report::new(
        findings,
        outcomes.iter().map(Outcome::summary).collect(),
        telling.stderr.clone(),
    )
}
