//! `similar`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_classroom::adopt::RECORD_FILE;
use mazearena_kit::similar::{SimilarPair, Starter, TeamSource, similar_pairs};
use mazearena_referee::bot::Source;
use mazearena_text::{BadInput, Columns, count, printable};

use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "It is a list for you to read, and changes no result.

Examples:
  mazearena similar teams
  mazearena similar teams last-year --starter skeleton")]
pub struct Args {
    /// A folder that holds a folder for each team, or the teams' own folders
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Code that every team was given, beyond the starters of `new`
    #[arg(long, value_name = "FOLDER")]
    starter: Vec<PathBuf>,
    /// The least similarity to list, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = share_parser)]
    threshold: f64,
    /// Print the pairs as JSON
    #[arg(long)]
    json: bool,
}

fn share_parser(text: &str) -> Result<f64, &'static str> {
    let share = text
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1")
}

pub fn run(args: &Args) -> Result<Ending> {
    let mut starter = Starter::built_in();
    for folder in &args.starter {
        fs::metadata(folder).map_err(|error| BadInput::at(folder, error))?;
        if !starter.add(folder) {
            return Err(BadInput::at(folder, "the starter has no source files").into());
        }
    }
    let mut paths = team_paths(&args.folders)?;
    paths.retain(|path| {
        !args
            .starter
            .iter()
            .any(|starter| is_same_place(path, starter))
    });
    let ids: Vec<String> = paths.iter().map(|path| Source::id_of(path)).collect();
    let mut teams = Vec::new();
    for (path, id) in paths.iter().zip(&ids) {
        let is_shared = ids.iter().filter(|other| *other == id).count() > 1;
        let id = if is_shared {
            printable(&path.to_string_lossy(), 500)
        } else {
            id.clone()
        };
        teams.push(TeamSource::read(id, path, &starter));
    }

    let pairs = similar_pairs(&teams, args.threshold);
    if args.json {
        output::print_json(&pairs)?;
    } else if !pairs.is_empty() {
        output::print(table_of(&pairs))?;
    }
    for team in teams.iter().filter(|team| !team.has_source()) {
        output::note(format_args!(
            "{} has no source files to compare.",
            team.id()
        ));
    }
    output::note(format_args!(
        "Of {}, {} at least {:.0}% alike.",
        count(teams.len(), "team"),
        if pairs.len() == 1 {
            "1 pair is".into()
        } else {
            format!("{} pairs are", pairs.len())
        },
        100.0 * args.threshold
    ));
    Ok(Ending::Done)
}

fn is_same_place(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).ok() == fs::canonicalize(b).ok()
}

/// A folder holds teams if it is the only one or `adopt` wrote it. So do several that each have
/// nothing but subfolders.
fn team_paths(folders: &[PathBuf]) -> Result<Vec<PathBuf>, BadInput> {
    let mut contents = Vec::new();
    for folder in folders {
        contents.push(visible_entries(folder)?);
    }
    let has_only_folders =
        |entries: &Vec<PathBuf>| entries.len() > 1 && entries.iter().all(|path| path.is_dir());
    let are_classes = folders.len() == 1 || contents.iter().all(has_only_folders);
    let mut paths = Vec::new();
    for (folder, entries) in folders.iter().zip(contents) {
        if are_classes || folder.join(RECORD_FILE).is_file() {
            paths.extend(
                entries
                    .into_iter()
                    .filter(|path| Source::could_be_a_bot(path)),
            );
        } else {
            paths.push(folder.clone());
        }
    }
    Ok(paths)
}

/// Sorted. A file has none.
fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, BadInput> {
    let unreadable = |error| BadInput::at(folder, error);
    let mut paths = Vec::new();
    if fs::metadata(folder).map_err(unreadable)?.is_dir() {
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if !entry.file_name().to_string_lossy().starts_with('.') {
                paths.push(entry.path());
            }
        }
    }
    paths.sort();
    Ok(paths)
}

fn table_of(pairs: &[SimilarPair]) -> Columns {
    let mut table = Columns::new([">Alike", "Team", "Team", "Most of all in"]);
    for pair in pairs {
        let place = match &pair.files {
            _ if pair.only_starter => "nothing but the starter".into(),
            _ if pair.identical => "every file: they are identical".into(),
            Some([first, second]) => printable(&format!("{first} and {second}"), 300),
            None => String::new(),
        };
        let [first, second] = pair.teams.clone();
        table.row([
            format!("{:.0}%", 100.0 * pair.similarity),
            first,
            second,
            place,
        ]);
    }
    table
}
