//! `replay`

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use mazearena_games::course::{Perspective, ViewKind};
use mazearena_league::store::{Store, Stored};
use mazearena_referee::log::{FaultKind, MatchResult, Reader, Replay, Verdict, verify};
use mazearena_replay::{Recording, summary, terminal};
use mazearena_text::{BadInput, count};

use super::course::folder::Folder;
use super::{Ending, retrace};
use crate::{output, runtime};

#[derive(clap::Args)]
#[command(
    after_help = "In the terminal: space pauses, ← and → step, 0 to 9 and Page Up/Down seek, + and - change speed.

Examples:
  mazearena replay final.jsonl.zst --verify
  mazearena replay final.jsonl.zst --html final.html
  mazearena replay final.jsonl.zst --bot my-bot --seat 1
  mazearena replay final.jsonl.zst --metadata maze_metadata.json --speed 5"
)]
pub struct Args {
    /// A match log, or with --data a match's id [default: the latest log that `match` kept for you]
    log: Option<PathBuf>,
    /// The data folder that holds the match
    #[arg(long, value_name = "DIR", requires = "log")]
    data: Option<PathBuf>,
    /// Write a stored match's log to a file, compressed if it ends in .zst
    #[arg(long, group = "mode", requires = "data", value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the end of each bot's stderr in a stored match
    #[arg(long, group = "mode", requires = "data")]
    stderr: bool,
    /// Re-simulate the match, and say where the log first departs from the rules
    #[arg(long, group = "mode")]
    verify: bool,
    /// Print the result as JSON
    #[arg(long, group = "mode")]
    json: bool,
    /// Print every step as a text drawing
    #[arg(long, group = "mode")]
    text: bool,
    /// Play the match into a metadata file, for a displayer of your own
    #[arg(long, group = "mode", value_name = "FILE")]
    metadata: Option<PathBuf>,
    /// Write the match as one web page, which needs no server
    #[arg(long, group = "mode", value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the match as an animated GIF
    #[arg(long, group = "mode", value_name = "FILE")]
    gif: Option<PathBuf>,
    #[command(flatten)]
    retrace: retrace::Flags,
    /// Steps a second
    #[arg(long, value_name = "N", default_value_t = terminal::SPEED, value_parser = speed)]
    speed: f64,
    /// The keys of the metadata [default: solo for one bot, else battle]
    #[arg(long, requires = "metadata", value_parser = ["solo", "battle", "full"])]
    view: Option<String>,
    /// The seat, from 0, that --bot takes, or whose position is the metadata's `bot`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seat: usize,
    /// After each step, set `screen` to false and wait for the displayer to set it true
    #[arg(long, requires = "metadata")]
    wait_screen: bool,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|speed| (0.01..=1e9).contains(speed))
        .ok_or("expected steps a second, at least 0.01")
}

fn latest_log() -> Result<PathBuf, BadInput> {
    let logs = runtime::log_folder()
        .and_then(|folder| fs::read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    logs.map(|entry| entry.path())
        .max()
        .ok_or_else(|| BadInput("no match has been kept yet; name a log file".into()))
}

pub fn run(args: &Args) -> Result<Ending> {
    let path = args.log.clone().map_or_else(latest_log, Ok)?;
    let stored = args
        .data
        .as_ref()
        .map(|data| Store::open(data)?.stored(&path.to_string_lossy().parse()?))
        .transpose()?;
    let reader = match stored {
        Some(stored) if args.stderr || args.save.is_some() => {
            return hand_over(&stored, args.save.as_deref());
        }
        Some(stored) => stored.reader()?,
        None => Reader::open(&path)?,
    };
    if args.verify || args.json {
        return check(&path, reader, args.json);
    }
    if let Some(file) = args.html.as_ref().or(args.gif.as_ref()) {
        if fs::canonicalize(file)
            .is_ok_and(|file| fs::canonicalize(&path).is_ok_and(|log| log == file))
        {
            return Err(BadInput::at(file, "this is the log itself; name another file").into());
        }
        let mut recording = Recording::read(reader)?;
        warn_if_cut_short(&recording.result());
        let bytes = if args.gif.is_some() {
            mazearena_replay::gif::render(&mut recording, args.speed)?
        } else {
            mazearena_replay::html::render(&mut recording)?
        };
        mazearena_text::save::replace(file, &bytes).map_err(|error| BadInput::at(file, error))?;
        return Ok(Ending::Done);
    }
    let mut replay = Replay::read(reader)?;
    let result = replay.result();
    warn_if_cut_short(&result);
    if args.seat >= result.players.len() {
        return Err(BadInput(format!(
            "--seat is {}, but the match has seats 0 to {}",
            args.seat,
            result.players.len() - 1
        ))
        .into());
    }
    if let Some(bot) = &args.retrace.bot {
        return retrace::run(&args.retrace, bot, args.seat, replay);
    } else if let Some(file) = &args.metadata {
        play_into(file, &mut replay, args)?;
    } else if args.text || !terminal::is_available() {
        for step in 0..=result.steps {
            output::print(format_args!(
                "Step {step}\n{}",
                replay
                    .seek(step)
                    .play()
                    .scene()
                    .to_text(result.players.len())
            ))?;
        }
        output::note(summary::verdict(&result));
        return Ok(Ending::Done);
    } else {
        terminal::replay(&runtime::cancelled_by_signals()?, &mut replay, args.speed)?;
    }
    let steps = (0..=result.steps).filter_map(|number| replay.step(number));
    let faults =
        steps.flat_map(|step| step.faults.into_iter().map(move |fault| (step.step, fault)));
    let timeouts: Vec<_> = faults
        .filter(|(_, fault)| fault.kind == FaultKind::Timeout)
        .collect();
    output::print(summary::describe(&result, &timeouts))?;
    Ok(Ending::Done)
}

/// Saves a stored match's log to `file`, or else prints its bots' stderr.
fn hand_over(stored: &Stored, file: Option<&Path>) -> Result<Ending> {
    if let Some(file) = file {
        let is_packed = file
            .extension()
            .is_some_and(|suffix| suffix.eq_ignore_ascii_case("zst"));
        let log = if is_packed {
            stored.log.clone()
        } else {
            zstd::decode_all(&stored.log[..])?
        };
        mazearena_text::save::replace(&super::play::claim_log(file)?, &log)
            .map_err(|error| BadInput::at(file, error))?;
        return Ok(Ending::Done);
    }
    for (bot, stderr) in stored
        .reader()?
        .begin()?
        .header()
        .bots
        .iter()
        .zip(&stored.stderr)
    {
        output::print(format_args!(
            "The end of {}'s stderr:\n{}",
            bot.id,
            summary::quote(stderr.lines())
        ))?;
    }
    Ok(Ending::Done)
}

fn warn_if_cut_short(result: &MatchResult) {
    if result.ending == MatchResult::UNFINISHED {
        tracing::warn!(
            "the log is cut short after step {}, so the match has no result",
            result.steps
        );
    }
}

fn check(path: &Path, reader: Reader<'_>, as_json: bool) -> Result<Ending> {
    match verify(reader)? {
        Verdict::Departs(place) if as_json => {
            return Err(
                BadInput::at(path, format!("the log departs from the rules at {place}")).into(),
            );
        }
        Verdict::Departs(place) => {
            output::print(format_args!(
                "{} departs from the rules at {place}\n",
                path.display()
            ))?;
            return Ok(Ending::CheckFailed);
        }
        Verdict::Sound(result) if as_json => {
            warn_if_cut_short(&result);
            output::print_json(&result)?;
        }
        Verdict::Sound(result) if result.ending == MatchResult::UNFINISHED => {
            output::print(format_args!(
                "The log is cut short after step {}. Up to there, it keeps to the rules.\n",
                result.steps
            ))?;
            return Ok(Ending::CheckFailed);
        }
        Verdict::Sound(result) => {
            let steps = count(result.steps, "step");
            let verdict = summary::verdict(&result);
            output::print(format_args!(
                "Verified: {steps} and the result keep to the rules.\n{verdict}\n"
            ))?;
        }
    }
    Ok(Ending::Done)
}

fn play_into(file: &Path, replay: &mut Replay, args: &Args) -> Result<()> {
    let header = replay.latest().header();
    let entries: Vec<_> = header
        .bots
        .iter()
        .enumerate()
        .map(|(seat, bot)| (bot.name.clone(), Some(seat)))
        .collect();
    let unsuited = BadInput(format!(
        "{} has no metadata file; that is the maze's",
        header.game
    ));
    let kind = match (args.view.as_deref(), entries.len()) {
        (Some("solo"), _) | (None, 1) => ViewKind::Solo,
        (Some("full"), _) => ViewKind::Full,
        _ => ViewKind::Battle,
    };
    let perspective = Perspective {
        kind,
        seat: args.seat,
        entries,
        screen: !args.wait_screen,
    };
    let folder = Folder::watch(&[file]);
    for step in 0..=replay.latest().steps() {
        let due = Instant::now() + Duration::from_secs_f64(1.0 / args.speed);
        let mut text = Vec::new();
        replay
            .seek(step)
            .play()
            .course_view()
            .ok_or_else(|| unsuited.clone())?
            .metadata(&perspective, step, &mut text);
        mazearena_text::save::replace(file, &text).map_err(|error| BadInput::at(file, error))?;
        if args.wait_screen && kind != ViewKind::Solo {
            folder.wait_for_screen(file);
        }
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
}
