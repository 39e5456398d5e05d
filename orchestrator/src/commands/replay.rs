//! `replay`

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_course::Playback;
use mazearena_games::course::ViewKind;
use mazearena_games::scene::seat_letter;
use mazearena_league::store::{Store, StoredMatch};
use mazearena_referee::log::{
    Fault, FaultKind, MatchResult, Reader, Replay, Step, Verification, verify,
};
use mazearena_replay::{Recording, gif, html, summary, terminal};
use mazearena_text::{BadInput, count, printable, save};

use super::logged_game::{GameSource, LogVerifier};
use super::retrace;
use crate::exit::Ending;
use crate::{log_files, output, runtime};

#[derive(clap::Args)]
#[command(
    after_help = "In the terminal: space pauses, ← and → step, 0 to 9 and Page Up/Down seek, + and - change speed.

Examples:
  mazearena replay final.jsonl.zst --verify
  mazearena replay nim.jsonl.zst --verify --game nim.py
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
    #[command(flatten)]
    game: GameSource,
    /// Steps a second [default: 25, or in a game of your own, by the length of the match]
    #[arg(long, value_name = "N", value_parser = speed)]
    speed: Option<f64>,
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

pub fn run(args: &Args) -> Result<Ending> {
    let Some(path) = args.log.clone().or_else(log_files::latest) else {
        return Err(BadInput("no match has been kept yet; name a log file".into()).into());
    };
    let store = args.data.as_deref().map(Store::open).transpose()?;
    let reader = match &store {
        None => Reader::open(&path)?,
        // No match's id names a log's file, so a file beside a data folder is read as one.
        Some(_) if path.is_file() && args.save.is_none() && !args.stderr => Reader::open(&path)?,
        Some(store) => {
            let stored = store.stored_match(&path.to_string_lossy().parse()?)?;
            if let Some(file) = &args.save {
                return save_log(&stored, file);
            }
            if args.stderr {
                return print_stderr(&stored);
            }
            stored.reader()?
        }
    };
    if args.json {
        return print_result(&path, reader);
    }
    if args.verify {
        let bench = OnceCell::new();
        let mut verifier = LogVerifier::new(&args.game, store.as_ref(), &bench);
        return print_verification(&path, verifier.verify(reader)??);
    }
    if let Some(file) = args.html.as_ref().or(args.gif.as_ref()) {
        return write_picture(args, &path, reader, file);
    }
    play_back(args, store.as_ref(), Replay::read(reader)?)
}

fn save_log(stored: &StoredMatch, file: &Path) -> Result<Ending> {
    let is_compressed = file
        .extension()
        .is_some_and(|suffix| suffix.eq_ignore_ascii_case("zst"));
    let log = if is_compressed {
        stored.log.clone()
    } else {
        zstd::decode_all(&stored.log[..])?
    };
    log_files::claim(file)?;
    save::replace(file, &log).map_err(|error| BadInput::at(file, error))?;
    Ok(Ending::Done)
}

fn print_stderr(stored: &StoredMatch) -> Result<Ending> {
    let start = stored.reader()?.begin()?;
    for (bot, stderr) in start.header().bots.iter().zip(&stored.stderr) {
        let quoted = summary::quote(stderr.lines());
        output::print(format_args!("The end of {}'s stderr:\n{quoted}", bot.id))?;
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

fn print_result(path: &Path, reader: Reader<'_>) -> Result<Ending> {
    match verify(reader)? {
        Verification::Departs(place) => {
            let cause = format!("the log departs from the rules at {place}");
            Err(BadInput::at(path, cause).into())
        }
        Verification::Sound(result) => {
            warn_if_cut_short(&result);
            output::print_json(&result)?;
            Ok(Ending::Done)
        }
    }
}

fn print_verification(path: &Path, verification: Verification) -> Result<Ending> {
    match verification {
        Verification::Departs(place) => {
            output::print(format_args!(
                "{} departs from the rules at {place}\n",
                path.display()
            ))?;
            Ok(Ending::CheckFailed)
        }
        Verification::Sound(result) if result.ending == MatchResult::UNFINISHED => {
            output::print(format_args!(
                "The log is cut short after step {}. Up to there, it keeps to the rules.\n",
                result.steps
            ))?;
            Ok(Ending::CheckFailed)
        }
        Verification::Sound(result) => {
            let steps = count(result.steps, "step");
            let verdict = summary::verdict(&result);
            output::print(format_args!(
                "Verified: {steps} and the result keep to the rules.\n{verdict}\n"
            ))?;
            Ok(Ending::Done)
        }
    }
}

/// Writes the page or the GIF.
fn write_picture(args: &Args, log: &Path, reader: Reader<'static>, file: &Path) -> Result<Ending> {
    if let Ok(file_path) = fs::canonicalize(file)
        && fs::canonicalize(log).is_ok_and(|log_path| log_path == file_path)
    {
        return Err(BadInput::at(file, "this is the log itself; name another file").into());
    }
    let mut recording = Recording::read(reader)?;
    warn_if_cut_short(&recording.result());
    let bytes = if args.gif.is_some() {
        let usual_speed = terminal::default_speed(recording.latest());
        gif::render(&mut recording, args.speed.unwrap_or(usual_speed))?
    } else {
        html::render(&mut recording)?
    };
    save::replace(file, &bytes).map_err(|error| BadInput::at(file, error))?;
    Ok(Ending::Done)
}

/// Goes through the match step by step: for a bot, into a file, as text, or in the terminal.
fn play_back(args: &Args, store: Option<&Store>, mut replay: Replay) -> Result<Ending> {
    let result = replay.result();
    warn_if_cut_short(&result);
    let last_seat = result.players.len() - 1;
    if args.seat > last_seat {
        let cause = format!(
            "--seat is {}, but the match has seats 0 to {last_seat}",
            args.seat
        );
        return Err(BadInput(cause).into());
    }
    if let Some(bot) = &args.retrace.bot {
        return retrace::run(&args.retrace, bot, args.seat, replay, &args.game, store);
    }
    if let Some(file) = &args.metadata {
        let playback = Playback {
            view: args.view.as_deref().map(view_kind),
            seat: args.seat,
            steps_a_second: args
                .speed
                .unwrap_or(terminal::default_speed(replay.latest())),
            waits_for_screen: args.wait_screen,
        };
        playback.run(&mut replay, file)?;
    } else if args.text || !terminal::is_available() {
        return print_steps(&mut replay, &result);
    } else {
        terminal::replay(&runtime::cancelled_by_signals()?, &mut replay, args.speed)?;
    }
    output::print(summary::describe(&result, &timeouts(&replay)))?;
    Ok(Ending::Done)
}

fn view_kind(flag: &str) -> ViewKind {
    match flag {
        "solo" => ViewKind::Solo,
        "full" => ViewKind::Full,
        _ => ViewKind::Battle,
    }
}

fn print_steps(replay: &mut Replay, result: &MatchResult) -> Result<Ending> {
    for step in 0..=result.steps {
        let drawing = replay
            .seek(step)
            .play()
            .scene()
            .to_text(result.players.len());
        let actions = replay.step(step).map(outside_actions).unwrap_or_default();
        output::print(format_args!("Step {step}{actions}\n{drawing}"))?;
    }
    output::note(summary::verdict(result));
    Ok(Ending::Done)
}

/// What was played in a step of an outside game, whose drawing need not show it.
fn outside_actions(step: Step) -> String {
    let mut text = String::new();
    for (seat, action) in step.actions.iter().enumerate() {
        if let Some(action) = action.as_ref().filter(|_| step.frame.is_some()) {
            let letter = seat_letter(seat, step.actions.len());
            text += &format!("  {letter}: {}", printable(action, 100));
        }
    }
    text
}

/// Every time-out, with its step.
fn timeouts(replay: &Replay) -> Vec<(u64, Fault)> {
    let mut timeouts = Vec::new();
    for step in (0..).map_while(|number| replay.step(number)) {
        for fault in step.faults {
            if fault.kind == FaultKind::Timeout {
                timeouts.push((step.step, fault));
            }
        }
    }
    timeouts
}
