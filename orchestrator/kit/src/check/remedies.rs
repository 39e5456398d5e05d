//! Tries other ways of running a failing bot. If one makes it play well, that shows what is wrong.

use std::time::Duration;

use mazearena_games::json::tree;
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, FileOptions, Launch};
use serde_json::Value;

use super::advice::{FLUSH, USE_OWN_SEAT};
use super::hard_coded::SourceHints;
use super::maze;
use super::played::PlayedTrial;
use super::report::Finding;
use super::runner::TrialRunner;

const REMEDIES_AT_ONCE: usize = 6;

/// Another way to run a bot, and what is wrong with the bot if it then plays well.
struct Remedy {
    bot: Entrant,
    finding: Finding,
}

/// Whether the bot played a trial to its end, and as one that knows where it is.
pub(super) fn plays_properly(trial: &PlayedTrial) -> bool {
    !trial.has_forfeited() && trial.has_acted() && maze::heads_for_the_coin(trial)
}

/// Plays the `failed` trial with each remedy, and returns the finding of the first that works.
pub(super) fn find(
    runner: &TrialRunner<'_>,
    bot: &Entrant,
    failed: &PlayedTrial,
    start_time: Duration,
) -> Result<Option<Finding>, Failure> {
    let hints = match runner.snapshots.folder(bot) {
        Some(folder) => SourceHints::read(&folder),
        None => SourceHints::default(),
    };
    for group in candidates(bot, failed, &hints).chunks(REMEDIES_AT_ONCE) {
        let entries = group.iter().map(|remedy| (&remedy.bot, failed.spec));
        let played = runner.play_at_once(entries, start_time)?;
        for (remedy, trial) in group.iter().zip(&played) {
            if has_worked(trial, start_time) {
                return Ok(Some(remedy.finding.clone()));
            }
        }
    }
    Ok(None)
}

fn has_worked(trial: &PlayedTrial, start_time: Duration) -> bool {
    // A start that was only just quick enough may be luck, and not the remedy's doing.
    let has_started_easily = trial.start_up_time() < start_time / 2;
    plays_properly(trial) && trial.player.score > 0 && has_started_easily
}

/// The remedies that are worth a try, in order.
fn candidates(bot: &Entrant, failed: &PlayedTrial, hints: &SourceHints) -> Vec<Remedy> {
    let mut remedies = Vec::new();
    match &bot.launch {
        Launch::Files { command, files } => {
            for guess in hints.guess_file_options() {
                remedies.push(with_file_options(bot, command, guess, files));
            }
            if !failed.has_acted() {
                remedies.push(on_stdio(bot, command));
            }
        }
        Launch::Stdio { command } if failed.has_timed_out() => {
            remedies.push(unbuffered(bot, command));
        }
        _ if failed.has_forfeited() => {
            for name in &hints.names {
                remedies.push(renamed(bot, name));
            }
        }
        _ => {}
    }
    remedies
}

fn launched_as(bot: &Entrant, launch: Launch) -> Entrant {
    Entrant {
        launch,
        ..bot.clone()
    }
}

fn unbuffered(bot: &Entrant, command: &[String]) -> Remedy {
    let mut command = command.to_vec();
    if command[0].contains("python") {
        command.insert(1, "-u".into());
    } else {
        command.splice(..0, ["stdbuf".into(), "-oL".into()]);
    }
    let problem =
        "Its output is not flushed: its answers wait in a buffer, and the referee never sees them.";
    Remedy {
        bot: launched_as(bot, Launch::Stdio { command }),
        finding: Finding::error("not-flushed", problem, FLUSH),
    }
}

fn renamed(bot: &Entrant, name: &str) -> Remedy {
    let problem = format!("It has a hard-coded name: it plays only if it is called `{name}`.");
    Remedy {
        bot: Entrant {
            name: name.into(),
            ..bot.clone()
        },
        finding: Finding::error("hard-coded", problem, USE_OWN_SEAT),
    }
}

/// Runs a file bot as a stdio bot, without the arguments that name its files.
fn on_stdio(bot: &Entrant, command: &[String]) -> Remedy {
    let command = command
        .iter()
        .take_while(|word| !["-i", "{metadata}"].contains(&word.as_str()))
        .cloned()
        .collect();
    let problem = "It talks on stdin and stdout, but is run as a file bot.";
    let advice = "Put it in a folder with a bot.toml that has this line.";
    let finding = Finding::error("wrong-transport", problem, advice);
    Remedy {
        bot: launched_as(bot, Launch::Stdio { command }),
        finding: finding.showing("transport = \"stdio\""),
    }
}

/// Runs a file bot with `guess` laid over the options that it was `given`.
fn with_file_options(
    bot: &Entrant,
    command: &[String],
    guess: FileOptions,
    given: &FileOptions,
) -> Remedy {
    let problem = format!("It has {}.", what_is_hard_coded(&guess));
    let advice = "The code can stay as it is. It played well with these lines, so put them in a \
                  bot.toml in its folder.";
    let finding = Finding::error("hard-coded", problem, advice).showing(manifest_lines(&guess));
    let launch = Launch::Files {
        command: command.to_vec(),
        files: guess.or(given),
    };
    Remedy {
        bot: launched_as(bot, launch),
        finding,
    }
}

fn what_is_hard_coded(options: &FileOptions) -> &'static str {
    if options.own_name.is_some() || options.rival_names.is_some() {
        "a hard-coded name"
    } else if options.slot.is_some() {
        "a hard-coded slot in `bots`"
    } else if options.actions.is_some() {
        "a hard-coded action file"
    } else {
        "the metadata's keys hard-coded"
    }
}

/// The options, as the `[files]` table of a `bot.toml`.
fn manifest_lines(options: &FileOptions) -> String {
    let mut lines = String::from("[files]\n");
    if let Value::Object(settings) = tree(options) {
        for (key, value) in settings {
            if !value.is_null() {
                lines += &format!("{key} = {value}\n");
            }
        }
    }
    lines
}
