//! The command line. Each command has a module with its flags.

mod course;
mod demo;
mod map;
mod play;
mod replay;
mod rule_flags;
mod solve;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{diagnostics, runtime};

/// How a command that ran came to its end.
pub enum Ending {
    Done,
    CheckFailed,
    Interrupted,
}

/// Hosts fair, replayable matches between programming-game bots.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a battle between house bots; it needs no files
    Demo(demo::Args),
    /// Play one match
    Match(play::Args),
    /// Play back, print or verify a match log
    Replay(replay::Args),
    /// Generate, check or convert a map
    #[command(subcommand)]
    Map(map::Command),
    /// Find the exact answer to a map
    #[command(subcommand)]
    Solve(solve::Command),
    /// The course's bot: read the metadata, and write one action for each position
    Bot(course::bot::Args),
    /// The course's updater: apply action files to the metadata
    Update(course::update::Args),
    /// The course's displayer: draw the metadata whenever it changes
    Display(course::display::Args),
    #[command(name = runtime::LIBRARY_HOST, hide = true)]
    LibraryHost { library: PathBuf },
}

impl Cli {
    pub fn run(self) -> Result<Ending> {
        diagnostics::start_plain();
        match self.command {
            Command::Demo(args) => demo::run(&args),
            Command::Match(args) => play::run(&args),
            Command::Replay(args) => replay::run(&args),
            Command::Map(command) => map::run(&command),
            Command::Solve(command) => solve::run(&command),
            Command::Bot(args) => course::bot::run(&args),
            Command::Update(args) => course::update::run(&args),
            Command::Display(args) => course::display::run(&args),
            Command::LibraryHost { library } => Ok(mazearena_referee::serve_library(&library).map(|()| Ending::Done)?),
        }
    }
}
