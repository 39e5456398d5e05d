//! What a program asks to be told: the arguments that it declares, and its prompts.

use super::code::{Code, has_any, words};
use crate::source::{Token, TokenKind};

/// The functions of argparse, optparse and click that declare an argument.
const DECLARING_WORDS: [&str; 4] = ["add_argument", "add_option", "option", "argument"];
const MAX_ARGUMENTS: usize = 32;
/// The name for a bot that is told its name, by an argument or by its action file's name.
pub(super) const ANY_NAME: &str = "player";
/// The names of an argument that gives a bot its slot.
const SLOT_NAMES: [&str; 5] = ["id", "index", "idx", "slot", "bot_id"];

/// What an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The metadata, or a solver's map.
    Input,
    Output,
    /// The bot's own name.
    Name,
    /// How many turrets to place.
    Count,
}

/// One declared argument.
#[derive(Debug)]
pub(super) struct Argument {
    /// `None` if it is known by its place.
    pub flag: Option<String>,
    pub role: Option<Role>,
    pub is_required: bool,
    /// A value that will do: the first of its `choices`, or the first slot.
    pub choice: Option<String>,
}

/// The arguments that take a value, in order. No two have the same role.
pub(super) fn declared_arguments(code: &Code<'_>) -> Vec<Argument> {
    let declares = |tokens: &&[Token]| !calls(tokens).is_empty();
    // A module that is imported may have arguments of its own, for when it is run alone.
    let tokens = code
        .files
        .iter()
        .map(|file| &file.tokens[..])
        .find(declares);
    let mut arguments: Vec<Argument> = Vec::new();
    for call in calls(tokens.unwrap_or_default()) {
        let Some(mut argument) = read_call(call) else {
            continue;
        };
        if arguments.iter().any(|known| known.role == argument.role) {
            argument.role = None;
        }
        arguments.push(argument);
    }
    if arguments.is_empty() {
        arguments = long_flags(code);
    }
    for role in [Role::Input, Role::Output] {
        let is_missing = arguments.iter().all(|known| known.role != Some(role));
        let mut unknown = arguments.iter_mut().filter(|known| known.role.is_none());
        if is_missing
            && let Some(argument) =
                unknown.find(|known| known.is_required && known.choice.is_none())
        {
            argument.role = Some(role);
        }
    }
    arguments
}

/// The flags that a program spells out, as `"--maze"` or as getopt's `"maze="`.
fn long_flags(code: &Code<'_>) -> Vec<Argument> {
    let uses_getopt = code.has_any_word(&["getopt"]);
    let mut arguments: Vec<Argument> = Vec::new();
    for string in code.strings() {
        let for_getopt = string.strip_suffix('=').filter(|_| uses_getopt);
        let name = string.strip_prefix("--").or(for_getopt).unwrap_or_default();
        let role = role_in_words(name).filter(|_| !name.contains(' '));
        if role.is_some() && arguments.iter().all(|known| known.role != role) {
            arguments.push(Argument {
                flag: Some(format!("--{name}")),
                role,
                is_required: false,
                choice: None,
            });
        }
    }
    arguments
}

/// What a script asks for with `input("…")`, in order.
pub(super) fn prompts(code: &Code<'_>) -> Vec<Argument> {
    let runs = code.files.iter().flat_map(|file| file.tokens.windows(3));
    let asks = |run: &&[Token]| run[0].is("input") && run[1].is("(");
    let prompt_of = |run: &[Token]| {
        Some(Argument {
            flag: None,
            role: role_in_words(run[2].quoted()?),
            is_required: true,
            choice: None,
        })
    };
    runs.filter(asks)
        .filter_map(prompt_of)
        .take(MAX_ARGUMENTS)
        .collect()
}

pub(super) fn with_arguments(command: &[String], arguments: &[String]) -> Vec<String> {
    [command, arguments].concat()
}

/// The words for the `declared` arguments, with the value that `value_for` gives each role.
pub(super) fn fill_in(
    declared: &[Argument],
    value_for: impl Fn(Role) -> Option<String>,
) -> Vec<String> {
    let mut arguments = Vec::new();
    for argument in declared {
        let any_value = || match argument.role {
            Some(Role::Name) => ANY_NAME.into(),
            _ => argument.choice.clone().unwrap_or("1".into()),
        };
        let value = argument.role.and_then(&value_for);
        if let Some(value) = value.or_else(|| argument.is_required.then(any_value)) {
            arguments.extend(argument.flag.clone());
            arguments.push(value);
        }
    }
    arguments
}

/// A command that runs `command` and types the answers to its `prompts`, if it has any.
pub(super) fn typing_answers(
    prompts: &[Argument],
    command: &[String],
    value_for: impl Fn(Role) -> Option<String>,
) -> Option<Vec<String>> {
    let answers = fill_in(prompts, value_for);
    if answers.is_empty() {
        return None;
    }
    let quoted = |list: &[String]| shlex::try_join(list.iter().map(String::as_str)).ok();
    let line = format!(
        "printf '%s\\n' {} | {}",
        quoted(&answers)?,
        quoted(command)?
    );
    Some(words(&["sh", "-c", &line]))
}

/// What is between the brackets of each declaring call.
fn calls(tokens: &[Token]) -> Vec<&[Token]> {
    let mut calls = Vec::new();
    for (index, run) in tokens.windows(3).enumerate() {
        let is_declaring = DECLARING_WORDS.iter().any(|word| run[0].is(word));
        if is_declaring
            && run[1].is("(")
            && run[2].quoted().is_some()
            && calls.len() < MAX_ARGUMENTS
        {
            calls.push(up_to_closing_bracket(&tokens[index + 2..]));
        }
    }
    calls
}

fn up_to_closing_bracket(tokens: &[Token]) -> &[Token] {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        if token.is("(") {
            depth += 1;
        } else if token.is(")") && depth == 0 {
            return &tokens[..index];
        } else if token.is(")") {
            depth -= 1;
        }
    }
    tokens
}

/// The first string or word that a call gives for `keyword`.
fn value_of<'a>(call: &'a [Token], keyword: &str) -> Option<&'a str> {
    let start = call
        .windows(2)
        .position(|run| run[0].is(keyword) && run[1].is("="))?;
    let value = call[start + 2..]
        .iter()
        .find(|token| token.kind != TokenKind::Symbol)?;
    Some(&value.text)
}

fn read_call(call: &[Token]) -> Option<Argument> {
    let is_switch = value_of(call, "action").is_some_and(|action| action.starts_with("store_"));
    if is_switch {
        return None;
    }
    let names: Vec<&str> = call
        .iter()
        .take_while(|token| token.kind != TokenKind::Word)
        .filter_map(Token::quoted)
        .collect();
    let flag = names.first().filter(|name| name.starts_with('-'));
    let is_optional_place = matches!(value_of(call, "nargs"), Some("?" | "*"));
    let is_slot = |name: &&str| SLOT_NAMES.contains(&name.trim_start_matches('-'));
    if names.iter().any(is_slot) && value_of(call, "type") == Some("int") {
        return Some(Argument {
            flag: flag.map(|&flag| flag.to_owned()),
            role: None,
            is_required: true,
            choice: Some("0".into()),
        });
    }
    Some(Argument {
        flag: flag.map(|&flag| flag.to_owned()),
        role: role_of(call, &names),
        is_required: value_of(call, "required") == Some("True")
            || (flag.is_none() && !is_optional_place),
        choice: value_of(call, "choices").map(String::from),
    })
}

/// Goes by the surest sign first: its default, its names, its letter, and then its help.
fn role_of(call: &[Token], names: &[&str]) -> Option<Role> {
    let default = value_of(call, "default").unwrap_or_default();
    if default.ends_with(".json") {
        return Some(Role::Input);
    }
    let by_letter = |name: &&str| match *name {
        "-i" => Some(Role::Input),
        "-o" => Some(Role::Output),
        "-k" | "k" => Some(Role::Count),
        _ => None,
    };
    let all_names = [names, &[value_of(call, "dest").unwrap_or_default()]].concat();
    role_in_words(&all_names.join(" "))
        .or_else(|| names.iter().find_map(by_letter))
        .or_else(|| role_in_words(value_of(call, "help")?).filter(|_| default.is_empty()))
}

fn role_in_words(text: &str) -> Option<Role> {
    if has_any(
        text,
        &["output", "outfile", "out_", "--out", "action", "write"],
    ) {
        Some(Role::Output)
    } else if has_any(
        text,
        &[
            "input", "infile", "maze", "meta", "json", "map", "file", "read",
        ],
    ) {
        Some(Role::Input)
    } else if has_any(text, &["name", "team", "--bot", "player"]) {
        Some(Role::Name)
    } else if has_any(text, &["turret", "count"]) {
        Some(Role::Count)
    } else {
        None
    }
}
