//! Something in a bot's folder that can be run, and so may be the bot.

use mazearena_referee::bot::Launch;

use super::code::{Code, Cost};
use crate::source::folder_of;

/// Something that can be run.
pub(crate) struct Program<'a> {
    /// The file that stands for it: its script, its Makefile, or the source that has its `main`.
    pub path: String,
    pub code: Code<'a>,
    /// How unlikely it is to be the bot, apart from what its code shows.
    pub cost: Cost,
    pub starts: Vec<Start>,
}

/// One way to start a program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Start {
    pub cost: Cost,
    /// The subfolder in which it is built and run.
    pub directory: String,
    pub build: Vec<String>,
    pub starts: Starts,
}

/// What is started.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Starts {
    /// This command, with arguments that are still to be guessed.
    Command(Vec<String>),
    /// Whatever programs and libraries the build leaves.
    BuildOutput,
    /// Exactly this.
    Launch(Launch),
}

impl Start {
    /// The likeliest start of a program that needs no build.
    pub(super) fn in_directory(directory: &str, starts: Starts) -> Start {
        Start {
            cost: 0,
            directory: directory.into(),
            build: Vec::new(),
            starts,
        }
    }
}

/// `path` as seen from `directory`, if it is beneath that.
pub(super) fn beneath<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    if directory.is_empty() {
        return Some(path);
    }
    path.strip_prefix(directory)?.strip_prefix('/')
}

/// The way from `directory` to `path`, both of which are in the bot's folder.
pub(super) fn seen_from(directory: &str, path: &str) -> String {
    match beneath(path, directory) {
        Some(inner) => inner.into(),
        None => format!("../{}", seen_from(folder_of(directory), path)),
    }
}

/// A file's path as an argument, which no program will take for an option.
pub(super) fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@']) {
        format!("./{path}")
    } else {
        path.into()
    }
}
