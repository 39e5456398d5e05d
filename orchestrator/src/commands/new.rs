//! `new`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use mazearena_bots::starter;
use mazearena_bots::starter::{LANGUAGES, TRANSPORTS};
use mazearena_games::Game;
use mazearena_referee::rules::Rules;
use mazearena_text::BadInput;

use super::rule_flags::GameChoice;
use crate::exit::Ending;
use crate::output;
use crate::runtime::Workbench;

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
    #[command(flatten)]
    game: GameChoice,
}

pub fn run(args: &Args) -> Result<Ending> {
    let game = args.game.find()?;
    let files = starter::files(
        &args.lang.to_lowercase(),
        &args.transport.to_lowercase(),
        game,
        opening_action(args, game)?.as_deref(),
    )
    .map_err(|cause| BadInput(format!("{cause}; choose another --transport")))?;
    let paths: Vec<PathBuf> = files
        .iter()
        .map(|(name, _)| args.folder.join(name))
        .collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let cause = "this file exists already, so nothing was written; choose another folder";
        return Err(BadInput::at(taken, cause).into());
    }
    for (path, (_, text)) in paths.iter().zip(&files) {
        write_new(path, text).map_err(|error| BadInput::at(path, error))?;
    }
    output::print(format_args!(
        "Its strategy is in {}. Next:\n{}",
        paths[0].display(),
        next_commands(args, game)
    ))?;
    Ok(Ending::Done)
}

fn opening_action(args: &Args, game: &dyn Game) -> Result<Option<String>> {
    if game.outside().is_none() {
        return Ok(None);
    }
    let rules =
        Rules::read(game, &args.game.given()).map_err(|error| BadInput(error.to_string()))?;
    let bench = Workbench::without_signals()?;
    Ok(bench.games().opening_action(game, &rules)?)
}

pub fn write_new(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(text.as_bytes())
}

fn next_commands(args: &Args, game: &dyn Game) -> String {
    let bot = output::shell_word(&args.folder);
    let flag = args.game.as_flag();
    let best = format!(" house:{}", mazearena_bots::best(game));
    let rivals = best.repeat(game.description().seats.start() - 1);
    format!(
        "  mazearena check {bot}{flag}\n  \
         mazearena match {bot}{rivals}{flag} --watch\n  \
         mazearena compare {bot}{best}{flag}\n"
    )
}
