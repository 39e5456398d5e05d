//! `game new` and `game check`

use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_bots::starter;
use mazearena_kit::check::Severity;
use mazearena_kit::game_check::{GameChecker, GameFinding, GameReport, TableStatistics};
use mazearena_referee::bot::Source;
use mazearena_referee::outside::LoadError;
use mazearena_text::{BadInput, Columns, count};

use super::new::write_new;
use super::rule_flags::Settings;
use crate::exit::Ending;
use crate::output;
use crate::runtime::Workbench;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a small working game to start from
    #[command(after_help = "Example:\n  mazearena game new nim.py")]
    New {
        /// Where to put it. Its stem is the game's name
        #[arg(value_name = "FILE.py")]
        file: PathBuf,
    },
    /// Play a game many times at random, and explain what is wrong with it
    Check(CheckArgs),
}

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if it finds an error, and 0 if it finds only warnings.

Examples:
  mazearena game check nim.py
  mazearena game check openspiel:kuhn_poker --set python=venv --json"
)]
pub struct CheckArgs {
    /// FILE.py, a folder, openspiel:NAME or pettingzoo:MODULE
    game: String,
    #[command(flatten)]
    settings: Settings,
    /// The most matches to play. None begins after 20 seconds
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    matches: u64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(command: &Command) -> Result<Ending> {
    match command {
        Command::New { file } => new(file),
        Command::Check(args) => check(args),
    }
}

fn new(file: &Path) -> Result<Ending> {
    if file.extension().is_none_or(|suffix| suffix != "py") {
        return Err(BadInput::at(file, "a game's file must end in .py; add that").into());
    }
    if file.symlink_metadata().is_ok() {
        let cause = "this file exists already, so nothing was written; choose another name";
        return Err(BadInput::at(file, cause).into());
    }
    write_new(file, starter::GAME).map_err(|error| BadInput::at(file, error))?;
    let game = output::shell_word(file);
    output::print(format_args!(
        "The game is in {}. Next:\n  \
         mazearena game check {game}\n  \
         mazearena match house:random house:random --game {game} --watch\n  \
         mazearena new my-bot --game {game}\n",
        file.display()
    ))?;
    Ok(Ending::Done)
}

fn check(args: &CheckArgs) -> Result<Ending> {
    let bench = Workbench::new()?;
    let report = match examine(args, &bench) {
        Err(_) if bench.cancellation.is_cancelled() => return Ok(Ending::Interrupted),
        report => report?,
    };
    if args.json {
        output::print_json(&report)?;
    } else {
        output::print(describe(&report))?;
    }
    if report.passed {
        Ok(Ending::Done)
    } else {
        Ok(Ending::CheckFailed)
    }
}

fn examine(args: &CheckArgs, bench: &Workbench) -> Result<GameReport> {
    let loader = bench.games();
    let game = match loader.find_outside(&args.game, Path::new(""), &args.settings.given()) {
        Ok(game) => game,
        Err(LoadError::Other(failure)) => return Err(failure.into()),
        Err(LoadError::Game(fault)) => {
            let name = Source::id_of(Path::new(&args.game));
            let findings = vec![GameFinding::error(&fault)];
            return Ok(GameReport::new(&name, findings, Vec::new()));
        }
    };
    let checker = GameChecker {
        loader,
        game: &game.facts,
        rules: &args.settings.rules(game)?,
        matches: args.matches,
    };
    Ok(checker.check()?)
}

fn describe(report: &GameReport) -> String {
    let mut text = String::new();
    for table in &report.tables {
        text += &describe_table(table);
    }
    for finding in &report.findings {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        text += &format!("{level}: {}\nhelp: {}\n\n", finding.problem, finding.advice);
    }
    let verdict = super::check::verdict(report.passed, report.findings.len());
    format!("{text}{} {verdict}.\n", report.game)
}

fn describe_table(table: &TableStatistics) -> String {
    let mut seats = Columns::new([">Seat", ">First places", ">95% interval", ">Mean score"]);
    for (seat, bias) in table.seat_bias.iter().enumerate() {
        seats.row([
            seat.to_string(),
            format!("{:.0}%", 100.0 * bias.share),
            format!("{:.0}% to {:.0}%", 100.0 * bias.low, 100.0 * bias.high),
            format!("{:.2}", bias.mean_score),
        ]);
    }
    format!(
        "{} at random with {}, and {}. They lasted {} to {} steps, with a median of {}.\n{seats}\n",
        count(table.matches, "match"),
        count(table.seats, "seat"),
        count(table.draws, "draw"),
        table.steps.shortest,
        table.steps.longest,
        table.steps.median
    )
}
