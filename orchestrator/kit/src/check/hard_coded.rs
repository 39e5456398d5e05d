//! Guesses what a bot has hard-coded, from the quoted words in its source.

use std::path::Path;

use mazearena_games::course::ViewKind;
use mazearena_referee::bot::FileOptions;
use mazearena_text::{MAX_CONFIG_BYTES, read_text};
use walkdir::WalkDir;

/// How many names are taken from a bot's source.
const MAX_NAMES: usize = 3;
const MAX_SOURCE_FILES: usize = 20;
/// How many of the guesses at who is who are also tried with a guessed action file.
const IDENTITIES_WITH_ACTION_FILE: usize = 2 + MAX_NAMES;
const SOURCE_EXTENSIONS: [&str; 7] = ["py", "js", "c", "cpp", "rb", "rs", "java"];
/// Quoted words that are the protocol's or the language's own.
const KNOWN_WORDS: &str = "name names pos status score bots bot coin screen step width height \
                           obstacles move stop eliminated up down left right wait type start end \
                           ready setup view you __main__ utf-8 store_true";
/// A quoted word is likelier to be a name if its line has one of these.
const SIGNS_OF_A_NAME: [&str; 6] = ["name", "me ", "bots", "team", "enemy", "rival"];

/// The quoted words in a bot's source that it may depend on.
#[derive(Default)]
pub(super) struct SourceHints {
    /// Those that are likeliest to be the names of bots, likeliest first.
    pub names: Vec<String>,
    /// The first that looks like an action file of the bot's own choosing.
    action_file: Option<String>,
}

impl SourceHints {
    pub fn read(folder: &Path) -> SourceHints {
        let source = read_source(folder);
        let action_file = code_lines(&source)
            .flat_map(quoted_words)
            .find(|word| is_own_action_file(word));
        SourceHints {
            names: likely_names(&source),
            action_file: action_file.map(String::from),
        }
    }

    /// The settings for a file bot that these hints suggest, simplest first.
    pub fn guess_file_options(&self) -> Vec<FileOptions> {
        let mut guesses = Vec::new();
        for view in [ViewKind::Solo, ViewKind::Battle] {
            guesses.push(FileOptions {
                view: Some(view),
                ..FileOptions::default()
            });
        }
        let identities = self.guess_identities();
        // The first sets nothing, and the bot has already failed that way.
        guesses.extend_from_slice(&identities[1..]);
        if let Some(file) = &self.action_file {
            for identity in identities.into_iter().take(IDENTITIES_WITH_ACTION_FILE) {
                guesses.push(FileOptions {
                    actions: Some(file.clone()),
                    ..identity
                });
            }
        }
        guesses.retain(|guess| guess.check().is_ok());
        guesses
    }

    /// The ways in which the bot may tell itself from its rival, starting with the usual one.
    fn guess_identities(&self) -> Vec<FileOptions> {
        let second_slot = FileOptions {
            slot: Some(1),
            ..FileOptions::default()
        };
        let mut identities = vec![FileOptions::default(), second_slot];
        for own in &self.names {
            identities.push(with_names(Some(own), None));
        }
        for rival in &self.names {
            identities.push(with_names(None, Some(rival)));
        }
        for own in &self.names {
            for rival in &self.names {
                if rival != own {
                    identities.push(with_names(Some(own), Some(rival)));
                }
            }
        }
        identities
    }
}

fn with_names(own: Option<&str>, rival: Option<&str>) -> FileOptions {
    FileOptions {
        own_name: own.map(String::from),
        rival_names: rival.map(|rival| vec![rival.into()]),
        ..FileOptions::default()
    }
}

/// The text of the bot's own source files, one after another.
fn read_source(folder: &Path) -> String {
    WalkDir::new(folder)
        .max_depth(2)
        .sort_by_file_name()
        .into_iter()
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file() && is_source_file(entry.path()))
        .take(MAX_SOURCE_FILES)
        .filter_map(|entry| read_text(entry.path(), MAX_CONFIG_BYTES).ok())
        .collect()
}

fn is_source_file(path: &Path) -> bool {
    let Some(extension) = path.extension() else {
        return false;
    };
    SOURCE_EXTENSIONS.iter().any(|&known| extension == known)
}

/// The lines that are not comments.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .filter(|line| !line.trim_start().starts_with(['#', '/']))
}

/// The short texts that a line has between quotation marks.
fn quoted_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\''])
        .skip(1)
        .step_by(2)
        .filter(|word| (2..=40).contains(&word.len()))
}

fn is_own_action_file(word: &str) -> bool {
    let is_template = word.contains(['{', '%']);
    word.ends_with(".txt") && word != ".txt" && word != "action.txt" && !is_template
}

fn could_be_name(word: &str) -> bool {
    let is_plain = word
        .chars()
        .all(|symbol| symbol.is_alphanumeric() || "_- ".contains(symbol));
    let is_known = KNOWN_WORDS.split(' ').any(|known| known == word);
    is_plain && !word.starts_with(['-', ' ']) && !is_known
}

fn likely_names(source: &str) -> Vec<String> {
    let mut likely = Vec::new();
    let mut others = Vec::new();
    for line in code_lines(source) {
        let lowercase = line.to_lowercase();
        let is_about_names = SIGNS_OF_A_NAME.iter().any(|sign| lowercase.contains(sign));
        for word in quoted_words(line) {
            if !could_be_name(word) || likely.contains(&word) || others.contains(&word) {
                continue;
            }
            if is_about_names {
                likely.push(word);
            } else {
                others.push(word);
            }
        }
    }
    let in_order = likely.into_iter().chain(others);
    in_order.take(MAX_NAMES).map(String::from).collect()
}
