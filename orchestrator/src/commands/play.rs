//! `match`

use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_referee::PlayedMatch;
use mazearena_referee::bot::Launch;
use mazearena_referee::log::{FileSink, MatchResult, MemorySink, Sink};
use mazearena_replay::{summary, terminal};

use super::named_bots;
use super::rule_flags::RuleFlags;
use crate::exit::Ending;
use crate::runtime::Workbench;
use crate::{log_files, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena match teams/a teams/b --map maze.json --watch
  mazearena match bot.py house:shortest --seed 7 --set collision=block --json")]
pub struct Args {
    /// house:NAME, a folder, a .py file, a shared library or an http:// URL
    #[arg(required = true, value_name = "BOT")]
    bots: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Load library bots into this process: much faster, with no sandbox and no protection from a
    /// crash or a hang
    #[arg(long)]
    trust: bool,
    /// Where to write the log, compressed if it ends in .zst [default: a new file in your state
    /// folder]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Show the match in the terminal as it is played
    #[arg(long)]
    watch: bool,
    /// Show the end of every bot's stderr, not only of those that made faults
    #[arg(long)]
    stderr: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Ending> {
    let bench = Workbench::new()?;
    let (game, rules) = args.rules.rules(&bench)?;
    let checker = bench.checker(game, &rules, args.bots.len() == 1);
    let mut bots = named_bots::prepare_all(&checker, &args.bots)?;
    for bot in &mut bots {
        if let Launch::Library { trusted, .. } = &mut bot.launch {
            *trusted = args.trust;
        }
    }
    let spec = args.rules.spec(game, rules, bots)?;
    let log = match &args.log {
        Some(path) => {
            log_files::claim(path)?;
            Some(path.clone())
        }
        None => log_files::new_default(spec.seed),
    };
    let mut sink: Box<dyn Sink + Send> = match &log {
        Some(path) => Box::new(FileSink::new(path)),
        None => Box::new(MemorySink::default()),
    };

    let play = |sink: &mut dyn Sink| {
        mazearena_referee::play(
            &bench.host,
            &bench.snapshots,
            &spec,
            sink,
            &bench.cancellation,
        )
    };
    let played = if args.watch && terminal::is_available() {
        terminal::watch(&bench.cancellation, &mut *sink, play)?
    } else {
        if args.watch {
            tracing::warn!("--watch needs a terminal, so the match is played unseen");
        }
        play(&mut *sink)
    };
    match played {
        Err(_) if bench.cancellation.is_cancelled() => Ok(Ending::Interrupted),
        played => report(args, &played?, log.as_deref()),
    }
}

fn report(args: &Args, played: &PlayedMatch, log: Option<&Path>) -> Result<Ending> {
    let result = &played.result;
    if args.json {
        output::print_json(result)?;
    } else {
        output::print(summary::describe(result, &played.timeouts))?;
    }
    let mut note = summary::stderr_tails(played, args.stderr);
    note += &format!("Seed {}.", result.seed);
    if let Some(log) = log {
        note += &format!(" Log: {}", log.display());
    }
    output::note(note);
    if result.ending == MatchResult::UNFINISHED {
        return Ok(Ending::Interrupted);
    }
    Ok(Ending::Done)
}
