//! `new`

use std::fs;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use mazearena_bots::starter;
use mazearena_bots::starter::{LANGUAGES, TRANSPORTS};
use mazearena_games::DEFAULT_GAME;
use mazearena_text::BadInput;

use super::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena new my-bot --lang python
  mazearena new my-robot --lang rust --game brains --transport library")]
pub struct Args {
    /// Where to put it. No file that is there is overwritten
    folder: PathBuf,
    /// Its language
    #[arg(long, default_value = LANGUAGES[0], value_parser = LANGUAGES, ignore_case = true)]
    lang: String,
    /// How it talks to the referee
    #[arg(long, default_value = TRANSPORTS[0], value_parser = TRANSPORTS, ignore_case = true)]
    transport: String,
    /// The game that it plays
    #[arg(long, default_value = DEFAULT_GAME)]
    game: String,
}

pub fn run(args: &Args) -> Result<Ending> {
    let game = mazearena_games::find(&args.game).map_err(BadInput)?;
    let files = starter::files(
        &args.lang.to_lowercase(),
        &args.transport.to_lowercase(),
        game,
    )
    .map_err(|cause| BadInput(format!("{cause}; choose another --transport")))?;
    let paths: Vec<PathBuf> = files
        .iter()
        .map(|(name, _)| args.folder.join(name))
        .collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(BadInput::at(
            taken,
            "this file exists already, so nothing was written; choose another folder",
        )
        .into());
    }
    for (path, (_, text)) in paths.iter().zip(&files) {
        let created = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create_new(path));
        created
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| BadInput::at(path, error))?;
    }
    let flag = if game.description().name == DEFAULT_GAME {
        String::new()
    } else {
        format!(" --game {}", game.description().name)
    };
    let bot = output::shell_word(&args.folder) + &flag;
    let best = mazearena_bots::names(game.description().name)
        .last()
        .unwrap_or_default();
    output::print(format_args!(
        "Its strategy is in {}. Next:\n  mazearena check {bot}\n  mazearena match {bot} --watch\n  mazearena compare {bot} house:{best}\n",
        paths[0].display()
    ))?;
    Ok(Ending::Done)
}
