//! `init`, `backup` and `archive`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_classroom::upkeep;
use mazearena_games::DEFAULT_GAME;
use mazearena_text::{BadInput, count};

use super::events::EventFlags;
use crate::exit::Ending;
use crate::progress::ProgressBar;
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena init spring-2027 --game maze")]
pub struct InitArgs {
    /// Where to put it. No file that is there is overwritten
    folder: PathBuf,
    /// The game that the class plays
    #[arg(long, default_value = DEFAULT_GAME)]
    game: String,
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
    let game = mazearena_games::find(&args.game).map_err(BadInput)?;
    let event = upkeep::init(&args.folder, game)?;
    let file = output::shell_word(&event);
    let teams = output::shell_word(&args.folder.join("teams"));
    let data = output::shell_word(&args.folder.join("data"));
    let game_flag = match game.description().name {
        DEFAULT_GAME => String::new(),
        name => format!(" --game {name}"),
    };
    output::print(format_args!(
        "The rubric and a fresh secret are in {}. Next:\n  \
         mazearena teams import roster.csv --data {data}\n  \
         mazearena adopt submissions.zip --roster roster.csv --into {teams}{game_flag}\n  \
         mazearena grade {file} --data {data}\n",
        event.display()
    ))?;
    Ok(Ending::Done)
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
