//! Guesses how to start a program as a file bot.

use mazearena_referee::bot::Launch;

use super::arguments::{
    ANY_NAME, Role, declared_arguments, fill_in, prompts, typing_answers, with_arguments,
};
use super::code::{Code, Cost, EVIDENT, words};
use super::file_options::file_options;

pub(super) fn as_file_bot(
    code: &Code<'_>,
    command: &[String],
    directory: &str,
) -> Vec<(Cost, Launch)> {
    let declared = declared_arguments(code);
    let prompts = prompts(code);
    let needs_name = declared
        .iter()
        .chain(&prompts)
        .any(|argument| argument.role == Some(Role::Name) && argument.is_required);
    let mut launches = Vec::new();
    for (options_cost, mut files) in file_options(code, directory) {
        if needs_name {
            files.own_name.get_or_insert(ANY_NAME.into());
        }
        let value_for = |role| match role {
            Role::Input => Some("{metadata}".into()),
            Role::Output => Some("{actions}".into()),
            Role::Name => files.own_name.clone(),
            Role::Count => None,
        };
        let mut forms = undeclared_file_arguments(code, files.own_name.as_deref());
        if !declared.is_empty() {
            forms.iter_mut().for_each(|(cost, _)| *cost += EVIDENT + 3);
            forms.push((0, fill_in(&declared, value_for)));
            // For the course's updater the actions are the input, and some bots copy its flags.
            let swapped = fill_in(&declared, |role| match role {
                Role::Input => value_for(Role::Output),
                Role::Output => value_for(Role::Input),
                other => value_for(other),
            });
            forms.push((EVIDENT + 1, swapped));
        }
        let launch = |command| Launch::Files {
            command,
            files: files.clone(),
        };
        for (arguments_cost, arguments) in forms {
            let cost = options_cost + arguments_cost;
            let command = with_arguments(command, &arguments);
            launches.push((cost, launch(command.clone())));
            if let Some(typed) = typing_answers(&prompts, &command, value_for) {
                launches.push((cost + 1, launch(typed)));
            }
        }
    }
    launches
}

/// The usual arguments of a file bot that picks them out for itself.
fn undeclared_file_arguments(code: &Code<'_>, own_name: Option<&str>) -> Vec<(Cost, Vec<String>)> {
    let usual = words(&["-i", "{metadata}", "-o", "{actions}"]);
    let by_place = words(&["{metadata}", "{actions}"]);
    let goes_by_place = code.takes_argument(1) && !code.has_string("-i");
    let mut forms = if goes_by_place {
        vec![(0, by_place.clone()), (EVIDENT + 1, usual)]
    } else {
        vec![(0, usual), (2 * EVIDENT + 3, by_place.clone())]
    };
    if let Some(name) = own_name.filter(|_| goes_by_place) {
        let name = words(&[name]);
        forms.push((2, [by_place, name.clone()].concat()));
        forms.push((4, name));
    }
    forms.push((3 * EVIDENT, Vec::new()));
    forms
}
