//! Lists the ways in which a bot that has no `bot.toml` might be run.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mazearena_referee::Failure;
use mazearena_referee::bot::{Entrant, InferenceScope, Launch};
use walkdir::WalkDir;

use super::attempt::Candidate;
use super::runner::Checker;
use crate::guess::{Guess, Start, Starts, cost_as_bot, find_programs, guesses_for};
use crate::source::{SourceTree, file_name};

/// The most programs that are considered, likeliest first.
const MAX_PROGRAMS: usize = 24;
/// The most programs and libraries that are taken from one build.
const MAX_OUTPUTS: usize = 4;
/// Where CMake and Cargo keep programs that are only part of their own work.
const WORKING_FOLDERS: [&str; 4] = ["CMakeFiles", "deps", "incremental", ".fingerprint"];

/// The candidates for `bot`, likeliest first. To learn what a project makes, this builds it.
pub(super) fn list(checker: &Checker<'_>, bot: &Entrant) -> Result<Vec<Candidate>, Failure> {
    let Some(folder) = checker.snapshots.folder(bot) else {
        return Ok(Vec::new());
    };
    let game = checker.game.description();
    let tree = SourceTree::read(&folder);
    let mut programs = find_programs(&tree, &folder, checker.game);
    if let Some(script) = named_script(bot) {
        programs.retain(|program| program.path == script);
    }
    programs.sort_by_cached_key(|program| cost_as_bot(program, game));
    programs.truncate(MAX_PROGRAMS);

    let mut candidates = Vec::new();
    for program in &programs {
        let program_cost = cost_as_bot(program, game);
        for start in &program.starts {
            for start in with_build_outputs(checker, bot, start)? {
                for (guess_cost, guess) in guesses_for(&program.code, &start, game) {
                    candidates.push(Candidate {
                        program: program.path.clone(),
                        program_cost,
                        guess_cost,
                        guess,
                    });
                }
            }
        }
    }
    candidates.sort_by_key(Candidate::cost);
    Ok(candidates)
}

/// The script that a user named on its own.
fn named_script(bot: &Entrant) -> Option<&str> {
    let script = bot.launch.command().get(1)?;
    (bot.to_infer == InferenceScope::Script).then(|| file_name(script))
}

/// `bot`, run as `guess` says.
pub(super) fn run_as(bot: &Entrant, guess: &Guess) -> Entrant {
    Entrant {
        launch: guess.launch.clone(),
        build: guess.build.clone(),
        directory: guess.directory.clone(),
        to_infer: InferenceScope::Nothing,
        ..bot.clone()
    }
}

/// `start` itself, or for a project, a start for each thing that its build makes.
fn with_build_outputs(
    checker: &Checker<'_>,
    bot: &Entrant,
    start: &Start,
) -> Result<Vec<Start>, Failure> {
    if start.starts != Starts::BuildOutput {
        return Ok(vec![start.clone()]);
    }
    let project = Entrant {
        build: start.build.clone(),
        directory: start.directory.clone(),
        ..bot.clone()
    };
    let Checker {
        host,
        snapshots,
        rules,
        cancellation,
        ..
    } = checker;
    let mut outputs = match snapshots.built_folder(host, &project, rules, cancellation)? {
        Some(built) => outputs_in(&built.join(&start.directory)),
        None => Vec::new(),
    };
    if outputs.is_empty() {
        // Its audition then shows what went wrong.
        outputs.push("bot".into());
    }
    let start_of = |(cost, output): (u32, String)| Start {
        cost,
        starts: if output.ends_with(".so") {
            Starts::Launch(Launch::Library {
                library: output,
                trusted: false,
            })
        } else {
            Starts::Command(vec![format!("./{output}")])
        },
        ..start.clone()
    };
    Ok((0..).zip(outputs).map(start_of).collect())
}

/// The programs and libraries beneath `folder`, as paths from it, the latest made first.
fn outputs_in(folder: &Path) -> Vec<String> {
    let is_working_folder = |path: &Path| {
        WORKING_FOLDERS.iter().any(|name| path.ends_with(name)) || path.ends_with("release/build")
    };
    let entries = WalkDir::new(folder)
        .follow_root_links(false)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_working_folder(entry.path()))
        .filter_map(Result::ok)
        .filter(|entry| entry.file_type().is_file() && is_linked_program(entry.path()));
    let mut outputs = Vec::new();
    for entry in entries {
        let made = entry.metadata().ok().and_then(|file| file.modified().ok());
        let inner = entry
            .path()
            .strip_prefix(folder)
            .ok()
            .and_then(Path::to_str);
        outputs.extend(inner.map(|path| (std::cmp::Reverse(made), path.to_owned())));
    }
    outputs.sort();
    let paths = outputs.into_iter().map(|(_, path)| path);
    paths.take(MAX_OUTPUTS).collect()
}

/// Whether a file is an ELF program or library, and not an object file.
fn is_linked_program(path: &Path) -> bool {
    const KIND_OFFSET: usize = 16;
    const OBJECT_FILE: u8 = 1;
    let mut header = [0; KIND_OFFSET + 1];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header.starts_with(b"\x7fELF") && header[KIND_OFFSET] != OBJECT_FILE
}
