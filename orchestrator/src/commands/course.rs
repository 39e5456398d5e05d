//! `bot`, `update` and `display`: the course's three programs.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use mazearena_course::{Displayer, UpdaterOptions, run_bot, run_updater};
use mazearena_games::maze;

use super::rule_flags::{seed_parser, time_parser};
use crate::exit::Ending;
use crate::{output, runtime};

const CLEAR_SCREEN: &str = "\x1b[H\x1b[J";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena bot -i maze_metadata.json -o action.txt")]
pub struct BotArgs {
    /// The metadata to follow
    #[arg(short = 'i', long, value_name = "METADATA")]
    input: PathBuf,
    /// The action file to add lines to
    #[arg(short = 'o', long, value_name = "ACTIONS")]
    output: PathBuf,
    /// Which of a battle's bots to be [default: the one that the action file is named after, else
    /// the first]
    #[arg(long)]
    name: Option<String>,
}

pub fn bot(args: &BotArgs) -> Result<Ending> {
    run_bot(&args.input, &args.output, args.name.as_deref())?;
    Ok(Ending::Done)
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena update -i action.txt -o maze_metadata.json
  mazearena update -i conan.txt -i goku.txt -o maze_metadata.json --wait-screen")]
pub struct UpdateArgs {
    /// An action file; give one for each bot of a battle
    #[arg(short = 'i', long, value_name = "ACTIONS", required = true, num_args = 1..)]
    input: Vec<PathBuf>,
    /// The metadata to keep up to date
    #[arg(short = 'o', long, value_name = "METADATA")]
    output: PathBuf,
    /// Exit after this many steps of this run
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The source of new coins [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
    /// What a move onto a rival does
    #[arg(long, default_value = "share", value_parser = ["share", "block", "eliminate"])]
    collision: String,
    /// In a battle, how long the other bots have once one has answered
    #[arg(long, value_name = "T", default_value = "1s", value_parser = time_parser)]
    move_time: Duration,
    /// A pause after each step
    #[arg(long, value_name = "T", default_value = "0s", value_parser = time_parser)]
    delay: Duration,
    /// After each step, set `screen` to false and wait for the displayer to set it true
    #[arg(long)]
    wait_screen: bool,
}

pub fn update(args: &UpdateArgs) -> Result<Ending> {
    let rules = maze::Rules {
        collision: serde_json::from_value(args.collision.as_str().into())?,
        coins: 0,
    };
    run_updater(&UpdaterOptions {
        action_files: &args.input,
        metadata_file: &args.output,
        steps: args.steps,
        seed: args.seed.unwrap_or_else(runtime::fresh_seed),
        rules,
        move_time: args.move_time,
        delay: args.delay,
        waits_for_screen: args.wait_screen,
    })?;
    Ok(Ending::Done)
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena display -i maze_metadata.json")]
pub struct DisplayArgs {
    /// The metadata to draw
    #[arg(short = 'i', long, value_name = "METADATA")]
    input: PathBuf,
    /// Draw it once and exit
    #[arg(long)]
    once: bool,
}

pub fn display(args: &DisplayArgs) -> Result<Ending> {
    let is_terminal = io::stdout().is_terminal();
    let clear = if is_terminal && !args.once {
        CLEAR_SCREEN
    } else {
        ""
    };
    mazearena_replay::terminal::enable_escapes();
    let mut displayer = Displayer::new(&args.input, is_terminal);
    for pictures_shown in 0.. {
        let picture = displayer.next_picture()?;
        let step = picture.step.unwrap_or(pictures_shown);
        output::print(format_args!("{clear}Step {step}\n{}", picture.text))?;
        if args.once {
            break;
        }
    }
    Ok(Ending::Done)
}
