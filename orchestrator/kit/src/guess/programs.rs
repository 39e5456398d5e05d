//! Lists the programs in a bot's folder.

use std::path::Path;

use mazearena_games::Game;
use mazearena_referee::bot::manifest::MANIFEST_NAMES;
use mazearena_referee::bot::{Launch, Source};

use super::code::{Code, words};
use super::program::{Program, Start, Starts, as_argument};
use super::{compiled, scripts};
use crate::source::{SourceTree, file_name, folder_of};

/// A library or a jar may have been built from the source beside it, and be out of date.
const PREBUILT_COST: u32 = 50;

/// Every program in `tree`, which was read from `folder`.
pub(crate) fn find_programs<'a>(
    tree: &'a SourceTree,
    folder: &Path,
    game: &dyn Game,
) -> Vec<Program<'a>> {
    let mut programs = Vec::new();
    programs.extend(scripts::find(tree));
    programs.extend(compiled::find(tree));
    programs.extend(tree.paths.iter().filter_map(|path| prebuilt(path, tree)));
    for manifest in tree.named(&MANIFEST_NAMES) {
        if let Some(described) = described(manifest, tree, folder, game) {
            // Its author has said how to run what is in that folder.
            let inside = format!("{}/", folder_of(manifest));
            programs.retain(|program| !program.path.starts_with(&inside));
            programs.push(described);
        }
    }
    // In a command, a name with braces could be taken for a placeholder.
    programs.retain(|program| !program.path.contains(['{', '\\']));
    programs
}

/// The bot that a `bot.toml` in a subfolder describes.
fn described<'a>(
    manifest: &str,
    tree: &'a SourceTree,
    folder: &Path,
    game: &dyn Game,
) -> Option<Program<'a>> {
    let subfolder = folder_of(manifest);
    let bot = Source::of_upload(&folder.join(subfolder), game)
        .ok()?
        .entrant;
    let directory = format!("{subfolder}/{}", bot.directory);
    let start = Start {
        build: bot.build,
        ..Start::in_directory(directory.trim_matches('/'), Starts::Launch(bot.launch))
    };
    Some(Program {
        path: manifest.into(),
        code: Code::none(tree),
        cost: 0,
        starts: vec![start],
    })
}

fn prebuilt<'a>(path: &str, tree: &'a SourceTree) -> Option<Program<'a>> {
    let name = file_name(path);
    let starts = if name.ends_with(".so") {
        Starts::Launch(Launch::Library {
            library: name.into(),
            trusted: false,
        })
    } else if name.ends_with(".jar") {
        Starts::Command(words(&["java", "-jar", &as_argument(name)]))
    } else {
        return None;
    };
    Some(Program {
        path: path.into(),
        code: Code::none(tree),
        cost: PREBUILT_COST,
        starts: vec![Start::in_directory(folder_of(path), starts)],
    })
}
