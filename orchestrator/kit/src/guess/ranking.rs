//! How likely a program is to be the bot, and not one of the tools that were handed in with it.

use mazearena_games::{Description, Protocol};

use super::code::{Cost, has_any};
use super::program::Program;
use crate::source::stem_of;

/// A program that costs this much is tried only while no other has played.
pub(crate) const UNLIKE_A_BOT: Cost = 50;

const BOT_NAMES: [&str; 7] = ["bot", "main", "solve", "agent", "player", "final", "robot"];
const TOOL_NAMES: [&str; 12] = [
    "update", "display", "generat", "render", "draw", "visual", "viewer", "test", "util", "helper",
    "config", "bench",
];
/// Whole words of a path that mark an earlier version, or somebody else's example.
const OLD_WORDS: [&str; 14] = [
    "old", "older", "backup", "bak", "copy", "draft", "prev", "previous", "legacy", "archive",
    "sample", "example", "examples", "template",
];
const GRAPHICS: [&str; 4] = ["pygame", "tkinter", "turtle", "curses"];
/// How many numbered versions are told apart.
const LATEST_VERSION: Cost = 4;

pub(crate) fn cost_as_bot(program: &Program<'_>, game: &Description) -> Cost {
    let depth = program.path.matches('/').count() as Cost;
    program.cost + depth + cost_of_name(&program.path) + cost_of_code(program, game)
}

fn cost_of_name(path: &str) -> Cost {
    let stem = stem_of(path);
    let mut cost = if has_any(stem, &TOOL_NAMES) {
        UNLIKE_A_BOT
    } else if has_any(stem, &BOT_NAMES) {
        0
    } else {
        3
    };
    let lowercase = path.to_lowercase();
    let mut path_words = lowercase.split(|symbol: char| !symbol.is_alphabetic());
    if path_words.any(|word| OLD_WORDS.contains(&word)) {
        cost += 15;
    }
    // Of `bot_v1` and `bot_v2`, the second is likelier, and so is a name with no number.
    let digits: String = path.chars().filter(char::is_ascii_digit).collect();
    if let Some(version) = digits.chars().last().and_then(|last| last.to_digit(10)) {
        cost += LATEST_VERSION.saturating_sub(version);
    }
    cost
}

fn cost_of_code(program: &Program<'_>, game: &Description) -> Cost {
    let code = &program.code;
    if code.files.is_empty() {
        return 0;
    }
    let mut cost = 0;
    if code.has_any_word(&GRAPHICS) {
        cost += 10;
    }
    let speaks_protocol = code.mentions(&["ready"]) && code.reads_stdin();
    if game.offers(Protocol::CourseFiles) && !speaks_protocol {
        if !code.mentions(&["left"]) {
            cost += UNLIKE_A_BOT;
        }
        if !code.mentions(&["coin", "values"]) {
            cost += 20;
        }
    }
    cost
}
