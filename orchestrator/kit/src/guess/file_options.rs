//! Guesses what a file bot has hard-coded: names, its slot, the metadata's keys, and its files.

use mazearena_games::course::ViewKind;
use mazearena_referee::bot::{ACTION_FILE, FileOptions, METADATA_FILE};

use super::arguments::ANY_NAME;
use super::code::{Code, Cost, EVIDENT, cheapest, has_any, mentions};
use super::file_names::{FILLED_IN, hard_coded_paths};
use super::names::{LikelyName, SURE, likely_names};
use super::program::seen_from;
use crate::source::{Token, file_name, folder_of, stem_of};

const MAX_GUESSES: usize = 18;
const OF_EACH_KIND: usize = 4;
const MAX_OWN_NAMES: usize = 10;
/// How many of the likeliest names are tried in pairs.
const MAX_PAIRED_NAMES: usize = 4;
const MAX_FILES: usize = 3;
const WITHOUT_EVIDENCE: Cost = 22;

/// Guesses for one or two of the options.
type Choices = Vec<(Cost, FileOptions)>;

/// The `[files]` tables that are worth a try for a bot that runs in `directory`, likeliest first.
pub(crate) fn file_options(code: &Code<'_>, directory: &str) -> Choices {
    let names = likely_names(code);
    let mut guesses = identities(&names);
    for choices in [slots(code), views(code), metadata_files(code, directory)] {
        guesses = combine(&guesses, &choices);
    }
    let hard_coded = hard_coded_paths(code, &[".txt"]);
    let mut complete = Vec::new();
    for (cost, guess) in guesses {
        let files = action_files(&hard_coded, &guess, &names);
        complete.extend(combine(&[(cost, guess)], &files));
    }
    complete.retain(|(_, guess)| guess.check(directory).is_ok() && is_coherent(guess));
    varied_selection(complete)
}

/// The cheapest guesses, and a few of each kind, which a source with many names would crowd out.
fn varied_selection(guesses: Choices) -> Choices {
    let kinds: [fn(&FileOptions) -> bool; 3] = [
        |guess| guess.own_name.is_none() && guess.rival_names.is_none(),
        |guess| guess.slot.is_some(),
        |guess| guess.view.is_some(),
    ];
    let mut selection = cheapest(guesses.clone(), MAX_GUESSES);
    let only_own_name = guesses.iter().filter(|(_, guess)| {
        let rest = FileOptions {
            own_name: None,
            actions: None,
            ..guess.clone()
        };
        rest == FileOptions::default()
    });
    selection.extend(cheapest(only_own_name.cloned().collect(), MAX_OWN_NAMES));
    for is_of_kind in kinds {
        let of_kind = guesses.iter().filter(|(_, guess)| is_of_kind(guess));
        selection.extend(cheapest(of_kind.cloned().collect(), OF_EACH_KIND));
    }
    cheapest(selection, usize::MAX)
}

fn combine(first: &[(Cost, FileOptions)], second: &[(Cost, FileOptions)]) -> Choices {
    let mut combined = Vec::new();
    for (first_cost, first_options) in first {
        for (second_cost, second_options) in second {
            let options = first_options.clone().or(second_options);
            combined.push((first_cost + second_cost, options));
        }
    }
    combined
}

/// The solo view has no list of bots.
fn is_coherent(guess: &FileOptions) -> bool {
    let is_about_list = guess.slot.is_some() || guess.rival_names.is_some();
    guess.view != Some(ViewKind::Solo) || !is_about_list
}

fn identities(names: &[(Cost, LikelyName)]) -> Choices {
    let named = |own: Option<&str>, rival: Option<&LikelyName>| FileOptions {
        own_name: own.map(String::from),
        rival_names: rival.map(|rival| vec![rival.text.clone()]),
        ..FileOptions::default()
    };
    let as_own = |name: &LikelyName| if name.is_rivals { 4 } else { 0 };
    let as_rival = |name: &LikelyName| if name.is_rivals { 0 } else { 2 };
    let has_sure_name = names.iter().any(|(cost, _)| *cost <= SURE + 1);

    let nameless_cost = if has_sure_name { 7 } else { 0 };
    let mut identities = vec![
        (nameless_cost, FileOptions::default()),
        (WITHOUT_EVIDENCE + 2, named(Some(ANY_NAME), None)),
    ];
    for (cost, name) in names {
        identities.push((cost + 3 + as_own(name), named(Some(&name.text), None)));
        identities.push((cost + 3 + as_rival(name), named(None, Some(name))));
    }
    let paired = &names[..names.len().min(MAX_PAIRED_NAMES)];
    for (own_cost, own) in paired {
        for (rival_cost, rival) in paired.iter().filter(|(_, rival)| rival != own) {
            let cost = own_cost + rival_cost + as_own(own) + as_rival(rival);
            identities.push((cost, named(Some(&own.text), Some(rival))));
        }
    }
    identities
}

fn slots(code: &Code<'_>) -> Choices {
    let is_indexed = |slot: &str| {
        code.lines().any(|line| {
            let follows_bots = |run: &[Token]| {
                mentions(&run[..2], &["bots", "players"]) && run[2].is("[") && run[3].is(slot)
            };
            line.windows(4).any(follows_bots)
        })
    };
    let in_slot = |slot| FileOptions {
        slot: Some(slot),
        ..FileOptions::default()
    };
    let mut slots = vec![(0, FileOptions::default())];
    if is_indexed("1") || is_indexed("-") {
        slots.push((EVIDENT - 3, in_slot(1)));
    } else if code.mentions(&["bots"]) {
        slots.push((EVIDENT + 1, in_slot(1)));
    } else {
        slots.push((WITHOUT_EVIDENCE, in_slot(1)));
    }
    if is_indexed("2") {
        slots.push((EVIDENT, in_slot(2)));
    }
    slots
}

/// The default view has every key, so another matters only to code that counts or unpacks them.
fn views(code: &Code<'_>) -> Choices {
    let unpacks = code.has_code(&[".", "values", "("]) || code.has_code(&["(", "*", "*"]);
    let cost = if unpacks {
        EVIDENT - 3
    } else {
        WITHOUT_EVIDENCE + 3
    };
    let with_view = |view| FileOptions {
        view: Some(view),
        ..FileOptions::default()
    };
    vec![
        (0, FileOptions::default()),
        (cost, with_view(ViewKind::Solo)),
        (cost, with_view(ViewKind::Battle)),
    ]
}

fn is_usual(path: &str, usual: &str) -> bool {
    path.trim_start_matches("./") == usual
}

fn metadata_files(code: &Code<'_>, directory: &str) -> Choices {
    let at = |path: &str| FileOptions {
        metadata: Some(path.into()),
        ..FileOptions::default()
    };
    let mut paths = hard_coded_paths(code, &[".json"]);
    paths.extend(files_left_behind(code, &paths, directory));
    let names_usual = paths.iter().any(|path| is_usual(path, METADATA_FILE));
    paths.retain(|path| !is_usual(path, METADATA_FILE) && !path.contains(FILLED_IN));
    let is_told = code.mentions(&["argv", "argparse", "args"]);
    let cost = if names_usual || is_told { EVIDENT } else { 0 };

    let mut files: Choices = paths.iter().map(|path| (cost, at(path))).collect();
    files = cheapest(files, MAX_FILES);
    let usual_cost = if files.is_empty() || cost > 0 { 0 } else { 4 };
    files.push((usual_cost, FileOptions::default()));
    // A script may find the folder above its own from its own path.
    if code.has_any_word(&["__file__", "__dirname"]) {
        let above = FileOptions {
            actions: Some(format!("../{ACTION_FILE}")),
            ..at(&format!("../{METADATA_FILE}"))
        };
        files.push((WITHOUT_EVIDENCE, above));
    }
    files
}

/// A path may be put together from variables. The file that its author last ran it on shows where
/// it leads, as seen from `directory`.
fn files_left_behind(code: &Code<'_>, named: &[String], directory: &str) -> Vec<String> {
    let is_named = |path: &&String| named.iter().any(|name| file_name(name) == file_name(path));
    let left = code.tree.paths.iter().filter(is_named);
    left.map(|path| seen_from(directory, path))
        .take(MAX_FILES)
        .collect()
}

/// The action files for a bot that has the `hard_coded` paths, and is run with `guess`.
fn action_files(
    hard_coded: &[String],
    guess: &FileOptions,
    names: &[(Cost, LikelyName)],
) -> Choices {
    let at = |path: Option<String>| FileOptions {
        actions: path,
        ..FileOptions::default()
    };
    // A bot may take its name from the file that `-o` gives it, as the course's updater does.
    let usual = guess.own_name.as_ref().map(|name| format!("{name}.txt"));
    let mut files = Vec::new();
    // What is beside the metadata is often found by the same variable.
    let metadata_folder = folder_of(guess.metadata.as_deref().unwrap_or_default());
    let bare = hard_coded
        .iter()
        .filter(|path| !metadata_folder.is_empty() && file_name(path) == *path);
    let beside: Vec<String> = bare
        .map(|name| format!("{metadata_folder}/{name}"))
        .collect();
    for path in beside.iter().chain(hard_coded) {
        let path = match &guess.own_name {
            Some(name) => path.replace(FILLED_IN, name),
            None if path.contains(FILLED_IN) => continue,
            None => path.clone(),
        };
        let is_watched = is_usual(&path, ACTION_FILE) || usual.as_ref() == Some(&path);
        let is_about_moves = has_any(&path, &["action", "move", "out", "step", "direction"]);
        let is_named = names.iter().any(|(_, name)| name.text == stem_of(&path));
        if is_watched || has_any(&path, &["log", "debug", "requirements", "readme"]) {
            continue;
        }
        let cost = if is_about_moves || is_named {
            0
        } else {
            EVIDENT
        };
        files.push((cost, at(Some(path))));
    }
    let mut files = cheapest(files, MAX_FILES);
    let usual_cost = if files.is_empty() { 0 } else { 2 };
    files.push((usual_cost, at(usual)));
    files
}
