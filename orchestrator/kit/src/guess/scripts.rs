//! The scripts in a bot's folder, and the places from which each might be run.

use super::code::{Code, Cost, has_any, words};
use super::program::{Program, Start, Starts, as_argument, beneath};
use crate::source::{Language, SourceFile, SourceTree, file_name, folder_of};

const FROM_ABOVE_COST: Cost = 16;
const AS_MODULE_COST: Cost = 14;
/// A script that another imports is a module, unless it also has a part that runs on its own.
const MODULE_COST: Cost = 50;
const IMPORTED_SCRIPT_COST: Cost = 8;
/// A shell script most often only starts a program that is found anyway, or several at once.
const SHELL_COST: Cost = 50;

pub(super) fn find(tree: &SourceTree) -> Vec<Program<'_>> {
    let mut programs = Vec::new();
    for script in &tree.sources {
        let Some(interpreter) = script.language.interpreter() else {
            continue;
        };
        if script.tokens.is_empty() || file_name(&script.path) == "setup.py" {
            continue;
        }
        programs.push(Program {
            path: script.path.clone(),
            code: Code {
                files: tree.with_imports(script),
                tree,
            },
            cost: cost_as_entry_point(script, tree),
            starts: starts_of(script, interpreter),
        });
    }
    programs
}

fn cost_as_entry_point(script: &SourceFile, tree: &SourceTree) -> Cost {
    let is_test = |file: &SourceFile| has_any(file_name(&file.path), &["test"]);
    let mut importers = tree.sources.iter().filter(|other| other.imports(script));
    let is_imported = importers.any(|importer| !is_test(importer));
    if script.language == Language::Shell {
        SHELL_COST
    } else if !is_imported {
        0
    } else if script.has_code(&["__name__", "=", "="]) {
        IMPORTED_SCRIPT_COST
    } else {
        MODULE_COST
    }
}

/// Its own folder first, and then each folder above, where its author may have run it.
fn starts_of(script: &SourceFile, interpreter: &str) -> Vec<Start> {
    let start = |directory: &str, cost, arguments: &[&str]| Start {
        cost,
        ..Start::in_directory(
            directory,
            Starts::Command(words(&[&[interpreter], arguments].concat())),
        )
    };
    let mut directory = folder_of(&script.path);
    let mut starts = vec![start(
        directory,
        0,
        &[&as_argument(file_name(&script.path))],
    )];
    for level in 0..3 {
        if directory.is_empty() {
            break;
        }
        directory = folder_of(directory);
        let inner = beneath(&script.path, directory).unwrap_or_default();
        starts.push(start(
            directory,
            FROM_ABOVE_COST + level,
            &[&as_argument(inner)],
        ));
        // Only in this way does Python find a package that the script is itself part of.
        if let Some(module) = inner.strip_suffix(".py") {
            let module = module.replace('/', ".");
            starts.push(start(directory, AS_MODULE_COST + level, &["-m", &module]));
        }
    }
    starts
}
