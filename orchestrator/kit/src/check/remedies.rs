//! Changes to how a failing bot is run. If one makes it play well, that shows what is wrong.

use std::path::Path;
use std::time::Duration;

use mazearena_games::course::ViewKind;
use mazearena_games::json::tree;
use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, FileOptions, Launch};
use mazearena_text::{MAX_CONFIG_BYTES, read_text};

use super::bearings::OWN_SEAT;
use super::report::Finding;
use super::symptoms::FLUSHING;
use super::trial::{Bench, Outcome};

/// How many names are taken from a bot's source.
const MAX_GUESSES: usize = 3;
const AT_ONCE: usize = 6;
/// Quoted words that are the protocol's or the language's own.
const KNOWN_WORDS: &str = "name names pos status score bots bot coin screen step width height obstacles move stop eliminated \
                           up down left right wait type start end ready setup view you __main__ utf-8 store_true";

/// The finding of the first remedy that works.
pub(super) fn find(
    bench: &Bench<'_>,
    bot: &Entrant,
    failed: &Outcome,
    patience: Duration,
) -> Result<Option<Finding>, Failure> {
    let source = bench
        .snapshots
        .folder(bot)
        .map(|folder| source(&folder))
        .unwrap_or_default();
    let (names, action_file) = literals(&source);
    let launched = |(launch, finding)| {
        (
            Entrant {
                launch,
                ..bot.clone()
            },
            finding,
        )
    };
    let remedies: Vec<(Entrant, Finding)> = match &bot.launch {
        Launch::Files { command, files } => {
            let guesses = guesses(&names, action_file)
                .into_iter()
                .map(|guess| hard_coded(command, guess, files));
            guesses
                .chain((!failed.has_acted()).then(|| on_stdio(command)))
                .map(launched)
                .collect()
        }
        Launch::Stdio { command } if failed.player.faults.timeout > 0 => {
            vec![launched(unbuffered(command))]
        }
        _ if failed.forfeit().is_some() => names.iter().map(|name| renamed(bot, name)).collect(),
        _ => Vec::new(),
    };
    for batch in remedies.chunks(AT_ONCE) {
        let trials: Vec<_> = batch
            .iter()
            .map(|(bot, _)| (bot.clone(), failed.trial))
            .collect();
        // A start that was only just quick enough may be luck, and no cure.
        let works = |outcome: &Outcome| {
            super::is_sound(outcome) && outcome.player.score > 0 && outcome.times().0 < patience / 2
        };
        if let Some(index) = bench.play_all(&trials, patience)?.iter().position(works) {
            return Ok(Some(batch[index].1.clone()));
        }
    }
    Ok(None)
}

fn unbuffered(command: &[String]) -> (Launch, Finding) {
    let mut command = command.to_vec();
    if command[0].contains("python") {
        command.insert(1, "-u".into());
    } else {
        command.splice(..0, ["stdbuf".into(), "-oL".into()]);
    }
    let problem =
        "Its output is not flushed: its answers wait in a buffer, and the referee never sees them.";
    (
        Launch::Stdio { command },
        Finding::error("not-flushed", problem, FLUSHING),
    )
}

fn renamed(bot: &Entrant, name: &str) -> (Entrant, Finding) {
    let problem = format!("It has a hard-coded name: it plays only if it is called `{name}`.");
    (
        Entrant {
            name: name.into(),
            ..bot.clone()
        },
        Finding::error("hard-coded", problem, OWN_SEAT),
    )
}

fn on_stdio(command: &[String]) -> (Launch, Finding) {
    let command = command
        .iter()
        .take_while(|word| !["-i", "{metadata}"].contains(&word.as_str()))
        .cloned()
        .collect();
    let problem = "It talks on stdin and stdout, but is run as a file bot.";
    let finding = Finding::error(
        "wrong-transport",
        problem,
        "Put it in a folder with a bot.toml that has this line.",
    );
    (
        Launch::Stdio { command },
        finding.showing("transport = \"stdio\""),
    )
}

fn hard_coded(command: &[String], guess: FileOptions, given: &FileOptions) -> (Launch, Finding) {
    let what = match guess {
        FileOptions {
            own_name: Some(_), ..
        }
        | FileOptions {
            rival_names: Some(_),
            ..
        } => "a hard-coded name",
        FileOptions { slot: Some(_), .. } => "a hard-coded slot in `bots`",
        FileOptions {
            actions: Some(_), ..
        } => "a hard-coded action file",
        _ => "the metadata's keys hard-coded",
    };
    let settings = tree(&guess);
    let set = settings
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, value)| !value.is_null());
    let lines: String = set
        .map(|(key, value)| format!("{key} = {value}\n"))
        .collect();
    let advice = "The code can stay as it is. It played well with these lines, so put them in a bot.toml in its folder.";
    let finding = Finding::error("hard-coded", format!("It has {what}."), advice)
        .showing(format!("[files]\n{lines}"));
    (
        Launch::Files {
            command: command.to_vec(),
            files: guess.or(given),
        },
        finding,
    )
}

/// The text of the bot's own scripts.
fn source(folder: &Path) -> String {
    let is_code = |path: &Path| {
        path.extension().is_some_and(|suffix| {
            ["py", "js", "c", "cpp", "rb", "rs", "java"]
                .iter()
                .any(|known| suffix == *known)
        })
    };
    let files = walkdir::WalkDir::new(folder)
        .max_depth(2)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = files
        .filter(|file| file.file_type().is_file() && is_code(file.path()))
        .take(20);
    files
        .filter_map(|file| read_text(file.path(), MAX_CONFIG_BYTES).ok())
        .collect()
}

/// The quoted words that are likeliest to be names, and the first that is an action file.
fn literals(source: &str) -> (Vec<String>, Option<&str>) {
    let (mut names, mut files): (Vec<(bool, &str)>, Vec<&str>) = Default::default();
    for line in source
        .lines()
        .filter(|line| !line.trim_start().starts_with(['#', '/']))
    {
        let lowercase = line.to_lowercase();
        let is_about_names = ["name", "me ", "bots", "team", "enemy", "rival"]
            .iter()
            .any(|sign| lowercase.contains(sign));
        for word in line
            .split(['"', '\''])
            .skip(1)
            .step_by(2)
            .filter(|word| (2..=40).contains(&word.len()))
        {
            let is_word = word
                .chars()
                .all(|symbol| symbol.is_alphanumeric() || "_- ".contains(symbol))
                && !word.starts_with(['-', ' ']);
            if word.ends_with(".txt")
                && !word.contains(['{', '%'])
                && word.len() > 4
                && word != "action.txt"
                && !files.contains(&word)
            {
                files.push(word);
            } else if is_word
                && KNOWN_WORDS.split(' ').all(|known| known != word)
                && names.iter().all(|&(_, known)| known != word)
            {
                names.push((!is_about_names, word));
            }
        }
    }
    names.sort_by_key(|&(is_unlikely, _)| is_unlikely);
    (
        names
            .iter()
            .take(MAX_GUESSES)
            .map(|&(_, name)| name.into())
            .collect(),
        files.first().copied(),
    )
}

/// Settings that those hint at, simplest first.
fn guesses(names: &[String], action_file: Option<&str>) -> Vec<FileOptions> {
    let none = FileOptions::default;
    let mut who = vec![
        none(),
        FileOptions {
            slot: Some(1),
            ..none()
        },
    ];
    who.extend(names.iter().map(|name| FileOptions {
        own_name: Some(name.clone()),
        ..none()
    }));
    who.extend(names.iter().map(|name| FileOptions {
        rival_names: Some(vec![name.clone()]),
        ..none()
    }));
    for (own, rival) in names.iter().flat_map(|own| {
        names
            .iter()
            .filter(move |&rival| rival != own)
            .map(move |rival| (own, rival))
    }) {
        who.push(FileOptions {
            own_name: Some(own.clone()),
            rival_names: Some(vec![rival.clone()]),
            ..none()
        });
    }
    let mut all = [ViewKind::Solo, ViewKind::Battle]
        .map(|view| FileOptions {
            view: Some(view),
            ..none()
        })
        .to_vec();
    all.extend_from_slice(&who[1..]);
    if let Some(file) = action_file {
        all.extend(who.iter().take(2 + MAX_GUESSES).map(|who| FileOptions {
            actions: Some(file.into()),
            ..who.clone()
        }));
    }
    all.retain(|guess| guess.check().is_ok());
    all
}
