//! `match`

use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_referee::bot::{Launch, Source};
use mazearena_referee::log::{FileSink, MatchResult, MemorySink, Reader, Sink};
use mazearena_replay::{summary, terminal};
use mazearena_text::BadInput;

use super::Ending;
use super::rule_flags::RuleFlags;
use crate::{output, runtime};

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
    /// Load library bots into this process: much faster, with no sandbox and no protection from a crash or a hang
    #[arg(long)]
    trust: bool,
    /// Where to write the log, compressed if it ends in .zst [default: a new file in your state folder]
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
    let game = args.rules.game()?;
    let sources = args
        .bots
        .iter()
        .map(|bot| Source::find(bot, Path::new(""), game))
        .collect::<Result<Vec<_>, _>>()?;
    let mut spec = args.rules.spec(
        sources
            .iter()
            .map(|source| source.entrant.clone())
            .collect(),
    )?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let (snapshots, _folder) = runtime::temporary_snapshots(&host)?;
    for (bot, source) in spec.bots.iter_mut().zip(&sources) {
        *bot = snapshots.add(source)?;
        if let Launch::Library { trusted, .. } = &mut bot.launch {
            *trusted = args.trust;
        }
    }
    let log = match &args.log {
        Some(path) => Some(claim_log(path)?),
        None => default_log(spec.seed),
    };
    let mut sink: Box<dyn Sink + Send> = match &log {
        Some(path) => Box::new(FileSink::new(path)),
        None => Box::new(MemorySink::default()),
    };

    let play = |sink: &mut dyn Sink| {
        mazearena_referee::play(&host, &snapshots, &spec, sink, &cancellation)
    };
    let played = if args.watch && terminal::is_available() {
        terminal::watch(&cancellation, &mut *sink, play)?
    } else {
        if args.watch {
            tracing::warn!("--watch needs a terminal, so the match is played unseen");
        }
        play(&mut *sink)
    };
    if played.is_err() && cancellation.is_cancelled() {
        return Ok(Ending::Interrupted);
    }
    let played = played?;

    if args.json {
        output::print_json(&played.result)?;
    } else {
        output::print(summary::describe(&played.result, &played.timeouts))?;
    }
    let place = log
        .map(|path| format!(" Log: {}", path.display()))
        .unwrap_or_default();
    output::note(format_args!(
        "{}Seed {}.{place}",
        summary::stderr_tails(&played, args.stderr),
        spec.seed
    ));
    Ok(if played.result.ending == MatchResult::UNFINISHED {
        Ending::Interrupted
    } else {
        Ending::Done
    })
}

/// Checks that the log can be written, and that it would replace nothing but an older log.
pub fn claim_log(path: &Path) -> Result<PathBuf, BadInput> {
    let is_named_as_one = path
        .extension()
        .is_some_and(|suffix| suffix == "jsonl" || suffix == "zst" || suffix == "log");
    let has_content =
        fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    if has_content && !is_named_as_one && Reader::open(path)?.begin().is_err() {
        return Err(BadInput::at(
            path,
            "this file is not a match log, so --log will not replace it",
        ));
    }
    let opened = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::options().append(true).create(true).open(path));
    opened
        .map(|_| path.into())
        .map_err(|error| BadInput::at(path, format!("can't write the log: {error}")))
}

/// A new file among the logs that are kept for the user.
pub fn default_log(seed: u64) -> Option<PathBuf> {
    let name = format!(
        "{}-{seed}.jsonl.zst",
        jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.6f")
    );
    let claimed = claim_log(&runtime::log_folder()?.join(name));
    claimed
        .inspect_err(|error| tracing::warn!("{error}; name a file with --log to keep it"))
        .ok()
}
