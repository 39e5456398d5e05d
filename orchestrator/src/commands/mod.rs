//! The command line. Each command has a module with its flags.

mod adopt;
pub mod check;
mod compare;
mod course;
mod demo;
mod events;
mod game;
mod logged_game;
mod map;
mod marks;
mod named_bots;
mod nats_flags;
mod new;
mod packages;
mod play;
mod reference;
mod replay;
mod retrace;
mod rule_flags;
mod similar;
mod solve;
mod submit;
mod upkeep;
mod verify;
#[cfg(feature = "fleet")]
mod worker;

use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use tracing::Level;

use crate::diagnostics;
use crate::exit::Ending;

/// Hosts fair, replayable matches between programming-game bots.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
#[command(after_help = "Examples:
  mazearena demo                                   watch a cup in the browser
  mazearena new my-bot --lang python               start a bot
  mazearena match my-bot house:shortest --watch    play it
  mazearena serve league.toml --data data          host a league

Exit status: 0 the job ran, 1 a check failed, 2 bad usage or input, 3 the host failed, 130 interrupted.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show a short cup of house bots in the browser; it needs no files
    #[command(after_help = "Example:\n  mazearena demo")]
    Demo(demo::Args),
    /// Play one match
    Match(play::Args),
    /// Play back, print or verify a match log
    Replay(replay::Args),
    /// Write a small working bot to start from
    New(new::Args),
    /// Try a bot, and explain what is wrong with it
    Check(check::Args),
    /// Rate one bot against another, on paired seeds
    Compare(compare::Args),
    /// Upload a bot to your class's site, and print its report
    Submit(submit::Args),
    /// Write or check a game of your own
    #[command(subcommand)]
    #[command(after_help = "Examples:\n  mazearena game new nim.py\n  mazearena game check nim.py")]
    Game(game::Command),
    /// Write the folder that a class starts from: an event file with a rubric and a fresh secret
    Init(upkeep::InitArgs),
    /// Make a class's submissions play, from a folder or a learning platform's download
    Adopt(adopt::Args),
    /// List the teams whose source is alike
    Similar(similar::Args),
    /// Install the Python packages that bots may use
    Packages(packages::Args),
    /// Try an event's bots and this host, and estimate how long the event will take
    Rehearse(events::rehearse::Args),
    /// Play an event to its end; run it again to resume
    Run(events::run::Args),
    /// Run as a daemon: play cups and leagues, and serve the site and the projector
    Serve(events::serve::Args),
    /// Play matches for `run --nats` and `serve --nats`, on this or any other machine
    #[cfg(feature = "fleet")]
    Worker(worker::Args),
    /// Show an event's standings and ratings
    #[command(after_help = "Example:\n  mazearena standings --data data --event final")]
    Standings(events::report::Args),
    /// List an event's matches
    #[command(after_help = "Example:\n  mazearena matches --data data --team team-3 --json")]
    Matches(events::report::MatchesArgs),
    /// Play what an event's rubric needs, and give each team's marks; run it again to resume
    Grade(marks::grade::Args),
    /// Write one file from which anyone can check a team's marks
    Appeal(marks::appeal::Args),
    /// Write statistics as CSV: a row for each team in each cycle
    #[command(after_help = "Example:\n  mazearena export --data data > results.csv")]
    Export(events::report::Args),
    /// Make a ruling, even while the event is being played
    Rule(events::rule::Args),
    /// Import a roster, issue or revoke tokens, and erase a team
    Teams(events::teams::Args),
    /// Re-simulate every match in a data folder, or check the marks in an appeal bundle
    Verify(verify::Args),
    /// Copy a data folder, even while it is being played into
    Backup(upkeep::BackupArgs),
    /// Write a finished event as a static web site
    Archive(upkeep::ArchiveArgs),
    /// Generate, check or convert a map
    #[command(subcommand)]
    #[command(
        after_help = "Examples:\n  mazearena map generate --style rooms -o rooms.json\n  mazearena map check rooms.json\n  mazearena map convert rooms.json rooms.csv"
    )]
    Map(map::Command),
    /// Find the exact answer to a map
    #[command(subcommand)]
    #[command(
        after_help = "Examples:\n  mazearena solve dragon dragon.txt\n  mazearena solve turrets castle.txt 7 --json"
    )]
    Solve(solve::Command),
    /// The course's bot: read the metadata, and write one action for each position
    Bot(course::BotArgs),
    /// The course's updater: apply action files to the metadata
    Update(course::UpdateArgs),
    /// The course's displayer: draw the metadata whenever it changes
    Display(course::DisplayArgs),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  mazearena completions bash > ~/.local/share/bash-completion/completions/mazearena"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the man page, or write one for every command
    #[command(after_help = "Example:\n  mazearena man --dir ~/.local/share/man/man1")]
    Man {
        /// Where to write the pages
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
    #[command(name = mazearena_referee::LIBRARY_HOST_COMMAND, hide = true)]
    LibraryHost { library: PathBuf },
}

impl Cli {
    pub fn run(self) -> Result<Ending> {
        match &self.command {
            Command::Serve(args) => diagnostics::start_daemon(args.log_format),
            #[cfg(feature = "fleet")]
            Command::Worker(args) => diagnostics::start_daemon(args.log_format),
            Command::Demo(_) | Command::Adopt(_) => diagnostics::start_plain(Level::WARN),
            _ => diagnostics::start_plain(Level::INFO),
        }
        match self.command {
            Command::Demo(args) => demo::run(&args),
            Command::Match(args) => play::run(&args),
            Command::Replay(args) => replay::run(&args),
            Command::New(args) => new::run(&args),
            Command::Compare(args) => compare::run(&args),
            Command::Check(args) => check::run(&args),
            Command::Submit(args) => submit::run(&args),
            Command::Game(command) => game::run(&command),
            Command::Adopt(args) => adopt::run(&args),
            Command::Similar(args) => similar::run(&args),
            Command::Packages(args) => packages::run(&args),
            Command::Rehearse(args) => events::rehearse::run(&args),
            Command::Run(args) => events::run::run(&args),
            Command::Serve(args) => events::serve::run(&args),
            #[cfg(feature = "fleet")]
            Command::Worker(args) => worker::run(&args),
            Command::Standings(args) => events::report::standings(&args),
            Command::Matches(args) => events::report::matches(&args),
            Command::Export(args) => events::report::export(&args),
            Command::Rule(args) => events::rule::run(&args),
            Command::Teams(args) => events::teams::run(&args),
            Command::Verify(args) => verify::run(&args),
            Command::Init(args) => upkeep::init(&args),
            Command::Grade(args) => marks::grade::run(&args),
            Command::Appeal(args) => marks::appeal::run(&args),
            Command::Backup(args) => upkeep::backup(&args),
            Command::Archive(args) => upkeep::archive(&args),
            Command::Map(command) => map::run(&command),
            Command::Solve(command) => solve::run(&command),
            Command::Bot(args) => course::bot(&args),
            Command::Update(args) => course::update(&args),
            Command::Display(args) => course::display(&args),
            Command::Completions { shell } => reference::completions(Cli::command(), shell),
            Command::Man { dir } => reference::man(Cli::command(), dir.as_deref()),
            Command::LibraryHost { library } => {
                mazearena_referee::serve_library(&library)?;
                Ok(Ending::Done)
            }
        }
    }
}
