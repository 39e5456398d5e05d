//! `bot`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::Result;
use mazearena_bots::Navigator;
use mazearena_games::grid::{Cell, Move};
use mazearena_text::BadInput;

use super::folder;
use super::folder::Folder;
use super::metadata::Metadata;
use crate::commands::Ending;

/// In a battle, `move` with nothing else changed may be a rival's stale write. After this long it is a new turn.
const SAME_TURN: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena bot -i maze_metadata.json -o action.txt")]
pub struct Args {
    /// The metadata to follow
    #[arg(short = 'i', long, value_name = "METADATA")]
    input: PathBuf,
    /// The action file to add lines to
    #[arg(short = 'o', long, value_name = "ACTIONS")]
    output: PathBuf,
    /// Which of a battle's bots to be [default: the one that the action file is named after, else the first]
    #[arg(long)]
    name: Option<String>,
}

fn append(file: &Path, line: &str, is_first: bool) -> io::Result<()> {
    let lacks_newline =
        is_first && fs::read(file).is_ok_and(|text| text.last().is_some_and(|&last| last != b'\n'));
    let text = format!("{}{line}\n", if lacks_newline { "\n" } else { "" });
    File::options()
        .append(true)
        .create(true)
        .open(file)?
        .write_all(text.as_bytes())
}

fn seat(args: &Args, metadata: &Metadata) -> Result<usize, BadInput> {
    let map = &metadata.map;
    let is_own = |cell| {
        metadata
            .get("bot")
            .is_some_and(|own| *own == mazearena_games::json::tree(map.grid.position(cell)))
    };
    let seat = match &args.name {
        Some(name) => metadata.seat_named(name),
        None => metadata
            .seat_of(&args.output)
            .or(map.starts.iter().position(|start| is_own(start.cell)))
            .or(Some(0)),
    };
    let missing = || {
        BadInput::at(
            &args.input,
            args.name.as_ref().map_or("it has no bot".into(), |name| {
                format!("it has no bot named `{name}`")
            }),
        )
    };
    seat.filter(|&seat| seat < map.starts.len())
        .ok_or_else(missing)
}

pub fn run(args: &Args) -> Result<Ending> {
    let folder = Folder::watch(&[&args.input]);
    let mut navigator = Navigator::default();
    let mut last = None;
    loop {
        let metadata = folder.read(&args.input)?;
        let seat = seat(args, &metadata)?;
        let map = &metadata.map;
        let began = Instant::now();
        if metadata.has_status(seat, "eliminated") {
            return Ok(Ending::Done);
        }
        let here = map.starts[seat].cell;
        let is_battle = metadata.get("bot").is_none();
        let turn = (here, metadata.step());
        let is_new = last.is_none_or(|(last, at): (_, Instant)| {
            last != turn || (is_battle && at.elapsed() > SAME_TURN)
        });
        if let Some(coin) = map
            .coin
            .filter(|_| is_new && !metadata.has_status(seat, "stop") && metadata.screen())
        {
            let rivals = (0..map.starts.len())
                .filter(|&other| other != seat && !metadata.has_status(other, "eliminated"));
            let rivals: Vec<Cell> = rivals.map(|other| map.starts[other].cell).collect();
            let way = navigator.next(&map.grid, here, coin, &rivals);
            // The course's own updaters know no `wait`: in a battle a bare `stop` passes, and alone there is no hurry.
            if way != Move::Wait || metadata.step().is_some() {
                let claim = if is_battle {
                    format!(" {:.2}", began.elapsed().as_secs_f64() * 1000.0)
                } else {
                    String::new()
                };
                append(&args.output, &format!("{way}{claim}"), last.is_none())
                    .map_err(|error| BadInput::at(&args.output, error))?;
                last = Some((turn, began));
            }
            if is_battle {
                let _lock = folder::lock(&args.input);
                let mut latest = folder.read(&args.input)?;
                if latest.map == metadata.map {
                    latest.update_bot(seat, "status", "stop");
                    latest.write(&args.input)?;
                }
            }
        }
        folder.wait();
    }
}
