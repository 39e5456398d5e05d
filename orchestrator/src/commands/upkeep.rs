//! `init`, `backup` and `archive`

use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_classroom::upkeep;
use mazearena_games::Game;
use mazearena_referee::outside::GameLoader;
use mazearena_text::{BadInput, count};

use super::events::EventFlags;
use super::rule_flags::GameChoice;
use crate::exit::Ending;
use crate::progress::ProgressBar;
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena init spring-2027 --game maze")]
pub struct InitArgs {
    /// Where to put it. No file that is there is overwritten
    folder: PathBuf,
    #[command(flatten)]
    game: GameChoice,
}

#[derive(clap::Args)]
#[command(after_help = "To restore a backup, give it to any command as --data.

Example:
  mazearena backup backups/2027-04-09 --data data")]
pub struct BackupArgs {
    /// A new folder, for the copy
    folder: PathBuf,
    /// The data folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mazearena archive spring-final --data data --event final --anonymous"
)]
pub struct ArchiveArgs {
    /// A new folder, for the site
    folder: PathBuf,
    #[command(flatten)]
    event: EventFlags,
    /// Replace the teams' names and ids, in the logs too
    #[arg(long)]
    anonymous: bool,
}

pub fn init(args: &InitArgs) -> Result<Ending> {
    let game = args.game.find()?;
    let event = upkeep::init(&args.folder, game, &game_key(args, game)?)?;
    let file = output::shell_word(&event);
    let teams = output::shell_word(&args.folder.join("teams"));
    let data = output::shell_word(&args.folder.join("data"));
    let game_flag = args.game.as_flag();
    output::print(format_args!(
        "The rubric and a fresh secret are in {}. Next:\n  \
         mazearena teams import roster.csv --data {data}\n  \
         mazearena adopt submissions.zip --roster roster.csv --into {teams}{game_flag}\n  \
         mazearena grade {file} --data {data}\n",
        event.display()
    ))?;
    Ok(Ending::Done)
}

/// How the event file in the new folder names the game. Its paths start from that folder.
fn game_key(args: &InitArgs, game: &dyn Game) -> Result<String, BadInput> {
    let Some(path) = GameLoader::path_of(&args.game.game, Path::new("")) else {
        return Ok(game.description().name.into());
    };
    let absolute =
        |path: &Path| std::path::absolute(path).map_err(|error| BadInput::at(path, error));
    let (path, folder) = (absolute(&path)?, absolute(&args.folder)?);
    let key = match path.strip_prefix(&folder) {
        Ok(inside) => Path::new(".").join(inside),
        Err(_) => path,
    };
    Ok(key.to_string_lossy().into())
}

pub fn backup(args: &BackupArgs) -> Result<Ending> {
    let matches = count(upkeep::backup(&args.data, &args.folder)?, "match");
    output::print(format_args!(
        "Copied the data folder, with {matches}, to {}.\n",
        args.folder.display()
    ))?;
    Ok(Ending::Done)
}

pub fn archive(args: &ArchiveArgs) -> Result<Ending> {
    let (store, event) = args.event.open()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let mut bar = ProgressBar::new("matches");
    let written = upkeep::archive(
        &store,
        &event,
        &args.folder,
        args.anonymous,
        &mut |done, total| {
            bar.show(done as u64, total as u64, "");
            !cancellation.is_cancelled()
        },
    )?;
    drop(bar);
    let Some(matches) = written else {
        return Ok(Ending::Interrupted);
    };
    output::print(format_args!(
        "Archived {}. Open {} in a browser.\n",
        count(matches, "match"),
        args.folder.join("index.html").display()
    ))?;
    Ok(Ending::Done)
}
