//! Guesses the names that a bot has hard-coded for itself and its rival.

use super::code::{Code, Cost, cheapest, has_any, mentions};
use crate::source::{Token, TokenKind, stem_of};

const MAX_NAMES: usize = 8;
const MAX_NAME_BYTES: usize = 40;
pub(super) const SURE: Cost = 0;
const LIKELY: Cost = 12;
const POSSIBLE: Cost = 30;
/// Strings that are the protocol's or the language's own.
const KNOWN_WORDS: &str = "name names pos position status score bots bot coin screen step width \
    height obstacles move stop eliminated up down left right wait type start end ready setup view \
    you __main__ utf-8 utf8 store_true action actions input output maze maze_metadata metadata \
    log debug path result results requirements readme true false none time nt posix cls clear \
    wb rb ab";
const ABOUT_NAMES: [&str; 3] = ["name", "team", "nick"];
const ABOUT_BOTS: [&str; 4] = ["bot", "player", "agent", "mine"];
const ABOUT_RIVALS: [&str; 5] = ["enemy", "rival", "opponent", "other", "foe"];
/// Variables that hold who the bot is, and are too short to look for inside other words.
const SELF_WORDS: [&str; 6] = ["me", "us", "id", "my", "myself", "who"];
const NOT_ABOUT_WHO: [&str; 5] = ["file", "algo", "font", "window", "mode"];
const COMPARING_WORDS: [&str; 6] = ["in", "equals", "strcmp", "startswith", "is", "case"];

/// A string that may be a bot's name.
#[derive(Clone, Debug)]
pub(crate) struct LikelyName {
    pub text: String,
    /// Whether the code around it speaks of the rival.
    pub is_rivals: bool,
}

impl PartialEq for LikelyName {
    fn eq(&self, other: &LikelyName) -> bool {
        self.text == other.text
    }
}

/// The likeliest names in `code`, likeliest first.
pub(crate) fn likely_names(code: &Code<'_>) -> Vec<(Cost, LikelyName)> {
    let mut names = Vec::new();
    for line in code.lines() {
        let is_rivals = mentions(line, &ABOUT_RIVALS);
        for (index, token) in line.iter().enumerate() {
            let Some(string) = token.quoted() else {
                continue;
            };
            // In a battle, a bot writes to a file of its own name.
            let (cost, text) = if string.ends_with(".txt") {
                (SURE + 1, stem_of(string))
            } else {
                (cost_in_line(line, index), string)
            };
            let text = text.to_owned();
            names.push((cost, LikelyName { text, is_rivals }));
        }
    }
    if let Some(entry) = code.files.first() {
        let reads_own_name = code.has_any_word(&["__file__"]) || code.has_code(&["argv", "[", "0"]);
        let name = LikelyName {
            text: stem_of(&entry.path).into(),
            is_rivals: false,
        };
        names.push((if reads_own_name { LIKELY } else { POSSIBLE }, name));
    }
    let stored = stored_names(&code.tree.settings);
    for (cost, name) in &mut names {
        if stored.contains(&&*name.text) {
            *cost = SURE;
        }
    }
    names.extend(stored.iter().map(|&text| {
        let text = text.to_owned();
        (
            LIKELY + 2,
            LikelyName {
                text,
                is_rivals: false,
            },
        )
    }));
    // One letter is much more often a file's mode, or a symbol on a map.
    names.retain(|(cost, name)| {
        could_be_name(&name.text) && (name.text.len() > 1 || *cost <= SURE + 1)
    });
    cheapest(names, MAX_NAMES)
}

/// The values of keys such as `name` in a bot's settings, or in metadata that was left in its folder.
fn stored_names(json: &[Token]) -> Vec<&str> {
    let is_about_name = |run: &&[Token]| has_any(&run[0].text, &ABOUT_NAMES) && run[1].is(":");
    let runs = json.windows(3).filter(is_about_name);
    runs.filter_map(|run| run[2].quoted())
        .take(MAX_NAMES)
        .collect()
}

pub(crate) fn could_be_name(text: &str) -> bool {
    let is_plain = text
        .chars()
        .all(|symbol| symbol.is_alphanumeric() || "_-. ".contains(symbol));
    let is_known = KNOWN_WORDS
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(text));
    let is_file = text.ends_with(".json") || text.ends_with(".py");
    text.len() <= MAX_NAME_BYTES
        && text.starts_with(char::is_alphanumeric)
        && is_plain
        && !is_known
        && !is_file
}

/// How unlikely the string at `index` is to be a name, going by the rest of its line.
fn cost_in_line(line: &[Token], index: usize) -> Cost {
    let (before, after) = (&line[..index], &line[index + 1..]);
    let around = [before, after].concat();
    let is_about_names = mentions(&around, &ABOUT_NAMES) && !mentions(&around, &["__name__"]);
    let is_about_bots = mentions(&around, &ABOUT_BOTS) || mentions(&around, &ABOUT_RIVALS);
    match assigned_to(before) {
        Some("help" | "description" | "dest" | "metavar" | "encoding") => return POSSIBLE + 2,
        Some("default") if is_about_names => return SURE,
        Some(variable) if holds_a_name(variable) => return SURE,
        Some(_) => return POSSIBLE,
        _ => {}
    }
    let is_message = mentions(before, &["print", "raise", "log"]);
    if is_compared(before, after) && is_about_names {
        SURE
    } else if is_message {
        POSSIBLE + 2
    } else if is_about_names || is_about_bots || mentions(&around, &["pos"]) {
        LIKELY
    } else if is_compared(before, after) || is_first_argument_of_class(before) {
        LIKELY + 6
    } else {
        POSSIBLE + 1
    }
}

/// As in `Hunter("conan")`.
fn is_first_argument_of_class(before: &[Token]) -> bool {
    matches!(before, [.., class, bracket] if bracket.is("(") && class.text.starts_with(char::is_uppercase))
}

/// The variable or keyword that is being given a value, at the end of these tokens.
fn assigned_to(before: &[Token]) -> Option<&str> {
    let target = match before {
        [.., variable, colon, _type, equals] if colon.is(":") && equals.is("=") => variable,
        [.., variable, equals] if equals.is("=") => variable,
        _ => return None,
    };
    (target.kind == TokenKind::Word).then_some(&target.text)
}

/// Whether a variable is like `my_name` or `enemy`, and unlike `bot_colour` or `file_name`.
fn holds_a_name(variable: &str) -> bool {
    let variable = variable.to_lowercase();
    let plain = variable.trim_end_matches(|symbol: char| !symbol.is_alphabetic());
    let plain = plain.trim_end_matches("_id");
    let mut endings = [&ABOUT_NAMES[..], &ABOUT_BOTS, &ABOUT_RIVALS]
        .into_iter()
        .flatten();
    let is_about_who = endings.any(|ending| plain.ends_with(ending)) || plain.starts_with("name");
    (is_about_who && !has_any(plain, &NOT_ABOUT_WHO)) || SELF_WORDS.contains(&plain)
}

fn is_compared(before: &[Token], after: &[Token]) -> bool {
    let has_operator = |tokens: &[Token]| match tokens {
        [first, second] => (first.is("=") || first.is("!")) && second.is("="),
        _ => false,
    };
    let last_two = &before[before.len().saturating_sub(2)..];
    let next_two = &after[..after.len().min(2)];
    let is_comparing = |token: &Token| COMPARING_WORDS.iter().any(|word| token.is(word));
    has_operator(last_two)
        || has_operator(next_two)
        || last_two.iter().chain(next_two).any(is_comparing)
}
