//! Tries other ways of running a failing bot. If one makes it play well, that shows what is wrong.

use std::time::Duration;

use mazearena_games::Description;
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, FileOptions, Launch, MapOptions};

use super::advice::{FLUSH, USE_OWN_SEAT};
use super::maze;
use super::played::PlayedTrial;
use super::report::Finding;
use super::runner::Checker;
use super::trial::TrialMap;
use crate::guess::{Code, file_options, likely_names, map_options, table_of, write_settings};
use crate::source::{SourceTree, file_name};

const REMEDIES_AT_ONCE: usize = 6;
const MAX_FILE_REMEDIES: usize = 17;
const ADD_LINES: &str = "The code can stay as it is. It played well with these lines, so put them \
                         in a bot.toml in its folder.";

/// Which remedies to try.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedies {
    All,
    /// None that a `bot.toml` could give, since inference has been through those.
    ChangesOfCode,
}

/// Another way to run a bot, and what is wrong with the bot if it then plays well.
struct Remedy {
    bot: Entrant,
    finding: Finding,
}

/// Whether the bot played a trial to its end, and as one that knows where it is.
pub(super) fn plays_properly(trial: &PlayedTrial) -> bool {
    let has_failed_puzzle = trial.spec.map == TrialMap::Small && trial.player.score == 0;
    !trial.has_forfeited()
        && trial.has_acted()
        && !has_failed_puzzle
        && maze::heads_for_the_coin(trial)
}

/// Plays the `failed` trial with each remedy, and returns the finding of the first that works.
pub(super) fn find(
    checker: &Checker<'_>,
    bot: &Entrant,
    failed: &PlayedTrial,
    start_time: Duration,
    remedies: Remedies,
) -> Result<Option<Finding>, Failure> {
    let Some(folder) = checker.snapshots.folder(bot) else {
        return Ok(None);
    };
    let tree = SourceTree::read(&folder);
    let code = code_of(bot, &tree);
    let mut candidates = changes_of_code(bot, failed, &code);
    if remedies == Remedies::All {
        let game = checker.game.description();
        candidates.extend(changes_of_settings(bot, failed, &code, game));
    }
    for group in candidates.chunks(REMEDIES_AT_ONCE) {
        let entries = group.iter().map(|remedy| (&remedy.bot, failed.spec));
        let played = checker.play_at_once(entries, start_time)?;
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

/// The script that the bot's command names, with its imports, or else all of its source.
fn code_of<'a>(bot: &Entrant, tree: &'a SourceTree) -> Code<'a> {
    let command = bot.launch.command();
    let script = tree.sources.iter().find(|source| {
        let is_named = |word: &String| file_name(word) == file_name(&source.path);
        source.path.starts_with(&bot.directory) && command.iter().any(is_named)
    });
    let files = match script {
        Some(script) if !script.path.ends_with(".sh") => tree.with_imports(script),
        _ => tree.sources.iter().collect(),
    };
    Code { files, tree }
}

/// The remedies that stand for something which its author must mend.
fn changes_of_code(bot: &Entrant, failed: &PlayedTrial, code: &Code<'_>) -> Vec<Remedy> {
    match &bot.launch {
        Launch::Files { .. } | Launch::Once { .. } => Vec::new(),
        Launch::Stdio { command } if failed.has_timed_out() => vec![unbuffered(bot, command)],
        _ if failed.has_forfeited() => likely_names(code)
            .iter()
            .map(|(_, name)| renamed(bot, &name.text))
            .collect(),
        _ => Vec::new(),
    }
}

/// The remedies that are lines for its `bot.toml`, simplest first.
fn changes_of_settings(
    bot: &Entrant,
    failed: &PlayedTrial,
    code: &Code<'_>,
    game: &Description,
) -> Vec<Remedy> {
    let mut remedies = Vec::new();
    match &bot.launch {
        Launch::Files { command, files } => {
            for (_, guess) in file_options(code, &bot.directory) {
                remedies.extend(with_file_options(bot, command, guess, files));
            }
            remedies.sort_by_key(|remedy| {
                remedy
                    .finding
                    .detail
                    .as_ref()
                    .map(|text| text.lines().count())
            });
            remedies.truncate(MAX_FILE_REMEDIES);
            if !failed.has_acted() {
                remedies.insert(0, on_stdio(bot, command));
            }
        }
        Launch::Once { command, map } => {
            for (_, guess) in map_options(code, game) {
                let file = map.file.clone();
                remedies.push(with_map_options(bot, command, MapOptions { file, ..guess }));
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
    if command[0].contains("python") || command[0] == "py" {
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

/// Runs a file bot with `guess` laid over the options that it was `given`, if that changes them.
fn with_file_options(
    bot: &Entrant,
    command: &[String],
    mut guess: FileOptions,
    given: &FileOptions,
) -> Option<Remedy> {
    // A name brings its own action file, which must not displace one that the author has named.
    if guess.own_name.is_some() && given.actions.is_some() {
        guess.actions = None;
    }
    let launch_with = |files| Launch::Files {
        command: command.to_vec(),
        files,
    };
    let settings = table_of(&launch_with(guess.clone()));
    let finding = Finding::error("hard-coded", &settings.first()?.reason, ADD_LINES);
    let launch = launch_with(guess.or(given));
    (launch != bot.launch).then(|| Remedy {
        bot: launched_as(bot, launch),
        finding: finding.showing(write_settings(&settings)),
    })
}

fn with_map_options(bot: &Entrant, command: &[String], map: MapOptions) -> Remedy {
    let launch = Launch::Once {
        command: command.to_vec(),
        map,
    };
    let settings = table_of(&launch);
    let reasons: Vec<&str> = settings.iter().map(|setting| &*setting.reason).collect();
    let finding = Finding::error("map-form", reasons.join(" "), ADD_LINES);
    Remedy {
        bot: launched_as(bot, launch),
        finding: finding.showing(write_settings(&settings)),
    }
}
