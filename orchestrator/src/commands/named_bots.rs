//! Makes a bot that the command line names ready to play.

use std::convert::identity;
use std::path::Path;

use anyhow::{Result, bail};
use mazearena_kit::check::Checker;
use mazearena_referee::BadBot;
use mazearena_referee::bot::{Entrant, Launch, Source};

use crate::exit::Interrupted;

/// Takes a snapshot of the bot that `argument` names, and finds how to run it if it has no
/// `bot.toml`.
pub fn prepare(checker: &Checker<'_>, argument: &str) -> Result<Entrant> {
    let source = Source::find(argument, Path::new(""), checker.game)?;
    let bot = checker.prepare(&checker.snapshots.add(&source)?, &identity);
    if checker.cancellation.is_cancelled() {
        bail!(Interrupted);
    }
    let bot = bot?;
    refuse_if_broken(&bot, argument)?;
    if bot.launch != source.entrant.launch {
        tracing::info!(
            "{} has no bot.toml, so the way to run it was found by trial; `check` shows it",
            bot.id
        );
    }
    Ok(bot)
}

pub fn prepare_all(checker: &Checker<'_>, arguments: &[String]) -> Result<Vec<Entrant>> {
    let bots = arguments.iter().map(|argument| prepare(checker, argument));
    bots.collect()
}

/// Refuses a folder in which nothing could be run.
pub fn refuse_if_broken(bot: &Entrant, argument: &str) -> Result<(), BadBot> {
    match &bot.launch {
        Launch::Broken { reason } => Err(BadBot::at(Path::new(argument), reason)),
        _ => Ok(()),
    }
}
