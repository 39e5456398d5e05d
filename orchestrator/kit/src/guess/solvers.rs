//! Guesses how to start a program as a one-shot solver, and the form of map that it expects.

use mazearena_games::{Description, MapForm};
use mazearena_referee::bot::{Launch, MapOptions, inner_path};

use super::arguments::{
    Role, declared_arguments, fill_in, prompts, typing_answers, with_arguments,
};
use super::code::{Code, Cost, EVIDENT, words};
use super::file_names::{FILLED_IN, hard_coded_paths};

/// The `[map]` tables that are worth a try, apart from a hard-coded file.
pub(crate) fn map_options(code: &Code<'_>, game: &Description) -> Vec<(Cost, MapOptions)> {
    let skips_header = code.has_code(&["[", "3", ":", "]"]);
    let mut options = Vec::new();
    for (place, &form) in (0..).zip(game.map_forms) {
        let cost = match form {
            MapForm::Header if skips_header => 0,
            _ => 1 + 2 * place,
        };
        for (extra, final_newline) in [(0, None), (EVIDENT + 1, Some(false))] {
            let map = MapOptions {
                form: Some(form),
                final_newline,
                file: None,
            };
            options.push((cost + extra, map));
        }
    }
    options.sort_by_key(|(cost, _)| *cost);
    options
}

pub(super) fn as_solver(
    code: &Code<'_>,
    command: &[String],
    directory: &str,
    game: &Description,
) -> Vec<(Cost, Launch)> {
    let run_with = |arguments: &[&str]| with_arguments(command, &words(arguments));
    let count_cost = if code.takes_argument(2) {
        0
    } else {
        EVIDENT + 3
    };
    // Each is a cost, a command, and the map's file if that is hard-coded.
    let mut forms = vec![
        (count_cost, run_with(&["{map}", "{k}"]), None),
        (1, run_with(&["{map}"]), None),
    ];
    let value_for = |role| match role {
        Role::Input => Some("{map}".into()),
        Role::Count => Some("{k}".into()),
        Role::Output | Role::Name => None,
    };
    let declared = declared_arguments(code);
    if !declared.is_empty() {
        let arguments = fill_in(&declared, value_for);
        forms.insert(0, (0, with_arguments(command, &arguments), None));
    }
    forms.extend(typing_answers(&prompts(code), command, value_for).map(|typed| (3, typed, None)));
    if code.reads_stdin()
        && let Ok(line) = shlex::try_join(command.iter().map(String::as_str))
    {
        let redirected = format!("exec {line} < {{map}}");
        forms.push((4, words(&["sh", "-c", &redirected]), None));
    }
    let mut files = hard_coded_paths(code, &[".txt", ".json", ".in", ".dat", ".map"]);
    files.retain(|file| !file.contains(FILLED_IN) && inner_path("file", directory, file).is_ok());
    for (cost, file) in (5..8).zip(files) {
        forms.push((cost, command.to_vec(), Some(file)));
    }

    let mut launches = Vec::new();
    for (map_cost, map) in map_options(code, game) {
        for (cost, command, file) in forms.clone() {
            let map = MapOptions {
                file,
                ..map.clone()
            };
            launches.push((map_cost + cost, Launch::Once { command, map }));
        }
    }
    launches
}
